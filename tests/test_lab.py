"""The harness itself: a test that passes on it has really driven a host, and touched nothing outside."""

import os
import socket
from pathlib import Path

import pytest

from tests.lab import HOSTS, MIDDLE, isolation, tools
from tt_hooks.hosts.codex.fake_model import LATEST_AGENT
from tt_hooks.hosts.fake_model import Call, Edit, HttpError, Read, Say, Shell, Write

POLICY_FILES = {"codex": "etc/codex/hooks.json", "claude": "etc/claude-code/managed-settings.json"}
CONTEXT_HOOK = {"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "echo CONTEXT-ARRIVED"}]}]}}


def test_every_test_has_a_scratch_home_and_no_keys(scratch_home):
    assert Path.home() == scratch_home
    assert not [name for name in os.environ if name.endswith(("_KEY", "_TOKEN")) or name == "TT_HOME"]


def test_a_command_cannot_leave_the_scratch_home(machine):
    with pytest.raises(AssertionError, match="scratch home"):
        machine.tt("--version", env={"HOME": None, "USERPROFILE": None})


@pytest.mark.parametrize("name", ["HOME", "CODEX_HOME", "CLAUDE_CONFIG_DIR", "TT_HOME"])
def test_no_variable_leads_out_of_the_scratch_folders(machine, name):
    outside = str(machine.root.joinpath(*[".."] * len(machine.root.parts), "nonexistent"))
    with pytest.raises(AssertionError, match="scratch home"):
        machine.assert_scratch_home(machine.env | {name: outside, name.replace("HOME", "USERPROFILE"): outside})


@pytest.mark.parametrize(("in_ci", "outcome"), [(True, pytest.fail.Exception), (False, pytest.skip.Exception)])
def test_a_missing_tool_fails_only_in_ci(monkeypatch, tmp_path, in_ci, outcome):
    monkeypatch.setattr(tools, "IN_CI", in_ci)
    with pytest.raises((pytest.fail.Exception, pytest.skip.Exception)) as raised:
        tools.require("git", path=str(tmp_path))
    assert raised.type is outcome


@pytest.mark.skipif(not isolation.ISOLATED, reason="needs namespaces")
def test_the_session_has_no_route_beyond_loopback():
    assert "lo" in dict(socket.if_nameindex()).values()
    assert Path("/proc/net/route").read_text().splitlines()[1:] == []


def test_a_plain_machine_has_only_the_hosts_that_a_test_fakes(machine):
    machine.fake_host("claude", "2.1.138")
    assert machine.run("claude", "--version").stdout == "2.1.138 (Claude Code)\n"
    with pytest.raises(FileNotFoundError):
        machine.run("codex", "--version")


def test_a_snapshot_sees_bytes_and_modes(machine):
    file = machine.write("home/a", "one")
    before = machine.snapshot()
    file.write_text("two")
    assert machine.snapshot() != before
    file.write_text("one")
    assert machine.snapshot() == before
    file.chmod(0o444)
    assert machine.snapshot() != before


@pytest.mark.parametrize("host", HOSTS)
def test_a_real_host_plays_every_neutral_step(any_real, host):
    steps = [
        Read("docs/a.md"),
        Edit("docs/a.md", "hello a", "bye"),
        Write("b.txt", "b\n"),
        Shell("echo hi"),
        Say("Fin"),
    ]
    turn = any_real.turn(host, steps)
    assert any_real.versions[host] in any_real.run(host, "--version").stdout
    assert (turn.process.returncode, turn.process.stdout.strip()) == (0, "Fin"), turn.process.stderr
    assert len(turn.requests) == 5
    assert "hello a" in turn.outputs[0]
    assert turn.outputs[3].split()[-1] == "hi"
    assert any_real.path("project/docs/a.md").read_text() == "bye\n", turn.outputs
    assert any_real.path("project/b.txt").read_text() == "b\n"


@pytest.mark.real_host
@pytest.mark.parametrize("host", HOSTS)
def test_other_releases_come_on_request(make_machine, host):
    assert MIDDLE[host] in make_machine(hosts={host: MIDDLE[host]}).run(host, "--version").stdout


@pytest.mark.parametrize("host", HOSTS)
def test_a_scripted_error_fails_the_turn(real, host):
    assert real.turn(host, [HttpError(400)]).process.returncode == 1


@pytest.mark.parametrize("host", HOSTS)
def test_a_subagent_follows_its_own_steps(any_real, host):
    launch = {
        "codex": [
            Call("spawn_agent", {"message": "Look around"}, "multi_agent_v1"),
            Call("wait_agent", {"targets": [LATEST_AGENT]}, "multi_agent_v1"),
        ],
        "claude": [Call("Agent", {"description": "Look", "prompt": "Look around", "run_in_background": False})],
    }[host]
    turn = any_real.turn(host, launch, subagent=[Read("docs/a.md"), Say("CHILD-DONE")])
    assert any("hello a" in output for output in turn.outputs)
    assert "CHILD-DONE" in turn.outputs[-1]


def test_codex_runs_a_hook_once_it_is_trusted(any_real):
    any_real.write("project/.codex/hooks.json", CONTEXT_HOOK)
    any_real.trust_project("codex")
    assert not any_real.codex().model_saw("CONTEXT-ARRIVED")
    any_real.trust_codex_hooks()
    assert [hook["trustStatus"] for hook in any_real.codex_hooks()] == ["trusted"]
    assert any_real.codex().model_saw("CONTEXT-ARRIVED")


def test_claude_lists_its_hooks(real):
    real.write("home/.claude/settings.json", CONTEXT_HOOK)
    assert [hook["commandText"] for hook in real.claude_hooks()] == ["echo CONTEXT-ARRIVED"]


@pytest.mark.parametrize("host", HOSTS)
def test_managed_policy_binds_only_its_own_machine(real, make_machine, host):
    real.write(POLICY_FILES[host], CONTEXT_HOOK)
    assert real.turn(host).model_saw("CONTEXT-ARRIVED")
    assert not make_machine(hosts=real.versions).turn(host).model_saw("CONTEXT-ARRIVED")
    assert not Path("/", POLICY_FILES[host]).exists()
