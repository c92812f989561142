"""Trust and personal notes stay with the repository that they were given in, and pass to no other."""

import json
import os
import shutil

import pytest

from tests.learnings.support import saved
from tests.runtime.bench import START, runtime_copy  # noqa: F401

NOTE = "---\ntitle: From the team\nstanding: true\n---\n\nIt is so.\n"
BOTH = {"From the team", "Mine alone"}


@pytest.fixture
def delivered(machine, runtime_copy):  # noqa: F811
    """Starts a session, and returns the titles that it is given."""
    machine.write("project/.tt/learnings/team.md", NOTE)

    def delivered(folder=machine.project):
        payload = {"hook_event_name": "SessionStart", "session_id": os.urandom(4).hex(), "cwd": str(folder)}
        hook = (machine.tt_argv[0], "-I", "-S", "-c", START, runtime_copy, "claude-code", machine.data, "none")
        done = machine.run(*hook, stdin=json.dumps(payload), cwd=machine.root)
        assert (done.returncode, done.stderr) == (0, "")
        return {title for title in BOTH if title in done.stdout}

    return delivered


def set_up(machine):
    assert machine.tt("init", "--yes").returncode == 0
    saved(machine, "Mine alone", "--personal", "--standing")


@pytest.mark.parametrize("description", ["from an archive", "missing", "no git"])
def test_an_older_download_without_a_time_of_its_own_inherits_nothing(machine, delivered, description):
    download = shutil.copytree(machine.project, machine.home / "download")
    (download / ".tt/learnings/.gitkeep").touch()
    os.utime(download / ".git/description", (1_700_000_000, 1_700_000_000))
    if description == "missing":
        (download / ".git/description").unlink()
    elif description == "no git":
        (download / ".git").rename(download / "not git")
    set_up(machine)
    assert delivered() == BOTH
    machine.project.rename(machine.home / "away")
    download.rename(machine.project)
    assert delivered() == set()


def as_first_released(machine):
    for file in machine.data.glob("repositories/*/owner.json"):
        file.unlink()
    for file in machine.data.glob("repositories/*/init.json"):
        file.write_text(json.dumps({"format": 1, "repository": json.loads(file.read_text())["repository"]}))


def chmod_everything(folder):
    for path in folder.rglob("*"):
        path.chmod(path.stat().st_mode)


@pytest.mark.parametrize("first_use", ["hook", "ask", "note"])
def test_records_of_format_1_outlive_a_chmod_once_they_have_been_used(machine, delivered, first_use):
    set_up(machine)
    as_first_released(machine)
    if first_use == "hook":
        assert delivered() == BOTH
    elif first_use == "ask":
        assert machine.tt("ask", "anything").returncode == 0
    else:
        saved(machine, "For everyone")
    chmod_everything(machine.project)
    assert delivered() == BOTH


def test_the_doctor_leaves_records_of_format_1_as_they_are(machine):
    set_up(machine)
    as_first_released(machine)
    machine.doctor()
    assert not list(machine.data.glob("repositories/*/owner.json"))
    assert [json.loads(file.read_text())["format"] for file in machine.data.glob("repositories/*/init.json")] == [1]


@pytest.mark.parametrize("is_old", [False, True])
def test_a_plain_folders_personal_notes_stay_through_git_init(machine, delivered, is_old):
    machine.write("home/plain/a.md", "text")
    folder = machine.home / "plain"
    saved(machine, "Mine alone", "--personal", "--standing", cwd=folder)
    if is_old:
        as_first_released(machine)
        assert delivered(folder) == {"Mine alone"}
    machine.git("init", "-q", cwd=folder)
    assert delivered(folder) == {"Mine alone"}


def test_a_clone_that_takes_a_plain_folders_place_and_inode_gets_none_of_its_notes(machine, delivered):
    machine.commit("Add a note")
    folder = machine.home / "plain"
    folder.mkdir()
    saved(machine, "Mine alone", "--personal", "--standing", cwd=folder)
    machine.git("clone", "-q", "project", "plain", cwd=machine.home)
    assert delivered(folder) == set()
