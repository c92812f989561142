"""The conversation of `tt doctor --fix`."""

from collections.abc import Sequence
from typing import Any

from tt_hooks.cli.console import Console
from tt_hooks.cli.plans import plan_as_json, show_diff, show_plan
from tt_hooks.doctor.repairs import plan_repairs
from tt_hooks.doctor.subject import Subject
from tt_hooks.findings import Finding, Status
from tt_hooks.installer.transaction import BACKUPS, applied, check_writable, locked
from tt_hooks.platform import Environment


def repair(
    environment: Environment,
    console: Console,
    subjects: Sequence[Subject],
    findings: Sequence[Finding],
    *,
    dry_run: bool,
    yes: bool,
) -> dict[str, Any]:
    """Returns what the JSON report says about it."""
    data = environment.data_folder
    repairs = plan_repairs(environment, subjects, findings)
    console.say("Repairs:" if repairs.plan else "Nothing here has one safe repair.")
    show_plan(console, repairs.plan, data)
    show_diff(console, repairs.plan)
    console.say()
    for note in repairs.notes:
        console.say(console.mark(Status.WARN), f" {note}")
    if repairs.plan and not dry_run:
        check_writable(repairs.plan)
        console.require_consent("Make these changes?", yes)
        with locked(data), applied(repairs.plan, data):
            console.say(f"Repaired; the old files are in {data / BACKUPS}. Checking again.")
        console.say()
    return {
        "repaired": bool(repairs.plan) and not dry_run,
        "changes": plan_as_json(repairs.plan),
        "notes": repairs.notes,
    }
