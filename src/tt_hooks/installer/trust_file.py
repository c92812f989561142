"""Edits a host's trust records."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tt_hooks.documents import dig, table_at
from tt_hooks.documents.toml_editor import TomlEditor
from tt_hooks.hosts.base import Position, TrustStore
from tt_hooks.installer.hooks_file import PositionChanges


def is_trusted(data: Any, store: TrustStore, hooks_file: Path, position: Position, record: Mapping[str, Any]) -> bool:
    return all(table_at(data, *store.keys(hooks_file, position)).get(key) == value for key, value in record.items())


def grant(
    editor: TomlEditor, store: TrustStore, hooks_file: Path, position: Position, record: Mapping[str, Any]
) -> None:
    keys = store.keys(hooks_file, position)
    if table_at(editor.data, *keys).keys() >= record.keys() and not is_trusted(
        editor.data, store, hooks_file, position, record
    ):
        # What else it says, such as `enabled = false`, was about the hook that stood here before.
        editor.remove(keys)
    for key, value in record.items():
        editor.set((*keys, key), value)


def follow(editor: TomlEditor, store: TrustStore, hooks_file: Path, position_changes: PositionChanges) -> None:
    """Drops the records of removed hooks and carries a neighbour's record to its new position. It grants nothing."""
    for position, (matcher, handler) in position_changes.removed.items():
        if is_trusted(editor.data, store, hooks_file, position, store.record(position[0], matcher, handler)):
            editor.remove(store.keys(hooks_file, position))
    _move(editor, store, hooks_file, position_changes)


def forget(editor: TomlEditor, store: TrustStore, hooks_file: Path, position_changes: PositionChanges) -> None:
    """As `follow`, but whatever a record says: one that switches a hook off would do so to the next in its place."""
    for position in position_changes.removed:
        if dig(editor.data, *store.keys(hooks_file, position)) is not None:
            editor.remove(store.keys(hooks_file, position))
    _move(editor, store, hooks_file, position_changes)


def _move(editor: TomlEditor, store: TrustStore, hooks_file: Path, position_changes: PositionChanges) -> None:
    for was, now in position_changes.moved:
        old, new = store.keys(hooks_file, was), store.keys(hooks_file, now)
        if dig(editor.data, *new) is not None:
            editor.remove(new)
        if dig(editor.data, *old) is not None:
            editor.rename(old, str(new[-1]))
