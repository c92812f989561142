import json

import pytest

from tests.managing.support import change, hooks, off_by_name
from tests.setups import (
    CLAUDE_SETTINGS,
    CODEX_CONFIG,
    CODEX_HOOKS,
    edit_json,
    group,
    install,
    load,
    needs_symlinks,
    posix_only,
    statuses,
    trust_everything,
    uninstall,
    users_files,
)

THREE = {"hooks": {"Stop": [group("alpha", "beta"), group("gamma")]}}
BY_HAND = """{ "model":"opus",\r
\t"hooks" : {"Stop":[ {"hooks":[{"command":"alpha","type":"command"} ,{"type":"command","command":"beta"}]},\r
  {"hooks": [ {"type":"command","command":"gamma \\u00e9"} ]} ]}}"""
RECORD = "data/switched-off.json"
PROJECT_SETTINGS = "project/.claude/settings.json"


def commands(machine, name=CLAUDE_SETTINGS):
    return [hook["command"] for entry in load(machine, name)["hooks"].get("Stop", []) for hook in entry["hooks"]]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_off_then_on_in_another_order_gives_the_same_bytes(machine, encoding):
    machine.write(CLAUDE_SETTINGS, BY_HAND.encode(encoding))
    machine.write(CODEX_HOOKS, THREE)
    machine.write(CODEX_CONFIG, 'model = "x" # mine')
    before = users_files(machine)
    change(machine, "off", "alpha")
    change(machine, "off", "gamma")
    assert commands(machine) == ["beta"]
    assert {name for (_, name), is_off in off_by_name(machine).items() if not is_off} == {"beta"}
    change(machine, "on", "alpha")
    change(machine, "on", "gamma")
    assert users_files(machine) == before
    assert not machine.path(RECORD).exists()


def test_a_hook_that_is_off_stays_in_view(machine):
    machine.write(CLAUDE_SETTINGS, THREE)
    change(machine, "off", "alpha")
    row = next(line for line in machine.tt("hooks").stdout.splitlines() if "alpha" in line)
    assert "off" in row.split()
    about_it = [(found["id"], found["status"]) for found in machine.doctor() if found["name"] == "alpha"]
    assert about_it == [("hooks-disabled", "warn")]
    assert [hook["name"] for hook in change(machine, "off", "alpha")["unchanged"]] == ["alpha"]


@posix_only
def test_the_record_is_private(machine):
    machine.write(CLAUDE_SETTINGS, THREE)
    change(machine, "off", "alpha")
    assert machine.path(RECORD).stat().st_mode & 0o077 == 0


def test_nothing_changes_without_consent(machine):
    machine.write(CLAUDE_SETTINGS, THREE)
    before = machine.snapshot()
    assert '-            "command": "alpha"' in machine.tt("hooks", "off", "alpha", "--dry-run").stdout
    assert "--yes" in machine.tt("hooks", "remove", "alpha").stderr
    assert "`alpha`" in machine.tt("hooks", "off", "alpah", "--yes").stderr
    assert machine.tt("hooks", "--host", "codex", "off", "alpha", "--yes").returncode == 2
    assert machine.snapshot() == before


def test_what_others_write_meanwhile_stays_and_a_hook_put_back_is_not_doubled(machine):
    machine.write(CLAUDE_SETTINGS, THREE)
    machine.write(CODEX_HOOKS, THREE)
    change(machine, "off", "alpha", "gamma")
    edit_json(machine, CLAUDE_SETTINGS, lambda data: data["hooks"]["Stop"].extend([group("gamma"), group("delta")]))
    config = machine.path(CODEX_CONFIG)
    config.write_text(config.read_text() + '\n[tui]\ntheme = "x"\n')
    assert off_by_name(machine)["claude-code", "gamma"] is False
    change(machine, "on", "alpha", "gamma")
    assert commands(machine) == ["alpha", "beta", "gamma", "delta"]
    assert load(machine, CODEX_CONFIG) == {"tui": {"theme": "x"}}


def test_a_hook_switched_off_in_codex_itself_comes_on_without_gaining_trust(machine):
    key = f"{machine.write(CODEX_HOOKS, THREE)}:stop:0:0"
    machine.write(CODEX_CONFIG, f"[hooks.state.{json.dumps(key)}]\nenabled = false\n")
    change(machine, "on", "alpha")
    assert load(machine, CODEX_CONFIG)["hooks"]["state"] == {key: {"enabled": True}}


def test_remove_takes_hooks_that_are_on_or_off_and_leaves_the_others_as_they_were(machine):
    machine.write(CLAUDE_SETTINGS, {"hooks": {"Stop": [group("alpha", "beta", "delta"), group("gamma")]}})
    machine.write(CODEX_HOOKS, load(machine, CLAUDE_SETTINGS))
    trust_everything(machine)
    change(machine, "off", "alpha", "delta")
    change(machine, "remove", "alpha", "beta")
    left = {(host, name): name == "delta" for host in ("codex", "claude-code") for name in ("delta", "gamma")}
    assert off_by_name(machine) == left
    change(machine, "on", "delta")
    assert commands(machine) == commands(machine, CODEX_HOOKS) == ["delta", "gamma"]
    assert [hook["trusted"] for hook in hooks(machine)["hooks"]] == [True] * 4


def test_a_committed_file_is_edited_only_on_request(machine):
    machine.write(PROJECT_SETTINGS, THREE)
    machine.write("project/.codex/hooks.json", THREE)
    machine.commit("Add hooks")
    answer = change(machine, "off", "alpha", status=1)
    assert [hook["host"] for hook in answer["hooks"]] == ["codex"]
    assert "--project" in answer["refused"][0]["reason"]
    assert machine.git("status", "--porcelain").stdout == ""
    change(machine, "off", "alpha", "--project")
    assert commands(machine, PROJECT_SETTINGS) == ["beta", "gamma"]
    assert len(change(machine, "on", "alpha")["hooks"]) == 2
    assert machine.git("status", "--porcelain").stdout == ""


@needs_symlinks
def test_a_projects_link_does_not_lead_an_edit_out_of_it(machine):
    outside = machine.write("home/elsewhere.json", THREE)
    machine.path("project/.claude").mkdir()
    machine.path(PROJECT_SETTINGS).symlink_to(outside)
    assert "out of the project" in change(machine, "remove", "alpha", "--project", status=1)["error"]["message"]
    assert json.loads(outside.read_bytes()) == THREE


def test_policy_and_tts_own_hooks_are_left_with_what_to_do(machine):
    install(machine)
    machine.write("etc/claude-code/managed-settings.json", {"hooks": {"Stop": [group("audit")]}})
    before = users_files(machine)
    assert "Ask whoever manages" in change(machine, "off", "audit", status=1)["refused"][0]["reason"]
    assert "tt uninstall" in change(machine, "remove", "tt", status=1)["refused"][0]["reason"]
    assert users_files(machine) == before


@pytest.mark.parametrize("flags", [(), ("--purge",)])
def test_an_uninstall_names_a_parked_hook_and_keeps_it(machine, flags):
    original = machine.write(CLAUDE_SETTINGS, THREE).read_bytes()
    change(machine, "off", "alpha")
    assert "alpha" in uninstall(machine, *flags).stdout
    change(machine, "on", "alpha")
    assert machine.path(CLAUDE_SETTINGS).read_bytes() == original


@pytest.mark.parametrize(("old", "new"), [('"format": 1', '"format": 2'), ('"user"', '"local"')])
def test_a_record_that_is_newer_or_damaged_is_reported_and_never_overwritten(machine, old, new):
    machine.write(CLAUDE_SETTINGS, THREE)
    change(machine, "off", "alpha")
    spoilt = machine.write(RECORD, machine.path(RECORD).read_text().replace(old, new)).read_bytes()
    assert change(machine, "off", "beta", status=1)["error"]["file"].endswith("switched-off.json")
    assert "warn" in statuses(machine.doctor(), "storage")
    assert machine.path(RECORD).read_bytes() == spoilt
