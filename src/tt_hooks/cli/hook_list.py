"""Shows the hooks of `tt hooks`, for people or as JSON."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tt_hooks.cli.console import Console, Styled
from tt_hooks.cli.tables import Column, show_table
from tt_hooks.doctor.inventory import Entry
from tt_hooks.errors import place
from tt_hooks.findings import Status
from tt_hooks.hosts import HOST_TYPES
from tt_hooks.installer.ownership import is_own
from tt_hooks.redaction import CommandLine
from tt_hooks.wording import count

_COLUMNS = (
    Column("NAME"),
    Column("OWNER", drop_order=1, longest=32),
    Column("EVENT", drop_order=2, longest=24),
    Column("MATCHER", drop_order=4, longest=24),
    Column("STATE"),
    Column("FILE", style="dim", drop_order=5),
    Column("COMMAND", drop_order=3, longest=80),
)


class OffHook(NamedTuple):
    """A hook that was switched off, and so is in no host's files."""

    name: str
    owner: str | None
    host: str
    event: str
    matcher: str | None
    command: str
    file: Path


def show_hooks(
    console: Console,
    entries: Sequence[Entry],
    unread: Sequence[Path | None],
    off: Sequence[OffHook] = (),
    verbose: bool = False,
    unanalysed: Sequence[Path] = (),
) -> None:
    columns = [column._replace(drop_order=0, longest=None) for column in _COLUMNS] if verbose else _COLUMNS
    for host in HOST_TYPES:
        rows = [_row(entry, verbose) for entry in entries if entry.hook.source.host == host.name]
        rows += (_off_row(hook) for hook in off if hook.host == host.name)
        if rows:
            console.say((host.title, "bold"))
            show_table(console, columns, rows)
            console.say()
    console.say(_summary(entries, off))
    for file in unread:
        console.say(console.mark(Status.FAIL), f" {file} does not parse, so hooks in it may be missing here.")
    for file in unanalysed:
        console.say(console.mark(Status.SKIP), f" {file} was not analysed, so hooks in it may be missing here.")


def as_json(entry: Entry) -> dict[str, Any]:
    hook, declared = entry.hook, entry.declaration
    return {
        "name": hook.name,
        "owner": hook.owner,
        "host": hook.source.host,
        "event": hook.event,
        "matcher": hook.matcher,
        "command": hook.text,
        "file": hook.source.path,
        "line": hook.line,
        "declaration": declared
        and {"command": CommandLine(declared.text), "file": declared.file, "line": declared.line},
        "scope": hook.source.scope.value,
        "plugin": hook.source.plugin and hook.source.plugin.id,
        "within": hook.source.within,
        "loaded": entry.loaded,
        "trusted": entry.trusted,
        "runnable": entry.runnable,
        "stopped_by": entry.stopped_by,
    }


def _row(entry: Entry, verbose: bool) -> list[Styled]:
    hook, declared = entry.hook, entry.declaration
    where = place(hook.source.path, hook.line)
    command: Styled = hook.text
    if declared:
        where, command = place(declared.file, declared.line), CommandLine(declared.text)
    elif is_own(hook) and entry.runnable and not verbose:
        command = ("(tt)", "dim")
    return [hook.name, hook.owner or "-", hook.event, hook.matcher or "*", _state(entry), where, command]


def _off_row(hook: OffHook) -> list[Styled]:
    state, command = ("off", "yellow"), CommandLine(hook.command)
    return [hook.name, hook.owner or "-", hook.event, hook.matcher or "*", state, str(hook.file), command]


def _state(entry: Entry) -> Styled:
    if not entry.loaded:
        return "not loaded", "red"
    if entry.runnable is False:
        return "cannot start", "red"
    if not entry.trusted:
        return "untrusted", "yellow"
    return ("starts", "green") if entry.runnable else ("loaded", "dim")


def _summary(entries: Sequence[Entry], off: Sequence[OffHook]) -> str:
    broken = sum(not entry.loaded or entry.runnable is False for entry in entries)
    untrusted = sum(entry.will_not_run for entry in entries) - broken
    numbers = {"will not run": broken, "not trusted yet": untrusted, "switched off": len(off)}
    notes = ", ".join(f"{number} {label}" for label, number in numbers.items() if number)
    summary = count(len(entries) + len(off), "hook") + (f"; {notes}." if notes else ".")
    return f"{summary} `tt doctor` says why." if broken or untrusted else summary
