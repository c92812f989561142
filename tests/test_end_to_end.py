"""The main job, on the real hosts."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.setups import install, posix_only, statuses, uninstall
from tt_hooks.hosts.scripted import Edit, Read, Say, Shell

HOSTS = ("codex", "claude-code")
PYTHON = Path(sys.executable).as_posix()


def test_install_record_diagnose_break_and_uninstall(any_real):
    machine = any_real
    install(machine, "--trust")
    for host in HOSTS:
        machine.write("project/docs/a.md", "hello a\n")
        # Without quotes, this line means the same to every shell that a host uses.
        doctor = Shell(f"{PYTHON} -m tt_hooks doctor --json > {host}.json")
        machine.turn(host, [Read("docs/a.md"), Edit("docs/a.md", "hello a", "hello b"), doctor, Say("done")])
        recorded = [(event["kind"], event.get("path")) for event in machine.events() if event["host"] == host]
        assert [entry for entry in recorded if entry[0] != "command"] == [
            *(("session-start", None), ("prompt", None), ("read", "docs/a.md"), ("edit", "docs/a.md")),
            *(("stop", None), ("session-end", None)),
        ]
        inside = json.loads(machine.path(f"project/{host}.json").read_bytes())
        assert inside["ok"], [found for found in inside["findings"] if found["status"] == "fail"]
        for check in ("routes", "runtime", "session-live", "last-fired"):
            assert statuses(inside["findings"], check, host) == ["ok"]

    shutil.rmtree(machine.path("data/runtime"))
    count = len(machine.events())
    for host in HOSTS:
        turn = machine.turn(host, [Read("docs/a.md"), Say("all done")])
        assert (turn.process.returncode, len(turn.requests)) == (0, 2)
        assert "hello b" in turn.outputs[0]
    assert len(machine.events()) == count
    assert statuses(machine.doctor(), "runtime") == ["fail", "fail"]

    uninstall(machine)
    assert machine.codex_hooks() == []
    assert statuses(machine.doctor(), "tt-not-installed") == ["warn", "warn"]
    assert len(machine.events()) == count


@posix_only
def test_an_untrusted_session_fails_from_inside(real):
    install(real)
    [output] = real.codex([Shell(f"{PYTHON} -m tt_hooks doctor --only session-live")]).outputs
    assert "This Codex session is not being recorded" in output


@pytest.mark.parametrize(("host", "prompt"), [("codex", "$tt events"), ("claude", "/tt events")])
def test_the_skill_reaches_the_model(any_real, host, prompt):
    install(any_real, "--trust")
    assert any_real.turn(host, prompt=prompt).model_saw("Never give trust on the user's behalf")
    assert [event["kind"] for event in any_real.events()].count("skill") == 1


@posix_only
@pytest.mark.parametrize("host", HOSTS)
def test_a_running_session_is_seen_from_outside(real, host):
    install(real, "--trust")
    watcher = f"while [ ! -e asked ]; do sleep 0.1; done; {PYTHON} -m tt_hooks doctor --json > seen; touch answered"
    with real.start("sh", "-c", watcher, stdout=subprocess.DEVNULL) as outside:
        try:
            real.turn(host, [Shell("touch asked; while [ ! -e answered ]; do sleep 0.1; done")])
            outside.wait(60)
        finally:
            outside.kill()
    assert statuses(json.loads(real.path("project/seen").read_bytes())["findings"], "session-live", host) == ["ok"]
