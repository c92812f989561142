"""tt hooks off, on and remove"""

from collections.abc import Callable, Sequence
from typing import Any

import click

from tt_hooks.cli.commands.hooks import contexts_here
from tt_hooks.cli.consent import agreed, apply, changes_files, plan_as_json, show_plan
from tt_hooks.cli.console import Console
from tt_hooks.cli.options import dry_run_option, host_option, json_option, tt_command, yes_option
from tt_hooks.cli.tables import Column, show_table
from tt_hooks.doctor.context import HostContext
from tt_hooks.doctor.names import select
from tt_hooks.environment import Environment
from tt_hooks.findings import Status
from tt_hooks.hosts.model import RegisteredHook
from tt_hooks.switching.planning import Outcome, Planner
from tt_hooks.wording import count

_COLUMNS = (Column(), Column(), Column(), Column(longest=80))

_names_argument = click.argument("names", nargs=-1, required=True, metavar="NAME_OR_OWNER...")
_project_option = click.option("--project", is_flag=True, help="Also edit files that the repository has committed.")


def _subcommand(function: Callable[..., bool]) -> click.Command:
    for decorate in (changes_files, json_option, yes_option, dry_run_option, host_option, _names_argument):
        function = decorate(function)
    return tt_command(function.__name__)(function)


@_subcommand
@_project_option
def off(
    environment: Environment,
    console: Console,
    names: Sequence[str],
    host_names: set[str],
    project: bool,
    **consent: bool,
) -> bool:
    """Switch hooks off, until `tt hooks on`.

    \b
    Example:
      tt hooks off format
      tt hooks off format --host codex --dry-run
    """
    contexts = contexts_here(environment, host_names)
    planner = Planner(environment, [context.host for context in contexts], names, edits_committed=project)
    outcome = planner.switch_off(_chosen(contexts, names))
    outcome.warnings += _twins(contexts, outcome)
    return _offer(environment, console, contexts, outcome, "Switch off", "off", **consent)


@_subcommand
def on(environment: Environment, console: Console, names: Sequence[str], host_names: set[str], **consent: bool) -> bool:
    """Switch hooks on again. That trusts none of them.

    \b
    Example:
      tt hooks on format
    """
    contexts = contexts_here(environment, host_names)
    outcome = Planner(environment, [context.host for context in contexts], names).switch_on(_chosen(contexts, names))
    return _offer(environment, console, contexts, outcome, "Switch on", "on", **consent)


@_subcommand
@_project_option
def remove(
    environment: Environment,
    console: Console,
    names: Sequence[str],
    host_names: set[str],
    project: bool,
    **consent: bool,
) -> bool:
    """Take hooks out of their files for good. Their scripts stay.

    \b
    Example:
      tt hooks remove old-tool
    """
    contexts = contexts_here(environment, host_names)
    planner = Planner(environment, [context.host for context in contexts], names, edits_committed=project)
    outcome = planner.remove(_chosen(contexts, names))
    outcome.warnings += _twins(contexts, outcome)
    return _offer(environment, console, contexts, outcome, "Remove", "removed", **consent)


def _chosen(contexts: Sequence[HostContext], names: Sequence[str]) -> list[RegisteredHook]:
    hooks = [hook for context in contexts for hook in context.loaded.hooks]
    return list(dict.fromkeys(hook for name in names for hook in select(hooks, name)))


def _twins(contexts: Sequence[HostContext], outcome: Outcome) -> list[str]:
    going = {(hook.source.host, hook.event, hook.matcher, hook.text) for hook in outcome.changed}
    staying = (hook for context in contexts for hook in context.loaded.hooks if hook not in outcome.changed)
    return [
        f"{hook.name} in {hook.source.path} has the same command, and still runs."
        for hook in staying
        if hook.active and (hook.source.host, hook.event, hook.matcher, hook.text) in going
    ]


def _offer(
    environment: Environment,
    console: Console,
    contexts: Sequence[HostContext],
    outcome: Outcome,
    action: str,
    state: str,
    *,
    dry_run: bool,
    yes: bool,
) -> bool:
    hosts = {context.host.name: context.host for context in contexts}
    for hook in outcome.unchanged:
        console.say(f"{hook.name} is already {state} in {hosts[hook.source.host].title}.")
    for hook, reason in outcome.refused.items():
        title = hosts[hook.source.host].title
        console.say(console.mark(Status.FAIL), f" {hook.name} stays as it is in {title}. {reason}")
    if outcome.changed:
        console.say((f"{action} {count(len(outcome.changed), 'hook')}:", "bold"))
        show_table(
            console, _COLUMNS, [[hook.name, hook.source.host, hook.event, hook.text] for hook in outcome.changed]
        )
        console.say()
        show_plan(console, outcome.plan, environment.data_folder)
        for warning in outcome.warnings:
            console.say(console.mark(Status.WARN), f" {warning}")
        if agreed(console, outcome.plan, dry_run=dry_run, yes=yes):
            apply(outcome.plan, environment.data_folder)
            for host in dict.fromkeys(hosts[hook.source.host] for hook in outcome.changed):
                console.say(console.mark(Status.OK), f" {state.capitalize()} in {host.title}. {host.reload_advice}")
    console.json(
        ok=not outcome.refused,
        dry_run=dry_run,
        hooks=list(map(_as_json, outcome.changed)),
        unchanged=list(map(_as_json, outcome.unchanged)),
        refused=[_as_json(hook) | {"reason": reason} for hook, reason in outcome.refused.items()],
        warnings=outcome.warnings,
        changes=plan_as_json(outcome.plan),
    )
    return not outcome.refused


def _as_json(hook: RegisteredHook) -> dict[str, Any]:
    source = hook.source
    return {"name": hook.name, "owner": hook.owner, "host": source.host, "event": hook.event, "file": source.path}
