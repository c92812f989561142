"""The conversation of `tt doctor --fix`."""

from collections.abc import Collection
from typing import Any

from tt_hooks.changes.undo_log import BACKUPS
from tt_hooks.cli.consent import carry_out, changes_files, plan_as_json, show_diff, show_plan
from tt_hooks.cli.console import Console
from tt_hooks.doctor.repairs import Repairs, repair_in_rounds
from tt_hooks.doctor.runner import Report
from tt_hooks.environment import Environment
from tt_hooks.findings import Id, Status


@changes_files
def repair(
    environment: Environment,
    console: Console,
    host_names: Collection[str],
    only: Collection[Id],
    *,
    dry_run: bool,
    yes: bool,
) -> tuple[Report, dict[str, Any]]:
    """Returns the report as it stands afterwards, and what the JSON says about the repairs."""
    data = environment.data_folder
    changes: list[dict[str, Any]] = []
    warnings: list[str] = []

    def offer(repairs: Repairs) -> bool:
        if repairs.plan or not changes:
            console.say("Repairs:" if repairs.plan else "Nothing here has one safe repair.")
            show_plan(console, repairs.plan, data)
            show_diff(console, repairs.plan)
            console.say()
        for warning in repairs.warnings:
            if warning not in warnings:
                console.say(console.mark(Status.WARN), f" {warning}")
                warnings.append(warning)
        changes.extend(plan_as_json(repairs.plan))
        if dry_run or not repairs.plan:
            return False
        carry_out(console, repairs.plan, data, dry_run=False, yes=yes)
        console.say(f"Repaired; backups are in {data / BACKUPS}. Checking again.")
        console.say()
        return True

    report = repair_in_rounds(environment, host_names, only, offer)
    return report, {"dry_run": dry_run, "changes": changes, "notes": warnings}
