"""A SQLite index over a project's journals. It holds nothing that they do not, so it can always be thrown away."""

import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from tt_hooks.activity.folders import index_file, private_file, unlinked
from tt_hooks.activity.index.summary import Summary, read_summary
from tt_hooks.activity.index.update import Progress, bring_up_to_date
from tt_hooks.activity.journals import journal_folder
from tt_hooks.runtime.project import Project

_PATIENCE_SECONDS = 30
# Damaged rows can also hold text that is not UTF-8, or values of another type.
_TROUBLE = (sqlite3.Error, OSError, UnicodeError, TypeError)


def summarise(data: Path, project: Project, since: float | None = None, progress: Progress | None = None) -> Summary:
    """What happened from `since` on. Mends a damaged index, and works in memory where it cannot write."""
    folder, file = journal_folder(data, project), index_file(data, project.key)

    def answer(connect: Callable[[], sqlite3.Connection]) -> Summary:
        with closing(connect()) as database:
            offsets = bring_up_to_date(database, folder, progress)
            return read_summary(database, folder, offsets, since)

    def stored() -> sqlite3.Connection:
        return _connect(private_file(data, file.name))

    if folder.is_dir():
        try:
            return answer(stored)
        except _TROUBLE as error:
            is_busy = isinstance(error, sqlite3.Error) and "locked" in str(error)
        if not is_busy:
            with suppress(*_TROUBLE):
                discard(file)
                return answer(stored)
            with suppress(*_TROUBLE):
                return answer(lambda: _copy_in_memory(file))
    return answer(lambda: _connect(":memory:"))


def discard(file: Path) -> None:
    """Deletes an index. Raises OSError."""
    unlinked(file.parent)
    for path in (file, file.with_name(f"{file.name}-journal")):
        path.unlink(missing_ok=True)


def _connect(file: Path | str) -> sqlite3.Connection:
    # Not WAL, in which even a reader must be able to write beside the file.
    return sqlite3.connect(file, timeout=_PATIENCE_SECONDS, isolation_level=None)


def _copy_in_memory(file: Path) -> sqlite3.Connection:
    with closing(sqlite3.connect(f"{unlinked(file).absolute().as_uri()}?mode=ro", uri=True)) as source:
        # Takes the read lock first, since a backup would wait for it without end.
        source.executescript("BEGIN; PRAGMA schema_version;")
        source.backup(copy := _connect(":memory:"))
    return copy
