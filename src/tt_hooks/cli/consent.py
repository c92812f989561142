"""Show, ask, apply: how every command changes files. What it applies is the very plan that it showed."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from tt_hooks.changes import undo_log
from tt_hooks.changes.plan import Change, Plan
from tt_hooks.changes.transaction import StalePlanError, applied, check_writable, locked, undo
from tt_hooks.changes.undo_log import UndoLog
from tt_hooks.cli.console import Console
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.findings import Status
from tt_hooks.redaction import Verbatim, shorten_home
from tt_hooks.wording import count

P = ParamSpec("P")
T = TypeVar("T")
Command = Callable[Concatenate[Environment, Console, P], T]

_FRESH_STARTS = 3


def changes_files(command: Command[P, T]) -> Command[P, T]:
    """For a command that takes `dry_run` and `yes` by name. It starts from files that no run has left half changed."""

    @functools.wraps(command)
    def run(environment: Environment, console: Console, /, *args: P.args, **options: P.kwargs) -> T:
        is_read_only, yes = bool(options["dry_run"] or options.get("check")), bool(options["yes"])
        # An answer covers one plan. --yes covers any, so the command can start over, and show the new one.
        starts_left = _FRESH_STARTS if yes else 0
        while True:
            try:
                _undo_interrupted_run(console, environment.data_folder, dry_run=is_read_only, yes=yes)
                return command(environment, console, *args, **options)
            except StalePlanError as error:
                if not starts_left:
                    raise
                starts_left -= 1
                console.say(f"{error}. Starting over.")

    return run


def carry_out(console: Console, plan: Plan, data_folder: Path, *, dry_run: bool, yes: bool) -> bool:
    """Whether anything was written."""
    if not plan:
        console.say("Everything is already in place.")
    elif agreed(console, plan, dry_run=dry_run, yes=yes):
        apply(plan, data_folder)
        return True
    return False


def agreed(console: Console, plan: Plan, *, dry_run: bool, yes: bool) -> bool:
    """False after a dry run's diff. A refusal ends the command."""
    if dry_run:
        show_diff(console, plan)
        console.say("Dry run: nothing was changed.")
        return False
    check_writable(plan)
    console.require_consent("Make these changes?", yes)
    return True


def apply(plan: Plan, data_folder: Path, prove: Callable[[], None] = lambda: None) -> None:
    """The changes are taken back if `prove` fails."""
    with locked(data_folder), applied(plan, data_folder):
        prove()


def _undo_interrupted_run(console: Console, data: Path, *, dry_run: bool, yes: bool) -> None:
    if not undo_log.exists(data):
        return
    if dry_run:
        if log := UndoLog.load(data):
            show_diff(console, _shown_reversal(console, log).plan)
            raise TtError(undo_log.INTERRUPTED, hint="Run `tt doctor --fix` to take its changes back.")
        return
    # A run that is still going holds the lock, and takes its log with it.
    with locked(data):
        if log := UndoLog.load(data):
            reversal = _shown_reversal(console, log)
            console.require_consent("Take its changes back?", yes)
            undo(log, reversal)
            console.say("Taken back.")
            console.say()


def _shown_reversal(console: Console, log: UndoLog) -> undo_log.Reversal:
    reversal = log.reversal()
    console.say(console.mark(Status.WARN), f" {undo_log.INTERRUPTED} Its changes are taken back first.")
    show_plan(console, reversal.plan, log.data)
    for path in reversal.left:
        console.aside(console.mark(Status.WARN), f" {log.why_left(path)}")
    return reversal


_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def show_plan(console: Console, plan: Plan, data_folder: Path) -> None:
    for change in plan.visible:
        link = "" if change.target == change.path else f" -> {change.target}"
        console.say(f"  {change.action:<7}", str(change.path), link)
    if private := len(plan.changes) - len(plan.visible):
        console.say(f"  {'update':<7}{data_folder} ", (f"({count(private, 'file')} of tt's own)", "dim"))


def show_diff(console: Console, plan: Plan) -> None:
    for change in plan.visible:
        console.say()
        for line in _diff(change):
            console.say((Verbatim(line.expandtabs(4)), _DIFF_STYLES.get(line[:1], "")))


def plan_as_json(plan: Plan) -> list[dict[str, Any]]:
    return [
        {
            "path": change.path,
            "target": change.target,
            "action": change.action,
            "diff": Verbatim("\n".join(_diff(change))),
        }
        for change in plan.visible
    ]


def _diff(change: Change) -> list[str]:
    """Only the two headers name the home as ~. In a file's text that would be another text."""
    lines = change.diff()
    return [*(shorten_home(header, Path.home()) for header in lines[:2]), *lines[2:]]
