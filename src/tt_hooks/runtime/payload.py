"""What a host sends to a hook."""

import sys

from . import jsontext, paths
from .jsontext import Fields
from .storage import RefusedError

MAX_BYTES = 128 * 1024 * 1024
_FIRST_READ = 64 * 1024
_MAX_PATH = 4096
_MAX_NAME = 100
_MAX_NUMBER = 1e15


class Payload:
    """A JSON object that trusts nothing: a field that is missing, or of another type, reads as empty."""

    def __init__(self, fields: object) -> None:
        self._fields = fields if isinstance(fields, dict) else {}

    def text(self, key: str) -> str:
        value = self._fields.get(key)
        return value if isinstance(value, str) else ""

    def texts(self, key: str) -> list[str]:
        values = self._fields.get(key)
        return [value for value in values if isinstance(value, str)] if isinstance(values, list) else []

    def all_text(self, key: str) -> list[str]:
        """Every string in a field, however deep."""
        found, pending = [], [self._fields.get(key)]
        while pending:
            value = pending.pop()
            if isinstance(value, str):
                found.append(value)
            elif isinstance(value, (list, dict)):
                pending += reversed(value.values() if isinstance(value, dict) else value)
        return found

    def number(self, key: str) -> float:
        """A count or an amount. What cannot be one reads as 0."""
        value = self._fields.get(key)
        return value if isinstance(value, float) and 0 < value < _MAX_NUMBER else 0

    def integer(self, key: str) -> int | None:
        """For a field where 0 differs from absent."""
        value = self._fields.get(key)
        return round(value) if isinstance(value, float) and abs(value) < _MAX_NUMBER else None

    def is_false(self, key: str) -> bool:
        return self._fields.get(key) is False

    def is_true(self, key: str) -> bool:
        return self._fields.get(key) is True

    def has(self, key: str) -> bool:
        return bool(self._fields.get(key))

    def section(self, key: str) -> "Payload":
        return Payload(self._fields.get(key))

    def sections(self, key: str) -> "list[Payload]":
        values = self._fields.get(key)
        return [Payload(value) for value in values] if isinstance(values, list) else []

    def path(self, key: str) -> str:
        return self.text(key)[:_MAX_PATH]


def receive() -> Payload:
    """The payload on standard input."""
    data = sys.stdin.buffer.read(_FIRST_READ)
    if len(data) == _FIRST_READ:
        data += sys.stdin.buffer.read(MAX_BYTES)
    if len(data) > MAX_BYTES:
        raise RefusedError("the payload was too large")
    return Payload(jsontext.decode(data))


def path_events(kind: str, names: list[str], folder: str) -> list[Fields]:
    """One event for each file. The paths are absolute until the hook has found their checkout."""
    usable = [name for name in dict.fromkeys(names) if 0 < len(name) <= _MAX_PATH and "\0" not in name]
    return [{"kind": kind, "path": paths.absolute(name, folder)} for name in usable]


def named_event(kind: str, name: str) -> list[Fields]:
    """An event for a skill or a persona. Whatever is too long for a name, or has several lines, is left out."""
    if not name:
        return []
    return [{"kind": kind, "name": name if len(name) <= _MAX_NAME and name.isprintable() else "unknown"}]
