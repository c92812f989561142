"""Settings that have nothing to do with hooks, but whose wrong type makes Claude Code drop the whole file."""

from collections.abc import Iterator
from typing import Any

from tt_hooks.documents import KeyPath, dig

_NAMES = {bool: "true or false", str: "text", list: "a list", dict: "an object"}
_TYPES: dict[KeyPath, type] = {
    ("statusLine",): dict,
    ("statusLine", "command"): str,
    ("env",): dict,
    ("permissions",): dict,
    ("permissions", "allow"): list,
    ("permissions", "deny"): list,
    ("permissions", "ask"): list,
    ("model",): str,
    ("disableAllHooks",): bool,
    ("enabledPlugins",): dict,
}


def misfits(settings: dict[str, Any]) -> Iterator[tuple[KeyPath, Any, str]]:
    """Each wrong value, with its place and what belongs there."""
    for keys, expected in _TYPES.items():
        parent = dig(settings, *keys[:-1])
        if isinstance(parent, dict) and keys[-1] in parent and not isinstance(parent[keys[-1]], expected):
            yield keys, parent[keys[-1]], _NAMES[expected]
