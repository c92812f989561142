import json
import os
from datetime import datetime, timedelta, timezone
from pathlib import Path

import pytest

from tt_hooks.activity import journals
from tt_hooks.runtime import health, journal
from tt_hooks.runtime.project import find_project

START = datetime(2026, 1, 1, tzinfo=timezone.utc)


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def project(tmp_path):
    return find_project(str(tmp_path))


def line(second, **fields):
    time = (START + timedelta(seconds=second)).strftime("%Y-%m-%dT%H:%M:%S.000Z")
    record = {"v": 1, "time": time, "host": "codex", "session": "s", "kind": "read", "path": str(second)}
    return json.dumps(record | fields)


def write_journal(data, project, session, lines):
    path = data / "journal" / project.key / f"codex-{session}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes("".join(text + "\n" for text in lines).encode())
    return path


def seconds(data, project):
    return [int(event["path"]) for event in journals.read_events(data, project)]


def test_no_history_is_empty_and_creates_nothing(data, project):
    assert seconds(data, project) == journals.recent_failures(data) == []
    assert journals.last_fired(data) == {}
    assert not journals.session_recorded(data, "codex", "s")
    assert journals.inspect(data, project) == journals.Integrity(0, 0, 0, 0, ())
    assert not data.exists()


def test_events_have_the_public_shape(data, project):
    write_journal(data, project, "s", [line(0)])
    assert list(journals.read_events(data, project)) == [
        {"time": "2026-01-01T00:00:00.000Z", "host": "codex", "session": "s", "kind": "read", "path": "0"}
    ]


def test_sessions_are_merged_oldest_first_with_one_file_open(data, project, monkeypatch):
    for session in range(10):
        write_journal(data, project, 9 - session, map(line, range(session, 3000, 10)))
    write_journal(data, project, "later", [line(3000)])
    opened, real_open = [], Path.open

    def open_alone(*args):
        assert all(file.closed for file in opened)
        opened.append(real_open(*args))
        return opened[-1]

    monkeypatch.setattr(Path, "open", open_alone)
    assert seconds(data, project) == list(range(3001))
    assert len(opened) > 11


def test_damaged_and_newer_lines_are_skipped_and_counted(data, project):
    damaged = [line(0)[:30], "[]", line(0, time="soon"), line(0, kind=None), "\xff"]
    write_journal(data, project, "s", [*damaged, line(1), line(2, v=2), "", "\0\0" + line(3)])
    assert seconds(data, project) == [1, 3]
    assert journals.inspect(data, project) == journals.Integrity(1, lines=8, torn=5, newer_format=1, refused=())


def test_an_endless_line_costs_only_itself(data, project):
    write_journal(data, project, "s", [line(1), "x" * 1_000_000, line(2)])
    assert seconds(data, project) == [1, 2]


def test_inspection_reads_only_the_ends_of_the_latest_journals(data, project):
    for session in range(30):
        os.utime(write_journal(data, project, session, [line(0)] * 1000), (session + 1, session + 1))
    write_journal(data, project, "0-latest", ["torn"])
    integrity = journals.inspect(data, project)
    assert (integrity.journals, integrity.torn) == (31, 1)
    assert 0 < integrity.lines < 5000


def test_a_folder_in_place_of_a_journal_is_refused(data, project):
    path = data / "journal" / project.key / "codex-s.jsonl"
    path.mkdir(parents=True)
    assert journals.inspect(data, project).refused == (path,)
    assert seconds(data, project) == []
    assert not journals.session_recorded(data, "codex", "s")


def test_a_session_is_found_in_any_project_but_only_under_its_own_host(data):
    journal.append(str(data), "elsewhere", "claude-desktop", "s", [{"kind": "stop"}])
    assert journals.session_recorded(data, "claude-code", "s")
    assert not journals.session_recorded(data, "codex", "s")
    assert not journals.session_recorded(data, "claude-code", "other")


def test_only_hooks_count_as_fired(data, project):
    before = datetime.now(timezone.utc) - timedelta(seconds=1)
    journal.append(str(data), project.key, "claude-code", "s", [{"kind": "note"}])
    health.note_fired(str(data), "codex")
    health.note_fired(str(data), "codex")
    ((host, time),) = journals.last_fired(data).items()
    assert host == "codex"
    assert before <= time <= datetime.now(timezone.utc)
