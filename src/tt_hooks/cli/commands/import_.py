"""tt import"""

from pathlib import Path

import click

from tt_hooks.activity.importing import ImportResult, StagedHistory, staged
from tt_hooks.activity.importing.trigger_tree import Skip, find_history
from tt_hooks.cli.console import Console
from tt_hooks.cli.options import json_option, tt_command, yes_option
from tt_hooks.cli.streams import progress_bar
from tt_hooks.environment import Environment
from tt_hooks.errors import place
from tt_hooks.wording import count

_REASONS = {
    Skip.BAD: "bad",
    Skip.NEWER: "in a newer format",
    Skip.NO_COUNTERPART: "with no counterpart in tt",
    Skip.OUTSIDE: "about files outside the project",
    Skip.REPEAT: "repeating another line",
}


@tt_command("import")
@click.argument("source", required=False, type=click.Path(exists=True, path_type=Path))
@click.option("--dry-run", is_flag=True, help="Count what would be imported, and stop.")
@yes_option
@json_option
def command(environment: Environment, console: Console, source: Path | None, dry_run: bool, yes: bool) -> bool:
    """Bring in trigger-tree's history, without its prompt text. Running it again adds only what is new.

    SOURCE is a history file or a folder of them. By default it is this repository's .trigger-tree.

    \b
    Example:
      tt import --dry-run
      tt import --yes
    """
    files = find_history(source, environment.project)
    with staged(files, environment.data_folder, environment.project, progress_bar) as history:
        result = _merge(history, write=yes and not dry_run)
        if result.new and not (yes or dry_run):
            console.require_consent(f"Import {count(result.new, 'event')}?", yes)
            result = _merge(history, write=True)
    known = f" {result.known:,} were here already." if result.known else ""
    verb = "Would import" if dry_run else "Imported"
    console.say(f"{verb} {count(result.new, 'event')} from {count(len(files), 'file')}.{known}")
    for reason, number in history.skipped.most_common():
        where = f", first at {place(*history.first_bad)}" if reason is Skip.BAD and history.first_bad else ""
        console.say(f"  Skipped {count(number, 'line')}: {_REASONS[reason]}{where}")
    skipped = {reason.value: history.skipped[reason] for reason in Skip}
    console.json(ok=True, dry_run=dry_run, files=files, imported=result.new, known=result.known, skipped=skipped)
    return True


def _merge(history: StagedHistory, *, write: bool) -> ImportResult:
    with progress_bar("Storing" if write else "Comparing") as progress:
        return history.merge(progress, write=write)
