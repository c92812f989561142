"""Reads the tables of tt's own TOML files. A mistake gets its line, its cause and the nearest valid word."""

from collections.abc import Collection
from typing import Any

from tt_hooks.documents import Document, KeyPath, dig
from tt_hooks.errors import TtError
from tt_hooks.spelling import suggestion


class ConfigTable:
    def __init__(self, document: Document, keys: KeyPath, known: Collection[str]) -> None:
        """A table that is absent reads as an empty one."""
        self.document, self.keys = document, keys
        found = dig(document.data, *keys)
        if not isinstance(found, dict | None):
            name = next(key for key in reversed(keys) if isinstance(key, str))
            raise self.mistake(None, f"`{name}` is not a table", f"It takes the keys {', '.join(known)}.")
        self.data: dict[str, Any] = found or {}
        for key in self.data:
            if key not in known:
                raise self.mistake(key, f"`{key}` is not a setting", suggestion(key, known, "The keys here"))

    def mistake(self, key: str | None, reason: str, hint: str, *within: int) -> TtError:
        line = self.document.line(*self.keys, *([] if key is None else [key]), *within)
        return TtError(reason, file=self.document.path, line=line, hint=hint)

    def text(self, key: str, example: str) -> str | None:
        value = self.data.get(key)
        if value is not None and not (_is_text(value) and value.strip()):
            raise self.mistake(key, f"`{key}` needs text", f'Write {key} = "{example}".')
        return value

    def texts(self, key: str, example: str, *, may_be_empty: bool = False) -> tuple[str, ...]:
        values, hint = self.data.get(key, []), f"Write {key} = [{example}]."
        if not isinstance(values, list):
            raise self.mistake(key, f"`{key}` is not a list", hint)
        if key in self.data and not values and not may_be_empty:
            raise self.mistake(key, f"`{key}` is empty", f"{hint[:-1]}, or leave it out.")
        for index, value in enumerate(values):
            if not _is_text(value):
                raise self.mistake(key, f"`{key}` holds something other than text", hint, index)
        return tuple(values)


def require_format(document: Document, supported: int) -> None:
    if document.data.get("format", supported) != supported:
        line = document.line("format")
        raise TtError(f"this tt reads format {supported}", file=document.path, line=line, hint="Upgrade tt.")


def _is_text(value: object) -> bool:
    """No command line can carry a NUL."""
    return isinstance(value, str) and "\0" not in value
