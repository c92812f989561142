"""Installing again: over a sound install, a damaged one, or one from another Python or host version."""

import json
import shutil
import sys
import sysconfig
import venv

import pytest

from tests.setups import (
    CLAUDE_PLUGIN_HOOKS,
    CLAUDE_SETTINGS,
    CODEX_CONFIG,
    CODEX_HOOKS,
    edit_json,
    install,
    load,
    posix_only,
    problems,
    statuses,
    uninstall,
    users_files,
)


def test_a_second_install_changes_nothing(machine):
    install(machine, "--trust")
    before = machine.snapshot()
    report = json.loads(machine.tt("install", "--json").stdout)
    assert (report["ok"], report["changes"], machine.snapshot()) == (True, [], before)


@posix_only
def test_nor_does_it_where_the_hosts_share_a_skills_folder(machine):
    machine.path("home/skills").mkdir()
    for host in ("codex", "claude"):
        machine.path(f"home/.{host}/skills").symlink_to(machine.path("home/skills"))
    install(machine, "--trust")
    assert json.loads(machine.tt("install", "--json").stdout)["changes"] == []


def _garble(machine, pattern):
    for path in machine.data.rglob(pattern):
        path.write_bytes(path.read_bytes()[:40] + b"\0garbage(")


def _wreck_plugin(machine):
    machine.path("data/receipt.json").write_text("{")
    for path in machine.path("home/.claude/skills/tt").rglob("*.*"):
        if path.is_file():
            path.write_text("{garbage")


def _damage_entries(data):
    events = data["hooks"]
    events["Stop"].append(events["Stop"][0])
    events["PostToolUse"][0]["matcher"] = "Bash"
    events["SessionStart"][0]["hooks"][0]["timeout"] = "10"
    del events["SessionEnd"]


DAMAGE = {
    "data folder": lambda machine: shutil.rmtree(machine.data),
    "stub": lambda machine: _garble(machine, "tt_hook.py"),
    "runtime": lambda machine: [_garble(machine, pattern) for pattern in ("*.pyc", "hook.py", "receipt.json")],
    "manifest": lambda machine: machine.path("home/.claude/skills/tt/.claude-plugin/plugin.json").unlink(),
    "plugin": _wreck_plugin,
    "skill": lambda machine: machine.path("home/.codex/skills/tt/SKILL.md").unlink(),
    "hooks file": lambda machine: machine.path(CODEX_HOOKS).unlink(),
    "entries": lambda machine: edit_json(machine, CODEX_HOOKS, _damage_entries),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_the_doctor_notices_damage_and_install_mends_it(machine, damage):
    install(machine, "--trust")
    sound = users_files(machine)
    DAMAGE[damage](machine)
    assert problems(machine.doctor())
    install(machine)
    assert problems(machine.doctor()) == set()
    assert users_files(machine) == sound


def test_the_source_serves_a_python_that_has_no_bytecode_yet(machine):
    install(machine)
    [bytecode] = machine.data.rglob("*.pyc")
    bytecode.unlink()
    assert statuses(machine.doctor(), "runtime") == ["ok", "ok"]


@pytest.mark.parametrize("kept", [0.01, 0.2])
def test_the_source_serves_when_the_bytecode_is_cut_short(machine, kept):
    install(machine)
    [bytecode] = machine.data.rglob("*.pyc")
    whole = bytecode.read_bytes()
    bytecode.write_bytes(whole[: int(len(whole) * kept)])
    assert statuses(machine.doctor(), "runtime") == ["ok", "ok"]


@posix_only
def test_hooks_and_trust_outlive_the_environment_that_installed_them(machine):
    install(machine, "--trust")
    files = [machine.path(name).read_bytes() for name in (CODEX_HOOKS, CODEX_CONFIG)]
    other = machine.root / "other"
    venv.create(other, symlinks=True)
    [packages] = other.glob("lib/*/site-packages")
    (packages / "tt.pth").write_text(f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})")
    shutil.rmtree(machine.data)
    assert machine.run(other / "bin/python", "-m", "tt_hooks", "install", "--yes").returncode == 0
    shutil.rmtree(other)
    assert [machine.path(name).read_bytes() for name in (CODEX_HOOKS, CODEX_CONFIG)] == files
    assert problems(machine.doctor()) == set()


@posix_only
def test_another_python_keeps_codexs_trust(machine):
    install(machine, "--trust")
    before = machine.path(CODEX_HOOKS).read_bytes()
    wrapper = machine.write("home/other/python3.99", f'#!/bin/sh\nexec "{sys._base_executable}" "$@"\n', mode=0o755)
    as_other = f"import sys, tt_hooks.cli; sys._base_executable = {str(wrapper)!r}; tt_hooks.cli.main()"
    assert machine.run(sys.executable, "-c", as_other, "install", "--yes", "--host", "codex").returncode == 0
    assert machine.run(sys.executable, "-c", as_other, "doctor").returncode == 0
    assert machine.run(sys.executable, "-c", as_other, "install", "--yes").returncode == 0
    assert machine.path("data/python3").resolve() == wrapper.resolve()
    assert machine.path(CODEX_HOOKS).read_bytes() == before
    assert problems(machine.doctor()) == set()
    wrapper.unlink()
    findings = machine.doctor()
    assert (statuses(findings, "python"), statuses(findings, "runtime")) == (["fail"], ["fail", "fail"])


def test_hooks_move_to_the_plugin_when_claude_code_can_load_it(machine):
    before = users_files(machine)
    machine.fake_host("claude", "2.1.139")
    install(machine)
    assert "Stop" in load(machine, CLAUDE_SETTINGS)["hooks"]
    machine.fake_host("claude", "2.1.358")
    install(machine)
    assert "Stop" in load(machine, CLAUDE_PLUGIN_HOOKS)["hooks"]
    assert statuses(machine.doctor(), "routes", "claude-code") == ["ok"]
    uninstall(machine)
    assert users_files(machine) == before


def test_a_policy_against_folder_plugins_gets_settings_hooks(real):
    real.write("etc/claude-code/managed-settings.json", {"strictKnownMarketplaces": []})
    install(real, "--host", "claude")
    real.claude()
    assert "prompt" in {event["kind"] for event in real.events()}


def test_a_policy_against_our_hooks_is_named(machine):
    machine.write("etc/codex/requirements.toml", "allow_managed_hooks_only = true\n")
    done = machine.tt("install", "--yes", "--trust")
    assert done.returncode == 1
    assert "requirements.toml:1" in done.stdout


def test_a_version_without_exec_form_is_refused(machine):
    machine.fake_host("claude", "2.1.138")
    before = machine.snapshot()
    done = machine.tt("install", "--yes")
    assert (done.returncode, machine.snapshot()) == (1, before)
    assert "2.1.139" in done.stderr


def test_one_host_can_leave_while_the_other_stays(machine):
    install(machine, "--trust")
    uninstall(machine, "--host", "codex")
    findings = machine.doctor()
    assert statuses(findings, "tt-not-installed") == ["warn"]
    assert statuses(findings, "runtime", "claude-code") == ["ok"]


def test_history_stays_unless_purged(machine):
    install(machine)
    kept, stranger = machine.write("data/journal/p/codex-s.jsonl", ""), machine.write("data/notes.txt", "")
    uninstall(machine)
    assert kept.exists()
    uninstall(machine, "--purge")
    assert not kept.exists()
    assert stranger.exists()
    assert not machine.path("data/backups").exists()
