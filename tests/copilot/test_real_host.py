"""A user of the real Copilot CLI installs tt, declares hooks and looks at what they did."""

import json
import os
import shlex

import pytest

from tt_hooks.hosts.fake_model import Call, Edit, Read, Shell, Write

pytestmark = [pytest.mark.real_host, pytest.mark.skipif(os.name == "nt", reason="the hooks are written for bash")]

TASK = Call("task", {"description": "d", "prompt": "Look around", "agent_type": "general-purpose", "name": "child"})


def succeed(machine, *args, **options):
    done = machine.tt(*args, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def saying(text):
    return {"bash": f"echo '{json.dumps({'additionalContext': text})}'"}


def test_each_event_is_recorded_once_and_notes_displace_no_context(with_copilot):
    machine = with_copilot
    succeed(machine, "install", "--yes")
    succeed(machine, "note", "--title", "Zebra migrations need the quagga flag", stdin="Pass QUAGGA first.")
    succeed(machine, "note", "--title", "This page is generated", "--touches", "docs/a.md", stdin="Edit OKAPI instead.")
    # Of these two files, one runs before tt's and one after.
    machine.write("home/.copilot/hooks/z.json", {"hooks": {"UserPromptSubmit": [saying("THEIR PROMPT")]}})
    machine.write("home/.copilot/hooks/a.json", {"hooks": {"postToolUse": [saying("THEIR TOOL")]}})
    earlier = len(machine.events())
    steps = [Read("docs/a.md"), Write("b.md", "b\n"), Edit("b.md", "b", "c"), Shell("exit 3"), TASK]
    turn = machine.copilot(steps, subagent=[Shell("cat b.md")], prompt="zebra migrations with the quagga flag")

    for text in ("QUAGGA first", "THEIR PROMPT"):
        assert text in json.dumps(turn.requests[0]["messages"][1:])
    assert "OKAPI" in turn.outputs[0]
    assert "THEIR TOOL" in turn.outputs[0]
    events = machine.events()[earlier:]
    assert len({(event["host"], event["session"]) for event in events}) == 1
    kinds = ("session-start", "prompt", "read", "edit", "command", "agent", "stop", "session-end")
    assert [(e["kind"], e.get("path") or e.get("outcome")) for e in events if e["kind"] in kinds] == [
        *(("session-start", None), ("prompt", None), ("read", "docs/a.md"), ("edit", "b.md"), ("edit", "b.md")),
        *(("command", "fail"), ("agent", None), ("read", "b.md"), ("command", "pass")),
        *(("stop", None), ("session-end", None)),
    ]
    assert [found for found in machine.doctor() if found["status"] in ("fail", "error")] == []


def test_the_doctor_sees_the_session_that_runs_it(with_copilot):
    machine = with_copilot
    succeed(machine, "install", "--yes")
    command = f"{shlex.join(machine.tt_argv)} doctor --json >found.json"
    machine.copilot(
        [Call("bash", {"command": command, "description": "d", "initial_wait": 100})], flags=["--allow-all-paths"]
    )
    inside = json.loads(machine.path("project/found.json").read_text())["findings"]
    for findings, expected in ((inside, "ok"), (machine.doctor(), "skip")):
        assert [found["status"] for found in findings if found["id"] == "session-live"] == [expected]


def test_smoke_passes_and_keeps_no_session(with_copilot):
    succeed(with_copilot, "install", "--yes")
    assert succeed(with_copilot, "smoke", "--yes").count("and tt recorded") == 5
    assert list(with_copilot.home.glob(".copilot/session-state/*/events.jsonl")) == []


def test_declared_hooks_run_once_deny_with_their_reason_and_failures_are_logged(with_copilot):
    machine = with_copilot
    script = '#!/bin/sh\necho $1 >>"$HOME/ran"\nif grep -q "no-$1"; then echo "Because of $1" >&2; exit 2; fi\n'
    machine.write("project/guard.sh", script, 0o755)
    table = '[[hook]]\nname = "{0}"\nevent = "PreToolUse"\ntools = ["shell"]\nscript = "{1}"\nargs = ["{0}"]\n'
    hooks = [("both", "guard.sh", '"claude", "copilot"'), ("own", "guard.sh", '"copilot"'), ("x", "x.py", '"copilot"')]
    machine.write("project/tt.toml", "".join(f"{table.format(*hook)}hosts = [{hook[2]}]\n" for hook in hooks))
    succeed(machine, "install", "--project", "--yes")
    machine.write("project/.github/hooks/a.json", {"hooks": {"Stop": [{"bash": "echo kaput >&2; exit 7"}]}})

    turn = machine.copilot([Shell("touch made"), Shell("touch no-both"), Shell("touch no-own")])
    assert sorted(machine.path("home/ran").read_text().split()[:2]) == ["both", "own"]
    assert machine.path("home/ran").read_text().split()[:4].count("both") == 2
    assert [path.name for path in machine.project.glob("[mn]*")] == ["made"]
    assert "Because of both" in turn.outputs[1]
    assert "Because of own" in turn.outputs[2]

    log = machine.tt("log", "--json").stdout
    assert "kaput" in log
    assert "Because of own" in log
    failed = [found for found in machine.doctor() if (found["id"], found["status"]) == ("failed-recently", "warn")]
    assert [os.path.basename(found["file"]) for found in failed] == ["a.json"]
