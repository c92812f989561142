"""tt hooks"""

import importlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from tt_hooks.cli.console import Console, Styled
from tt_hooks.cli.hook_list import OffHook, as_json, show_hooks
from tt_hooks.cli.options import host_option, json_option, tt_command
from tt_hooks.cli.tables import Column, show_table
from tt_hooks.doctor.context import HostContext
from tt_hooks.doctor.inventory import Entry, inventory, unanalysed_files, unparseable_files
from tt_hooks.doctor.runner import context_for
from tt_hooks.environment import Environment
from tt_hooks.errors import place
from tt_hooks.hosts import all_hosts, present_hosts
from tt_hooks.redaction import CommandLine
from tt_hooks.spelling import intended_name

if TYPE_CHECKING:
    from tt_hooks.hosts.other_commands import OtherCommand

_SUBCOMMANDS = {
    **dict.fromkeys(("off", "on", "remove"), "hooks_switching"),
    **dict.fromkeys(("diff", "accept"), "hooks_diff"),
}
_OTHER_COLUMNS = [Column(heading) for heading in ("HOST", "SETTING", "NAME", "STATE", "FILE", "COMMAND")]


@tt_command("hooks")
@host_option
@click.option("--event", metavar="EVENT", help="Only hooks of this event.")
@click.option("--tool", metavar="TOOL", help="Only hooks that a call of this tool matches.")
@click.option("--all", "with_others", is_flag=True, help="Also list every other command that a host would start.")
@click.option("--verbose", "-v", is_flag=True, help="Show every column, and whole commands.")
@json_option
def _listing(
    environment: Environment,
    console: Console,
    host_names: set[str],
    event: str | None,
    tool: str | None,
    with_others: bool,
    verbose: bool,
) -> bool:
    """List every hook that the hosts would meet here, and how far each gets.

    \b
    Example:
      tt hooks
      tt hooks --event PreToolUse --tool Bash
      tt hooks off format
    """
    contexts = contexts_here(environment, host_names)
    if event:
        _require_known(event, environment, contexts)
    listed = [(context, entry) for context in contexts for entry in inventory(context, event, tool)]
    off = {entry.hook: _as_off(entry) for context, entry in listed if _is_off(context, entry)}
    unread = [file for context in contexts for file in unparseable_files(context)]
    unanalysed = [file for context in contexts for file in unanalysed_files(context)]
    others = [each for context in contexts if with_others for each in context.host.other_commands(context.loaded)]
    if console.as_json:
        console.json(
            hooks=[as_json(entry) | {"off": entry.hook in off} for _, entry in listed],
            **({"commands": list(map(_other_as_json, others))} if with_others else {}),
            unparseable=unread,
            not_analysed=unanalysed,
        )
        return True
    on = [entry for _, entry in listed if entry.hook not in off]
    # Someone who reads a clone must see each command to its end.
    show_hooks(console, on, unread, list(off.values()), verbose or with_others, unanalysed)
    if with_others:
        _show_others(console, others)
    return True


class _Group(click.Group):
    """Imports only the subcommand that was asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_SUBCOMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _SUBCOMMANDS:
            return None
        module = importlib.import_module(f"{__package__}.{_SUBCOMMANDS[cmd_name]}")
        subcommand: click.Command = getattr(module, cmd_name)
        return subcommand


@click.pass_context
def _list_unless_subcommand(ctx: click.Context, /, **options: Any) -> None:
    if ctx.invoked_subcommand is None:
        ctx.invoke(_listing, **options)
    elif any(ctx.get_parameter_source(name) is ParameterSource.COMMANDLINE for name in options):
        raise click.UsageError(f"Options go after `{ctx.invoked_subcommand}`.")


command = _Group(
    "hooks",
    params=_listing.params,
    callback=_list_unless_subcommand,
    help=_listing.help,
    invoke_without_command=True,
    subcommand_metavar="[COMMAND [ARGS]...]",
)


def contexts_here(environment: Environment, host_names: set[str]) -> list[HostContext]:
    hosts = [host for host in present_hosts(environment) if not host_names or host.name in host_names]
    return [context_for(environment, host) for host in hosts]


def _require_known(event: str, environment: Environment, contexts: Sequence[HostContext]) -> None:
    known = {name for host in all_hosts(environment) for name in host.events}
    if event in known or any(hook.event == event for context in contexts for hook in context.loaded.hooks):
        return
    meant = intended_name(event, {host.usual_name(name) for host in all_hosts(environment) for name in host.events})
    hint = f" Did you mean {meant}?" if meant else ""
    raise click.BadParameter(f"No host has this event.{hint}", param_hint="--event")


def _is_off(context: HostContext, entry: Entry) -> bool:
    if entry.loaded:
        return False
    from tt_hooks.switching.parked import is_off

    return is_off(context.host, entry.hook)


def _as_off(entry: Entry) -> OffHook:
    hook = entry.hook
    return OffHook(hook.name, hook.owner, hook.source.host, hook.event, hook.matcher, hook.text, hook.source.path)


def _show_others(console: Console, others: "Sequence[OtherCommand]") -> None:
    console.say()
    if not others:
        console.say("The configuration starts no other command.")
        return
    console.say(("Other commands", "bold"))
    show_table(console, _OTHER_COLUMNS, list(map(_other_row, others)))


def _other_row(other: "OtherCommand") -> list[Styled]:
    state = ("in use", "green") if other.active else (f"unused: {other.unused}", "yellow")
    where = (place(other.source.path, other.line), "dim")
    return [other.source.host, other.event, other.label or "-", state, where, CommandLine(other.text)]


def _other_as_json(other: "OtherCommand") -> dict[str, Any]:
    source = other.source
    return {
        "host": source.host,
        "setting": other.event,
        "purpose": other.purpose.value,
        "name": other.label,
        "command": other.text,
        "file": source.path,
        "line": other.line,
        "scope": source.scope.value,
        "plugin": source.plugin and source.plugin.id,
        "unused": other.unused or None,
    }
