import json
import os

import pytest

from tests.setups import CLAUDE_SETTINGS, CODEX_HOOKS, group, install, posix_only


@pytest.fixture
def listed(machine):
    guards = [group("echo shell", matcher="Bash"), group("absent-program", matcher="Edit|Write")]
    machine.write(CLAUDE_SETTINGS, {"hooks": {"PreToolUse": guards, "Stopp": [group("echo typo")]}})
    machine.write(CODEX_HOOKS, {"hooks": {"PreToolUse": [group("echo patch", matcher="apply_patch")]}})
    return lambda *flags: json.loads(machine.tt("hooks", "--json", *flags).stdout)["hooks"]


def test_it_tells_how_far_each_hook_gets(listed):
    assert {hook["command"]: (hook["loaded"], hook["trusted"]) for hook in listed()} == {
        "echo patch": (True, False),
        "echo shell": (True, True),
        "absent-program": (True, True),
        "echo typo": (False, None),
    }


@posix_only
def test_it_tells_which_hooks_can_start(listed):
    runnable = {hook["command"]: hook["runnable"] for hook in listed()}
    assert runnable == {"echo patch": True, "echo shell": True, "absent-program": False, "echo typo": None}


def test_it_answers_what_runs_for_a_call(listed):
    found = listed("--event", "PreToolUse", "--tool", "Edit")
    assert [(hook["host"], hook["command"], hook["line"]) for hook in found] == [
        ("codex", "echo patch", 7),
        ("claude-code", "absent-program", 16),
    ]


def test_the_table_has_tts_own_hooks_too(machine):
    install(machine, "--trust")
    rows = [line.split() for line in machine.tt("hooks", "--event", "Stop", "--host", "codex").stdout.splitlines()]
    assert rows[2][:5] == ["tt:Stop", "tt", "Stop", "*", "starts"]
    assert rows[2][5].startswith(os.path.join("~", ".codex", "hooks.json:"))


def test_a_misspelt_event_is_a_usage_error(machine):
    done = machine.tt("hooks", "--event", "pretooluse")
    assert done.returncode == 2
    assert "PreToolUse" in done.stderr
