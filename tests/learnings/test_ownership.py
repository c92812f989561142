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
