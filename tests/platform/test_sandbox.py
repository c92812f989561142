"""With the network allowed, only a folder that cannot be written shows Codex's sandbox on Windows."""

import os
from contextlib import contextmanager

import pytest

from tests.lab import NEWEST
from tests.lab.variables import WINDOWS, WINE
from tt_hooks.platform import current_platform

EVERYONE = "*S-1-1-0"


@contextmanager
def denied(machine, folder):
    if WINE:
        pytest.skip("Wine opens any folder for writing")
    assert machine.run("icacls", folder, "/deny", f"{EVERYONE}:(WD)").returncode == 0
    try:
        yield
    finally:
        machine.run("icacls", folder, "/remove:d", EVERYONE)


def test_asking_whether_one_can_write_changes_nothing(machine):
    before = machine.snapshot()
    assert current_platform().can_write(machine.project)
    assert current_platform().can_write(machine.path("project/docs/a.md"))
    assert not current_platform().can_write(machine.path("project/gone"))
    assert machine.snapshot() == before


@pytest.mark.skipif(not WINDOWS, reason="needs Windows")
def test_smoke_does_not_start_where_an_acl_protects_codexs_folder(machine):
    machine.fake_host("codex", NEWEST["codex"])
    with denied(machine, machine.path("home/.codex")):
        assert os.access(machine.path("home/.codex"), os.W_OK)
        done = machine.tt("smoke", "--yes", env={"CODEX_SESSION_ID": "s"})
    assert "inside Codex's sandbox" in done.stderr
