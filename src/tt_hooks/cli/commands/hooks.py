"""tt hooks"""

from collections.abc import Sequence
from typing import Any

import click

from tt_hooks.cli.console import Console, Styled, count
from tt_hooks.cli.options import host_option, json_option, tt_command
from tt_hooks.doctor.inventory import Entry, inventory
from tt_hooks.doctor.runner import context_for
from tt_hooks.environment import Environment
from tt_hooks.errors import place
from tt_hooks.findings import Id, Status
from tt_hooks.hosts import all_hosts, present_hosts
from tt_hooks.hosts.entries import intended_name
from tt_hooks.installer.ownership import is_own

_HEADINGS = ("HOST", "EVENT", "MATCHER", "LOADED", "TRUSTED", "RUNNABLE", "FILE", "COMMAND")
_LONGEST_MATCHER = 24


@tt_command("hooks")
@host_option
@click.option("--event", metavar="EVENT", help="Only hooks of this event.")
@click.option("--tool", metavar="TOOL", help="Only hooks that a call of this tool matches.")
@json_option
def command(
    environment: Environment, console: Console, host_names: set[str], event: str | None, tool: str | None
) -> bool:
    """List every hook that the hosts would meet here, and how far each gets.

    \b
    Example:
      tt hooks
      tt hooks --event PreToolUse --tool Bash
    """
    contexts = [
        context_for(environment, host)
        for host in present_hosts(environment)
        if host.name in (host_names or {host.name})
    ]
    known = {name for host in all_hosts(environment) for name in host.events} if event else set()
    if event and event not in known and not any(hook.event == event for s in contexts for hook in s.loaded.hooks):
        meant = intended_name(event, known)
        raise click.BadParameter(
            f"No host has this event.{f' Did you mean {meant}?' if meant else ''}", param_hint="--event"
        )
    entries = [entry for context in contexts for entry in inventory(context, event, tool)]
    unread = [found.file for s in contexts for found in s.loaded.findings if found.id == Id.CONFIG_UNPARSEABLE]
    if console.as_json:
        console.json(hooks=[_as_json(entry) for entry in entries], unparseable=unread)
        return True
    if entries:
        _show_table(console, [_row(console, entry) for entry in entries])
    stuck = sum(bool(entry.stopped_by) or entry.runnable is False for entry in entries)
    console.say(count(len(entries), "hook"), f"; {stuck} will not run. `tt doctor` says why." if stuck else ".")
    for file in unread:
        console.say(console.mark(Status.FAIL), f" {file} does not parse, so hooks in it may be missing here.")
    return True


def _row(console: Console, entry: Entry) -> list[Styled]:
    hook = entry.hook
    matcher = console.safe(hook.matcher or "*")
    stages = {True: ("yes", "green"), False: ("no", "red"), None: ("-", "dim")}
    return [
        hook.source.host,
        hook.event,
        matcher if len(matcher) <= _LONGEST_MATCHER else matcher[: _LONGEST_MATCHER - 3] + "...",
        *(stages[stage] for stage in (entry.loaded, entry.trusted, entry.runnable)),
        place(hook.source.path, hook.line),
        ("(tt)", "dim") if is_own(hook) and entry.runnable else hook.text,
    ]


def _show_table(console: Console, rows: Sequence[Sequence[Styled]]) -> None:
    """The command comes last and is never cut, so that a line can be searched and pasted."""
    styled = [[(cell, "") if isinstance(cell, str) else cell for cell in row] for row in rows]
    table = [[(heading, "bold") for heading in _HEADINGS], *([(console.safe(t), s) for t, s in row] for row in styled)]
    widths = [max(len(text) for text, _ in column) + 2 for column in zip(*table, strict=True)]
    for row in table:
        console.say(
            *((text.ljust(width), style) for (text, style), width in zip(row[:-1], widths, strict=False)), row[-1]
        )


def _as_json(entry: Entry) -> dict[str, Any]:
    hook = entry.hook
    return {
        "host": hook.source.host,
        "event": hook.event,
        "matcher": hook.matcher,
        "command": hook.text,
        "file": hook.source.path,
        "line": hook.line,
        "scope": hook.source.scope.value,
        "plugin": hook.source.plugin and hook.source.plugin.id,
        "within": hook.source.within,
        "loaded": entry.loaded,
        "trusted": entry.trusted,
        "runnable": entry.runnable,
        "stopped_by": entry.stopped_by,
    }
