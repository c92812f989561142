import dataclasses
import os
import signal
import stat
import subprocess
from types import SimpleNamespace

import pytest

from tests.setups import CODEX_HOOKS, load, posix_only, problems, users_files
from tt_hooks.changes.plan import Owner, Plan
from tt_hooks.changes.transaction import BACKUPS, BACKUPS_KEPT, applied, locked
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.installer import runtime_copy


@pytest.fixture
def plan(machine):
    plan = Plan()
    plan.put(machine.write("home/kept", "old", mode=0o600), b"new", Owner.USER)
    plan.put(machine.home / "new" / "folder" / "file", b"new", Owner.TT)
    plan.put(machine.write("home/deleted", "old", mode=0o640), None, Owner.USER)
    return plan


@pytest.mark.parametrize("interruption", [KeyboardInterrupt, OSError(28, "No space left on device")])
def test_a_failure_at_any_write_takes_everything_back(machine, plan, monkeypatch, interruption):
    before, replace = users_files(machine), os.replace
    for failing in ("kept", "file"):
        pending = [failing]

        def flaky(source, target, pending=pending):
            if target.name in pending:
                pending.clear()
                raise interruption
            replace(source, target)

        monkeypatch.setattr(os, "replace", flaky)
        with pytest.raises((KeyboardInterrupt, TtError)), locked(machine.data), applied(plan, machine.data):
            pass
        assert users_files(machine) == before


def test_a_request_to_terminate_takes_everything_back(machine, plan):
    before = users_files(machine)
    with pytest.raises(KeyboardInterrupt), locked(machine.data), applied(plan, machine.data):
        signal.raise_signal(signal.SIGTERM)
    assert users_files(machine) == before


def test_a_file_that_changed_since_the_plan_is_not_overwritten(machine, plan):
    machine.write("home/deleted", "theirs")
    before = users_files(machine)
    with pytest.raises(TtError, match="another program"), locked(machine.data), applied(plan, machine.data):
        pass
    assert users_files(machine) == before


def test_only_the_newest_backups_are_kept(machine):
    file = machine.write("home/file", "0")
    for number in range(1, BACKUPS_KEPT + 3):
        plan = Plan()
        plan.put(file, b"%d" % number, Owner.USER)
        with locked(machine.data), applied(plan, machine.data):
            pass
    saved = sorted(int(path.read_text()) for path in (machine.data / BACKUPS).glob("*/*"))
    assert saved == list(range(2, BACKUPS_KEPT + 2))


def test_installs_at_the_same_time_register_once(machine):
    command = (*machine.tt_argv, "install", "--yes", "--trust")
    running = [machine.start(*command, stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [process.wait() for process in running] == [0, 0, 0]
    assert {len(groups) for groups in load(machine, CODEX_HOOKS)["hooks"].values()} == {1}
    assert problems(machine.doctor()) == set()


@posix_only
def test_an_install_whose_hook_does_not_answer_is_taken_back(machine):
    before = users_files(machine)
    mute = machine.write("data/mute", "#!/bin/sh\n", mode=0o755)
    with_mute_python = f"import sys, tt_hooks.cli; sys._base_executable = {str(mute)!r}; tt_hooks.cli.main()"
    done = machine.run(machine.tt_argv[0], "-c", with_mute_python, "install", "--yes")
    assert (done.returncode, users_files(machine)) == (1, before)
    assert "did not answer" in done.stderr


def test_a_draft_is_made_beside_its_target_and_never_more_readable(machine, plan, monkeypatch):
    drafts, replace, fsync, modes = {}, os.replace, os.fsync, []
    monkeypatch.setattr(os, "replace", lambda draft, path: (drafts.update({path: draft}), replace(draft, path)))
    monkeypatch.setattr(os, "fsync", lambda file: (modes.append(os.fstat(file).st_mode), fsync(file)))
    with locked(machine.data), applied(plan, machine.data):
        pass
    assert all(draft.parent == path.parent for path, draft in drafts.items())
    assert dict(zip(drafts, modes, strict=True))[machine.home / "kept"] == (machine.home / "kept").stat().st_mode
    assert not list(machine.home.rglob(".tt-*"))


@pytest.fixture
def junction(machine, monkeypatch):
    """Makes a folder look to lstat as a junction does, since Wine and POSIX have none."""
    folder, lstat = machine.write("data/runtime/theirs", "mine").parent, os.lstat
    status = SimpleNamespace(st_mode=stat.S_IFDIR, st_reparse_tag=0xA0000003)
    monkeypatch.setattr(os, "lstat", lambda path, **more: status if str(path) == str(folder) else lstat(path, **more))
    return folder


def test_nothing_is_written_through_a_junction(machine, junction):
    plan = Plan()
    plan.put(junction / "file", b"new", Owner.PRIVATE)
    with pytest.raises(TtError, match="is a link"), locked(machine.data), applied(plan, machine.data):
        pass
    assert os.listdir(junction) == ["theirs"]


def test_nothing_is_removed_through_a_junction(machine, junction):
    plan = Plan()
    runtime_copy.plan_removal(plan, dataclasses.replace(Environment.current(), data_folder=machine.data))
    assert (plan.changes, plan.spare_folders) == ({}, {junction})
