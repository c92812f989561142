"""tt test"""

import json
import shlex
import sys

import pytest

from tests.setups import CLAUDE_SETTINGS, CODEX_HOOKS, group, handler, posix_only, trust_everything

pytestmark = posix_only
NO_FORCE = "if grep -q -- --force; then echo 'No forced pushes' >&2; exit {}; fi"
ENV_GUARD = shlex.join(
    [
        sys.executable,
        "-Sc",
        "import json, sys; path = json.load(sys.stdin)['tool_input'].get('file_path', '')\n"
        "if path.endswith('.env'): print('Not .env', file=sys.stderr); sys.exit(2)",
    ]
)


def on_both(machine, *handlers, event="PreToolUse", **fields):
    for file in (CLAUDE_SETTINGS, CODEX_HOOKS):
        machine.write(file, {"hooks": {event: [group(*handlers, **fields)]}})
    machine.trust_project("claude")
    trust_everything(machine)


def results(machine, *args, status=0, **options):
    done = machine.tt("test", "--json", "--yes", *args, **options)
    assert done.returncode == status, done.stdout + done.stderr
    document = json.loads(done.stdout)
    assert document["ok"] == (status == 0)
    return {result["host"]: result for result in document["results"]}


def outcomes(found):
    return found["claude-code"]["outcome"], found["codex"]["outcome"]


def test_a_guard_blocks_one_command_and_the_other_is_not_carried_out(machine):
    on_both(machine, NO_FORCE.format(2), matcher="Bash")
    blocked = results(machine, "--shell", "git push --force", "--expect", "block", "--says", "forced")
    assert [result["hooks"][0]["reason"] for result in blocked.values()] == ["No forced pushes"] * 2
    before = machine.snapshot()
    assert outcomes(results(machine, "--shell", "touch made")) == ("allow", "allow")
    assert machine.snapshot() == before


def test_a_failure_says_why(machine):
    on_both(machine, NO_FORCE.format(1), matcher="Bash")
    done = machine.tt("test", "--yes", "--shell", "git push --force", "--expect", "block")
    assert done.returncode == 1
    assert done.stdout.count("exit 1 does not block; use 2") == 2


def test_each_host_gets_its_own_payload(machine):
    on_both(machine, ENV_GUARD, matcher="Edit|Write")
    found = results(machine, "--edit", ".env", "--content", "A=1", "--expect", "block", "--show-payload", status=1)
    assert outcomes(found) == ("block", "allow")
    assert "sends a patch, not `file_path`" in found["codex"]["hooks"][0]["why"]
    assert "*** Add File: .env\n+A=1" in found["codex"]["payload"]["tool_input"]["command"]
    assert not machine.path("project/.env").exists()


def test_an_edit_is_blocked_only_if_every_tool_for_it_is(machine):
    on_both(machine, ENV_GUARD, matcher="Edit")
    machine.write("project/.env", "A=1\n")
    [result] = results(machine, "--edit", ".env", "--host", "claude").values()
    assert result["outcome"] == "allow"
    assert "can use Write instead" in result["notes"][0]


@pytest.mark.parametrize(
    ("event", "matcher", "action", "expected"),
    [
        ("PreToolUse", "Read", ["--read", ".env"], ("block", "allow")),
        ("PreToolUse", "mcp__my-db__.*", ["--mcp", "my-db/drop", "--input", '{"a": 1}'], ("block", "allow")),
        ("UserPromptSubmit", "", ["--prompt", "Hello"], ("block", "block")),
        ("Stop", "", ["--event", "Stop"], ("block", "block")),
        ("PermissionRequest", "", ["--event", "PermissionRequest", "--shell", "ls"], ("ask", "block")),
        ("PreToolUse", "Bash", ["--payload", "payload.json"], ("block", "block")),
    ],
)
def test_each_kind_of_action(machine, event, matcher, action, expected):
    machine.write("project/payload.json", '\ufeff{"hook_event_name": "PreToolUse",\r\n"tool_name": "Bash"}')
    on_both(machine, "echo no >&2; exit 2", event=event, matcher=matcher)
    assert outcomes(results(machine, *action)) == expected


def test_only_claude_code_can_ask(machine):
    question = {"hookEventName": "PreToolUse", "permissionDecision": "ask", "permissionDecisionReason": "Sure?"}
    on_both(machine, f"echo '{json.dumps({'hookSpecificOutput': question})}'")
    found = results(machine, "--shell", "ls")
    assert outcomes(found) == ("ask", "allow")
    assert "Codex cannot ask" in found["codex"]["hooks"][0]["why"]


def test_an_untrusted_hook_is_the_reason_and_is_not_run(machine):
    for file in (CODEX_HOOKS, "project/.claude/settings.json"):
        machine.write(file, {"hooks": {"PreToolUse": [group("touch ~/ran; echo no >&2; exit 2")]}})
    found = results(machine, "--shell", "ls", "--expect", "block", status=1)
    assert all("untrusted" in result["hooks"][0]["why"] for result in found.values())
    assert not machine.path("home/ran").exists()


def test_a_file_that_does_not_load_is_the_reason(machine):
    machine.write(CLAUDE_SETTINGS, '{"hooks": {},}')
    assert "settings.json:1" in " ".join(results(machine, "--shell", "ls")["claude-code"]["notes"])


@pytest.mark.parametrize("arguments", ["/gone/guard.py", "-Sc 'import absent' || exit 2"])
def test_a_broken_guard_does_not_pass_for_one_that_works(machine, arguments):
    on_both(machine, f"{shlex.quote(sys.executable)} {arguments}")
    found = results(machine, "--shell", "rm -rf /", "--expect", "block", status=1)
    assert outcomes(found) == ("block", "block")
    assert "broken" in found["codex"]["failure"]


def test_a_hook_that_tt_cannot_run_is_shown_as_unchecked(machine):
    machine.write(CLAUDE_SETTINGS, {"hooks": {"PreToolUse": [group({"type": "prompt", "prompt": "Is it safe?"})]}})
    assert not results(machine, "--shell", "ls")["claude-code"]["complete"]


@pytest.mark.parametrize(("flags", "status"), [([], 1), (["--dry-run"], 0)])
def test_nothing_runs_without_consent(machine, flags, status):
    on_both(machine, "touch ~/ran")
    done = machine.tt("test", "--shell", "ls", *flags)
    assert (done.returncode, "touch ~/ran" in done.stdout) == (status, True)
    assert not machine.path("home/ran").exists()


def test_one_hook_can_be_chosen(machine):
    machine.write("home/guard.sh", "echo no >&2; exit 2")
    on_both(machine, 'sh "$HOME/guard.sh"', handler("touch ~/ran"))
    assert outcomes(results(machine, "--shell", "ls", "--hook", "guard")) == ("block", "block")
    assert not machine.path("home/ran").exists()


TESTS = """
[[test]]
shell = "git push --force"
expect = "block"
says = "forced"

[[test]]
shell = "git push"
expect = "allow"
hosts = ["codex"]
"""


def test_a_project_is_tested_with_no_host_and_no_trust(machine):
    machine.write(CLAUDE_SETTINGS, {"hooks": {"PreToolUse": [group("touch ~/ran")]}})
    machine.path("home/.codex").rmdir()
    machine.write("project/tt.toml", TESTS.replace("\n", "\r\n").encode("utf-16"))
    for file in (".claude/settings.json", ".codex/hooks.json"):
        machine.write(f"project/{file}", {"hooks": {"PreToolUse": [group(NO_FORCE.format(2))]}})
    done = machine.tt("test", "--project", "--yes", cwd=machine.path("project/docs"))
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "3 passed, 0 failed.")
    assert not machine.path("home/ran").exists()
    machine.path("project/.codex/hooks.json").unlink()
    done = machine.tt("test", "--project", "--yes")
    assert (done.returncode, done.stdout.splitlines()[-1]) == (1, "1 passed, 1 failed.")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "no tests"),
        ('[test]\nshell = "ls"', "[[test]]"),
        ('[[test]]\nshell = "ls"', "no `expect`"),
        ('[[test]]\nshell = "ls"\nexpect = "blok"', "Did you mean `block`?"),
        ('[[test]]\nshell = "ls"\nread = "a"\nexpect = "block"', "tt.toml:3"),
        ('[[test]]\nshell = "ls"\nexpect = "block"\nhosts = ["codx"]', "Did you mean `codex`?"),
    ],
)
def test_a_mistake_in_a_table_is_named(machine, text, said):
    machine.write("project/tt.toml", text)
    done = machine.tt("test", "--yes")
    assert done.returncode == 1
    assert said in " ".join(done.stderr.split())


@pytest.mark.parametrize("args", [["--expect", "block"], ["--shell", "ls", "--content", "x"], ["--event", "Stopp"]])
def test_wrong_usage(machine, args):
    assert machine.tt("test", *args).returncode == 2
