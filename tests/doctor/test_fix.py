"""tt doctor --fix"""

import json
import shutil

import pytest

from tests.setups import (
    CLAUDE_SETTINGS,
    CODEX_CONFIG,
    CODEX_HOOKS,
    group,
    handler,
    install,
    load,
    posix_only,
    problems,
    statuses,
    trust_everything,
)


@posix_only
def test_everything_with_one_safe_answer_is_repaired(make_machine):
    machine = make_machine(user="test user")
    script = machine.write("home/a.sh", "#!/bin/sh\r\nexit 0\r\n", mode=0o640)
    machine.write("home/b.sh", "exit 0\n")
    hooks = {
        "Stop": [group('sh "$HOME/gone/x.sh"', handler('"$HOME/a.sh"', timeout=5000)), group("sh $HOME/b.sh")],
        "sessionStart": [group(handler("true", timeout=3000))],
    }
    machine.write(CLAUDE_SETTINGS, json.dumps({"hooks": hooks}, indent=4))
    machine.write(CODEX_CONFIG, "[features]\ncodex_hooks = true  # mine\n")
    machine.write(CODEX_HOOKS, "\ufeff{}")
    assert problems(machine.doctor("--fix", "--yes")) == set()
    repaired = {
        "Stop": [group(handler('"$HOME/a.sh"', timeout=5)), group('sh "$HOME/b.sh"')],
        "SessionStart": [group(handler("true", timeout=3))],
    }
    assert machine.path(CLAUDE_SETTINGS).read_text() == json.dumps({"hooks": repaired}, indent=4)
    assert (script.read_bytes(), script.stat().st_mode & 0o777) == (b"#!/bin/sh\nexit 0\n", 0o750)
    assert machine.path(CODEX_CONFIG).read_text() == "[features]\nhooks = true  # mine\n"
    assert any(b"gone/x.sh" in path.read_bytes() for path in machine.data.glob("backups/*/*"))


@posix_only
@pytest.mark.parametrize("in_toml", [False, True])
def test_removing_a_dead_entry_costs_no_neighbour_its_trust(real, in_toml):
    groups = [group("sh /gone/a.sh"), group("sh /gone/b.sh", "true 1"), group("true 2")]
    if in_toml:
        tables = "".join(
            "[[hooks.Stop]]\n"
            + "".join(f'[[hooks.Stop.hooks]]\ntype = "command"\ncommand = "{h["command"]}"\n' for h in g["hooks"])
            for g in groups
        )
        real.write(CODEX_CONFIG, tables)
    else:
        real.write(CODEX_HOOKS, {"hooks": {"Stop": groups}})
    real.trust_codex_hooks()
    assert problems(real.doctor("--fix", "--yes")) == set()
    assert {hook["command"]: hook["trustStatus"] for hook in real.codex_hooks()} == {
        "true 1": "trusted",
        "true 2": "trusted",
    }


def test_an_edit_that_needs_a_new_review_says_so_and_gives_no_trust(machine):
    machine.write(CODEX_HOOKS, {"hooks": {"Stop": [group(handler("echo", timeout=5000))]}})
    trust_everything(machine)
    records = load(machine, CODEX_CONFIG)
    done = machine.tt("doctor", "--fix", "--yes")
    assert "will need a new review in Codex" in done.stdout
    assert "[hook-modified]" in done.stdout
    assert (done.returncode, load(machine, CODEX_CONFIG)) == (1, records)


@pytest.mark.parametrize("name", ["home/.claude/skills/x/hooks/hooks.json", "etc/claude-code/managed-settings.json"])
def test_plugins_and_policy_are_left_alone(machine, name):
    machine.write("home/.claude/skills/x/.claude-plugin/plugin.json", {"name": "x"})
    file = machine.write(name, {"hooks": {"Stop": [group(handler("echo", timeout=5000))]}})
    before = file.read_bytes()
    [found] = machine.doctor("--fix", "--yes", "--only", "timeout-implausible")
    assert found["fix"]["command"] is None
    assert file.read_bytes() == before


@pytest.mark.parametrize(("flags", "status"), [([], 1), (["--dry-run"], 0)])
def test_nothing_is_written_without_consent(machine, flags, status):
    machine.write(CLAUDE_SETTINGS, {"hooks": {"Stop": [group(handler("echo", timeout=5000))]}})
    before = machine.snapshot()
    done = machine.tt("doctor", "--fix", *flags)
    assert (done.returncode, machine.snapshot()) == (status, before)
    assert '+            "timeout": 5\n' in done.stdout


def test_our_own_install_is_mended_but_never_begun(machine):
    assert statuses(machine.doctor("--fix", "--yes"), "tt-not-installed") == ["warn", "warn"]
    install(machine, "--trust")
    shutil.rmtree(machine.path("data/runtime"))
    assert statuses(machine.doctor("--fix", "--yes"), "runtime") == ["ok", "ok"]


def test_two_misspellings_of_one_event_do_not_become_a_duplicate_key(machine):
    machine.write(CLAUDE_SETTINGS, {"hooks": {"preToolUse": [group("echo a")], "pre_tool_use": [group("echo b")]}})
    assert problems(machine.doctor("--fix", "--yes")) == {"event-unknown"}
    assert len(load(machine, CLAUDE_SETTINGS)["hooks"]) == 2


@posix_only
def test_a_hook_that_may_not_be_dead_stays(machine):
    machine.write("project/.claude/settings.json", {"hooks": {"Stop": [group('sh "$CLAUDE_PROJECT_DIR/x/gone.sh"')]}})
    machine.git("add", ".")
    machine.write(CLAUDE_SETTINGS, {"hooks": {"Stop": [group("sh /mnt/share/hook.sh")]}})
    assert statuses(machine.doctor("--fix", "--yes"), "script-missing") == ["fail", "fail"]
