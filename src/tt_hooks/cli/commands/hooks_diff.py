"""tt hooks diff and accept"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from tt_hooks.changes.plan import Owner, Plan
from tt_hooks.changes.sealed import ACCEPTED, DamagedRecordError
from tt_hooks.cli.commands.hooks import contexts_here
from tt_hooks.cli.consent import agreed, apply, changes_files
from tt_hooks.cli.console import Console
from tt_hooks.cli.options import dry_run_option, host_option, json_option, tt_command, yes_option
from tt_hooks.doctor.accepted import record
from tt_hooks.doctor.accepted.comparing import Difference
from tt_hooks.doctor.accepted.snapshot import Snapshot
from tt_hooks.doctor.context import HostContext
from tt_hooks.doctor.inventory import unanalysed_files, unparseable_files
from tt_hooks.doctor.names import select
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError, place
from tt_hooks.findings import Status
from tt_hooks.redaction import CommandLine
from tt_hooks.wording import count

_STYLES = {"new": "green", "changed": "yellow", "gone": "red"}
_INDENT = " " * 9


@tt_command("diff")
@host_option
@click.option("--base", metavar="REF", help="Compare the project's hooks with those of a branch or commit instead.")
@click.option("--exit-code", is_flag=True, help="Exit 1 if anything differs, or could not be read.")
@json_option
def diff(environment: Environment, console: Console, host_names: set[str], base: str | None, exit_code: bool) -> bool:
    """Show what is new, changed or gone since `tt hooks accept`.

    \b
    Example:
      tt hooks diff
      tt hooks diff --base origin/main
    """
    commit = None
    if base is None:
        accepted = record.load(environment.data_folder)
        if accepted is None:
            hint = "`tt hooks accept` records them. `--base REF` compares with a branch instead."
            raise TtError("No hooks have been accepted yet, so there is nothing to compare with.", hint=hint)
        contexts, since = contexts_here(environment, host_names), "`tt hooks accept`"
        differences = [each for context in contexts for each in record.differences(context, accepted)]
    else:
        from tt_hooks.doctor.accepted.branch import since_base

        commit, contexts, differences = since_base(environment, base, host_names)
        since = f"{base} ({commit[:12]})"
    _show(console, differences)
    console.say(f"{_tally(differences)} since {since}.")
    unread = _show_unread(console, contexts)
    ok = not (exit_code and (differences or unread))
    console.json(ok=ok, base=commit, hooks=list(map(difference_as_json, differences)), not_read=unread)
    return ok


@tt_command("accept")
@click.argument("names", nargs=-1, metavar="[NAME_OR_OWNER]...")
@host_option
@dry_run_option
@yes_option
@json_option
@changes_files
def accept(
    environment: Environment, console: Console, names: Sequence[str], host_names: set[str], dry_run: bool, yes: bool
) -> bool:
    """Record the hooks and their scripts as they are now. That trusts none of them in a host.

    \b
    Example:
      tt hooks accept
      tt hooks accept guard
    """
    data, plan = environment.data_folder, Plan()
    plan.rely_on(data / ACCEPTED, Owner.PRIVATE)
    accepted = _accepted_so_far(console, data)
    contexts = contexts_here(environment, host_names)
    differences = [each for context in contexts for each in record.differences(context, accepted or [])]
    chosen = _named(contexts, differences, names) if names else differences
    _show(console, chosen)
    unread = _show_unread(console, contexts)
    plan.put(data / ACCEPTED, record.to_bytes(data, record.accepting(accepted or [], chosen)), Owner.PRIVATE)
    if accepted is not None and not chosen:
        console.say("There is nothing new to accept.")
    else:
        console.say(f"To record in {data / ACCEPTED}: {count(len(chosen), 'hook')}.")
        if agreed(console, plan, dry_run=dry_run, yes=yes):
            apply(plan, data)
            console.say("Accepted. From now on `tt hooks diff` and `tt doctor` show what changes.")
    console.json(ok=True, dry_run=dry_run, hooks=list(map(difference_as_json, chosen)), not_read=unread)
    return True


def _accepted_so_far(console: Console, data: Path) -> list[Snapshot] | None:
    try:
        return record.load(data)
    except DamagedRecordError as error:
        console.aside(console.mark(Status.WARN), f" {error}. This starts a new record, for every project.")
        return None


def _named(
    contexts: Sequence[HostContext], differences: Sequence[Difference], names: Sequence[str]
) -> list[Difference]:
    hooks = [hook for context in contexts for hook in context.loaded.hooks]
    gone = [each for each in differences if each.after is None and {each.hook.name, each.hook.owner} & set(names)]
    # What is gone is known only to the record.
    recorded = {name for each in gone for name in (each.hook.name, each.hook.owner)}
    recorded -= {name for hook in hooks for name in (hook.name, hook.owner)}
    present = {(hook.source.host, hook.name) for name in names if name not in recorded for hook in select(hooks, name)}
    return [each for each in differences if each.after and (each.hook.host, each.hook.name) in present] + gone


def _show(console: Console, differences: Sequence[Difference]) -> None:
    for difference in differences:
        hook = difference.hook
        event = f"{hook.event} {hook.matcher}" if hook.matcher else hook.event
        where = place(Path(hook.file), hook.line if difference.after else None)
        kind = (f"{difference.kind:<{len(_INDENT)}}", _STYLES[difference.kind])
        console.say(kind, (hook.name, "bold"), f"  {hook.host}  {event}  ", (where, "dim"))
        console.say(_INDENT, CommandLine(hook.command))
        for detail in difference.details():
            console.say(_INDENT, (detail, "yellow"))
        if difference.before is None:
            for path in _scripts(hook):
                console.say(_INDENT, (f"runs {path}", "dim"))
    if differences:
        console.say()


def _show_unread(console: Console, contexts: Sequence[HostContext]) -> list[Path | None]:
    files = [file for context in contexts for file in (*unparseable_files(context), *unanalysed_files(context))]
    for file in files:
        console.say(console.mark(Status.WARN), f" {file} could not be read in full. `tt doctor` says why.")
    return files


def _tally(differences: Sequence[Difference]) -> str:
    kinds = [difference.kind for difference in differences]
    return ", ".join(f"{kinds.count(kind)} {kind}" for kind in _STYLES if kind in kinds) or "No hook has changed"


def _scripts(hook: Snapshot) -> list[Path]:
    return [hook.path_of(script) for script, digest in hook.scripts.items() if digest]


def difference_as_json(difference: Difference) -> dict[str, Any]:
    hook, before = difference.hook, difference.before
    scripts = difference.scripts if before else dict.fromkeys(_scripts(hook), "new")
    return {
        "change": difference.kind,
        "name": hook.name,
        "owner": hook.owner,
        "host": hook.host,
        **_entry_as_json(hook),
        "file": hook.file,
        "line": hook.line if difference.after else None,
        "before": before and _entry_as_json(before),
        "scripts": [{"path": path, "change": change} for path, change in scripts.items()],
        "details": list(difference.details()),
    }


def _entry_as_json(hook: Snapshot) -> dict[str, Any]:
    return {"event": hook.event, "matcher": hook.matcher, "command": CommandLine(hook.command)}
