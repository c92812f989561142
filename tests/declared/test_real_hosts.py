"""What is written for a project, a user or a plugin does its work in the real hosts."""

import json
import shutil

import pytest

from tests.declared.support import (
    GUARD,
    REASON,
    SCRIPTS,
    copy_example,
    declare,
    findings_of_note,
    fired,
    install_declared,
    review,
    succeeds,
)
from tests.lab import HOSTS, NEWEST
from tests.lab.tools import require
from tests.lab.variables import WINDOWS
from tests.setups import posix_only
from tt_hooks.hosts.fake_model import Call, Read, Shell, Write

pytestmark = pytest.mark.parametrize("host", HOSTS)

AWKWARD = ["a b", "", "it's", '"q"', "$HOME", "*", "ž"]
FORBIDDEN = Shell("echo a > forbidden")
FORCED_PUSH = Shell("git push --force origin main")


@pytest.fixture(autouse=True)
def _interpreters(scratch_home):
    require("python3", "node")
    if not WINDOWS:
        require("bash")


def test_every_kind_of_script_gets_its_arguments_and_denies(any_real, host):
    names = ("guard.py", "guard.js") if WINDOWS else SCRIPTS
    hooks = [{**GUARD, "name": name, "script": f"hooks/{name}", "args": [name, *AWKWARD]} for name in names]
    install_declared(any_real, *hooks)
    review(any_real, host)
    turn = any_real.turn(host, [Shell("echo žluť > allowed"), FORBIDDEN])
    assert any_real.path("project/allowed").exists()
    assert not any_real.path("project/forbidden").exists()
    assert REASON in turn.outputs[1]
    records = [record for record in fired(any_real) if "žluť" in record["input"]]
    assert sorted(record["args"] for record in records) == sorted(hook["args"] for hook in hooks)
    assert not findings_of_note(any_real.doctor("--host", host))


@posix_only
@pytest.mark.parametrize("work", [{}, {"script": "hooks/guard.js"}, {"if_missing": "block"}], ids=["py", "js", "shell"])
def test_the_model_gets_the_reason_without_the_command(any_real, host, work):
    any_real.write("project/stop.sh", "[ -e stopped ] || { touch stopped; echo Run the tests >&2; exit 2; }")
    install_declared(any_real, GUARD | work, {"name": "stop", "event": "Stop", "script": "stop.sh"})
    review(any_real, host)
    turn = any_real.turn(host, [FORBIDDEN])
    assert REASON in turn.outputs[0]
    assert "hooks/guard" not in turn.outputs[0]
    assert turn.model_saw("Run the tests")
    assert not turn.model_saw("tt_script")


@posix_only
def test_a_moved_clone_works_from_a_subfolder(real, host):
    install_declared(real, GUARD, {**GUARD, "name": "strict", "if_missing": "block"})
    real.commit("Hooks")
    clone = real.home / "Jiří's $copy (2)"
    real.git("clone", "-q", real.project, clone)
    shutil.rmtree(real.project)
    real.project = clone
    review(real, host)
    start = clone / "docs" if host == "codex" else clone
    turn = real.turn(host, [Shell('cd "$(git rev-parse --show-toplevel)/docs"'), Shell("touch forbidden")], cwd=start)
    assert REASON in turn.outputs[1]
    assert [record["script"] for record in fired(real)] == [str(clone / "hooks/guard.py")] * 4


@posix_only
def test_a_worktree_runs_its_own_script(real, host):
    install_declared(real, GUARD)
    real.sh("git add -A; git commit -qm Hooks; git worktree add -qb side '../work tree'")
    review(real, host)
    worktree = real.home / "work tree"
    assert REASON in real.turn(host, [Shell("touch forbidden")], cwd=worktree).outputs[0]
    assert [record["script"] for record in fired(real)] == [str(worktree / "hooks/guard.py")]


@posix_only
def test_what_is_missing_blocks_nobody(any_real, host):
    works = [{"script": f"hooks/{name}"} for name in SCRIPTS] + [
        {"run": ["absent"]},
        {"run": ["python3", "hooks/x.py"]},
    ]
    events = ("UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop")
    install_declared(
        any_real, *({"name": f"{e}{n}", "event": e, **work} for e in events for n, work in enumerate(works))
    )
    review(any_real, host)
    shutil.rmtree(any_real.path("project/hooks"))
    turn = any_real.turn(host, [Shell("echo fine")])
    assert (len(turn.requests), turn.outputs[0].split()[-1]) == (2, "fine")
    found = [found["id"] for found in findings_of_note(any_real.doctor("--host", host))]
    assert sorted(found) == ["program-missing"] * 4 + ["script-missing"] * 20


@pytest.mark.parametrize("work", [{"script": "hooks/gone.py"}, {"run": ["gone"]}], ids=["script", "program"])
def test_a_strict_guard_says_why_it_blocks(real, host, work):
    if WINDOWS and host == "claude":
        pytest.skip("there Claude Code's committed form is for Git Bash")
    install_declared(real, {"name": "strict", "event": "PreToolUse", "if_missing": "block", **work})
    review(real, host)
    assert "Hook strict blocks because" in real.turn(host, [Shell("echo a > made")]).outputs[0]
    install_declared(real, {"name": "strict", "event": "UserPromptSubmit", "if_missing": "block", **work})
    real.trust_codex_hooks()
    assert real.turn(host).requests == []
    assert not real.path("project/made").exists()


@pytest.mark.parametrize(("script", "reason"), [("hooks/guard.py", REASON), ("gone.py", "because gone.py is missing")])
@posix_only
def test_a_request_for_permission_is_denied(real, host, script, reason):
    install_declared(real, {**GUARD, "event": "PermissionRequest", "if_missing": "block", "script": script})
    review(real, host)
    escalated = {"cmd": "touch forbidden", "sandbox_permissions": "require_escalated", "justification": "Test"}
    step, flags = {
        "codex": (
            Call("exec_command", escalated),
            ["-c", 'approval_policy="on-request"', "-c", 'approvals_reviewer="auto_review"'],
        ),
        "claude": (Shell("touch forbidden"), ["--settings", '{"permissions": {"ask": ["Bash"]}}']),
    }[host]
    assert reason in real.turn(host, [step], flags=flags).outputs[0]
    assert [found["id"] for found in findings_of_note(real.doctor("--host", host))] == ["script-missing"] * (
        reason != REASON
    )


@posix_only
def test_each_kind_of_tool_reaches_its_hook_alone(real, host):
    kinds = ("shell", "edit", "read", "agent")
    install_declared(real, *({**GUARD, "name": kind, "tools": [kind, "mcp"], "args": [kind]} for kind in kinds))
    review(real, host)
    spawn = {
        "codex": Call("spawn_agent", {"message": "Look"}, "multi_agent_v1"),
        "claude": Call("Agent", {"description": "Look", "prompt": "Look", "run_in_background": False}),
    }[host]
    real.turn(host, [Shell("true"), Write("b.txt", "b\n"), Read("docs/a.md"), spawn])
    expected = ["shell", "edit", "shell", "agent"] if host == "codex" else list(kinds)
    assert [record["args"][0] for record in fired(real)] == expected


def test_the_users_own_hook_runs_in_any_project(any_real, host):
    declare(any_real, GUARD, file="config/config.toml")
    succeeds(any_real.tt("install", "--host", host, "--yes", "--trust"))
    assert REASON in any_real.turn(host, [FORBIDDEN]).outputs[0]
    assert len(fired(any_real)) == 1
    assert not findings_of_note(any_real.doctor("--host", host))


def assert_the_example_works(machine, host):
    turn = machine.turn(host, [FORCED_PUSH])
    assert "Use --force-with-lease" in turn.outputs[0]
    first_request = json.dumps(turn.requests[0])
    assert first_request.count("House rules: Keep commits small.") == 1
    assert first_request.count("The current branch is main.") == 1
    return turn


@posix_only
def test_the_example_works_as_a_project(real, host):
    copy_example(real)
    succeeds(real.tt("install", "--project", "--yes"))
    review(real, host)
    assert_the_example_works(real, host)
    assert not findings_of_note(real.doctor("--host", host, "--run", "--yes"))


@posix_only
def test_the_example_works_as_a_plugin(any_real, host):
    copy_example(any_real)
    said = succeeds(any_real.tt("build", "--out", "../my plugin")).stdout
    commands = [line for line in said.splitlines() if line.startswith(f"  {host} plugin")]
    assert len(commands) == 2
    any_real.sh("\n".join(commands))
    shutil.rmtree(any_real.path("project/hooks"))
    any_real.path("project/tt.toml").unlink()
    review(any_real, host)
    assert assert_the_example_works(any_real, host).model_saw("team-hooks:house-rules")
    assert not findings_of_note(any_real.doctor("--host", host))


@posix_only
@pytest.mark.real_host
def test_an_archive_for_one_host_installs_there(make_machine, host):
    machine = make_machine(hosts={host: NEWEST[host]})
    copy_example(machine)
    succeeds(machine.tt("build", "--host", host, "--zip", "--out", "plugin.zip"))
    shutil.unpack_archive(machine.path("project/plugin.zip"), folder := machine.home / "unpacked")
    succeeds(machine.run(host, "plugin", "marketplace", "add", folder))
    succeeds(machine.run(host, "plugin", {"codex": "add", "claude": "install"}[host], "team-hooks@team-hooks"))
    review(machine, host)
    assert_the_example_works(machine, host)
    if host == "claude":
        succeeds(machine.run("claude", "plugin", "validate", "--strict", folder))
