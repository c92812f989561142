"""Walks the `event -> groups -> handlers` layout that the hosts share, however it has been mangled."""

import difflib
from collections.abc import Collection, Iterator
from typing import Any

from tt_hooks.documents import Document, KeyPath, dig, table_at
from tt_hooks.hosts.model import RegisteredHook, Source

_LONGEST_NAME = 200


def groups_of(source: Source) -> Iterator[tuple[KeyPath, str, Any]]:
    for event, groups in table_at(source.document.data, *source.keys).items():
        if isinstance(groups, list):
            yield from (((*source.keys, event, index), event, group) for index, group in enumerate(groups))


def hooks_of(source: Source) -> list[RegisteredHook]:
    """Everything that was meant as a handler, including one that stands outside a group."""
    found = []
    for keys, event, group in groups_of(source):
        matcher, handlers = dig(group, "matcher"), dig(group, "hooks")
        placed = {keys: group} if is_bare_handler(group) else {}
        if isinstance(handlers, list):
            placed = {(*keys, "hooks", index): handler for index, handler in enumerate(handlers)}
        for position, handler in placed.items():
            if isinstance(handler, dict):
                command = handler.get("command") if handler.get("type", "command") == "command" else None
                hook = RegisteredHook(source, position, event, matcher if isinstance(matcher, str) else None, handler)
                hook.command = command if isinstance(command, str) else None
                found.append(hook)
    return found


def is_bare_handler(group: Any) -> bool:
    return isinstance(group, dict) and "hooks" not in group and bool(group.keys() & {"command", "type"})


def holds_hooks(document: Document, events: Collection[str]) -> bool:
    """Whether someone meant this file to register hooks, with or without the `hooks` wrapper."""
    tables = (table_at(document.data, "hooks"), table_at(document.data))
    return any(table.get(event) for table in tables for event in events)


def intended_name(typed: str, known: Collection[str]) -> str | None:
    """The one name that this is a misspelling of. A different real name, such as StopFailure for Stop, is too far."""
    if len(typed) > _LONGEST_NAME:
        return None
    by_letters = {_letters(name): name for name in known}
    if exact := by_letters.get(_letters(typed)):
        return exact
    close = difflib.get_close_matches(_letters(typed), by_letters, n=2, cutoff=0.87)
    return by_letters[close[0]] if len(close) == 1 else None


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))
