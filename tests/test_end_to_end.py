"""The main job, on the real hosts."""

import json
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.lab import AWKWARD_USER, NEWEST, OLDEST
from tests.lab.variables import WINE
from tests.setups import install, posix_only, statuses, uninstall
from tests.smoke.support import python_command
from tt_hooks.hosts.fake_model import Edit, Read, Say, Shell

HOSTS = ("codex", "claude-code")
PYTHON = Path(sys.executable).as_posix()
TURN = [("session-start", None), ("prompt", None), ("read", "docs/a.md"), ("edit", "docs/a.md"), ("stop", None)]


@pytest.mark.real_host
@pytest.mark.parametrize("releases", [NEWEST, OLDEST], ids=["newest", "oldest"])
def test_install_record_diagnose_break_and_uninstall(make_machine, releases):
    # Hosts wait only seconds for a SessionEnd hook. Under Wine, PowerShell can take longer than that to start.
    play_the_whole_life(make_machine(AWKWARD_USER, releases), HOSTS, waits_for_the_end=not WINE)


@pytest.mark.real_host
def test_the_same_with_codex_going_through_cmd(make_machine):
    machine = make_machine(AWKWARD_USER, {"codex": NEWEST["codex"]})
    machine.hide_powershell()
    machine.path("home/.claude").rmdir()
    play_the_whole_life(machine, ["codex"], waits_for_the_end=True)


def play_the_whole_life(machine, hosts, waits_for_the_end):
    install(machine, "--trust")
    for host in hosts:
        machine.write("project/docs/a.md", "hello a\n")
        # Without quotes, this line means the same to every shell that a host uses.
        doctor = Shell(f"{PYTHON} -m tt_hooks doctor --json > {host}.json")
        machine.turn(host, [Read("docs/a.md"), Edit("docs/a.md", "hello a", "hello b"), doctor, Say("done")])
        recorded = [(event["kind"], event.get("path")) for event in machine.events() if event["host"] == host]
        recorded = [entry for entry in recorded if entry[0] != "command"]
        assert recorded == [*TURN, ("session-end", None)] or (recorded == TURN and not waits_for_the_end), recorded
        inside = json.loads(machine.path(f"project/{host}.json").read_bytes())
        assert inside["ok"], [found for found in inside["findings"] if found["status"] == "fail"]
        for check in ("routes", "runtime", "session-live", "last-fired"):
            assert statuses(inside["findings"], check, host) == ["ok"]

    count = len(machine.events())
    smoke = machine.tt("smoke", "--yes", timeout=300)
    assert f"{5 * len(hosts)} steps passed." in smoke.stdout, smoke.stdout + smoke.stderr

    shutil.rmtree(machine.path("data/runtime"))
    for host in hosts:
        turn = machine.turn(host, [Read("docs/a.md"), Say("all done")])
        assert (turn.process.returncode, len(turn.requests)) == (0, 2)
        assert "hello b" in turn.outputs[0]
    assert len(machine.events()) == count
    assert statuses(machine.doctor(), "runtime") == ["fail"] * len(hosts)

    uninstall(machine)
    assert machine.codex_hooks() == []
    assert statuses(machine.doctor(), "tt-not-installed") == ["warn"] * len(hosts)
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


@pytest.mark.parametrize("host", HOSTS)
def test_a_running_session_is_seen_from_outside(real, host):
    install(real, "--trust")
    waiting = "pathlib.Path('asked').touch()\nwhile not os.path.exists('answered'): time.sleep(0.1)"
    with ThreadPoolExecutor() as pool:
        turn = pool.submit(real.turn, host, [Shell(python_command(real, "wait", waiting))])
        try:
            while not (real.path("project/asked").exists() or turn.done()):
                time.sleep(0.1)
            findings = real.doctor()
        finally:
            real.write("project/answered", "")
    assert statuses(findings, "session-live", host) == ["ok"]
    assert turn.result().process.returncode == 0, turn.result().process.stderr
