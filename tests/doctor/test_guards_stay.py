"""No advice or repair lets through what a guard would have stopped."""

import pytest

from tests.lab.variables import WINDOWS

pytestmark = pytest.mark.skipif(WINDOWS, reason="the hooks are written for sh")
FILES = {"claude": "home/.claude/settings.json", "codex": "home/.codex/hooks.json"}


def register(machine, host, *handlers, event="PreToolUse"):
    groups = [{"matcher": "Bash", "hooks": [{"type": "command", **handler}]} for handler in handlers]
    return machine.write(FILES[host], {"hooks": {event: groups}})


@pytest.mark.parametrize("host", FILES)
@pytest.mark.parametrize(
    ("id", "handler"),
    [
        ("script-missing", {"command": "/gone/guard.sh", "onFailure": "block"}),
        ("script-missing", {"command": "/gone/guard.sh || exit 2"}),
        ("timeout-implausible", {"command": "true", "timeout": 1000}),
    ],
)
def test_a_repair_leaves_a_guard_as_it_is(machine, host, id, handler):
    file = register(machine, host, handler)
    before = file.read_bytes()
    [found] = machine.doctor("--fix", "--yes", "--only", id)
    assert file.read_bytes() == before
    assert "remove" not in found["fix"]["text"].lower()


def test_a_slow_guard_is_not_sent_to_the_background(machine):
    register(machine, "claude", {"command": "sleep 1.1"})
    [found] = machine.doctor("--run", "--yes", "--only", "run-slow")
    assert "async" not in found["fix"]["text"]


def test_a_refusal_from_the_background_is_reported(machine):
    register(machine, "claude", {"command": "echo no >&2; exit 2", "async": True})
    [found] = machine.doctor("--run", "--yes", "--only", "run-crashes")
    assert "can block nothing" in found["message"]


def test_a_guard_that_cannot_block_loses_async_and_not_its_strictness(machine):
    register(machine, "codex", {"command": "true", "async": True, "onFailure": "block"})
    [found] = machine.doctor("--only", "entry-ignored")
    assert "Remove `async`" in found["fix"]["text"]


def test_unequal_twins_are_not_called_interchangeable(machine):
    register(machine, "codex", {"command": "cat"}, {"command": "cat", "onFailure": "block"})
    [found] = machine.doctor("--only", "hook-duplicated")
    assert "They differ in `onFailure`" in found["fix"]["text"]
