"""A SQLite index over a project's journals. It holds nothing that they do not, so it can always be thrown away."""

import marshal
import os
import sqlite3
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from tt_hooks.activity.folders import index_file, private_file, refuse_link
from tt_hooks.activity.journals import events_in, journal_files, journal_folder, records_in, time_of, whole_lines
from tt_hooks.activity.tally import CAPTURE_BITS, SessionSource, Tally, Use, storable
from tt_hooks.activity.turns import Judge, Verdicts, decoded, encoded
from tt_hooks.runtime.project import Project
from tt_hooks.runtime.switches import CAPTURE_KINDS
from tt_hooks.wording import DAY

Progress = Callable[[int, int], None]
"""Is told the bytes done, and the bytes in all."""

FORMAT = 2

_MOST_ROWS_IN_MEMORY = 40_000
_CHECKED_AT_ONCE = 1 << 20
_STABLE_MARSHAL = 2  # Later versions also encode which objects are shared.
_USE = "host, kind, subject, count, last, weight"
_TABLES = {
    "journals": "name PRIMARY KEY, size, modified, folded, checksum, first, last, judge, verdicts",
    "sessions": f"host, id, origin, last, off, {', '.join(CAPTURE_KINDS)}, PRIMARY KEY (host, id)",
    "days": "day, host, count, PRIMARY KEY (day, host)",
    "daily": f"day, {_USE}, PRIMARY KEY (day, host, kind, subject)",
    # The sums of `daily`, so that the usual question costs the same however long the history is.
    "totals": f"{_USE}, PRIMARY KEY (host, kind, subject)",
}
_ADD_USE = "count = count + excluded.count, last = max(last, excluded.last), weight = weight + excluded.weight"
_ADD_SESSION = "origin = max(origin, excluded.origin), last = max(last, excluded.last), off = off | excluded.off"
_ADD_COUNTS = ", ".join(f"{kind} = {kind} + excluded.{kind}" for kind in CAPTURE_KINDS)
_LOCK_SECONDS = 30
# Damaged rows can also hold text that is not UTF-8, or values of another type.
_INDEX_ERRORS = (sqlite3.Error, OSError, UnicodeError, TypeError)


@dataclass(frozen=True)
class SessionGroup:
    """The sessions that share a host, an origin, and the kinds that were switched off in them."""

    host: str
    origin: SessionSource
    off: frozenset[str]
    sessions: int
    last: float
    counts: dict[str, int]


@dataclass(frozen=True)
class Summary:
    uses: dict[tuple[str, str, str], Use] = field(default_factory=dict)
    """By host, kind and subject."""
    days: dict[tuple[int, str], int] = field(default_factory=dict)
    """The number of events, by day (UTC, counted from 1970) and host."""
    groups: list[SessionGroup] = field(default_factory=list)
    offsets: dict[str, int] = field(default_factory=dict)
    """How many bytes of each journal this covers."""
    verdicts: Verdicts = field(default_factory=Counter)

    def of_hosts(self, labels: Collection[str]) -> "Summary":
        return replace(
            self,
            uses={key: use for key, use in self.uses.items() if key[0] in labels},
            days={key: count for key, count in self.days.items() if key[1] in labels},
            groups=[group for group in self.groups if group.host in labels],
            verdicts=Counter({key: turns for key, turns in self.verdicts.items() if key[0] in labels}),
        )


class _JournalState(NamedTuple):
    """A journal as it was last seen: how many of its bytes were indexed, their checksum, and the times they span."""

    size: int = 0
    modified: int = 0
    indexed: int = 0
    checksum: int = 0
    first: float = float("inf")
    last: float = 0
    judge: str = ""
    verdicts: str = ""

    def is_current(self, status: os.stat_result) -> bool:
        return self.size == status.st_size and self.modified == status.st_mtime_ns


def summarise(data: Path, project: Project, since: float | None = None, progress: Progress | None = None) -> Summary:
    """What happened from `since` on. Rebuilds a damaged index, and works in memory where it cannot write."""
    folder, file = journal_folder(data, project), index_file(data, project.key)

    def query(connect: Callable[[], sqlite3.Connection]) -> Summary:
        with closing(connect()) as database:
            offsets = _update(database, folder, progress)
            return _read_summary(database, folder, offsets, since)

    def stored() -> sqlite3.Connection:
        return _connect(private_file(data, file.name))

    if folder.is_dir():
        try:
            return query(stored)
        except _INDEX_ERRORS as error:
            is_busy = isinstance(error, sqlite3.Error) and "locked" in str(error)
        if not is_busy:
            with suppress(*_INDEX_ERRORS):
                discard(file)
                return query(stored)
            with suppress(*_INDEX_ERRORS):
                return query(lambda: _copy_in_memory(file))
    return query(lambda: _connect(":memory:"))


def discard(file: Path) -> None:
    """Deletes an index. Raises OSError."""
    refuse_link(file.parent)
    for path in (file, file.with_name(f"{file.name}-journal")):
        path.unlink(missing_ok=True)


def _connect(file: Path | str) -> sqlite3.Connection:
    # Not WAL, in which even a reader must be able to write beside the file.
    return sqlite3.connect(file, timeout=_LOCK_SECONDS, isolation_level=None)


def _copy_in_memory(file: Path) -> sqlite3.Connection:
    with closing(sqlite3.connect(f"{refuse_link(file).absolute().as_uri()}?mode=ro", uri=True)) as source:
        # Takes the read lock first, since a backup would wait for it without end.
        source.executescript("BEGIN; PRAGMA schema_version;")
        source.backup(copy := _connect(":memory:"))
    return copy


def _read_summary(database: sqlite3.Connection, folder: Path, offsets: dict[str, int], since: float | None) -> Summary:
    """The index counts whole days, so the rest of the day on which the period starts comes from the journals."""
    uses: defaultdict[tuple[str, str, str], Use] = defaultdict(Use)
    days: Counter[tuple[int, str]] = Counter()
    split_day = -1 if since is None else int(since // DAY)
    database.execute("BEGIN")
    if since is not None:
        for (day, host, kind, subject), use in _between(database, folder, since, (split_day + 1) * DAY).uses.items():
            uses[storable(host), storable(kind), storable(subject)].add(use.count, use.last, use.weight)
            days[day, storable(host)] += use.count
    for host, kind, subject, count, last, weight in _uses_after(database, split_day):
        uses[host, kind, subject].add(count, last, weight)
    for day, host, count in database.execute("SELECT * FROM days WHERE day > ?", (split_day,)):
        days[day, host] = count
    if sum(use.count for use in uses.values()) != days.total():
        raise sqlite3.DatabaseError("the sums disagree")
    groups, verdicts = _session_groups(database, since or 0), _verdicts(database, folder, since or 0)
    return Summary(dict(uses), days, groups, offsets, verdicts)


def _verdicts(database: sqlite3.Connection, folder: Path, since: float) -> Verdicts:
    """The index counts whole journals, so one that began before the period is judged again."""
    verdicts: Verdicts = Counter()
    query = "SELECT name, first, verdicts FROM journals WHERE verdicts != '' AND last >= ?"
    for name, first, stored in database.execute(query, (since,)):
        if first >= since:
            verdicts.update(decoded(stored))
            continue
        judge = Judge(since=since)
        for batch in whole_lines(folder / name, 0):
            judge.add(records_in(batch.splitlines()))
        verdicts.update(judge.verdicts())
    return verdicts


def _uses_after(database: sqlite3.Connection, day: int) -> sqlite3.Cursor:
    """Adds up the later days or takes the earlier ones from the totals, whichever reads less."""
    (is_mostly_later,) = database.execute("SELECT sum(count * (day > ?)) > sum(count) / 2 FROM days", (day,)).fetchone()
    later = "SELECT host, kind, subject, count, last, weight FROM daily WHERE day > ?"
    # A total's `last` stays right: if any use is left, the latest is among them.
    all_but_earlier = (
        "SELECT * FROM totals UNION ALL SELECT host, kind, subject, -count, 0, -weight FROM daily WHERE day <= ?"
    )
    rows = all_but_earlier if is_mostly_later else later
    sums = f"SELECT host, kind, subject, sum(count), max(last), sum(weight) FROM ({rows})"
    return database.execute(f"{sums} GROUP BY 1, 2, 3 HAVING sum(count) > 0", (day,))


def _between(database: sqlite3.Connection, folder: Path, start: float, end: float) -> Tally:
    tally = Tally()
    for (name,) in database.execute("SELECT name FROM journals WHERE last >= ? AND first < ?", (start, end)):
        for batch in whole_lines(folder / name, 0):
            tally.add(event for event in events_in(batch.splitlines()) if start <= time_of(event).timestamp() < end)
    return tally


def _session_groups(database: sqlite3.Connection, since: float) -> list[SessionGroup]:
    sums = ", ".join(f"sum({kind})" for kind in CAPTURE_KINDS)
    query = f"SELECT host, origin, off, count(*), max(last), {sums} FROM sessions WHERE last >= ? GROUP BY 1, 2, 3"
    return [
        SessionGroup(
            host, SessionSource(origin), _kinds(off), sessions, last, dict(zip(CAPTURE_KINDS, counts, strict=True))
        )
        for host, origin, off, sessions, last, *counts in database.execute(query, (since,))
    ]


def _kinds(bits: int) -> frozenset[str]:
    return frozenset(kind for kind, bit in CAPTURE_BITS.items() if bits & bit)


def _update(database: sqlite3.Connection, folder: Path, progress: Progress | None) -> dict[str, int]:
    """Returns how many bytes of each journal the index covers. Writes only if a journal has changed."""
    known, files = _known_journals(database), _files(folder)
    if known is None or known.keys() != files.keys() or _changed(known, files):
        with database:
            database.execute("BEGIN IMMEDIATE")
            # Another reader may have done the work while this one waited for the lock.
            known, files = _known_journals(database), _files(folder)
            if known is None or not _has_only_grown(folder, known, files):
                _recreate_tables(database)
                known = {}
            known |= _index_new_lines(database, folder, known, _changed(known, files), progress)
            database.execute(f"PRAGMA application_id = {_tables_checksum(database)}")
    return {name: journal.indexed for name, journal in known.items()}


def _files(folder: Path) -> dict[str, os.stat_result]:
    return {name: status for name, status in journal_files(folder).items() if storable(name) == name}


def _known_journals(database: sqlite3.Connection) -> dict[str, _JournalState] | None:
    """None for an index that is new, in another format, or not as it was left."""
    if _pragma(database, "user_version") != FORMAT or _pragma(database, "application_id") != _tables_checksum(database):
        return None
    return {row[0]: _JournalState._make(row[1:]) for row in database.execute("SELECT * FROM journals")}


def _pragma(database: sqlite3.Connection, name: str) -> object:
    return database.execute(f"PRAGMA {name}").fetchone()[0]


def _tables_checksum(database: sqlite3.Connection) -> int:
    """A checksum of the small tables, since SQLite does not notice damage inside a row. It fits a header field."""
    tables = [database.execute(f"SELECT * FROM {table}").fetchall() for table in _TABLES if table != "daily"]
    return zlib.crc32(marshal.dumps(tables, _STABLE_MARSHAL)) >> 1


def _changed(known: Mapping[str, _JournalState], files: Mapping[str, os.stat_result]) -> dict[str, os.stat_result]:
    return {name: now for name, now in files.items() if name not in known or not known[name].is_current(now)}


def _has_only_grown(folder: Path, known: Mapping[str, _JournalState], files: Mapping[str, os.stat_result]) -> bool:
    """Sums cannot be taken apart again, so a journal that was deleted or rewritten means starting afresh."""
    return all(
        name in files
        and (journal.is_current(files[name]) or _file_checksum(folder / name, journal.indexed) == journal.checksum)
        for name, journal in known.items()
    )


def _file_checksum(path: Path, length: int) -> int:
    checksum = 0
    with suppress(OSError), path.open("rb") as file:
        while chunk := file.read(min(length, _CHECKED_AT_ONCE)):
            checksum, length = zlib.crc32(chunk, checksum), length - len(chunk)
    return checksum


def _recreate_tables(database: sqlite3.Connection) -> None:
    for table, columns in _TABLES.items():
        database.execute(f"DROP TABLE IF EXISTS {table}")
        database.execute(f"CREATE TABLE {table} ({columns}) WITHOUT ROWID")
    database.execute(f"PRAGMA user_version = {FORMAT}")


def _index_new_lines(
    database: sqlite3.Connection,
    folder: Path,
    known: Mapping[str, _JournalState],
    changed: Mapping[str, os.stat_result],
    progress: Progress | None,
) -> dict[str, _JournalState]:
    tally, updated = Tally(), {}
    done, total = 0, sum(status.st_size - known.get(name, _JournalState()).indexed for name, status in changed.items())
    # Oldest first, so that a day's rows are written together.
    for name, status in sorted(changed.items(), key=lambda entry: entry[1].st_mtime_ns):
        _, _, indexed, checksum, first, last, saved, _ = known.get(name, _JournalState())
        judge = Judge(saved)
        for batch in whole_lines(folder / name, indexed):
            records = list(records_in(batch.splitlines()))
            times = tally.add(records)
            judge.add(records)
            first, last = min([first, *times]), max([last, *times])
            indexed, checksum, done = indexed + len(batch), zlib.crc32(batch, checksum), done + len(batch)
            if len(tally) > _MOST_ROWS_IN_MEMORY:
                _store(database, tally)
                tally = Tally()
            if progress:
                progress(done, total)
        # A journal that could not be read stays out of date, and is tried again.
        size = status.st_size if indexed or os.access(folder / name, os.R_OK) else -1
        judged = judge.saved(), encoded(judge.verdicts())
        updated[name] = _JournalState(size, status.st_mtime_ns, indexed, checksum, first, last, *judged)
    _store(database, tally)
    database.executemany(
        "REPLACE INTO journals VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", [(name, *updated[name]) for name in updated]
    )
    return updated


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
