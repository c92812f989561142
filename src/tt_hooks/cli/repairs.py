"""The conversation of `tt doctor --fix`."""

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tt_hooks.changes.plan import Plan
from tt_hooks.changes.undo_log import BACKUPS
from tt_hooks.cli.consent import carry_out, changes_files, plan_as_json, show_diff, show_plan
from tt_hooks.cli.console import Console
from tt_hooks.doctor.lock_outs import LockOut
from tt_hooks.doctor.repairs import Repairs, end_lock_outs, repair_in_rounds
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
    offers = _Offers(console, environment.data_folder, dry_run, yes)
    report = repair_in_rounds(environment, host_names, only, offers.repairs)
    report = end_lock_outs(environment, host_names, only, report, offers.way_out)
    if not offers.changes and not offers.warnings:
        console.say("Nothing here has one safe repair.")
    if not offers.changes or offers.warnings:
        console.say()
    return report, {"dry_run": dry_run, "changes": offers.changes, "notes": offers.warnings}


@dataclass
class _Offers:
    """Each offer returns whether it has changed files."""

    console: Console
    data_folder: Path
    dry_run: bool
    yes: bool
    changes: list[dict[str, Any]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def repairs(self, repairs: Repairs) -> bool:
        if repairs.plan:
            self._show("Repairs:", repairs.plan)
        self._warn(*repairs.warnings)
        if not (repairs.plan and self._carry_out(repairs.plan, self.yes)):
            return False
        self.console.say(f"Repaired; backups are in {self.data_folder / BACKUPS}. Checking again.")
        self.console.say()
        return True

    def way_out(self, lock_out: LockOut) -> bool:
        if self.dry_run and lock_out.has_repair:
            return False
        name, caution, outcome = lock_out.hook.name, lock_out.caution, lock_out.plan()
        blocks = f"Hook {name} blocks your work in {lock_out.context.host.title}."
        if not outcome.plan:
            self._warn(" ".join([blocks, *outcome.refused.values()]))
            return False
        if caution and (self.yes or self.dry_run or not self.console.is_interactive):
            self._warn(f"{blocks} {caution} It stays on unless you run `{lock_out.way_out.command}`.")
            return False
        self._show(f"{blocks} The way out is to switch it off:", outcome.plan)
        self._warn(*outcome.warnings)
        if caution:
            self.console.say(self.console.mark(Status.WARN), f" {caution}")
            if not self.console.ask("Switch it off all the same?"):
                return False
        if not self._carry_out(outcome.plan, self.yes or bool(caution)):
            return False
        self._warn(f"Hook {name} is off and guards nothing. Once it is mended, run `tt hooks on {lock_out.name}`.")
        return True

    def _carry_out(self, plan: Plan, is_agreed: bool) -> bool:
        self.changes.extend(plan_as_json(plan))
        return not self.dry_run and carry_out(self.console, plan, self.data_folder, dry_run=False, yes=is_agreed)

    def _show(self, heading: str, plan: Plan) -> None:
        self.console.say(heading)
        show_plan(self.console, plan, self.data_folder)
        show_diff(self.console, plan)
        self.console.say()

    def _warn(self, *warnings: str) -> None:
        for warning in warnings:
            if warning not in self.warnings:
                self.console.say(self.console.mark(Status.WARN), f" {warning}")
                self.warnings.append(warning)
