"""What tt says of a declared guard on Copilot CLI and Gemini CLI, when the guard or its file is amiss."""

import json

import pytest

from tests.declared.support import CLAUDE_FILE, GUARD, declare, succeeds
from tests.setups import posix_only

pytestmark = posix_only

HOSTS = ["claude", "copilot", "gemini"]


def install(machine, script, hosts=HOSTS):
    declare(machine, {**GUARD, "script": "own.py", "hosts": hosts})
    machine.write("project/own.py", script)
    return machine.tt("install", "--project", "--yes")


def parts(machine):
    done = succeeds(machine.tt("test", "--project", "--shell", "ls", "--yes", "--json"))
    found = {result["host"]: result["hooks"][0] for result in json.loads(done.stdout)["results"]}
    assert len(found) == len(HOSTS)
    return found


def printing(decision, reason):
    answer = {"hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": reason}
    return f"print({json.dumps({'hookSpecificOutput': answer}, indent=1)!r})"


def test_a_crash_allows_and_is_shown_on_every_host(machine):
    succeeds(install(machine, "raise Exception('boom')"))
    told = {(part["outcome"], part["error"]) for part in parts(machine).values()}
    assert told == {("allow", "it exited with status 1: Exception: boom")}


def test_the_doctor_does_not_vouch_for_a_guard_whose_crash_copilot_never_sees(machine):
    machine.write("home/.copilot/settings.json", {})
    machine.trust_project("copilot")
    succeeds(install(machine, "raise SystemExit(3)"))
    found = machine.doctor("--host", "copilot", "--run", "--yes")
    assert [each["status"] for each in found if each["id"] == "run-crashes"] == ["fail"]
    [recorded] = [each for each in found if each["id"] == "failed-recently"]
    assert recorded["status"] == "skip"
    assert "crashes of guard" in recorded["message"]


def test_a_missing_script_is_named(machine):
    succeeds(install(machine, ""))
    machine.path("project/own.py").unlink()
    assert all("There is no own.py" in part["error"] for part in parts(machine).values())


def test_install_refuses_a_file_that_copilot_would_throw_away(machine):
    succeeds(install(machine, ""))
    settings = json.loads(machine.path(CLAUDE_FILE).read_bytes())
    settings["hooks"]["PostToolUse"] = [{"matcher": "", "hooks": [{"type": "command", "command": "true"}]}]
    machine.write(CLAUDE_FILE, settings)
    for done in (install(machine, ""), machine.tt("install", "--project", "--check")):
        assert done.returncode != 0
        assert "`matcher` is empty" in " ".join((done.stdout + done.stderr).split())
    succeeds(install(machine, "", ["claude"]))


@pytest.mark.parametrize(("decision", "outcome"), [("deny", "block"), ("ask", "ask")])
def test_claudes_json_decides_everywhere_with_its_reason(machine, decision, outcome):
    reason = 'Not "here": 100%s $HOME \\ ž\nAsk first.'
    succeeds(install(machine, printing(decision, reason)))
    assert {(part["outcome"], part["reason"]) for part in parts(machine).values()} == {(outcome, reason)}


def test_a_question_does_not_weaken_a_denial_beside_it(machine):
    answer = {"decision": "deny", "reason": "No.", "hookSpecificOutput": {"permissionDecision": "ask"}}
    succeeds(install(machine, f"print({json.dumps(answer)!r})"))
    assert parts(machine)["gemini"]["outcome"] == "block"
