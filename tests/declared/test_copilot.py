"""Copilot CLI loads what is written for Claude Code's projects and plugins."""

import json
import shutil

import pytest

from tests.declared.support import (
    CLAUDE_FILE,
    GUARD,
    REASON,
    SCRIPTS,
    copy_example,
    declare,
    fired,
    install_declared,
    succeeds,
)
from tests.lab import COPILOT
from tests.setups import posix_only
from tt_hooks.hosts.fake_model import Call, Read, Shell, Write

pytestmark = [pytest.mark.real_host, posix_only]

AWKWARD = ["a b", "", "it's", '"q"', "$HOME", "${PLUGIN_ROOT}", "ž"]


@pytest.fixture
def teammate(make_machine):
    machine = make_machine(hosts=COPILOT)
    machine.require("python3", "node", "bash")
    machine.trust_project("copilot")
    return machine


def add_plugin(machine, name):
    succeeds(machine.tt("build", "--yes", "--out", folder := machine.home / "my plugin"))
    market = {name: {"source": {"source": "directory", "path": str(folder)}}}
    settings = {"extraKnownMarketplaces": market, "enabledPlugins": {f"{name}@{name}": True}}
    machine.write("home/.copilot/settings.json", settings)


@pytest.mark.parametrize("way", ["project", "plugin"])
def test_every_kind_of_work_runs_and_denies_with_its_reason(teammate, way):
    works = {name: {"script": f"hooks/{name}"} for name in SCRIPTS}
    works["strict"] = {"script": "hooks/guard.py", "if_missing": "block"}
    base = {"event": "PreToolUse", "tools": ["shell"]}
    hooks = [{**base, "name": name, "args": [name], **work} for name, work in works.items()]
    hooks.append({**base, "name": "awkward", "script": "hooks/guard.py", "args": AWKWARD})
    declare(teammate, *hooks, {**base, "name": "program", "run": ["touch", "ran"]})
    if way == "plugin":
        add_plugin(teammate, "project")
    else:
        succeeds(teammate.tt("install", "--project", "--yes"))
    turn = teammate.copilot([Shell("touch allowed"), Shell("touch forbidden")])
    assert teammate.path("project/allowed").exists()
    assert teammate.path("project/ran").exists()
    assert not teammate.path("project/forbidden").exists()
    assert turn.outputs[1] == f"Denied by preToolUse hook: {REASON}"
    records = [record["args"] for record in fired(teammate) if "allowed" in record["input"]]
    assert records == [hook["args"] for hook in hooks]


def test_what_is_missing_or_crashes_blocks_nobody(teammate):
    works = [{"script": f"hooks/{name}"} for name in SCRIPTS] + [{"run": ["absent"]}, {"run": ["false"]}]
    events = ("UserPromptSubmit", "PreToolUse", "PermissionRequest", "PostToolUse", "Stop")
    install_declared(
        teammate, *({"name": f"{e}{n}", "event": e, **work} for e in events for n, work in enumerate(works))
    )
    shutil.rmtree(teammate.path("project/hooks"))
    turn = teammate.copilot([Shell("touch made")])
    assert len(turn.requests) == 2
    assert teammate.path("project/made").exists()


@pytest.mark.parametrize("event", ["PreToolUse", "PermissionRequest"])
def test_a_strict_guard_says_why_it_blocks(teammate, event):
    install_declared(teammate, {"name": "strict", "event": event, "if_missing": "block", "script": "gone.js"})
    assert "Hook strict blocks because gone.js is missing" in teammate.copilot([Shell("touch made")]).outputs[0]
    assert not teammate.path("project/made").exists()


@pytest.mark.parametrize(
    ("event", "output"),
    [
        ("PreToolUse", {"decision": "block", "reason": "Not here"}),
        ("PermissionRequest", {"hookSpecificOutput": {"decision": {"behavior": "deny", "message": "Not here"}}}),
    ],
)
def test_a_denial_in_claudes_json_denies(teammate, event, output):
    install_declared(teammate, {"name": "guard", "event": event, "run": ["echo", json.dumps(output)]})
    assert "Not here" in teammate.copilot([Shell("touch made")]).outputs[0]
    assert not teammate.path("project/made").exists()


def test_exit_2_holds_back_a_prompt_and_a_stop_and_answers_a_result(teammate):
    once = "echo noise; [ -e stopped ] || { touch stopped; echo Run the tests >&2; exit 2; }"
    install_declared(
        teammate,
        {"name": "prompt", "event": "UserPromptSubmit", "script": "hooks/guard.py"},
        {"name": "result", "event": "PostToolUse", "script": "hooks/guard.js"},
        {"name": "stop", "event": "Stop", "run": ["sh", "-c", once]},
    )
    assert teammate.copilot(prompt="forbidden").requests == []
    teammate.path("project/stopped").unlink(missing_ok=True)
    turn = teammate.copilot([Shell("echo forbidden")])
    assert REASON in turn.outputs[0]
    assert turn.model_saw("Run the tests")


def test_each_kind_of_tool_reaches_its_hook_alone(teammate):
    kinds = ("shell", "edit", "read", "agent")
    install_declared(teammate, *({**GUARD, "name": kind, "tools": [kind, "mcp"], "args": [kind]} for kind in kinds))
    spawn = Call("task", {"description": "Look", "prompt": "Look", "agent_type": "explore", "name": "look"})
    teammate.copilot([Shell("true"), Write("b.txt", "b\n"), Read("docs/a.md"), spawn])
    assert [record["args"][0] for record in fired(teammate)] == list(kinds)


def test_the_example_works(teammate):
    copy_example(teammate)
    succeeds(teammate.tt("install", "--project", "--yes"))
    turn = teammate.copilot([Shell("git push --force origin main")])
    assert "Use --force-with-lease" in turn.outputs[0]
    assert turn.model_saw("House rules: Keep commits small.")
    assert turn.model_saw("The current branch is main.")


def test_a_stand_in_for_one_machine_does_not_run_as_well(teammate):
    declare(teammate, GUARD)
    succeeds(teammate.tt("install", "--project", "--local", "--yes", env={"PATH": teammate.bin}))
    assert teammate.path("project/.claude/settings.local.json").exists()
    teammate.copilot([Shell("touch made")])
    assert teammate.path("project/made").exists()
    assert len(fired(teammate)) == 1


def test_the_powershell_command_guards(teammate):
    teammate.require("pwsh")
    install_declared(teammate, {"name": "crash", "event": "PreToolUse", "run": ["false"]}, GUARD)
    settings = json.loads(teammate.path(CLAUDE_FILE).read_bytes())
    for group in settings["hooks"]["PreToolUse"]:
        group["hooks"] = [{"type": "command", "powershell": group["hooks"][0]["powershell"]}]
    teammate.write(CLAUDE_FILE, settings)
    teammate.copilot([Shell("touch allowed"), Shell("touch forbidden")])
    assert teammate.path("project/allowed").exists()
    assert not teammate.path("project/forbidden").exists()
