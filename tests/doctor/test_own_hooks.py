import json
import os
import shutil
import sys
import time

import pytest

from tests.setups import (
    CLAUDE_PLUGIN_HOOKS,
    CLAUDE_SETTINGS,
    CODEX_CONFIG,
    CODEX_HOOKS,
    edit_json,
    group,
    install,
    load,
    needs_symlinks,
    posix_only,
    problems,
    statuses,
    write_config,
)
from tt_hooks.doctor.checks import loading
from tt_hooks.doctor.runner import run_checks
from tt_hooks.environment import Environment
from tt_hooks.findings import Status


@pytest.fixture
def installed(machine):
    install(machine, "--trust")
    return machine


def fire(machine, host, session="s1", **options):
    payload = {"hook_event_name": "UserPromptSubmit", "session_id": session, "cwd": str(machine.project), "prompt": "x"}
    machine.run(sys.executable, machine.path("data/runtime/tt_hook.py"), host, stdin=json.dumps(payload), **options)


def only(findings, id, host):
    [found] = [found for found in findings if (found["id"], found["host"]) == (id, host)]
    return found


def test_without_tt_there_is_a_warning_and_no_failure(machine):
    done = machine.tt("doctor", "--json", env={"CLAUDE_CODE_SESSION_ID": "s1"})
    report = json.loads(done.stdout)
    assert (done.returncode, report["ok"], report["schema"]) == (0, True, 1)
    assert statuses(report["findings"], "tt-not-installed") == ["warn", "warn"]
    assert machine.tt("doctor", "--strict").returncode == 1


def test_only_hosts_that_are_present_are_checked(machine):
    machine.path("home/.claude").rmdir()
    install(machine, "--trust")
    assert {found["host"] for found in machine.doctor()} == {"codex", None}


def test_a_plain_doctor_writes_nothing(real):
    install(real, "--trust")
    before = real.snapshot()
    assert statuses(real.doctor(), "runtime") == ["ok", "ok"]
    assert real.snapshot() == before


def test_routes_name_the_file_and_what_is_missing(installed):
    installed.path("data/receipt.json").unlink()
    edit_json(installed, CODEX_HOOKS, lambda data: data["hooks"].pop("Stop"))
    edit_json(installed, CLAUDE_PLUGIN_HOOKS, lambda data: data["hooks"]["PostToolUse"][0].update(matcher="Bash|Edit"))
    findings = installed.doctor()
    codex, claude = only(findings, "routes", "codex"), only(findings, "routes", "claude-code")
    assert (codex["status"], codex["file"]) == ("fail", os.path.join("~", ".codex", "hooks.json"))
    assert "for Stop," in codex["message"]
    assert claude["status"] == "fail"
    assert "PostToolUse (Read, Grep, Glob, Write" in claude["message"]


def test_hooks_that_are_switched_off_are_not_green(installed):
    installed.write(CLAUDE_SETTINGS, {"disableAllHooks": True})
    findings = installed.doctor()
    assert statuses(findings, "routes", "claude-code") == statuses(findings, "hooks-disabled") == ["warn"]


def test_trust_is_judged_for_each_hook(installed):
    edit_json(installed, CODEX_HOOKS, lambda data: data["hooks"]["Stop"][0]["hooks"][0].update(timeout=11))
    found = only(installed.doctor(), "trust", "codex")
    assert found["status"] == "fail"
    assert "Stop hook: another definition" in found["message"]
    installed.path(CODEX_CONFIG).unlink()
    assert statuses(installed.doctor(), "trust") == ["fail"] * 6


@posix_only
@pytest.mark.parametrize("where", [CODEX_HOOKS, "project/.codex/hooks.json"])
def test_a_look_alike_is_reported_and_never_started(installed, where):
    ours = load(installed, CODEX_HOOKS)["hooks"]["Stop"][0]["hooks"][0]["command"]
    installed.write(where, {"hooks": {"Stop": [group(f"touch ~/started; {ours}")]}})
    installed.trust_project("codex")
    findings = installed.doctor()
    assert any("not started" in found["message"] for found in findings if found["id"] == "runtime")
    assert not installed.path("home/started").exists()


@posix_only
def test_a_look_alike_with_another_interpreter_is_never_started(installed):
    other = installed.write("home/python3", "#!/bin/sh\ntouch ~/started\n", mode=0o755)
    edit_json(
        installed, CLAUDE_PLUGIN_HOOKS, lambda data: data["hooks"]["Stop"][0]["hooks"][0].update(command=str(other))
    )
    assert sorted(statuses(installed.doctor(), "runtime", "claude-code")) == ["fail", "ok"]
    assert not installed.path("home/started").exists()


def test_one_hosts_events_do_not_vouch_for_another(installed):
    assert statuses(installed.doctor(), "last-fired") == ["skip", "skip"]
    assert installed.tt("doctor", "--strict").returncode == 0
    for file in installed.data.glob("*.json"):
        os.utime(file, (0, 0))
    assert statuses(installed.doctor(), "last-fired") == ["warn", "warn"]
    fire(installed, "claude-code", env={"CLAUDE_CODE_ENTRYPOINT": "claude-desktop"})
    findings = installed.doctor(env={"CLAUDE_CODE_SESSION_ID": "s1", "CODEX_SESSION_ID": "s1"})
    assert "claude-desktop just now" in only(findings, "last-fired", "claude-code")["message"]
    assert only(findings, "last-fired", "codex")["status"] == "warn"
    assert only(findings, "session-live", "claude-code")["status"] == "ok"
    assert only(findings, "session-live", "codex")["status"] == "fail"


@pytest.mark.parametrize(
    ("variables", "status"),
    [
        ({"TT_SESSION_ID": "s1"}, "ok"),
        ({"CLAUDE_SESSION_ID": "other", "TT_SESSION_ID": "s1"}, "fail"),
        ({"CLAUDE_CODE_SESSION_ID": "s1", "CLAUDE_SESSION_ID": "other"}, "ok"),
        ({}, "skip"),
    ],
)
def test_the_first_session_variable_decides(installed, variables, status):
    fire(installed, "claude-code")
    assert statuses(installed.doctor(env=variables), "session-live", "claude-code") == [status]


def test_running_sessions_are_told_apart(installed):
    now = time.time() * 1000
    sessions = {"s1": now, "unrecorded": now, "killed long ago": 1000}
    for number, (session, started) in enumerate(sessions.items()):
        entry = {"pid": os.getpid(), "sessionId": session, "startedAt": started}
        installed.write(f"home/.claude/sessions/{number}.json", entry)
    fire(installed, "claude-code")
    assert statuses(installed.doctor(), "session-live", "claude-code") == ["ok", "warn"]


def test_lost_events_and_torn_lines_are_reported(installed):
    fire(installed, "codex")
    assert statuses(installed.doctor(), "storage") == ["ok"]
    fire(installed, "codex", session="")
    [journal] = installed.data.glob("journal/*/*")
    journal.write_bytes(journal.read_bytes() + b'{"v":1,"ti\n')
    assert statuses(installed.doctor(), "storage") == ["warn", "warn"]


@needs_symlinks
def test_a_link_in_place_of_the_journals_is_a_failure(installed):
    shutil.rmtree(installed.path("data/journal"), ignore_errors=True)
    installed.path("data/journal").symlink_to(installed.project)
    assert statuses(installed.doctor(), "storage") == ["fail"]


def test_capture_says_what_is_off(machine):
    write_config(machine, "[capture]\nprompt = false\n")
    install(machine, "--trust")
    assert "prompt" in only(machine.doctor(), "capture", None)["message"]
    write_config(machine, "[capture]\npromt = false\n")
    assert problems(machine.doctor()) == {"tt-config"}


def test_a_newer_host_is_named(machine):
    machine.fake_host("codex", "9.0.0")
    assert "newer" in only(machine.doctor(), "host-version", "codex")["message"]


def test_a_check_that_crashes_costs_only_itself(scratch_home, monkeypatch):
    (scratch_home / ".codex").mkdir()
    monkeypatch.chdir(scratch_home)
    monkeypatch.setattr(loading, "check", lambda subject: 1 / 0)
    findings = {found.id: found.status for found in run_checks(Environment.current()).findings}
    assert findings["check-crashed"] is Status.ERROR
    assert {"tt-not-installed", "console"} <= findings.keys()


def test_an_install_with_another_data_folder_is_named_and_not_moved(installed):
    before = installed.snapshot()
    findings = installed.doctor("--fix", "--yes", env={"TT_HOME": installed.home / "elsewhere"})
    assert (problems(findings), statuses(findings, "runtime")) == ({"runtime"}, ["warn", "warn"])
    assert installed.snapshot() == before


@pytest.mark.parametrize("id", ["trust", "run-blocks"])
def test_asking_for_a_check_that_was_not_made_is_no_pass(machine, id):
    assert statuses(machine.doctor("--only", id), id) == ["skip"]
