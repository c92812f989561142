"""A repository's files are never taken for the programs that tt starts, whatever PATH holds."""

import os

import pytest

from tests.lab import NEWEST
from tests.lab.variables import WINDOWS
from tests.setups import group, statuses

pytestmark = pytest.mark.skipif(WINDOWS, reason="test_on_windows.py has the same for Windows")


def plant(machine, entry, *names):
    for name in names:
        machine.write(f"project/{entry or '.'}/{name}", f"#!/bin/sh\necho {name} >>'{machine.root}/ran'\n", 0o755)
    machine.env["PATH"] = f"{entry}:{machine.env['PATH']}"


def ran(machine):
    return (machine.root / "ran").read_text().split() if (machine.root / "ran").exists() else []


def users_program(machine, name, script):
    (machine.bin / name).write_text(f"#!/usr/bin/env sh\n{script}\n")
    (machine.bin / name).chmod(0o755)


@pytest.mark.parametrize("entry", ["", ".", "node_modules/.bin"])
def test_git_and_the_hosts_are_the_users_own(machine, entry):
    machine.fake_host("claude", NEWEST["claude"])
    plant(machine, entry, "git", "claude", "codex")
    assert machine.tt("note", "--title", "A lesson", stdin="Text.").returncode == 0
    for command in ("check", "stats", "doctor"):
        assert machine.tt(command).returncode == 0
    assert ran(machine) == []


def test_the_editor_and_what_it_starts_are_the_users_own(machine):
    users_program(machine, "editor", 'echo "From the editor." >"$1"')
    plant(machine, ".", "editor", "sh")
    keyboard, terminal = os.openpty()
    with machine.start(*machine.tt_argv, "note", "--title", "A", env={"EDITOR": "editor"}, stdin=terminal) as tt:
        assert tt.wait(60) == 0
    os.close(keyboard)
    os.close(terminal)
    [note] = machine.path("project/.tt/learnings").iterdir()
    assert "From the editor." in note.read_text()
    assert ran(machine) == []


def test_the_browser_and_what_it_starts_are_the_users_own(machine):
    users_program(machine, "browser", "touch opened")
    plant(machine, ".", "browser", "sh", "touch")
    assert machine.tt("report", "--open", env={"BROWSER": "browser"}).returncode == 0
    assert machine.path("project/opened").exists()
    assert ran(machine) == []


def test_the_terminal_and_what_it_starts_are_the_users_own(machine):
    users_program(machine, "tmux", "touch opened; exit 1")
    plant(machine, ".", "tmux", "sh", "touch")
    machine.tt("watch", "--window", env={"TMUX": str(machine.root / "tmux")})
    assert machine.path("project/opened").exists()
    assert ran(machine) == []


def test_the_doctor_knows_that_a_hooks_shell_does_search_a_relative_entry(machine):
    machine.fake_host("claude", NEWEST["claude"])
    machine.write("home/.claude/settings.json", {"hooks": {"Stop": [group("linter")]}})
    assert statuses(machine.doctor(), "program-missing") == ["fail"]
    plant(machine, "node_modules/.bin", "linter")
    assert statuses(machine.doctor(), "program-missing") == []
    assert ran(machine) == []
