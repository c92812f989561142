from pathlib import Path

import pytest

from tests.doctor.commands.desk import Desk


@pytest.fixture
def make_desk(make_machine, monkeypatch):
    """Outside Windows, Claude Code's hooks go to /bin/sh and Codex's to bash, whatever this account's shell is."""
    monkeypatch.setattr("tt_hooks.platform.posix.account_shell", lambda: Path("/bin/bash"))
    return lambda user="user": Desk(make_machine(user))


@pytest.fixture
def desk(make_desk):
    return make_desk()


@pytest.fixture
def spaced(make_desk):
    return make_desk("test user")
