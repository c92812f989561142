"""A folder's links lead no repair out of it, even where the home is a repository."""

import os

import pytest

from tests.lab.variables import WINDOWS

pytestmark = pytest.mark.skipif(WINDOWS, reason="the repair sets a run bit")


@pytest.mark.parametrize("is_link", [True, False])
def test_a_repository_in_the_home_is_not_the_boundary(machine, is_link):
    machine.run("git", "init", "-q", str(machine.home))
    folder = machine.home / "unpacked"
    handler = {"type": "command", "command": '"$CLAUDE_PROJECT_DIR"/tools/a.sh'}
    machine.write("home/unpacked/.claude/settings.json", {"hooks": {"Stop": [{"hooks": [handler]}]}})
    trusted = {str(path): {"hasTrustDialogAccepted": True} for path in (machine.home, folder)}
    machine.write("home/.claude.json", {"projects": trusted})
    script = machine.write("home/private/a.sh" if is_link else "home/unpacked/tools/a.sh", "#!/bin/sh\n")
    if is_link:
        (folder / "tools").symlink_to(script.parent)
    done = machine.tt("doctor", "--fix", "--yes", "--only", "script-not-executable", cwd=folder)
    assert os.access(script, os.X_OK) != is_link
    assert ("leads out of the project" in done.stdout) == is_link
