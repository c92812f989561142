"""Folds the journals' new lines into the index."""

import marshal
import os
import sqlite3
import zlib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tt_hooks.activity.journals import journal_files, records_in, whole_lines
from tt_hooks.activity.tally import Tally, storable
from tt_hooks.runtime.switches import CAPTURE_KINDS

Progress = Callable[[int, int], None]
"""Is told the bytes done, and the bytes in all."""

FORMAT = 1

_MOST_ROWS_IN_MEMORY = 40_000
_CHECKED_AT_ONCE = 1 << 20
_STABLE_MARSHAL = 2  # Later versions also encode which objects are shared.
_USE = "host, kind, subject, count, last, weight"
_TABLES = {
    "journals": "name PRIMARY KEY, size, modified, folded, checksum, first, last",
    "sessions": f"host, id, origin, last, off, {', '.join(CAPTURE_KINDS)}, PRIMARY KEY (host, id)",
    "days": "day, host, count, PRIMARY KEY (day, host)",
    "daily": f"day, {_USE}, PRIMARY KEY (day, host, kind, subject)",
    # The sums of `daily`, so that the usual question costs the same however long the history is.
    "totals": f"{_USE}, PRIMARY KEY (host, kind, subject)",
}
_ADD_USE = "count = count + excluded.count, last = max(last, excluded.last), weight = weight + excluded.weight"
_ADD_SESSION = "origin = max(origin, excluded.origin), last = max(last, excluded.last), off = off | excluded.off"
_ADD_COUNTS = ", ".join(f"{kind} = {kind} + excluded.{kind}" for kind in CAPTURE_KINDS)


class _Cursor(NamedTuple):
    """A journal as it was last seen: how many of its bytes were folded, their checksum, and the times they span."""

    size: int = 0
    modified: int = 0
    folded: int = 0
    checksum: int = 0
    first: float = float("inf")
    last: float = 0

    def is_current(self, status: os.stat_result) -> bool:
        return self.size == status.st_size and self.modified == status.st_mtime_ns


def bring_up_to_date(database: sqlite3.Connection, folder: Path, progress: Progress | None) -> dict[str, int]:
    """Returns how many bytes of each journal the index covers. Writes only if a journal has changed."""
    cursors, files = _cursors(database), _files(folder)
    if cursors is None or cursors.keys() != files.keys() or _changed(cursors, files):
        with database:
            database.execute("BEGIN IMMEDIATE")
            # Another reader may have done the work while this one waited for the lock.
            cursors, files = _cursors(database), _files(folder)
            if cursors is None or not _has_only_grown(folder, cursors, files):
                _start_afresh(database)
                cursors = {}
            cursors |= _fold(database, folder, cursors, _changed(cursors, files), progress)
            database.execute(f"PRAGMA application_id = {_seal(database)}")
    return {name: cursor.folded for name, cursor in cursors.items()}


def _files(folder: Path) -> dict[str, os.stat_result]:
    return {name: status for name, status in journal_files(folder).items() if storable(name) == name}


def _cursors(database: sqlite3.Connection) -> dict[str, _Cursor] | None:
    """None for an index that is new, in another format, or not as it was left."""
    if _setting(database, "user_version") != FORMAT or _setting(database, "application_id") != _seal(database):
        return None
    return {row[0]: _Cursor._make(row[1:]) for row in database.execute("SELECT * FROM journals")}


def _setting(database: sqlite3.Connection, name: str) -> object:
    return database.execute(f"PRAGMA {name}").fetchone()[0]


def _seal(database: sqlite3.Connection) -> int:
    """A checksum of the small tables, since SQLite does not notice damage inside a row. It fits a header field."""
    tables = [database.execute(f"SELECT * FROM {table}").fetchall() for table in _TABLES if table != "daily"]
    return zlib.crc32(marshal.dumps(tables, _STABLE_MARSHAL)) >> 1


def _changed(cursors: Mapping[str, _Cursor], files: Mapping[str, os.stat_result]) -> dict[str, os.stat_result]:
    return {name: now for name, now in files.items() if name not in cursors or not cursors[name].is_current(now)}


def _has_only_grown(folder: Path, cursors: Mapping[str, _Cursor], files: Mapping[str, os.stat_result]) -> bool:
    """Sums cannot be taken apart again, so a journal that was deleted or rewritten means starting afresh."""
    return all(
        name in files and (cursor.is_current(files[name]) or _checksum(folder / name, cursor.folded) == cursor.checksum)
        for name, cursor in cursors.items()
    )


def _checksum(path: Path, length: int) -> int:
    checksum = 0
    with suppress(OSError), path.open("rb") as file:
        while chunk := file.read(min(length, _CHECKED_AT_ONCE)):
            checksum, length = zlib.crc32(chunk, checksum), length - len(chunk)
    return checksum


def _start_afresh(database: sqlite3.Connection) -> None:
    for table, columns in _TABLES.items():
        database.execute(f"DROP TABLE IF EXISTS {table}")
        database.execute(f"CREATE TABLE {table} ({columns}) WITHOUT ROWID")
    database.execute(f"PRAGMA user_version = {FORMAT}")


def _fold(
    database: sqlite3.Connection,
    folder: Path,
    cursors: Mapping[str, _Cursor],
    changed: Mapping[str, os.stat_result],
    progress: Progress | None,
) -> dict[str, _Cursor]:
    tally, moved = Tally(), {}
    done, total = 0, sum(status.st_size - cursors.get(name, _Cursor()).folded for name, status in changed.items())
    # Oldest first, so that a day's rows are written together.
    for name, status in sorted(changed.items(), key=lambda entry: entry[1].st_mtime_ns):
        _, _, folded, checksum, first, last = cursors.get(name, _Cursor())
        for batch in whole_lines(folder / name, folded):
            times = tally.add(records_in(batch.splitlines()))
            first, last = min([first, *times]), max([last, *times])
            folded, checksum, done = folded + len(batch), zlib.crc32(batch, checksum), done + len(batch)
            if len(tally) > _MOST_ROWS_IN_MEMORY:
                _store(database, tally)
                tally = Tally()
            if progress:
                progress(done, total)
        # A journal that could not be read stays out of date, and is tried again.
        size = status.st_size if folded or os.access(folder / name, os.R_OK) else -1
        moved[name] = _Cursor(size, status.st_mtime_ns, folded, checksum, first, last)
    _store(database, tally)
    database.executemany("REPLACE INTO journals VALUES (?, ?, ?, ?, ?, ?, ?)", [(name, *moved[name]) for name in moved])
    return moved


def _store(database: sqlite3.Connection, tally: Tally) -> None:
    uses = sorted(
        (day, storable(host), storable(kind), storable(subject), use.count, use.last, use.weight)
        for (day, host, kind, subject), use in tally.uses.items()
    )
    days: Counter[tuple[int, str]] = Counter()
    for day, host, _, _, count, _, _ in uses:
        days[day, host] += count
    sessions = [
        (storable(host), storable(id), int(session.origin), session.last, session.off, *session.counts.values())
        for (host, id), session in tally.sessions.items()
    ]
    _add(database, "daily", "day, host, kind, subject", _ADD_USE, uses)
    _add(database, "totals", "host, kind, subject", _ADD_USE, [row[1:] for row in uses])
    _add(database, "days", "day, host", "count = count + excluded.count", [(*key, days[key]) for key in days])
    _add(database, "sessions", "host, id", f"{_ADD_SESSION}, {_ADD_COUNTS}", sessions)


def _add(database: sqlite3.Connection, table: str, key: str, merge: str, rows: Sequence[Sequence[object]]) -> None:
    if rows:
        slots = ", ".join("?" * len(rows[0]))
        database.executemany(f"INSERT INTO {table} VALUES ({slots}) ON CONFLICT ({key}) DO UPDATE SET {merge}", rows)
