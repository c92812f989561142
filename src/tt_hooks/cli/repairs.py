"""The conversation of `tt doctor --fix`."""

from collections.abc import Callable, Collection
from typing import Any

from tt_hooks.changes.undo_log import BACKUPS
from tt_hooks.cli.consent import carry_out, changes_files
from tt_hooks.cli.console import Console
from tt_hooks.cli.plans import plan_as_json, show_diff, show_plan
from tt_hooks.doctor.repairs import plan_repairs
from tt_hooks.doctor.runner import Report
from tt_hooks.environment import Environment
from tt_hooks.findings import Status

# One repair can uncover the next: a BOM hides a misspelt event, which hides a script without its run bit.
_MOST_ROUNDS = 5


@changes_files
def repair(
    environment: Environment,
    console: Console,
    run_checks: Callable[[], Report],
    only: Collection[str],
    *,
    dry_run: bool,
    yes: bool,
) -> tuple[Report, dict[str, Any]]:
    """Returns the report as it stands afterwards, and what the JSON says about the repairs."""
    data, report = environment.data_folder, run_checks()
    changes: list[dict[str, Any]] = []
    notes: list[str] = []
    for rounds_done in range(_MOST_ROUNDS):
        repairs = plan_repairs(environment, report.subjects, report.filtered(only)[0])
        if repairs.plan or not rounds_done:
            console.say("Repairs:" if repairs.plan else "Nothing here has one safe repair.")
            show_plan(console, repairs.plan, data)
            show_diff(console, repairs.plan)
            console.say()
        for note in (note for note in repairs.notes if note not in notes):
            console.say(console.mark(Status.WARN), f" {note}")
            notes.append(note)
        changes += plan_as_json(repairs.plan)
        if dry_run or not repairs.plan:
            break
        carry_out(console, repairs.plan, data, dry_run=False, yes=yes)
        console.say(f"Repaired; backups are in {data / BACKUPS}. Checking again.")
        console.say()
        report = run_checks()
    return report, {"dry_run": dry_run, "changes": changes, "notes": notes}
