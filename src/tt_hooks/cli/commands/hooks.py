"""tt hooks"""

from collections.abc import Sequence
from typing import Any

import click

from tt_hooks.cli.console import Console, Styled
from tt_hooks.cli.options import host_option, json_option, tt_command
from tt_hooks.cli.tables import Column, show_table
from tt_hooks.doctor.context import HostContext
from tt_hooks.doctor.inventory import Entry, inventory, unparseable_files
from tt_hooks.doctor.runner import context_for
from tt_hooks.environment import Environment
from tt_hooks.errors import place
from tt_hooks.findings import Status
from tt_hooks.hosts import all_hosts, present_hosts
from tt_hooks.installer.ownership import is_own
from tt_hooks.spelling import intended_name
from tt_hooks.wording import count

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
    hosts = [host for host in present_hosts(environment) if not host_names or host.name in host_names]
    contexts = [context_for(environment, host) for host in hosts]
    if event:
        _require_known(event, environment, contexts)
    entries = [entry for context in contexts for entry in inventory(context, event, tool)]
    unread = [file for context in contexts for file in unparseable_files(context)]
    if console.as_json:
        console.json(hooks=[_as_json(entry) for entry in entries], unparseable=unread)
        return True
    if entries:
        rows = [_row(console, entry) for entry in entries]
        show_table(console, [Column(heading) for heading in _HEADINGS], rows, indent="", heading_style="bold")
    stuck = sum(entry.will_not_run for entry in entries)
    console.say(count(len(entries), "hook"), f"; {stuck} will not run. `tt doctor` says why." if stuck else ".")
    for file in unread:
        console.say(console.mark(Status.FAIL), f" {file} does not parse, so hooks in it may be missing here.")
    return True


def _require_known(event: str, environment: Environment, contexts: Sequence[HostContext]) -> None:
    known = {name for host in all_hosts(environment) for name in host.events}
    if event in known or any(hook.event == event for context in contexts for hook in context.loaded.hooks):
        return
    meant = intended_name(event, known)
    hint = f" Did you mean {meant}?" if meant else ""
    raise click.BadParameter(f"No host has this event.{hint}", param_hint="--event")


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
