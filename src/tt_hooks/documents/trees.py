"""tree-sitter, imported when a script first needs it."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Language, Node


@cache
def _language(package: str, entry: str) -> Language:
    import tree_sitter

    return tree_sitter.Language(getattr(import_module(package), entry)())


def parse(text: str, package: str, entry: str = "language") -> Node:
    """With a parser of its own, since hosts are checked in threads."""
    import tree_sitter

    return tree_sitter.Parser(_language(package, entry)).parse(text.encode(errors="replace")).root_node


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def named(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"] if node else []
