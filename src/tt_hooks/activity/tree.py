"""Arranges files as a tree."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from tt_hooks.activity.stats import FileStats

_DEEPEST = 20


@dataclass(eq=False)
class Node:
    name: str
    files: list[FileStats] = field(default_factory=list)
    """Every file at or below it."""
    children: dict[str, "Node"] = field(default_factory=dict)
    """By name. A folder's ends with a slash."""

    @cached_property
    def heat(self) -> float:
        return sum(file.heat for file in self.files)


def tree_of(files: Iterable[FileStats]) -> Node:
    """Siblings keep the order in which they first appear. A folder that holds only a folder is joined with it."""
    root = Node("")
    for file in files:
        *folders, name = file.path.split("/", _DEEPEST)
        node = root
        for step in (*(f"{folder}/" for folder in folders), name):
            node = node.children.get(step) or node.children.setdefault(step, Node(step))
            node.files.append(file)
    for child in root.children.values():
        _join_lone_folders(child)
    return root


def _join_lone_folders(node: Node) -> None:
    while len(node.children) == 1 and (only := next(iter(node.children.values()))).children:
        node.name, node.children = node.name + only.name, only.children
    for child in node.children.values():
        _join_lone_folders(child)
