import sqlite3
import stat
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime, timedelta, timezone

import pytest

from tests.activity.support import answer, journals_of, read, record
from tests.lab.variables import WINDOWS
from tt_hooks.activity import folders, index
from tt_hooks.activity.tally import Use, weight_of
from tt_hooks.runtime.project import find_project

START = datetime(2026, 3, 1, tzinfo=timezone.utc)


def uses(machine, **options):
    summary = index.summarise(machine.data, find_project(str(machine.project)), **options)
    return {subject: use for (_, kind, subject), use in summary.uses.items() if kind == "read"}


def reads(machine, **options):
    return {subject: use.count for subject, use in uses(machine, **options).items()}


def index_file(machine):
    return folders.index_file(machine.data, journals_of(machine).name)


def test_no_history_creates_nothing(machine):
    assert reads(machine) == {}
    assert not machine.data.exists()


def test_only_new_lines_are_folded(machine):
    path = record(machine, *[read("a")] * 100)
    record(machine, read("b"), session="other")
    assert reads(machine) == {"a": 100, "b": 1}
    folded, before, stored = [], path.stat().st_size, index_file(machine).read_bytes()
    reads(machine, progress=lambda done, _: folded.append(done))
    assert (folded, index_file(machine).read_bytes()) == ([], stored)
    record(machine, read("a"))
    assert reads(machine, progress=lambda done, _: folded.append(done)) == {"a": 101, "b": 1}
    assert folded == [path.stat().st_size - before]


def test_a_line_that_is_half_written_counts_once_it_is_whole(machine):
    path = record(machine, read("a"), read("a"))
    whole = path.read_bytes()
    path.write_bytes(whole[:-20])
    assert reads(machine) == {"a": 1}
    path.write_bytes(whole[:-1])
    assert reads(machine) == {"a": 2}
    path.write_bytes(whole)
    assert reads(machine) == {"a": 2}


def test_odd_lines_cost_only_themselves(machine):
    odd = [{"path": 3}, {"time": "0001-01-01T00:00:00.000Z"}, {"v": 2}, {"path": "x" * 300_000}]
    record(
        machine,
        *(read("a") | fields for fields in odd),
        read("caf\udce9", off=7),
        read("a", time="2999-01-01T00:00:00Z"),
    )
    assert reads(machine) == {"": 1, "caf\\udce9": 1, "a": 1}


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda path: path.unlink(), {"b": 1}),
        (lambda path: path.write_bytes(path.read_bytes().splitlines(True)[0]), {"a": 1, "b": 1}),
        (lambda path: path.write_bytes(path.read_bytes().replace(b'"a"', b'"cc"', 1)), {"cc": 1, "a": 1, "b": 1}),
    ],
    ids=["deleted", "cut", "rewritten"],
)
def test_the_index_follows_a_journal_that_did_not_just_grow(machine, change, expected):
    path = record(machine, read("a"), read("a"))
    record(machine, read("b"), session="other")
    reads(machine)
    change(path)
    assert reads(machine) == expected


def run_sql(script):
    def damage(file):
        with closing(sqlite3.connect(file)) as database:
            database.executescript(script)

    return damage


@pytest.mark.parametrize(
    "damage",
    [
        lambda file: file.unlink(),
        lambda file: file.write_bytes(b""),
        lambda file: file.write_bytes(b"junk" * 5000),
        lambda file: file.write_bytes(file.read_bytes()[:9000]),
        lambda file: file.write_bytes(file.read_bytes()[:-4096] + b"\xff" * 4096),
        run_sql("DROP TABLE totals"),
        run_sql("UPDATE totals SET subject = 'b'"),
        run_sql("DELETE FROM totals; PRAGMA user_version = 99"),
    ],
    ids=["deleted", "empty", "junk", "cut", "last page", "table gone", "row changed", "other format"],
)
def test_a_damaged_index_is_rebuilt(machine, damage):
    record(machine, read("a"))
    reads(machine)
    damage(index_file(machine))
    assert reads(machine) == {"a": 1}
    with closing(sqlite3.connect(index_file(machine))) as database:
        assert database.execute("SELECT subject FROM totals").fetchall() == [("a",)]


@pytest.mark.parametrize(("days", "expected"), [(1, 4), (7, 1)], ids=["most of the history", "its end"])
def test_damage_to_the_daily_sums_is_noticed(machine, days, expected):
    for day in range(0, 10, 2):
        record(machine, read("a"), at=START + timedelta(days=day))
    reads(machine)
    run_sql("UPDATE daily SET count = 2")(index_file(machine))
    assert reads(machine, since=(START + timedelta(days=days)).timestamp()) == {"a": expected}


def test_an_index_that_cannot_be_written_still_spares_the_old_lines(machine, monkeypatch):
    def refuse(*_):
        raise PermissionError

    before = record(machine, *[read("a")] * 100).stat().st_size
    reads(machine)
    after, folded = record(machine, read("a")).stat().st_size, []
    for writer in ("private_file", "discard"):
        monkeypatch.setattr(index, writer, refuse)
    assert reads(machine, progress=lambda done, _: folded.append(done)) == {"a": 101}
    assert folded == [after - before]


def test_a_busy_index_is_left_alone(machine, monkeypatch):
    monkeypatch.setattr(index, "_LOCK_SECONDS", 0.01)
    record(machine, read("a"))
    reads(machine)
    record(machine, read("a"))
    stored = index_file(machine).read_bytes()
    with closing(sqlite3.connect(index_file(machine))) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert reads(machine) == {"a": 2}
    assert index_file(machine).read_bytes() == stored


def test_readers_at_once_count_each_event_once(machine):
    for session in range(20):
        record(machine, *[read("a")] * 200, session=str(session))
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(lambda _: answer(machine, "stats")["events"], range(4))) == [4000] * 4
    assert reads(machine) == {"a": 4000}


def test_any_period_is_exact_however_the_rows_were_batched(machine, monkeypatch):
    monkeypatch.setattr(index, "_MOST_ROWS_IN_MEMORY", 3)
    events = [(START + timedelta(hours=5 * number), f"f{number % 3}" if number else "early") for number in range(40)]
    for number, (time, path) in enumerate(events):
        record(machine, read(path), session=str(number // 7), at=time)
    for since in (START + timedelta(hours=hours) for hours in (-30, 0, 1, 24, 25, 26, 100, 195, 196)):
        times = defaultdict(list)
        for time, path in events:
            if time >= since:
                times[path].append(time.timestamp())
        assert uses(machine, since=since.timestamp()) == {
            path: Use(len(when), max(when), pytest.approx(sum(map(weight_of, when)))) for path, when in times.items()
        }


@pytest.mark.skipif(WINDOWS, reason="needs modes and symlinks")
def test_the_index_is_private_and_never_written_through_a_link(machine):
    record(machine, read("a"))
    reads(machine)
    file = index_file(machine)
    assert [stat.S_IMODE(path.stat().st_mode) for path in (file.parent, file)] == [0o700, 0o600]
    moved = file.parent.rename(machine.home / "elsewhere")
    file.parent.symlink_to(moved)
    record(machine, read("a"))
    before = machine.snapshot()
    assert reads(machine) == {"a": 2}
    assert machine.snapshot() == before
