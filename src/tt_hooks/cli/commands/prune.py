"""tt prune"""

from datetime import datetime
from pathlib import Path

import click

from tt_hooks.activity.pruning import plan_pruning, project_keys, prune
from tt_hooks.cli.console import Console
from tt_hooks.cli.history import check_readable, moment
from tt_hooks.cli.options import json_option, tt_command, yes_option
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.wording import count


def _cutoff(context: click.Context, option: click.Parameter, text: str) -> float | None:
    if text.strip().endswith("m"):
        raise click.BadParameter(f"{text!r} could mean minutes or months. Give hours, days, weeks or years.")
    return moment(context, option, text)


@tt_command("prune")
@click.option(
    "--older-than",
    "before",
    default="180d",
    show_default=True,
    metavar="WHEN",
    callback=_cutoff,
    help="A span such as 90d or 1y, or a date.",
)
@click.option("--all-projects", is_flag=True, help="Every project's history, also of those that are gone.")
@click.option("--dry-run", is_flag=True, help="Show what would be deleted, and stop.")
@yes_option
@json_option
def command(
    environment: Environment, console: Console, before: float, all_projects: bool, dry_run: bool, yes: bool
) -> bool:
    """Delete this repository's old sessions from the history.

    \b
    Example:
      tt prune --dry-run
      tt prune --older-than 90d --all-projects
    """
    check_readable(environment, console)
    data = environment.data_folder
    keys = project_keys(data) if all_projects else [environment.project.key]
    prunings = [plan_pruning(data, key, before) for key in keys]
    sessions, size = sum(len(one.old) for one in prunings), sum(one.bytes for one in prunings)
    kept, kept_size = sum(one.kept_sessions for one in prunings), sum(one.kept_bytes for one in prunings)
    console.say(f"Ended before {datetime.fromtimestamp(before):%Y-%m-%d %H:%M}: {_amount(sessions, size)}.")
    for pruning in prunings if all_projects else ():
        if pruning.old:
            console.say(f"  {pruning.key}: {_amount(len(pruning.old), pruning.bytes)}")
    console.say(f"To be kept: {_amount(kept, kept_size)}.")
    if not sessions:
        console.say("There is nothing to delete.")
    elif dry_run:
        console.say("Dry run: nothing was changed.")
    else:
        console.require_consent(f"Delete {count(sessions, 'session')} for good?", yes)
        try:
            prune(data, prunings)
        except OSError as error:
            raise TtError(f"it cannot be deleted ({error.strerror})", file=Path(error.filename)) from None
        console.say("Deleted.")
    console.json(ok=True, dry_run=dry_run, sessions=sessions, bytes=size, kept_sessions=kept, kept_bytes=kept_size)
    return True


def _amount(sessions: int, size: int) -> str:
    return f"{count(sessions, 'session')}, " + (f"{size / 1e6:,.1f} MB" if size >= 1e6 else f"{size / 1e3:.1f} kB")
