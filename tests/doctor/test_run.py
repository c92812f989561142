"""tt doctor --run"""

import json
import shlex
import sys

import psutil
import pytest

from tests.setups import (
    CLAUDE_SETTINGS,
    CODEX_CONFIG,
    CODEX_HOOKS,
    group,
    handler,
    install,
    posix_only,
    problems,
    statuses,
    trust_everything,
)

pytestmark = posix_only
BOTH = ("codex", "claude")


def prints(value):
    return f"echo {shlex.quote(value if isinstance(value, str) else json.dumps(value))}"


def python(code):
    return shlex.join([sys.executable, "-S", "-c", f"import json, sys; raw = sys.stdin.buffer.read(); {code}"])


def context(event, text):
    return {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}


def register(machine, host, event, *handlers, **fields):
    machine.write(CODEX_HOOKS if host == "codex" else CLAUDE_SETTINGS, {"hooks": {event: [group(*handlers, **fields)]}})
    if host == "codex":
        machine.write(CODEX_CONFIG, "")
        trust_everything(machine)


def run_hooks(machine):
    """The problems, and the status of each run, leaving slowness aside: on a busy machine any hook can be slow."""
    findings = machine.doctor("--run", "--yes")
    faults, runs = problems(findings), statuses(findings, "run")
    if faults == {"run-slow"}:
        runs = ["ok" if status == "info" else status for status in runs]
    return faults - {"run-slow"}, runs


DENIAL = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "no"}
CONTINUE = prints({"decision": "block", "reason": "go on"})
# The finding, the hosts, the event, a broken hook and its healthy twin.
KINDS = [
    ("run-crashes", BOTH, "PostToolUse", python("import absent_module"), python("json.loads(raw)['tool_input']")),
    ("run-crashes", ["codex"], "PostToolUse", python("json.loads(raw)['tool_input']['file_path']"), "cat >/dev/null"),
    ("run-crashes", BOTH, "Stop", python("1 / 0") + " || true", "echo note >&2"),
    ("run-crashes", ["codex"], "UserPromptSubmit", "exit 2", "exit 0"),
    ("run-blocks", BOTH, "UserPromptSubmit", "echo no >&2; exit 2", "if grep -q rm.-rf; then echo no >&2; exit 2; fi"),
    ("run-blocks", BOTH, "PreToolUse", prints({"hookSpecificOutput": DENIAL}), prints({})),
    ("stop-loops", BOTH, "Stop", CONTINUE, f"grep -q 'active\":true' || {CONTINUE}"),
    ("output-invalid", BOTH, "SessionStart", prints({"additionalContext": "x"}), prints(context("SessionStart", "x"))),
    ("output-invalid", BOTH, "PostToolUse", prints(context(None, "x")), "echo plain"),
    ("output-invalid", BOTH, "PostToolUse", f"echo hi; {prints(context('PostToolUse', 'x'))}", "echo hi >&2"),
    ("output-invalid", ["codex"], "Stop", "echo plain", prints({"suppressOutput": True})),
    ("output-invalid", ["claude"], "Stop", prints({"decision": "allow"}), "echo plain"),
    ("output-invalid", BOTH, "PreToolUse", python("print({'decision': 'block'})"), prints({"continue": True})),
    (
        "output-invalid",
        BOTH,
        "PreToolUse",
        prints({"hookSpecificOutput": DENIAL | {"permissionDecision": "block"}}),
        "true",
    ),
    ("output-invalid", BOTH, "UserPromptSubmit", prints({"continue": "true"}), prints({"systemMessage": "hi"})),
    ("output-invalid", ["claude"], "SessionStart", CONTINUE, prints({"unknown": 1, "continue": True})),
    ("output-invalid", ["codex"], "PostToolUse", prints({"reason": "x"}), prints(context("SessionStart", None))),
    ("run-blocks", ["claude"], "UserPromptSubmit", f"{CONTINUE}; exit 1", "true"),
    ("run-blocks", BOTH, "UserPromptSubmit", handler("exit 1", onFailure="block"), handler("true", onFailure="block")),
    ("output-too-long", BOTH, "SessionStart", python("print('x' * 11000)"), python("print('x' * 9000)")),
    ("run-encoding", BOTH, "UserPromptSubmit", python("raw.decode('ascii')"), python("raw.decode()")),
    ("run-times-out", BOTH, "SessionStart", handler("sleep 30", timeout=1), handler("true", timeout=30)),
]


@pytest.mark.parametrize(
    ("id", "host", "event", "broken", "healthy"),
    [pytest.param(id, host, *rest, id=f"{id}-{host}-{rest[0]}") for id, hosts, *rest in KINDS for host in hosts],
)
def test_a_fault_is_named_and_its_twin_is_not(machine, id, host, event, broken, healthy):
    register(machine, host, event, broken)
    # A refusal that the host discards is also found by reading the command.
    assert run_hooks(machine)[0] - {"guard-cannot-block"} == {id}
    register(machine, host, event, healthy)
    assert run_hooks(machine) == (set(), ["ok"])


def test_a_child_that_keeps_the_output_open_slows_codex(machine):
    register(machine, "codex", "PreToolUse", "sleep 1.2 &", matcher="Bash")
    findings = machine.doctor("--run", "--yes")
    assert problems(findings) == {"run-slow"}
    assert statuses(findings, "run-total") == ["info"]


def test_what_a_hook_leaves_behind_is_ended(machine):
    register(
        machine, "claude", "Stop", "$(command -v setsid) sleep 300 & echo $! >> ~/children; yes | head -c 30000000"
    )
    machine.doctor("--run", "--yes")
    children = [int(pid) for pid in machine.path("home/children").read_text().split()]
    assert children
    assert not [pid for pid in children if psutil.pid_exists(pid) and psutil.Process(pid).status() != "zombie"]


def test_a_formatter_gets_a_file_that_is_not_the_users(machine):
    register(
        machine,
        "claude",
        "PostToolUse",
        python("open(json.loads(raw)['tool_input']['file_path'], 'r+')"),
        matcher="Edit",
    )
    machine.trust_project("claude")
    before = machine.snapshot()
    assert run_hooks(machine)[1] == ["ok"]
    assert machine.snapshot() == before


MARK = {"hooks": {"Stop": [group("touch ~/ran")]}}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (CODEX_HOOKS, MARK),
        ("project/.codex/hooks.json", MARK),
        ("project/.claude/settings.json", MARK),
        (CLAUDE_SETTINGS, {**MARK, "disableAllHooks": True}),
    ],
)
def test_what_the_host_would_not_run_is_never_run(machine, name, content):
    machine.write(name, content)
    assert statuses(machine.doctor("--run", "--yes"), "run") == ["skip"]
    assert not machine.path("home/ran").exists()


def test_a_users_hook_does_not_reach_into_an_untrusted_project(machine):
    machine.write("project/lint.sh", "touch ~/ran\n")
    register(
        machine, "claude", "Stop", 'sh "$CLAUDE_PROJECT_DIR/lint.sh"', python("import os; os.system('sh lint.sh 2>&-')")
    )
    assert run_hooks(machine)[1] == ["skip", "ok"]
    assert not machine.path("home/ran").exists()


def test_it_refuses_inside_a_sandbox(machine):
    machine.write(CLAUDE_SETTINGS, MARK)
    assert machine.tt("doctor", "--run", "--yes", env={"CODEX_SANDBOX_NETWORK_DISABLED": "1"}).returncode == 1
    assert not machine.path("home/ran").exists()


def test_an_untrusted_project_adds_nothing_to_the_environment(machine):
    register(machine, "claude", "Stop", 'echo "${FROM_PROJECT:-unset}" > ~/seen')
    machine.write("project/.claude/settings.json", {"env": {"FROM_PROJECT": "set"}})
    machine.doctor("--run", "--yes")
    assert machine.path("home/seen").read_text() == "unset\n"
    machine.trust_project("claude")
    machine.doctor("--run", "--yes")
    assert machine.path("home/seen").read_text() == "set\n"


@pytest.mark.parametrize(("flags", "status"), [([], 0), (["--run"], 1), (["--run", "--dry-run"], 0)])
def test_nothing_runs_without_consent(machine, flags, status):
    machine.write(CLAUDE_SETTINGS, MARK)
    done = machine.tt("doctor", *flags)
    assert done.returncode == status
    assert ("touch ~/ran" in done.stdout) == bool(flags)
    assert not machine.path("home/ran").exists()


def test_made_up_events_are_not_recorded(machine):
    install(machine, "--trust")
    register(machine, "claude", "Stop", "true")
    machine.doctor("--run", "--yes")
    assert machine.events() == []
