"""Shows a plan, as a list of files or as a diff."""

from pathlib import Path
from typing import Any

from tt_hooks.changes.plan import Change, Plan
from tt_hooks.cli.console import Console
from tt_hooks.redaction import Verbatim, shorten_home
from tt_hooks.wording import count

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
