"""The files behind a hook: in a fresh clone, after `accept`, and of a tool that is only off PATH."""

import pytest

from tests.setups import CLAUDE_SETTINGS, group, posix_only, statuses

pytestmark = posix_only

PROJECT = "project/.claude/settings.json"


@pytest.fixture
def committed(machine):
    machine.write(PROJECT, {"hooks": {"Stop": [group('"$CLAUDE_PROJECT_DIR"/stop.sh')]}})
    machine.write("project/stop.sh", "#!/bin/sh\n", 0o755)
    machine.commit("Add a hook")
    assert machine.doctor("--project") == []
    return machine


def test_a_script_that_git_does_not_track(committed):
    committed.git("rm", "-q", "--cached", "stop.sh")
    assert statuses(committed.doctor("--project"), "script-missing") == ["warn"]


def test_a_run_bit_that_git_does_not_have(committed):
    committed.git("add", "--chmod=-x", "stop.sh")
    assert statuses(committed.doctor("--project"), "script-not-executable") == ["fail"]


def test_code_that_no_reader_follows_is_hashed_too(machine):
    files = ["policy.jq", "policy.awk", "pkg/__main__.py", "d/one.sh"]
    commands = [
        "jq -f policy.jq",
        'awk -f "$HOME"/project/policy.awk',
        "python3 -m pkg",
        'for f in d/*.sh; do sh "$f"; done',
    ]
    machine.write(CLAUDE_SETTINGS, {"hooks": {"Stop": [group(command) for command in commands]}})
    for file in files:
        machine.write(f"project/{file}", "")
    assert machine.tt("hooks", "accept", "--yes").returncode == 0
    for file in files:
        machine.write(f"project/{file}", "# changed")
    said = machine.tt("hooks", "diff", "--json").stdout
    assert [file for file in files if f'project/{file}"' not in said] == []


def test_a_tool_under_a_version_manager_is_not_gone(machine):
    machine.write(CLAUDE_SETTINGS, {"hooks": {"Stop": [group("ccnotify stop")]}})
    assert "ccnotify stop" in machine.tt("doctor", "--fix", "--dry-run").stdout.partition("@@")[2].partition("\n\n")[0]
    machine.write("home/.nvm/versions/node/v22.1.0/bin/ccnotify", "#!/bin/sh\n", 0o755)
    assert "@@" not in machine.tt("doctor", "--fix", "--dry-run").stdout


def test_an_allowance_that_was_not_proved_fails(machine):
    machine.write(PROJECT, {"hooks": {"PreToolUse": [{"hooks": [{"type": "prompt", "prompt": "Is it safe?"}]}]}})
    done = machine.tt("test", "--project", "--yes", "--shell", "ls", "--expect", "allow")
    assert (done.returncode, "not proved" in done.stdout) == (1, True)
