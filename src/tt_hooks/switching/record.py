"""What tt has switched off, as it is stored."""

import base64
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tt_hooks.changes.sealed import SWITCHED_OFF, read_sealed, sealed
from tt_hooks.documents import KeyPath, dig, parse_json
from tt_hooks.hosts.model import Plugin, Scope
from tt_hooks.hosts.switches import Listed
from tt_hooks.switching.edited_file import EditedFile

FORMAT = 1
_IF_DAMAGED = "It may hold the only copy of a hook that is off. Copy out what you need, then delete it."


def load(data_folder: Path) -> dict[Path, EditedFile]:
    stored = read_sealed(data_folder / SWITCHED_OFF, FORMAT, _IF_DAMAGED) or []
    return {file.path: file for file in map(_from_json, stored)}


def to_bytes(data_folder: Path, files: Iterable[EditedFile]) -> bytes | None:
    body = [_as_json(file) for file in files if file.has_edits]
    return sealed(data_folder / SWITCHED_OFF, FORMAT, body) if body else None


def _as_json(file: EditedFile) -> dict[str, Any]:
    data = parse_json(file.path, file.original or b"", comments=True).data if file.parked else None
    return {
        "host": file.host,
        "path": str(file.path),
        "scope": file.scope.value,
        # Spelled out for a person who has to put a hook back without tt.
        "parked": [
            {"keys": keys, "matcher": dig(data, *keys[:3], "matcher"), "handler": dig(data, *keys)}
            for keys in file.parked
        ],
        "switches": [
            {"keys": keys, "is_listed": isinstance(keys[-1], Listed), "plugin": plugin and _plugin_as_json(plugin)}
            for keys, plugin in file.switches.items()
        ],
        "original": None if file.original is None else base64.b64encode(file.original).decode(),
    }


def _from_json(stored: Any) -> EditedFile:
    return EditedFile(
        stored["host"],
        Path(stored["path"]),
        Scope(stored["scope"]),
        None if stored["original"] is None else base64.b64decode(stored["original"]),
        sorted(tuple(entry["keys"]) for entry in stored["parked"]),
        {_keys_from(entry): entry["plugin"] and _plugin_from(entry["plugin"]) for entry in stored["switches"]},
    )


def _keys_from(switch: Any) -> KeyPath:
    *above, last = switch["keys"]
    return (*above, Listed(last) if switch.get("is_listed") else last)


def _plugin_as_json(plugin: Plugin) -> dict[str, Any]:
    folders = {"root": str(plugin.root), "data_folder": str(plugin.data_folder)}
    return {"id": plugin.id, **folders, "from_project": plugin.from_project}


def _plugin_from(stored: Any) -> Plugin:
    return Plugin(stored["id"], Path(stored["root"]), Path(stored["data_folder"]), stored["from_project"])
