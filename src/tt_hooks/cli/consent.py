"""The last step of a command whose plan is all that it does."""

from pathlib import Path

from tt_hooks.cli.console import Console
from tt_hooks.cli.plans import show_diff
from tt_hooks.installer.plan import Plan
from tt_hooks.installer.transaction import applied, check_writable, locked


def carry_out(console: Console, plan: Plan, data_folder: Path, *, dry_run: bool, yes: bool) -> bool:
    """Whether anything was written."""
    if not plan:
        console.say("Everything is already in place.")
    elif dry_run:
        show_diff(console, plan)
        console.say("Dry run: nothing was changed.")
    else:
        check_writable(plan)
        console.require_consent("Make these changes?", yes)
        with locked(data_folder), applied(plan, data_folder):
            return True
    return False
