"""A guard that refuses when its script is gone is reported as blocking, and is never removed."""

import json

import pytest

from tests.lab.variables import WINDOWS

pytestmark = pytest.mark.skipif(WINDOWS, reason="the hooks are written for sh")
FILES = {"claude": "home/.claude/settings.json", "codex": "home/.codex/hooks.json"}


def answer(decision):
    fields = {"hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": "no guard"}
    return json.dumps({"hookSpecificOutput": fields})


DENY = answer("deny")
REFUSING = [
    '/gone/a.sh || exit "2"',
    "/gone/b.sh || exit  2",
    "BLOCK=2; /gone/c.sh || exit $BLOCK",
    "if ! /gone/d.sh; then exit '2'; fi",
    "[ -f /gone/e.sh ] || exit 2; /gone/e.sh",
    f"sh /gone/f.sh || echo '{DENY}'",
    f"/gone/g.sh || printf '%s\\n' '{DENY}'",
    f"/gone/h.sh || printf '{DENY}\\n'",
    f"/gone/i.sh || cat <<'END'\n{DENY}\nEND",
    f"[ -f /gone/j.sh ] || {{ echo '{DENY}'; exit 0; }}; /gone/j.sh",
    f"if [ -f /gone/k.sh ]; then /gone/k.sh; else echo '{DENY}'; fi",
    f"/gone/l.sh && exit 0; echo '{DENY}'",
]
ALLOWING = [
    "/gone/a.sh || true",
    f"/gone/b.sh || echo '{answer('allow')}'",
    f"/gone/c.sh || echo '{DENY}' >&2",
    f"/gone/d.sh || true; if grep -q 'rm -rf'; then echo '{DENY}'; fi",
    "[ -f /gone/e.sh ] && /gone/e.sh; if grep -q 'rm -rf'; then exit 2; fi",
]


def register(machine, host, commands):
    groups = [{"matcher": "Bash", "hooks": [{"type": "command", "command": command}]} for command in commands]
    return machine.write(FILES[host], {"hooks": {"PreToolUse": groups}})


def is_refused_in_sh(machine, command):
    done = machine.run("sh", "-c", command, stdin="{}")
    return done.returncode == 2 or done.stdout.strip() == DENY


@pytest.mark.parametrize("host", FILES)
def test_a_refusal_is_a_failure_that_is_not_repaired_away(machine, host):
    assert [command for command in REFUSING if not is_refused_in_sh(machine, command)] == []
    file = register(machine, host, REFUSING)
    before = file.read_bytes()
    findings = machine.doctor("--fix", "--yes", "--only", "script-missing")
    verdicts = [(found["status"], "every matching tool call is blocked" in found["message"]) for found in findings]
    assert verdicts == [("fail", True)] * len(REFUSING)
    assert file.read_bytes() == before


def test_a_command_that_carries_on_is_no_failure(machine):
    assert [command for command in ALLOWING if is_refused_in_sh(machine, command)] == []
    register(machine, "claude", ALLOWING)
    assert [found["status"] for found in machine.doctor("--only", "script-missing")] == ["info"] * len(ALLOWING)


def test_only_a_hook_that_cannot_mean_to_refuse_is_removed(machine):
    kept = ["/gone/a.sh || exit $((1 + 1))", "trap 'exit 2' EXIT; /gone/b.sh"]
    file = register(machine, "claude", [*kept, "/gone/c.sh", "/gone/d.sh || exit 1", "/gone/e.sh # exit 2"])
    machine.doctor("--fix", "--yes", "--only", "script-missing")
    assert [group["hooks"][0]["command"] for group in json.loads(file.read_text())["hooks"]["PreToolUse"]] == kept
