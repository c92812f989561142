import pytest

from tests.activity.support import ago, answer, read, record
from tt_hooks.activity.pruning import plan_pruning, prune


@pytest.fixture
def old(machine):
    record(machine, read("resumed.md"), session="resumed", at=ago(days=400))
    record(machine, {"kind": "stop"}, session="resumed")
    return record(machine, read("forgotten.md"), session="old", at=ago(days=200))


def test_whole_old_sessions_go_and_leave_no_trace(machine, old):
    assert answer(machine, "stats")["events"] == 3
    answer(machine, "report")
    size = old.stat().st_size
    outcome = answer(machine, "prune", "--yes")
    assert (outcome["sessions"], outcome["bytes"], outcome["kept_sessions"]) == (1, size, 1)
    assert not any(b"forgotten" in path.read_bytes() for path in machine.data.rglob("*") if path.is_file())
    assert answer(machine, "stats")["events"] == 2


def test_nothing_goes_without_consent_or_before_its_time(machine, old):
    assert answer(machine, "prune", "--dry-run")["sessions"] == 1
    assert machine.tt("prune").returncode == 1
    assert "minutes or months" in machine.tt("prune", "--older-than", "6m", "--yes").stderr
    assert answer(machine, "prune", "--older-than", "1y", "--yes")["sessions"] == 0
    assert old.exists()


def test_other_projects_are_pruned_only_on_request(machine, old):
    answer(machine, "prune", "--yes", cwd=machine.home)
    assert old.exists()
    answer(machine, "prune", "--yes", "--all-projects", cwd=machine.home)
    assert not old.exists()


def test_a_session_that_resumes_meanwhile_is_kept(machine, old):
    plan = plan_pruning(machine.data, old.parent.name, ago(days=1).timestamp())
    assert [list(session) for session in plan.old] == [[old]]
    record(machine, {"kind": "prompt"}, session="old")
    prune(machine.data, [plan])
    assert old.exists()


def test_a_session_in_several_journals_goes_or_stays_as_one(machine, old):
    goes, stays = (
        record(machine, read("early.md"), host="imported-codex", session=session, at=ago(days=500))
        for session in ("old", "resumed")
    )
    outcome = answer(machine, "prune", "--yes")
    assert (outcome["sessions"], outcome["kept_sessions"]) == (1, 1)
    assert (old.exists(), goes.exists(), stays.exists()) == (False, False, True)
