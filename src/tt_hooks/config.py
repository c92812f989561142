"""The user's config.toml. Only this file can silence a finding or switch capture; a repository cannot."""

import difflib
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tt_hooks.documents import Document, KeyPath, read_toml
from tt_hooks.errors import TtError
from tt_hooks.findings import Finding
from tt_hooks.runtime.switches import CAPTURE_KINDS

FORMAT = 1
_TABLES = ("format", "capture", "doctor", "learnings", "hook")


@dataclass(frozen=True)
class Ignore:
    """Silences the findings that meet every condition given."""

    id: str | None = None
    command: str | None = None

    def covers(self, finding: Finding) -> bool:
        return self.id in (None, finding.id) and (self.command is None or self.command in (finding.hook or ""))


@dataclass(frozen=True)
class Config:
    capture_off: tuple[str, ...] = ()
    ignores: tuple[Ignore, ...] = ()


def load_config(path: Path) -> Config:
    document = read_toml(path)
    if document is None:
        return Config()
    if document.data.get("format", FORMAT) != FORMAT:
        raise _mistake(document, ("format",), f"this tt reads format {FORMAT}", "Upgrade tt.")
    _table(document, (), document.data, _TABLES)
    capture = _switches(document, "capture", CAPTURE_KINDS)
    _switches(document, "learnings", ("nudge",))
    entries = _table(document, ("doctor",), document.data.get("doctor", {}), ("ignore",)).get("ignore", [])
    if not isinstance(entries, list):
        raise _mistake(document, ("doctor", "ignore"), "`ignore` is not a list", 'Write ignore = ["path-relative"].')
    ignores = (_ignore(document, ("doctor", "ignore", index), entry) for index, entry in enumerate(entries))
    return Config(tuple(kind for kind in CAPTURE_KINDS if not capture.get(kind, True)), tuple(ignores))


def _switches(document: Document, name: str, known: Collection[str]) -> dict[str, bool]:
    table = _table(document, (name,), document.data.get(name, {}), known)
    for key, value in table.items():
        if not isinstance(value, bool):
            raise _mistake(document, (name, key), f"`{key}` is not true or false", "Write it without quotes.")
    return table


def _ignore(document: Document, keys: KeyPath, entry: Any) -> Ignore:
    conditions = _table(document, keys, {"id": entry} if isinstance(entry, str) else entry, ("id", "command"))
    if not conditions or not all(isinstance(value, str) and value for value in conditions.values()):
        raise _mistake(document, keys, "an ignore needs text in `id` or `command`", 'Write { command = "notify.sh" }.')
    return Ignore(**conditions)


def _table(document: Document, keys: KeyPath, table: Any, known: Collection[str]) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise _mistake(document, keys, f"`{keys[-1]}` is not a table", f"It takes the keys {', '.join(known)}.")
    for key in table:
        if key not in known:
            nearest = difflib.get_close_matches(key.lower(), known, n=1)
            hint = f"Did you mean `{nearest[0]}`?" if nearest else f"The keys here are {', '.join(known)}."
            raise _mistake(document, (*keys, key), f"`{key}` is not a setting", hint)
    return table


def _mistake(document: Document, keys: KeyPath, reason: str, hint: str) -> TtError:
    return TtError(reason, file=document.path, line=document.line(*keys), hint=hint)
