"""Commands other than hooks that a host's configuration would start."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from tt_hooks.documents import Document, DocumentError, KeyPath, dig, read_json, table_at
from tt_hooks.hosts.model import Plugin, RegisteredHook, Source

UNTRUSTED = "the folder is not trusted"
DISABLED = "it is disabled"


class Purpose(Enum):
    STATUS_LINE = "status line"
    NOTIFY = "notifier"
    HELPER = "helper"
    SERVER = "server"


@dataclass(eq=False)
class OtherCommand(RegisteredHook):
    """It starts as a hook does, so it is described as one. `event` is its setting, and `label` a server's name."""

    purpose: Purpose = Purpose.HELPER
    unused: str = ""
    """Why the host would not start it."""
    hidden_by: "OtherCommand | None" = None
    """The same setting in a file that outranks this one."""

    @property
    def active(self) -> bool:
        return not self.unused


def command_at(
    source: Source, keys: KeyPath, setting: str, purpose: Purpose, label: str | None = None, *, has_shell: bool = True
) -> Iterator[OtherCommand]:
    """Text is a command for a shell, or else a program with `args` beside it. A list is a program and its arguments."""
    value, beside = dig(source.document.data, *keys), dig(source.document.data, *keys[:-1], "args")
    args = None if has_shell else tuple(map(str, beside if isinstance(beside, list) else ()))
    if isinstance(value, list) and value and not has_shell:
        value, args = value[0], tuple(map(str, value[1:]))
    if isinstance(value, str) and value.strip():
        yield OtherCommand(
            source, keys, setting, None, {}, args=args, command=value, posix_command=value, label=label, purpose=purpose
        )


def servers_in(source: Source, keys: KeyPath, setting: str, helper: str = "") -> Iterator[OtherCommand]:
    """`helper` is the key of a shell command that makes a remote server's headers."""
    for name in table_at(source.document.data, *keys):
        yield from command_at(source, (*keys, name, "command"), setting, Purpose.SERVER, name, has_shell=False)
        if helper:
            yield from command_at(source, (*keys, name, helper), helper, Purpose.HELPER, name)


def plugin_tables(
    plugin: Plugin, manifest: Document | None, setting: str, default_file: str
) -> Iterator[tuple[Document, KeyPath]]:
    """Where a plugin lists servers: in a file of the usual name, in files that its manifest names, and inline."""
    declared = dig(manifest and manifest.data, setting)
    places: list[KeyPath] = [(setting,)]
    if isinstance(declared, list):
        places = [(setting, index) for index in range(len(declared))]
    files = [plugin.root / default_file]
    for keys in places:
        entry = dig(manifest and manifest.data, *keys)
        if manifest and isinstance(entry, dict):
            yield manifest, keys
        elif isinstance(entry, str) and ".." not in Path(entry).parts:
            files.append(plugin.root / entry)
    for document in filter(None, map(readable_json, dict.fromkeys(files))):
        yield document, (setting,) if setting in table_at(document.data) else ()


def readable_json(path: Path, limit: int | None = None) -> Document | None:
    """A host starts nothing from a file that does not parse."""
    try:
        return read_json(path, limit) if limit else read_json(path)
    except DocumentError:
        return None


def mark_hidden(commands: Iterable[OtherCommand]) -> None:
    """Given lowest precedence first. Of the same setting only the last counts."""
    winners: dict[object, OtherCommand] = {}
    for command in reversed([command for command in commands if command.active]):
        winner = winners.setdefault((command.event, command.label, command.source.plugin), command)
        if winner is not command:
            command.hidden_by, command.unused = winner, f"{winner.source.path} overrides it"
