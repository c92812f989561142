"""Projects and users whose files tt's first release wrote."""

import json
from pathlib import Path

import pytest

from tests.declared.support import (
    CLAUDE_FILE,
    CODEX_FILE,
    GUARD,
    declare,
    findings_of_note,
    groups,
    install_declared,
    succeeds,
)
from tests.setups import posix_only

FIRST = Path(__file__).with_name("first_form")


@pytest.fixture
def old(machine):
    declare(machine)
    for name, source in (("project/tt.toml", "tt.toml"), (CODEX_FILE, "codex.json"), (CLAUDE_FILE, "claude.json")):
        machine.write(name, (FIRST / source).read_bytes())
    return machine


def check(machine):
    return machine.tt("install", "--project", "--check")


def edit(machine, name, old, new):
    text = machine.path(name).read_text()
    assert old in text
    machine.write(name, text.replace(old, new))


def test_the_check_passes_and_names_the_newer_form(old):
    assert succeeds(check(old)).stdout.count("A newer form") == 12
    for host in ("codex", "claude"):
        old.fake_host(host, {"codex": "0.177.3", "claude": "2.1.358"}[host])
    assert "declaration-out-of-step" not in [found["id"] for found in findings_of_note(old.doctor())]
    edit(old, "project/tt.toml", '"10s"', '"11s"')
    assert check(old).returncode == 1
    assert [found["id"] for found in old.doctor()].count("declaration-out-of-step") == 2


def test_an_install_renews_claudes_entries_and_leaves_codexs(old):
    said = succeeds(old.tt("install", "--project", "--yes")).stdout
    assert said.count("constrained") == 2
    assert old.path(CODEX_FILE).read_bytes() == (FIRST / "codex.json").read_bytes()
    assert all("bash" in group["hooks"][0] for group in groups(old, CLAUDE_FILE))
    assert "A newer form" not in succeeds(check(old)).stdout


def test_new_entries_for_codex_differ_only_where_constrained_powershell_failed(old):
    before = groups(old, CODEX_FILE)
    old.path(CODEX_FILE).unlink()
    succeeds(old.tt("install", "--project", "--yes"))
    pairs = [(was["hooks"][0], now["hooks"][0]) for was, now in zip(before, groups(old, CODEX_FILE), strict=True)]
    assert all(was["command"] == now["command"] for was, now in pairs)
    assert [now["statusMessage"].split()[0] for was, now in pairs if was != now] == ["strict", "first-line", "quotes"]


def test_a_matcher_that_missed_its_tools_is_renewed(old):
    edit(old, "project/tt.toml", "mcp__docs", "mcp__my-docs")
    for name in (CODEX_FILE, CLAUDE_FILE):
        edit(old, name, "mcp__docs", "mcp__my-docs")
    assert "matches tools that this one misses" in " ".join(succeeds(check(old)).stdout.split())
    old.fake_host("codex", "0.177.3")
    assert any("Hook server misses calls" in found["message"] for found in findings_of_note(old.doctor()))
    succeeds(old.tt("install", "--project", "--yes"))
    assert groups(old, CODEX_FILE)[-1]["matcher"] == "^(mcp__my_docs__.*)$"


def test_one_that_guards_other_tools_too_keeps_its_trust(old):
    edit(old, "project/tt.toml", '"mcp__docs"', '"shell", "mcp__my-docs"')
    edit(old, CODEX_FILE, "mcp__docs", "Bash|mcp__my-docs")
    before = old.path(CODEX_FILE).read_bytes()
    assert "misses some of" in " ".join(succeeds(old.tt("install", "--project", "--yes")).stdout.split())
    assert old.path(CODEX_FILE).read_bytes() == before


@posix_only
def test_the_users_own_entry_for_codex_stays(machine):
    machine.fake_host("codex", "0.177.3")
    declare(machine, {**GUARD, "if_missing": "block"}, file="config/config.toml")
    succeeds(machine.tt("install", "--yes"))
    complaint = "'Hook guard blocks because {} is missing; see its if_missing setting'"
    for missing in ("hooks/guard.py", "python3"):
        first = f"[Console]::Error.WriteLine({complaint.format(missing)})"
        newer = f"try {{ {first} }} catch {{ Write-Error {complaint.format(missing)} }}"
        edit(machine, "home/.codex/hooks.json", newer, first)
    before = machine.path("home/.codex/hooks.json").read_bytes()
    succeeds(machine.tt("install", "--yes"))
    assert machine.path("home/.codex/hooks.json").read_bytes() == before
    assert "declaration-out-of-step" not in [found["id"] for found in machine.doctor()]


def test_the_check_fails_on_a_missing_script(machine):
    install_declared(machine, GUARD)
    succeeds(check(machine))
    machine.path("project/hooks/guard.py").unlink()
    done = machine.tt("install", "--project", "--check", "--json")
    assert (done.returncode, json.loads(done.stdout)["ok"]) == (1, False)
    assert "There is no hooks/guard.py" in check(machine).stdout
