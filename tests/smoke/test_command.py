"""What `tt smoke` settles before it starts a host."""

import json

import pytest

from tests.lab import NEWEST, isolation
from tests.smoke.support import hook_for, install_beside, install_for
from tt_hooks.hosts.fake_model import Shell


def test_it_warns_and_runs_nothing_without_consent(real):
    install_beside(real, "claude", hook_for(real, "SessionStart", "(pathlib.Path.home() / 'fired').touch()"))
    before = real.snapshot()
    done = real.tt("smoke")
    assert done.returncode == 1
    assert "Your other hooks will run too" in done.stdout
    assert "--yes" in done.stderr
    assert real.snapshot() == before

    assert real.tt("smoke", "--yes", "--host", "claude").returncode == 0
    assert real.path("home/fired").exists()


def test_with_no_host_it_fails(machine):
    done = machine.tt("smoke", "--yes")
    assert done.returncode == 1
    assert "Found no `codex` or `claude` or `copilot`" in done.stderr


def test_a_host_that_was_asked_for_must_be_there(machine):
    machine.fake_host("claude", NEWEST["claude"])
    done = machine.tt("smoke", "--yes", "--host", "codex")
    assert done.returncode == 1
    assert "Found no `codex` on PATH" in done.stderr


@pytest.mark.real_host
def test_a_host_with_only_a_folder_is_not_checked(make_machine):
    machine = make_machine(hosts={"codex": NEWEST["codex"]})
    install_for(machine, "codex")
    done = machine.tt("smoke", "--yes", "--json")
    assert done.returncode == 0
    rows = json.loads(done.stdout)["steps"]
    assert {(row["host"], row["status"]) for row in rows} == {("codex", "ok"), ("claude-code", "skip")}


def test_it_refuses_inside_a_sandbox(machine):
    machine.fake_host("codex", NEWEST["codex"])
    done = machine.tt("smoke", "--yes", env={"CODEX_SANDBOX_NETWORK_DISABLED": "1"})
    assert done.returncode == 1
    assert "inside Codex's sandbox" in done.stderr


def test_an_agent_can_run_it_and_keeps_its_own_history(any_real):
    assert any_real.tt("install", "--yes", "--trust").returncode == 0
    python = any_real.tt_argv[0].replace("\\", "/")
    turn = any_real.claude([Shell(f"{python} -m tt_hooks smoke --yes")])
    assert "10 steps passed." in turn.outputs[0]
    assert len({event["session"] for event in any_real.events()}) == 1


@pytest.mark.skipif(not isolation.ISOLATED, reason="needs namespaces")
def test_it_says_when_loopback_is_down(real):
    install_for(real, "codex")
    done = real.run("unshare", "--map-root-user", "--net", *real.tt_argv, "smoke", "--yes", "--host", "codex")
    assert done.returncode == 1
    assert "127.0.0.1 cannot be reached" in done.stdout
