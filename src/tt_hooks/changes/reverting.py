"""Takes tt's edit out of a settings file that someone else has written since, and keeps theirs."""

from pathlib import Path
from typing import Any

from tt_hooks.documents import KeyPath, dig, parse_json, parse_toml
from tt_hooks.documents.json_editor import JsonEditor
from tt_hooks.documents.toml_editor import TomlEditor


def editor_for(path: Path, content: bytes) -> JsonEditor | TomlEditor:
    if path.suffix == ".toml":
        return TomlEditor(parse_toml(path, content))
    return JsonEditor(parse_json(path, content, comments=True))


def reverted(path: Path, old: bytes, new: bytes, current: bytes) -> tuple[bytes, bool]:
    """The content, and whether all of the edit is out of it. Raises DocumentError for any other kind of file."""
    editor = editor_for(path, current)
    is_whole = _revert(editor, (), editor_for(path, old).data, editor_for(path, new).data)
    return editor.to_bytes(), is_whole


def _revert(editor: JsonEditor | TomlEditor, keys: KeyPath, old: Any, new: Any) -> bool:
    """No item that someone else has added to a list moves, since trust goes by position."""
    now = dig(editor.data, *keys)
    if old in (new, now):
        return True
    if keys and now == new and old is None:
        editor.remove(keys)
        return True
    if all(isinstance(side, dict | None) for side in (old, new, now)):
        old, new = old or {}, new or {}
        outcomes = [_revert(editor, (*keys, key), old.get(key), new.get(key)) for key in {**old, **new}]
        return all(outcomes)
    if keys and now == new:
        editor.set(keys, old)
        return True
    if all(isinstance(side, list) for side in (old, new, now)) and len(old) == len(new) and now[: len(new)] == new:
        for index, item in enumerate(old):
            if item != new[index]:
                editor.set((*keys, index), item)
        return True
    return False
