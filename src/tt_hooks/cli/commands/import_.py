"""tt import"""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

import click

from tt_hooks.activity.importing import ImportResult, Staged, stage
from tt_hooks.activity.importing.trigger_tree import FOLDER, Skip, history_files
from tt_hooks.cli.console import Console
from tt_hooks.cli.options import json_option, tt_command, yes_option
from tt_hooks.cli.progress import progress_bar
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError, place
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
    files = _files(source or _default_source(environment))
    try:
        with progress_bar("Reading") as progress:
            history = stage(files, environment.data_folder, environment.project, progress)
        with closing(history):
            if history.first_bad and not history.total and history.skipped.keys() == {Skip.BAD}:
                hint = "A history has one JSON object a line, each with `t` and `ts`."
                raise TtError("no line is one of trigger-tree's", file=history.first_bad[0], hint=hint)
            outcome = _merge(history, write=yes and not dry_run)
            if outcome.new and not (yes or dry_run):
                console.require_consent(f"Import {count(outcome.new, 'event')}?", yes)
                outcome = _merge(history, write=True)
    except OSError as error:
        file = Path(error.filename) if error.filename else None
        hint = "Once that is mended, run it again to import what is left."
        raise TtError(error.strerror or str(error), file=file, hint=hint) from None
    except sqlite3.OperationalError as error:
        raise TtError(f"The history could not be sorted: {error}.", hint="Set TMPDIR to a folder with room.") from None
    known = f" {outcome.known:,} were here already." if outcome.known else ""
    verb = "Would import" if dry_run else "Imported"
    console.say(f"{verb} {count(outcome.new, 'event')} from {count(len(files), 'file')}.{known}")
    for reason, number in history.skipped.most_common():
        where = f", first at {place(*history.first_bad)}" if reason is Skip.BAD and history.first_bad else ""
        console.say(f"  Skipped {count(number, 'line')}: {_REASONS[reason]}{where}")
    skipped = {reason.value: history.skipped[reason] for reason in Skip}
    console.json(ok=True, dry_run=dry_run, files=files, imported=outcome.new, known=outcome.known, skipped=skipped)
    return True


def _default_source(environment: Environment) -> Path:
    """A linked worktree seldom has a history of its own."""
    here = environment.root / FOLDER
    return here if os.path.exists(here) else Path(environment.project.main, FOLDER)


def _files(source: Path) -> list[Path]:
    if files := [source] if source.is_file() else history_files(source) or history_files(source / FOLDER):
        return files
    raise TtError("there is no history*.jsonl to import", file=source, hint="Name the file or folder that holds it.")


def _merge(history: Staged, *, write: bool) -> ImportResult:
    with progress_bar("Storing" if write else "Comparing") as progress:
        return history.merge(progress, write=write)
