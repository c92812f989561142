"""The user's config.toml. Only this file can silence a finding or switch capture; a repository cannot."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tt_hooks.documents import Document, read_toml
from tt_hooks.documents.tables import ConfigTable, require_format
from tt_hooks.findings import Finding, Id
from tt_hooks.runtime.switches import CAPTURE_KINDS

if TYPE_CHECKING:
    from tt_hooks.manifests.declaration import Declaration

FORMAT = 1
_TABLES = ("format", "capture", "doctor", "learnings", "instructions", "hook")


class Ignore(NamedTuple):
    """Silences the findings that meet every condition given."""

    id: str | None = None
    command: str | None = None

    def covers(self, finding: Finding) -> bool:
        return self.id in (None, finding.id) and (self.command is None or self.command in (finding.hook or ""))


class Config(NamedTuple):
    capture_off: tuple[str, ...] = ()
    ignores: tuple[Ignore, ...] = ()
    hooks: tuple["Declaration", ...] = ()
    nested_instructions: bool = False


def load_config(path: Path) -> Config:
    document = read_toml(path, any_encoding=True)
    if document is None:
        return Config()
    require_format(document, FORMAT)
    ConfigTable(document, (), _TABLES)
    capture = _switches(ConfigTable(document, ("capture",), CAPTURE_KINDS))
    _switches(ConfigTable(document, ("learnings",), ("nudge",)))
    capture_off = tuple(kind for kind in CAPTURE_KINDS if not capture.get(kind, True))
    nested = _switches(ConfigTable(document, ("instructions",), ("nested",))).get("nested", False)
    ignores = tuple(_ignores(ConfigTable(document, ("doctor",), ("ignore",))))
    return Config(capture_off, ignores, _hooks(document), nested)


def _switches(table: ConfigTable) -> dict[str, bool]:
    for key, value in table.data.items():
        if not isinstance(value, bool):
            raise table.mistake(key, f"`{key}` is not true or false", "Write it without quotes.")
    return table.data


def _ignores(doctor: ConfigTable) -> Iterator[Ignore]:
    entries = doctor.data.get("ignore", [])
    if not isinstance(entries, list):
        raise doctor.mistake("ignore", "`ignore` is not a list", f'Write ignore = ["{Id.PATH_RELATIVE.value}"].')
    for index, entry in enumerate(entries):
        keys = (*doctor.keys, "ignore", index)
        conditions = (
            {"id": entry} if isinstance(entry, str) else ConfigTable(doctor.document, keys, ("id", "command")).data
        )
        if not conditions or not all(isinstance(value, str) and value for value in conditions.values()):
            hint = 'Write { command = "notify.sh" }.'
            raise doctor.mistake("ignore", "an ignore needs text in `id` or `command`", hint, index)
        yield Ignore(**conditions)


def _hooks(document: Document) -> tuple["Declaration", ...]:
    if "hook" not in document.data:
        return ()
    from tt_hooks.manifests.declaration import declarations_in

    return declarations_in(document, is_shared=False)
