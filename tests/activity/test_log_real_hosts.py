"""tt log and the doctor, on the records that the real hosts write."""

import json
from collections import Counter

from tests.activity.transcripts import log, warnings
from tests.lab import NEWEST
from tests.setups import CLAUDE_SETTINGS, group, handler, posix_only, statuses
from tt_hooks.hosts.fake_model import Call, Shell

pytestmark = posix_only

ONCE = "grep -q 'active\":true' && exit 0\n"
CONTEXT = json.dumps({"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": "be brief"}})


def script(machine, name, body, **fields):
    machine.write(f"home/{name}.sh", body + "\n")
    return handler(f'sh "$HOME/{name}.sh"', **fields)


def common_hooks(machine):
    return {
        "SessionStart": [group(script(machine, "brief", f"echo '{CONTEXT}'"))],
        "PreToolUse": [group(script(machine, "guard", "grep -q MARK || exit 0; echo no >&2; exit 2"), matcher="Bash")],
        "PostToolUse": [group(script(machine, "crash", "echo boom >&2; exit 3", statusMessage="Linting"))],
        "Stop": [group(script(machine, "gate", ONCE + "echo go on >&2; exit 2"))],
    }


def test_claude_codes_runs_are_each_seen_once(any_real):
    machine, hooks = any_real, common_hooks(any_real)
    hooks["SessionStart"].append(group(script(machine, "slow", "exec sleep 9", timeout=1)))
    hooks["Stop"].append(group(script(machine, "judge", ONCE + """echo '{"decision":"block","reason":"more"}'""")))
    hooks["UserPromptSubmit"] = [group(script(machine, "censor", "grep -q PRIVATE || exit 0; echo hush >&2; exit 2"))]
    machine.write(CLAUDE_SETTINGS, {"hooks": hooks})
    machine.claude([Shell("echo MARK"), Shell("echo fine")])
    runs = log(machine)
    expected = [
        ("brief", "context", "be brief"),
        ("slow", "timed-out", ""),
        ("guard", "blocked", "no"),
        ("crash", "failed", "boom"),
        ("gate", "blocked", "go on"),
        ("judge", "blocked", "more"),
    ]
    if machine.versions == NEWEST:
        expected += [("gate", "ok", ""), ("judge", "ok", "")]
    assert Counter((run["hook"], run["outcome"], run["message"]) for run in runs) == Counter(expected)
    assert sorted(found["name"] for found in warnings(machine.doctor("--only", "failed-recently"))) == ["crash", "slow"]
    if machine.versions == NEWEST:
        machine.claude(prompt="PRIVATE")
        assert [(run["outcome"], run["message"]) for run in log(machine, "--hook", "censor")] == [("blocked", "hush")]


def test_a_failure_that_blocks_and_a_subagents_hooks_are_named(real):
    closed = script(real, "closed", "grep -q MARK || exit 0; exit 1", onFailure="block")
    hooks = {
        "PreToolUse": [group(closed, matcher="Bash")],
        "PostToolUse": [group(script(real, "crash", "exit 3", **{"async": True}), "true", matcher="Bash")],
        "SubagentStop": [group(script(real, "gate", ONCE + "exit 2"))],
    }
    real.write(CLAUDE_SETTINGS, {"hooks": hooks})
    delegate = Call("Agent", {"description": "Look", "prompt": "Look around", "run_in_background": False})
    real.claude([Shell("true"), Shell("echo MARK"), delegate], subagent=[Shell("echo MARK")])
    assert sorted(run["hook"] for run in log(real, "--failed")) == ["closed", "closed", "crash"]
    assert [(run["event"], run["outcome"]) for run in log(real, "--hook", "gate")] == [("SubagentStop", "blocked")]


def test_codex_keeps_refusals_and_context_but_no_failure(any_real):
    machine = any_real
    machine.write("home/.codex/hooks.json", {"hooks": common_hooks(machine)})
    machine.trust_codex_hooks()
    machine.codex([Shell("echo MARK"), Shell("echo 'Command blocked by PreToolUse hook: only quoted'")])
    assert [(run["hook"], run["outcome"], run["message"]) for run in log(machine)] == [
        (None, "context", "be brief"),
        ("guard", "blocked", "no"),
        ("gate", "blocked", "go on"),
    ]
    assert statuses(machine.doctor(), "failed-recently", "codex") == ["skip"]
