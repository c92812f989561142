import json
import sys
from pathlib import Path

import tt_hooks.smoke
from tt_hooks.environment import Environment
from tt_hooks.hosts import HOST_NAMES, all_hosts
from tt_hooks.platform import current_platform

STEPS = ["session-start", "prompt", "read", "edit", "stop"]
ALL_OK = dict.fromkeys(STEPS, "ok")
HOOK_FILES = {"codex": "home/.codex/hooks.json", "claude": "home/.claude/settings.json"}


def install_for(machine, host, trust=True):
    done = machine.tt("install", "--yes", "--host", host, *["--trust"] * trust)
    assert done.returncode == 0, done.stdout + done.stderr


def smoke(machine, host, **options):
    """The rows by step, once the exit status is seen to agree with them."""
    done = machine.tt("smoke", "--yes", "--json", "--host", host, **options)
    assert done.returncode in (0, 1), done.stderr
    print(done.stdout)  # Shown when a test fails.
    report = json.loads(done.stdout)
    assert [(row["host"], row["step"]) for row in report["steps"]] == [(HOST_NAMES[host], step) for step in STEPS]
    assert report["ok"] == (done.returncode == 0) == all(row["status"] != "fail" for row in report["steps"])
    return {row["step"]: row for row in report["steps"]}


def smoke_in_process(machine, program):
    """The findings, for a test that patches something."""
    config = machine.data / "config.toml"
    environment = Environment(current_platform(), machine.env, machine.home, machine.project, machine.data, config)
    [host] = [host for host in all_hosts(environment) if host.program == program]
    return tt_hooks.smoke.smoke(environment, host)


def row_statuses(rows):
    return {step: row["status"] for step, row in rows.items()}


def python_command(machine, name, source):
    """A command that any shell can run, with this source as its script."""
    script = machine.root / f"{name}.py"
    script.write_text(f"import json, os, pathlib, subprocess, sys, time\n{source}\n", encoding="utf-8")
    return f"{Path(sys.executable).as_posix()} {script.as_posix()}"


def hook_for(machine, event, source, matcher=None):
    handler = {"type": "command", "command": python_command(machine, event, source)}
    return {"hooks": {event: [{**({"matcher": matcher} if matcher else {}), "hooks": [handler]}]}}


def install_beside(machine, host, hooks):
    """Installs tt on a host where the user has these hooks, and trusts them."""
    machine.write(HOOK_FILES[host], hooks)
    install_for(machine, host)
    if host == "codex":
        machine.trust_codex_hooks()
