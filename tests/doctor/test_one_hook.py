import pytest

from tests.setups import CLAUDE_SETTINGS, group, posix_only

pytestmark = posix_only


@pytest.fixture
def hooks(machine):
    for name in ("first", "second"):
        machine.write(f"home/{name}.sh", f'#!/bin/sh\ntouch "$HOME/{name}-ran"\n', 0o755)
    return {"hooks": {"Stop": [group(f'"$HOME/{name}.sh"') for name in ("first", "second", "gone")]}}


def test_only_the_named_hook_decides(machine, hooks):
    machine.write(CLAUDE_SETTINGS, hooks)
    assert [machine.tt("doctor", "--hook", name).returncode for name in ("first", "gone")] == [0, 1]
    assert "Did you mean `first`?" in machine.tt("doctor", "--hook", "frist").stderr


def test_a_cause_in_another_file_stays(machine, hooks):
    machine.write(CLAUDE_SETTINGS, hooks)
    machine.write("project/.claude/settings.local.json", {"disableAllHooks": True})
    assert "hooks-disabled" in [found["id"] for found in machine.doctor("--hook", "second")]


def test_a_declared_hook_keeps_what_its_guard_hides(machine):
    script = machine.write("project/guard.py", "")
    machine.write("project/tt.toml", '[[hook]]\nname = "guard"\nevent = "Stop"\nscript = "guard.py"\n')
    assert machine.tt("install", "--project", "--yes").returncode == 0
    script.unlink()
    assert "script-missing" in [found["id"] for found in machine.doctor("--project", "--hook", "guard")]


def test_run_starts_only_the_named_hook(machine, hooks):
    machine.write(CLAUDE_SETTINGS, hooks)
    assert machine.tt("doctor", "--run", "--yes", "--hook", "second").returncode == 0
    assert [path.name for path in machine.home.glob("*-ran")] == ["second-ran"]
