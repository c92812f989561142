"""The ways in which installers hurt people, none of which tt may take."""

import json
import os
import stat

import pytest

from tests.setups import (
    CLAUDE_PLUGIN_HOOKS,
    CLAUDE_SETTINGS,
    CODEX_CONFIG,
    CODEX_HOOKS,
    edit_json,
    group,
    handler,
    install,
    load,
    posix_only,
    problems,
    uninstall,
    users_files,
)

THEIRS = {"hooks": {"Stop": [group("echo é")], "PreToolUse": [group("echo b", matcher="Bash")]}}
HOOKS_FILES = {
    "tabs and CRLF": json.dumps(THEIRS, indent="\t").replace("\n", "\r\n"),
    "one line": json.dumps(THEIRS, separators=(",", ":"), ensure_ascii=False),
    "four spaces": json.dumps({"description": "mine", **THEIRS}, indent=4) + "\n\n",
    "empty containers": '{\n  "hooks": {\n    "Stop": []\n  }\n}\n',
    "no hooks": "{}",
}
CONFIGS = {
    "comments": '\ufeff# mine\r\nmodel = "x"  # why\r\n\r\n[tui]\r\n# end',
    "inline": 'hooks = { state = { other = { trusted_hash = "h" } } }\n',
    "dotted": 'hooks.state.other.trusted_hash = "h"\nmodel = "x"\n',
    "empty": "",
    "tables": '[hooks.state.other]\ntrusted_hash = "h"\n\n# about tui\n[tui]\n',
}


@pytest.mark.parametrize("keeps_receipt", [True, False])
@pytest.mark.parametrize(("hooks", "config"), list(zip(HOOKS_FILES, CONFIGS, strict=True)))
def test_uninstall_gives_back_the_same_bytes(machine, hooks, config, keeps_receipt):
    machine.write(CODEX_HOOKS, HOOKS_FILES[hooks], mode=0o600)
    machine.write(CODEX_CONFIG, CONFIGS[config], mode=0o640)
    before = users_files(machine)
    install(machine, "--trust")
    assert sum(key.endswith(":0") for key in load(machine, CODEX_CONFIG)["hooks"]["state"]) == 6
    if not keeps_receipt:
        machine.path("data/receipt.json").unlink()
    uninstall(machine)
    after = users_files(machine)
    if keeps_receipt:
        assert after == before
    elif "echo" in HOOKS_FILES[hooks]:
        assert [after[name] for name in before] == list(before.values())
    else:
        assert not any("tt_hook" in repr(state) for state in after.values())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_settings_keep_their_encoding(machine, encoding):
    machine.fake_host("claude", "2.1.139")
    machine.write(CLAUDE_SETTINGS, json.dumps({"model": "é", **THEIRS}, indent=4).encode(encoding))
    before = users_files(machine)
    install(machine)
    assert len(json.loads(machine.path(CLAUDE_SETTINGS).read_text(encoding))["hooks"]["Stop"]) == 2
    uninstall(machine)
    assert users_files(machine) == before


def test_later_edits_by_the_user_are_kept(machine):
    machine.write(CODEX_HOOKS, {"hooks": {"SessionEnd": []}})
    install(machine, "--trust")
    edit_json(machine, CODEX_HOOKS, lambda data: data["hooks"].update(PreToolUse=[group("echo later")]))
    with machine.path(CODEX_CONFIG).open("ab") as config:
        config.write(b"\n# later\n[tui]\nx = 1\n")
    install(machine, "--trust")
    uninstall(machine)
    assert load(machine, CODEX_HOOKS) == {"hooks": {"SessionEnd": [], "PreToolUse": [group("echo later")]}}
    assert machine.path(CODEX_CONFIG).read_text().strip() == "# later\n[tui]\nx = 1"


def test_neighbours_keep_their_trust(any_real):
    machine = any_real
    machine.write(CODEX_HOOKS, {"hooks": {"Stop": [group("echo before")]}})
    machine.trust_codex_hooks()
    install(machine, "--trust", "--host", "codex")

    def add_neighbours(data):
        data["hooks"]["Stop"].append(group("echo after"))
        data["hooks"]["SessionStart"][0]["hooks"].append(handler("echo in our group"))

    assert {hook["trustStatus"] for hook in machine.codex_hooks()} == {"trusted"}
    edit_json(machine, CODEX_HOOKS, add_neighbours)
    machine.trust_codex_hooks()
    uninstall(machine)
    left = {hook["command"]: hook["trustStatus"] for hook in machine.codex_hooks()}
    assert left == dict.fromkeys(["echo before", "echo after", "echo in our group"], "trusted")
    assert len(load(machine, CODEX_CONFIG)["hooks"]["state"]) == 3
    assert load(machine, CODEX_HOOKS)["hooks"]["Stop"][1] == {"hooks": []}
    install(machine, "--trust", "--host", "codex")
    assert len(load(machine, CODEX_HOOKS)["hooks"]["Stop"]) == 3
    assert {hook["trustStatus"] for hook in machine.codex_hooks()} == {"trusted"}


def test_trust_needs_its_own_flag_and_covers_only_our_hooks(real):
    real.write(CODEX_HOOKS, {"hooks": {"Stop": [group("echo theirs")]}})
    assert "/hooks" in install(real).stdout
    assert {hook["trustStatus"] for hook in real.codex_hooks()} == {"untrusted"}
    assert "its own hook list confirms" in install(real, "--trust").stdout
    assert [hook["command"] for hook in real.codex_hooks() if hook["trustStatus"] != "trusted"] == ["echo theirs"]


@pytest.mark.parametrize(
    ("name", "text", "place"),
    [
        (CODEX_HOOKS, '{\n"hooks": {},\n}', "hooks.json:2"),
        (CODEX_HOOKS, "", "hooks.json:1"),
        (CODEX_HOOKS, '\ufeff{"hooks": {}}', "hooks.json:1"),
        (CODEX_HOOKS, '{\n"$schema": "x"}', "hooks.json:2"),
        (CODEX_HOOKS, '{"hooks":\n\n{"Stop": null}}', "hooks.json:3"),
        (CODEX_HOOKS, "[]", "hooks.json:1"),
        (CODEX_CONFIG, "[a]\n[a]\n", "config.toml:2"),
        (CLAUDE_SETTINGS, "{\n// mine\n}", "settings.json:2"),
        (CLAUDE_SETTINGS, '{"hooks":\n{"Stop": 5}}', "settings.json:2"),
    ],
)
def test_a_file_that_the_host_cannot_use_is_reported_and_left(machine, name, text, place):
    machine.fake_host("claude", "2.1.139")
    machine.write(name, text)
    before = machine.snapshot()
    done = machine.tt("install", "--yes", "--trust")
    assert (done.returncode, machine.snapshot()) == (1, before)
    assert place in done.stderr


def test_uninstall_does_not_rewrite_a_file_that_broke_later(machine):
    install(machine)
    machine.write(CODEX_HOOKS, machine.path(CODEX_HOOKS).read_text(encoding="utf-8") + ",")
    before = machine.snapshot()
    done = machine.tt("uninstall", "--yes")
    assert (done.returncode, machine.snapshot()) == (1, before)
    assert "hooks.json:" in done.stderr


def test_a_read_only_file_is_reported_and_left(machine):
    machine.write(CODEX_CONFIG, "# generated\n", mode=0o444)
    before = machine.snapshot()
    done = machine.tt("install", "--yes", "--trust")
    assert (done.returncode, machine.snapshot()) == (1, before)
    assert "config.toml:1: it is read-only" in done.stderr


@posix_only
def test_links_are_written_through(machine):
    machine.path(CODEX_HOOKS).symlink_to(machine.write("home/dotfiles/hooks.json", THEIRS))
    os.link(machine.write("home/dotfiles/config.toml", "# mine\n"), machine.path(CODEX_CONFIG))
    before = users_files(machine)
    install(machine, "--trust")
    assert "tt_hook" in machine.path("home/dotfiles/hooks.json").read_text()
    assert "trusted_hash" in machine.path("home/dotfiles/config.toml").read_text()
    uninstall(machine)
    assert users_files(machine) == before


def test_moved_config_folders_are_honoured_and_remembered(machine):
    before = users_files(machine)
    moved = {"CODEX_HOME": machine.home / "c", "CLAUDE_CONFIG_DIR": machine.home / "d"}
    install(machine, "--trust", "--host", "codex", "--host", "claude", env=moved)
    assert not machine.path(CODEX_HOOKS).exists()
    assert not machine.path(CLAUDE_PLUGIN_HOOKS).exists()
    assert problems(machine.doctor(env=moved)) == set()
    uninstall(machine)
    assert users_files(machine) == before


@pytest.mark.parametrize("text", ["---\nname: tt\n---\nMine.\n", "## Time tracker\n"])
def test_another_tools_skill_keeps_its_name(machine, text):
    for host in ("codex", "claude"):
        machine.write(f"home/.{host}/skills/tt/SKILL.md", text)
    before = users_files(machine)
    assert "$tt-hooks or /tt-hooks" in install(machine, "--trust").stdout
    assert before.items() <= users_files(machine).items()
    assert problems(machine.doctor()) == set()
    uninstall(machine)
    assert users_files(machine) == before


@pytest.mark.parametrize("arguments", [["install", "--help"], ["install", "--dry-run"], ["uninstall", "--yes"]])
def test_looking_changes_nothing(machine, arguments):
    before = machine.snapshot()
    assert machine.tt(*arguments).returncode == 0
    assert machine.snapshot() == before


def test_without_a_terminal_it_refuses(machine):
    before = machine.snapshot()
    done = machine.tt("install", "--trust", stdin="y\ny\n")
    assert (done.returncode, machine.snapshot()) == (1, before)
    assert "--yes" in done.stderr


def test_the_diff_masks_secrets_in_context_lines(machine):
    machine.write(CODEX_CONFIG, '[mcp_servers.x]\ncommand = "x"\n[mcp_servers.x.env]\nGITHUB_TOKEN = "hunter2"\n')
    for flags in ([], ["--json"]):
        shown = machine.tt("install", "--dry-run", "--trust", *flags).stdout
        assert "GITHUB_TOKEN" in shown
        assert "hunter2" not in shown


@posix_only
def test_all_that_tt_keeps_is_private(machine):
    machine.write(CODEX_HOOKS, THEIRS)
    install(machine)
    kept = [path for path in (machine.data, *machine.data.rglob("*")) if not path.is_symlink()]
    assert any(path.name.endswith("hooks.json") and json.loads(path.read_bytes()) == THEIRS for path in kept)
    assert [path for path in kept if stat.S_IMODE(path.stat().st_mode) & 0o077] == []
