"""Brings tt's entries in a file that it shares with others into line, and moves nobody else's group."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from tt_hooks.documents import KeyPath, dig, table_at
from tt_hooks.documents.json_editor import JsonEditor
from tt_hooks.documents.toml_editor import TomlEditor
from tt_hooks.hosts.base import Host, Position
from tt_hooks.hosts.formats import Hook
from tt_hooks.hosts.model import HookDefinition

OwnerOf = Callable[[HookDefinition], str | None]
_EMPTY_GROUP: dict[str, Any] = {"hooks": []}


@dataclass
class PositionChanges:
    """What an edit means for trust records, which go by position."""

    removed: dict[Position, tuple[str | None, dict[str, Any]]] = field(default_factory=dict)
    """The matcher and handler that stood there."""
    moved: list[tuple[Position, Position]] = field(default_factory=list)
    """Handlers that shared a group with a removed one, in the order of moving."""


def entries_of(host: Host, data: Any, owner_of: OwnerOf) -> dict[Position, str]:
    """The position and name of each of tt's hooks."""
    return {
        (event, group, index): name
        for event in table_at(data, "hooks")
        for group in range(len(_list_at(data, "hooks", event)))
        for index, handler in enumerate(_list_at(data, "hooks", event, group, "hooks"))
        if isinstance(handler, dict) and (name := owner_of(host.hook_format.read(handler)))
    }


def sync(
    editor: JsonEditor, host: Host, wanted: Sequence[Hook], owner_of: OwnerOf, keeps: Callable[[KeyPath], bool]
) -> PositionChanges:
    """Afterwards each wanted hook stands once, and no other hook of tt's. `keeps` spares an emptied container."""
    position_changes, pending = PositionChanges(), {(hook.event, hook.name): hook for hook in wanted}
    unwanted = []
    for position, name in entries_of(host, editor.data, owner_of).items():
        hook = pending.get((position[0], name))
        if hook and _update(editor, host, position, hook):
            del pending[hook.event, hook.name]
        else:
            unwanted.append(position)
    for position in reversed(unwanted):
        remove_handler(editor, host, position, position_changes, keeps)
    for hook in pending.values():
        groups = _list_at(editor.data, "hooks", hook.event)
        slot = groups.index(_EMPTY_GROUP) if host.trust and _EMPTY_GROUP in groups else len(groups)
        editor.set(("hooks", hook.event, slot), host.hook_format.entry(hook))
    return position_changes


def _update(editor: JsonEditor, host: Host, position: Position, hook: Hook) -> bool:
    """Whether the hook could be corrected where it stands. A matcher that others share is not ours to change."""
    keys = ("hooks", *position[:2])
    group = dig(editor.data, *keys)
    if group.get("matcher") == hook.matcher:
        editor.set((*keys, "hooks", position[2]), host.hook_format.write(hook))
    elif len(group["hooks"]) == 1:
        editor.set(keys, host.hook_format.entry(hook))
    else:
        return False
    return True


def remove_handler(
    editor: JsonEditor | TomlEditor,
    host: Host,
    position: Position,
    position_changes: PositionChanges,
    keeps: Callable[[KeyPath], bool],
) -> None:
    event, number, index = position
    keys = ("hooks", event, number)
    groups = _list_at(editor.data, "hooks", event)
    handlers = groups[number]["hooks"]
    position_changes.removed[position] = (groups[number].get("matcher"), handlers[index])
    # In TOML a group that has lost its last handler is its own placeholder.
    if len(handlers) > 1 or isinstance(editor, TomlEditor):
        editor.remove((*keys, "hooks", index))
        later = range(index + 1, len(handlers))
        position_changes.moved += [((event, number, was), (event, number, was - 1)) for was in later]
    elif host.trust and number < len(groups) - 1:
        editor.set(keys, _EMPTY_GROUP)
    else:
        editor.remove(keys)
        for container in (keys[:2], keys[:1]):
            if not dig(editor.data, *container) and not keeps(container):
                editor.remove(container)


def _list_at(data: Any, *keys: str | int) -> list[Any]:
    found = dig(data, *keys)
    return found if isinstance(found, list) else []
