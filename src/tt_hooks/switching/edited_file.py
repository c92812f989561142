"""A file in which tt has switched hooks off, held as it would be with all of them on.

What is on disk follows from that, so hooks can come back in any order and the last one restores every byte.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tt_hooks.changes.reverting import editor_for
from tt_hooks.documents import DocumentError, KeyPath, dig
from tt_hooks.documents.json_editor import JsonEditor
from tt_hooks.documents.toml_editor import TomlEditor
from tt_hooks.hosts.model import Plugin, Scope
from tt_hooks.hosts.switches import Listed, is_off_in

_ITEM = 3
"""How many keys lead to an item in an event's list: a handler, or a group of them."""


@dataclass
class EditedFile:
    host: str
    path: Path
    scope: Scope
    original: bytes | None
    parked: list[KeyPath] = field(default_factory=list)
    """The handlers that are taken out, by their keys in `original`."""
    switches: dict[KeyPath, Plugin | None] = field(default_factory=dict)
    """The settings that are made false, each with its plugin if it is a plugin's."""

    @property
    def has_edits(self) -> bool:
        return bool(self.parked or self.switches)

    def content(self) -> bytes | None:
        if not self.has_edits:
            return self.original
        editor = editor_for(self.path, self.original or b"")
        for keys in sorted(self.parked, reverse=True):
            take_out(editor, keys)
        for keys in self.switches:
            _require_room(self.path, editor.data, keys, list if isinstance(keys[-1], Listed) else dict)
            if not isinstance(keys[-1], Listed):
                editor.set(keys, False)
            elif not is_off_in(editor.data, keys):
                editor.set((*keys[:-1], len(dig(editor.data, *keys[:-1]) or ())), str(keys[-1]))
        return editor.to_bytes()

    def keys_in_original(self, keys: KeyPath) -> KeyPath:
        """Of a handler that is on, from its keys in `content`."""
        still_on = [found for found in _handlers(self._data(self.original), keys[:2]) if found not in self.parked]
        return dict(zip(_handlers(self._data(self.content()), keys[:2]), still_on, strict=True))[keys]

    def following(self, current: bytes | None) -> "EditedFile":
        """Takes in what others have written since. What they have switched on again is no longer off."""
        expected = self.content()
        if current == expected:
            return self
        was, left, now = self._data(self.original), self._data(expected), self._data(current)
        parked: list[KeyPath] = []
        for keys in self.parked:
            copies = _places_of(was, keys, was)
            put_back = len(_places_of(was, keys, now)) - len(_places_of(was, keys, left))
            if [copy for copy in copies if copy in self.parked].index(keys) >= put_back:
                parked.append(keys)
        switches = {keys: plugin for keys, plugin in self.switches.items() if is_off_in(now, keys)}
        return replace(self, parked=parked, switches=switches).built_on(current)

    def built_on(self, current: bytes | None) -> "EditedFile":
        """The same edits, for a file that has this content with them made."""
        if not self.has_edits:
            return replace(self, original=current)
        was, editor = self._data(self.original), editor_for(self.path, current or b"")
        for keys in self.switches:
            _restore_setting(editor, was, keys)
        parked: list[KeyPath] = []
        for keys in sorted(self.parked):
            assert isinstance(editor, JsonEditor)
            _require_room(self.path, editor.data, keys[:_ITEM], list)
            added = _put_back(editor, was, keys)
            parked = [*(_shifted(earlier, added) for earlier in parked), (*added, *_within(keys, added))]
        original = editor.to_bytes() if editor.data or self.original is not None else None
        return replace(self, original=original, parked=parked)

    def _data(self, content: bytes | None) -> Any:
        return editor_for(self.path, content or b"").data


def take_out(editor: JsonEditor | TomlEditor, keys: KeyPath) -> None:
    """A handler goes with the group and the event that it leaves empty."""
    editor.remove(keys if len(keys) > _ITEM and len(dig(editor.data, *keys[:-1])) > 1 else keys[:_ITEM])
    if dig(editor.data, *keys[:2]) == []:
        editor.remove(keys[:2])


def set_on(editor: JsonEditor | TomlEditor, keys: KeyPath) -> None:
    if not isinstance(keys[-1], Listed):
        editor.set(keys, True)
    while is_off_in(editor.data, keys):
        editor.remove((*keys[:-1], dig(editor.data, *keys[:-1]).index(keys[-1])))


def _handlers(data: Any, event: KeyPath) -> Iterator[KeyPath]:
    items = dig(data, *event)
    for number, item in enumerate(items if isinstance(items, list) else ()):
        if isinstance(members := dig(item, "hooks"), list):
            yield from ((*event, number, "hooks", index) for index in range(len(members)))
        else:
            yield (*event, number)


def _alone(data: Any, keys: KeyPath) -> Any:
    """The handler's item in its event's list, without the handlers that share it."""
    item = dig(data, *keys[:_ITEM])
    return item if len(keys) == _ITEM else {**item, "hooks": [dig(data, *keys)]}


def _places_of(was: Any, keys: KeyPath, data: Any) -> list[KeyPath]:
    """Where `data` has the handler that `was` has under these keys."""
    wanted = _alone(was, keys)
    return [found for found in _handlers(data, keys[:2]) if _alone(data, found) == wanted]


def _put_back(editor: JsonEditor, was: Any, keys: KeyPath) -> KeyPath:
    """Beside a handler that shared its group, or else in an item of its own. Returns the keys of what was added."""
    now = editor.data
    group = [found for found in _handlers(was, keys[:2]) if found[:_ITEM] == keys[:_ITEM] and found != keys]
    places = (place for other in group for place in _places_of(was, other, now))
    if beside := next(places, None):
        within, index, value = beside[:-1], keys[-1], dig(was, *keys)
    else:
        within, index, value = keys[:2], keys[2], _alone(was, keys)
    added = (*within, min(int(index), len(dig(now, *within) or ())))
    editor.insert(added, value)
    return added


def _within(keys: KeyPath, added: KeyPath) -> KeyPath:
    """The way from what was added to the handler."""
    return ("hooks", 0) if len(added) < len(keys) else ()


def _shifted(keys: KeyPath, added: KeyPath) -> KeyPath:
    depth = len(added) - 1
    if keys[:depth] != added[:depth] or int(keys[depth]) < int(added[depth]):
        return keys
    return (*keys[:depth], int(keys[depth]) + 1, *keys[depth + 1 :])


def _restore_setting(editor: JsonEditor | TomlEditor, was: Any, keys: KeyPath) -> None:
    if (value := dig(was, *keys)) is not None:
        editor.set(keys, value)
        return
    if isinstance(keys[-1], Listed):
        set_on(editor, keys)
    else:
        editor.remove(keys)
    for length in range(len(keys) - 1, 0, -1):
        if dig(editor.data, *keys[:length]) in ({}, []) and dig(was, *keys[:length]) is None:
            editor.remove(keys[:length])


def _require_room(path: Path, data: Any, keys: KeyPath, innermost: type) -> None:
    for length in range(len(keys)):
        found, shape = dig(data, *keys[:length]), innermost if length == len(keys) - 1 else dict
        if not isinstance(found, shape) and (found is not None or not length):
            what = f"`{keys[length - 1]}`" if length else "it"
            raise DocumentError(f"{what} is not {'a list' if shape is list else 'a table'}", file=path)
