"""The doctor on scripts written for the real hosts."""

import os

import pytest

from tests.setups import CLAUDE_SETTINGS, CODEX_HOOKS, group, install, posix_only, statuses

pytestmark = posix_only

FORMATTER = '\nfile=$(jq -r \'.tool_input.file_path // empty\')\n[ -n "$file" ] || exit 0\necho "$file" >> log\n'
SILENT_GUARD = "grep -q secret && exit 2\nexit 0\n"
SHELL_GUARD = "#!/bin/sh\njq -r .tool_input.command | grep -q rm || exit 0\necho Blocked >&2\nexit 1\n"
PYTHON_GUARD = """import json, sys
if "rm" in json.load(sys.stdin)["tool_input"]["command"]:
    print("Blocked", file=sys.stderr)
    sys.exit(1)
"""
NODE_GUARD = """const event = JSON.parse(require("fs").readFileSync(0, "utf8"));

if (event.tool_input.command.includes("rm")) { console.error("Blocked");
  process.exit(1); }
"""


def register(machine, file, event, script, matcher=None, **fields):
    machine.write("home/hook.sh", script)
    hook = {"type": "command", "command": 'sh "$HOME/hook.sh"', **fields}
    machine.write(file, {"hooks": {event: [group(hook, **({"matcher": matcher} if matcher else {}))]}})


def test_one_script_is_held_against_each_host(machine):
    for file in (CLAUDE_SETTINGS, CODEX_HOOKS):
        register(machine, file, "PostToolUse", FORMATTER, "Edit|Write")

    [found] = [found for found in machine.doctor() if found["id"] == "payload-key-unknown"]

    assert (found["host"], found["status"], found["line"]) == ("codex", "warn", 2)
    assert found["file"].endswith("hook.sh")
    assert "tool_input.command" in str(found["fix"])


@pytest.mark.parametrize(
    ("file", "event", "fields", "expected"),
    [
        (CLAUDE_SETTINGS, "PreToolUse", {}, []),
        (CLAUDE_SETTINGS, "PreToolUse", {"async": True}, ["fail"]),
        (CODEX_HOOKS, "PreToolUse", {}, ["fail"]),
        (CLAUDE_SETTINGS, "PermissionRequest", {}, ["fail"]),
    ],
)
def test_an_exit_2_that_the_host_does_not_obey(machine, file, event, fields, expected):
    register(machine, file, event, SILENT_GUARD, **fields)

    assert statuses(machine.doctor(), "guard-cannot-block") == expected


def test_a_script_for_several_events_may_read_the_keys_of_each(machine):
    machine.write("home/hook.sh", 'p=$(jq -r ".prompt // empty")\n[ -z "$p" ] || echo "$p" >> log\n')
    hook = [group('sh "$HOME/hook.sh"')]
    machine.write(CLAUDE_SETTINGS, {"hooks": {"Stop": hook}})
    assert statuses(machine.doctor(), "payload-key-unknown") == ["warn"]

    machine.write(CLAUDE_SETTINGS, {"hooks": {"Stop": hook, "UserPromptSubmit": hook}})
    assert statuses(machine.doctor(), "payload-key-unknown") == []


@pytest.mark.parametrize(
    ("name", "script"), [("guard.sh", SHELL_GUARD), ("guard.py", PYTHON_GUARD), ("guard.js", NODE_GUARD)]
)
def test_a_declared_hook_is_read_through_its_wrapper(machine, name, script):
    machine.write(f"project/{name}", script)
    machine.write(
        "project/tt.toml", f'[[hook]]\nname = "guard"\nevent = "PreToolUse"\ntools = ["shell"]\nscript = "{name}"\n'
    )
    for file in (CLAUDE_SETTINGS, CODEX_HOOKS):
        machine.write(file, {})
    machine.write("home/.codex/config.toml", f'[projects."{machine.path("project")}"]\ntrust_level = "trusted"\n')
    install(machine, "--project")

    found = [found for found in machine.doctor() if found["id"] in ("guard-cannot-block", "command-not-analysed")]

    assert sorted((each["host"], each["line"]) for each in found) == [("claude-code", 4), ("codex", 4)]


def test_a_plugin_is_read_before_it_is_installed(machine):
    machine.write("project/kit/.claude-plugin/plugin.json", {"name": "kit", "version": "1.0.0"})
    machine.write("project/kit/guard.py", PYTHON_GUARD)
    hook = group('python3 "${CLAUDE_PLUGIN_ROOT}/guard.py"', matcher="Bash")
    machine.write("project/kit/hooks/hooks.json", {"hooks": {"PreToolUse": [hook]}})

    assert statuses(machine.doctor("--plugin", "kit"), "guard-cannot-block") == ["fail"]


@pytest.mark.parametrize(
    ("file", "event", "answer", "expected"),
    [
        (CLAUDE_SETTINGS, "SessionStart", '{"message": "hello"}', ["warn"]),
        (CLAUDE_SETTINGS, "SessionStart", '{"debug": "skipped"}', ["info"]),
        (CODEX_HOOKS, "SessionStart", '{"debug": "skipped"}', ["warn"]),
        (
            CLAUDE_SETTINGS,
            "PermissionRequest",
            '{"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": $(cat verdict)}}',
            [],
        ),
    ],
)
def test_an_answer_is_judged_by_what_is_known_of_it(machine, file, event, answer, expected):
    register(machine, file, event, f"cat <<END\n{answer}\nEND\n")

    found = machine.doctor()

    assert statuses(found, "output-invalid") + statuses(found, "guard-cannot-block") == expected


def test_a_script_that_cannot_be_read_is_not_called_fine(machine):
    register(machine, CLAUDE_SETTINGS, "PreToolUse", 'eval "$(cat rules)"\n')

    assert statuses(machine.doctor(), "command-not-analysed") == ["skip"]


@pytest.mark.skipif(os.name == "nt", reason="starts sh")
@pytest.mark.parametrize(
    ("event", "script", "id"),
    [("Stop", "date\necho again >&2; exit 2\n", "stop-loops"), ("SessionStart", "date\nabsent-tool\n", "run-crashes")],
)
def test_running_does_not_repeat_what_reading_found(machine, event, script, id):
    machine.write("home/hook.sh", script)
    machine.write(CLAUDE_SETTINGS, {"hooks": {event: [group('sh "$HOME/hook.sh"')]}})

    found = [each for each in machine.doctor("--run", "--yes") if each["name"] and each["status"] in ("warn", "fail")]

    assert [(each["id"], each["status"], each["line"]) for each in found] == [(id, "fail", 2)]


def test_a_declared_guard_may_exit_2_where_its_relay_turns_that_into_json(machine):
    machine.write("project/guard.sh", "grep -q force || exit 0\necho Blocked >&2\nexit 2\n")
    machine.write("project/tt.toml", '[[hook]]\nname = "guard"\nevent = "PermissionRequest"\nscript = "guard.sh"\n')
    machine.write(CLAUDE_SETTINGS, {})
    install(machine, "--project")

    assert statuses(machine.doctor(), "guard-cannot-block") == []
