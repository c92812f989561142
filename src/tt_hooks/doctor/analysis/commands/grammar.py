"""Parses shell text, and makes up for the places where tree-sitter's bash and the real shells disagree."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING

from tt_hooks.doctor.analysis.commands.budget import Budget
from tt_hooks.doctor.analysis.commands.system import System
from tt_hooks.platform.shells import Dialect, Shell

if TYPE_CHECKING:
    from tree_sitter import Language, Node, Parser

# Cheap reasons to ask the shell. It decides, so a match inside quotes costs only time.
_EMPTY_PART = re.compile(r"\b(then|do|else)\s*(;|(fi|done|else|elif)\b)|(^|[\s;])\{(\s+\}|[^\s}])|;\s*[&|]|[&|]\s*;")
_RESERVED = re.compile(r"[{}]|\]\]|(if|then|else|elif|fi|for|while|until|do|done|case|esac|in)\b")
_MAYBE_STRAY = re.compile(r"(^|[;&|(!\n])[ \t]*(\}|\]\]|(then|else|elif|fi|do|done|esac|in)\b)|;\s*;|[^$]\(|(^|\s)! ")
_BEFORE_COMPOUND = re.compile(rb"(!|\btime)\s+(?=\{\s|(?:if|for|while|until|case)\s)")
_BEYOND_DASH = re.compile(r"<<<|[<>=]\(|\|&|\b(function|select)\s|(?<!\$)\(\(|\[\[")


@cache
def _language() -> Language:
    import tree_sitter
    import tree_sitter_bash

    return tree_sitter.Language(tree_sitter_bash.language())


def _parser() -> Parser:
    """A new one each time, since hosts are checked in threads and a parser takes one text at a time."""
    import tree_sitter

    return tree_sitter.Parser(_language())


def parse(command: str) -> Node:
    return _parser().parse(command.encode(errors="replace")).root_node


def parse_with_negations(command: str, budget: Budget) -> tuple[Node, set[int]]:
    """The grammar takes `! {` for a program. So that `!` is blanked, and the start of what it negates is given."""
    source, root, negated = command.encode(errors="replace"), parse(command), set()
    for found in _BEFORE_COMPOUND.finditer(source):
        budget.spend(len(source) // 100)
        mark = root.descendant_for_byte_range(*found.span(1))
        if mark and mark.type == "!" and mark.parent and mark.parent.type == "negated_command":
            source = source[: found.start()] + b" " + source[found.start() + 1 :]
            root = _parser().parse(source).root_node
            negated.add(found.end())
    return root, negated


def is_misread(root: Node, command: str) -> bool:
    """For a command that the shell accepts, whether the tree is wrong about it."""
    is_suspect = _BEFORE_COMPOUND.search(command.encode(errors="replace"))
    return root.has_error or bool(is_suspect and any(map(_is_stray, descendants(root))))


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def descendants(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        pending += reversed(node.children)


def group_words(nodes: Iterable[Node]) -> list[list[Node]]:
    """Each word as its pieces. The grammar cuts `$A/b/$C/d` in two, so only a gap is trusted to end a word."""
    words: list[list[Node]] = []
    for node in nodes:
        if words and words[-1][-1].end_byte == node.start_byte:
            words[-1] += pieces_of(node)
        else:
            words.append(pieces_of(node))
    return words


def pieces_of(node: Node) -> list[Node]:
    if node.type in ("concatenation", "command_name") and node.children:
        return [piece for child in node.children for piece in pieces_of(child)]
    return [node]


def syntax_error(root: Node, command: str, shell: Shell, system: System) -> str | None:
    """The shell's own words for why it cannot parse this. It is asked only on suspicion, and runs nothing."""
    if not _is_suspect(root, command, shell.dialect):
        return None
    without_startup_files = ("-f",) if shell.dialect is Dialect.ZSH else ()
    complaint = system.complaint(str(shell.program), *without_startup_files, "-n", "-c", "--", command)
    if not complaint:
        return None
    return re.sub(r"^.*?:(?: line)? ?\d+: ", "", complaint.splitlines()[0])


def _is_suspect(root: Node, command: str, dialect: Dialect) -> bool:
    if root.has_error or _EMPTY_PART.search(command) or (dialect is Dialect.DASH and _BEYOND_DASH.search(command)):
        return True
    return bool(_MAYBE_STRAY.search(command)) and any(map(_is_stray, descendants(root)))


def _is_stray(node: Node) -> bool:
    if node.type == "command_name":
        return bool(_RESERVED.fullmatch(text_of(node)))
    misplaced = (("subshell", "command"), (";;", "program"))
    return node.type in ("subshell", ";;") and node.parent is not None and (node.type, node.parent.type) in misplaced
