"""Asks the index what happened in a period."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

from tt_hooks.activity.journals import events_in, time_of, whole_lines
from tt_hooks.activity.tally import CAPTURE_BITS, SessionSource, Tally, Use, storable
from tt_hooks.runtime.switches import CAPTURE_KINDS
from tt_hooks.wording import DAY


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
    cohorts: list[SessionGroup] = field(default_factory=list)
    offsets: dict[str, int] = field(default_factory=dict)
    """How many bytes of each journal this covers."""

    def of_hosts(self, labels: Collection[str]) -> "Summary":
        return replace(
            self,
            uses={key: use for key, use in self.uses.items() if key[0] in labels},
            days={key: count for key, count in self.days.items() if key[1] in labels},
            cohorts=[cohort for cohort in self.cohorts if cohort.host in labels],
        )


def read_summary(database: sqlite3.Connection, folder: Path, offsets: dict[str, int], since: float | None) -> Summary:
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
    return Summary(dict(uses), days, _cohorts(database, since or 0), offsets)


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


def _cohorts(database: sqlite3.Connection, since: float) -> list[SessionGroup]:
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
