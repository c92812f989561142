"""Parses shell text, and makes up for the places where tree-sitter's bash and the real shells disagree."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING

from tt_hooks.doctor.commands.machine import Machine
from tt_hooks.platform.shells import Dialect, Shell

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

# Cheap reasons to look closer. The shell itself then decides, so a match inside quotes costs only time.
_MAY_HIDE_AN_ERROR = re.compile(r"[(){}<`]|;\s*[;&|]|[&|]\s*;|\|&|\b(then|else|elif|fi|do|done|esac|in|function)\b")
_RESERVED = frozenset({"then", "else", "elif", "fi", "do", "done", "esac", "in", "{", "}", "function", "]]"})
_BLOCKS = frozenset({"if_statement", "do_group", "compound_statement", "case_statement"})
_BEYOND_DASH = frozenset({"<<<", "<(", ">(", "|&", "array", "function", "select", "((", "[[", ";&", ";;&"})


@cache
def _parser() -> Parser:
    import tree_sitter
    import tree_sitter_bash

    return tree_sitter.Parser(tree_sitter.Language(tree_sitter_bash.language()))


def parse(command: str) -> Node:
    return _parser().parse(command.encode(errors="replace")).root_node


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


def syntax_error(root: Node, command: str, shell: Shell, machine: Machine) -> str | None:
    """The shell's own words for why it cannot parse this. It is asked only on suspicion, and runs nothing."""
    if not root.has_error and not (_MAY_HIDE_AN_ERROR.search(command) and _is_suspect(root, shell.dialect)):
        return None
    without_startup_files = ("-f",) if shell.dialect is Dialect.ZSH else ()
    complaint = machine.complaint(str(shell.program), *without_startup_files, "-n", "-c", "--", command)
    if not complaint:
        return None
    return re.sub(r"^.*?:(?: line)? ?\d+: ", "", complaint.splitlines()[0])


def _is_suspect(root: Node, dialect: Dialect) -> bool:
    for node in descendants(root):
        kind = node.type
        if kind in _BLOCKS or (kind in _BEYOND_DASH and dialect is Dialect.DASH):
            return True
        if kind == "command_name" and text_of(node) in _RESERVED:
            return True
        if kind in ("subshell", ";;") and node.parent and node.parent.type in ("command", "program"):
            return True
    return False
