"""The form that every language is lowered to. Every node is an expression; a shell command's value is its status."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from .values import Constant

Language = Literal["shell", "python", "javascript", "typescript", "jq"]


class UnreadableError(Exception):
    """The text is not valid in its language, or not to this reader."""


class Node:
    line = 0
    """0 where it stands on its parent's line."""

    def on(self, line: int) -> Node:
        self.line = line
        return self

    def itself(self) -> Node:
        return self


@dataclass(repr=False)
class Const(Node):
    constant: Constant


@dataclass(eq=False, repr=False)
class Name(Node):
    name: str


@dataclass(eq=False, repr=False)
class Member(Node):
    owner: Node
    key: Node
    is_attribute: bool = False
    """Set where it cannot be a key of parsed JSON."""


@dataclass(eq=False, repr=False)
class Table(Node):
    entries: Sequence[tuple[Node | None, Node]]
    """An entry without a key is spread."""


@dataclass(eq=False, repr=False)
class Operation(Node):
    """An operator, by its name in `operators.py`. Of any other, only the operands are looked at."""

    name: str
    operands: Sequence[Node] = ()


@dataclass(eq=False, repr=False)
class Call(Node):
    function: Node
    arguments: Sequence[Node] = ()
    keywords: dict[str, Node] = field(default_factory=dict)


@dataclass(eq=False, repr=False)
class Function(Node):
    parameters: Sequence[tuple[str, Node | None]]
    """Names and defaults. A name that starts with * takes the rest."""
    lower_body: Callable[[], Node]

    @cached_property
    def body(self) -> Node:
        """Most functions of a library are never called."""
        return self.lower_body()


@dataclass(eq=False, repr=False)
class Class(Node):
    name: str
    bases: Sequence[Node]
    members: Table


@dataclass(eq=False, repr=False)
class Assign(Node):
    target: Node
    value: Node
    declares: bool = False


@dataclass(eq=False, repr=False)
class Block(Node):
    steps: Sequence[Node]


@dataclass(eq=False, repr=False)
class If(Node):
    test: Node
    then: Node
    otherwise: Node


@dataclass(eq=False, repr=False)
class Fallback(Node):
    """`first`, or `second` where that is empty."""

    first: Node
    second: Node


@dataclass(eq=False, repr=False)
class ForEach(Node):
    name: str
    items: Node
    body: Node


@dataclass(eq=False, repr=False)
class While(Node):
    test: Node
    body: Node


@dataclass(eq=False, repr=False)
class Handler:
    catches: Sequence[str]
    """The names of error classes; none for everything."""
    name: str
    body: Node


@dataclass(eq=False, repr=False)
class Try(Node):
    body: Node
    handlers: Sequence[Handler]


@dataclass(eq=False, repr=False)
class Jump(Node):
    kind: Literal["return", "break", "continue", "raise"]
    value: Node


@dataclass(eq=False, repr=False)
class Import(Node):
    module: Node
    name: str | None = None
    """One thing out of the module, or * for all."""


@dataclass(eq=False, repr=False)
class Variable(Node):
    """A variable of the shell or the environment."""

    name: str


@dataclass(eq=False, repr=False)
class Command(Node):
    words: Sequence[Node]
    variables: Sequence[tuple[str, Node]] = ()


@dataclass(eq=False, repr=False)
class Redirect(Node):
    body: Node
    descriptor: str
    operator: str
    target: Node


@dataclass(eq=False, repr=False)
class Pipe(Node):
    stages: Sequence[Node]


@dataclass(eq=False, repr=False)
class Subshell(Node):
    body: Node
    captures: bool = False


@dataclass(eq=False, repr=False)
class Succeeds(Node):
    command: Node


NOTHING = Const(None)


def declare(name: str, value: Node) -> Node:
    return Assign(Name(name), value, declares=True)


def both(first: Node, second: Node) -> Node:
    return If(first, second, Const(False))


def unread(reason: str) -> Node:
    return Operation("unread", [Const(reason)])


def method(owner: Node, name: str, *arguments: Node) -> Node:
    return Call(Member(owner, Const(name), is_attribute=True), arguments)
