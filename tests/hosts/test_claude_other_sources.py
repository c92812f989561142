"""Hooks that stand in a marketplace's catalogue, or in the front matter of a skill."""

import itertools
import json
from random import Random

import pytest
import yaml

from tests.hosts import generated
from tests.hosts.modelling import assert_agreement, fired, lay_plugins, marker, names_of, starting, subject_of
from tests.setups import CLAUDE_SETTINGS, group, posix_only
from tt_hooks.hosts.fake_model import Call, Shell

pytestmark = posix_only

SKILL = "home/.claude/skills/review/SKILL.md"


def entries(name):
    table = starting(f"{name}-listed")["hooks"]
    tables = [table, {"Stop": [group("true")]}, None, {"hooks": table}, {**table, "Nope": []}]
    tables.append({**table, "Stop": [{"hooks": [{"type": "x"}]}]})
    return [{}, {"skills": ["./skills"]}, *({"hooks": each} for each in tables)]


@pytest.mark.parametrize("is_cached", [False, True], ids=["local", "cached"])
def test_catalogues(claude, is_cached):
    listed, installs = [], {}
    kinds = itertools.product(range(len(entries(""))), (True, False), (True, False))
    for number, (kind, strict, has_manifest) in enumerate(kinds):
        name = f"p{number}"
        root = f"home/.claude/plugins/cache/m/{name}/1" if is_cached else f"home/market/{name}"
        source = {"source": "github", "repo": "example/m"} if is_cached else f"./{name}"
        listed.append({"name": name, "source": source, "strict": strict, **entries(name)[kind]})
        installs[f"{name}@m"] = [{"scope": "user", "installPath": str(claude.path(root)), "version": "1"}]
        claude.write(f"{root}/hooks/hooks.json", starting(f"{name}-own"))
        if has_manifest:
            claude.write(f"{root}/.claude-plugin/plugin.json", {"name": name})
    market = str(claude.path("home/market"))
    origin = listed[0]["source"] if is_cached else {"source": "directory", "path": market}
    known = {"source": origin, "installLocation": market, "lastUpdated": "2026-01-01T00:00:00Z"}
    claude.write(
        "home/market/.claude-plugin/marketplace.json", {"name": "m", "owner": {"name": "o"}, "plugins": listed}
    )
    claude.write("home/.claude/plugins/known_marketplaces.json", {"m": known})
    claude.write(
        "home/.claude/plugins/installed_plugins.json", {"version": 2, "plugins": installs if is_cached else {}}
    )
    claude.write(CLAUDE_SETTINGS, {"enabledPlugins": dict.fromkeys(installs, True)})
    assert {name.partition("-")[2] for name in assert_agreement(claude)} == {"own", "listed"}


def with_hooks(table):
    return f"---\ndescription: Checks: all of it\n{yaml.safe_dump({'hooks': table})}---\nText.\n"


@pytest.mark.parametrize("seed", range(2))
def test_generated_front_matter(claude, seed):
    random, names = Random(seed), {}
    lay_plugins(claude, {"p": {}})
    for number in range(3):
        names |= {
            f"home/.claude/skills/u{number}/SKILL.md": f"u{number}",
            f"project/.claude/skills/r{number}/SKILL.md": f"r{number}",
            f"project/.claude/commands/c{number}.md": f"c{number}",
            f"home/market/p/skills/s{number}/SKILL.md": f"p:s{number}",
            f"home/market/p/commands/c{number}.md": f"p:c{number}",
        }
    for file in names:
        events = ["PostToolUse", random.choice(["PreCompact", "PermissionRequest", "Nope"])]
        claude.write(file, with_hooks(generated.table(random, events, ["Bash", "*"])))
    hooks = subject_of(claude, "claude").loaded.hooks
    claude.claude([*(Call("Skill", {"skill": name}) for name in names.values()), Shell("true")])
    ours = names_of(hook for hook in hooks if hook.event == "PostToolUse" and hook.matcher in (None, "Bash", "*"))
    assert ours
    assert fired(claude) == ours


def reported_problems(machine, *arguments):
    machine.fake_host("claude", "2.1.358")
    return [found for found in machine.doctor(*arguments) if found["status"] in ("fail", "error")]


@pytest.mark.parametrize("save", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["clean", "notepad"])
def test_a_skills_missing_script_is_named_with_its_line(machine, save):
    text = with_hooks({"PreToolUse": [group('python3 "$CLAUDE_PLUGIN_ROOT/check.py"')]})
    machine.write(SKILL, save(text).encode())
    [found] = reported_problems(machine)
    assert (found["id"], found["line"]) == ("script-missing", 6)
    assert "only while skill review is in use" in found["message"]
    assert json.loads(machine.tt("hooks", "--json").stdout)["hooks"][0]["within"] == "skill review"
    machine.write("home/.claude/skills/review/check.py", "")
    assert not reported_problems(machine)


def test_front_matter_is_neither_run_nor_repaired(machine):
    machine.fake_host("claude", "2.1.358")
    machine.write(
        SKILL, text := with_hooks({"Stop": [{"hooks": [marker("ran", timeout=5000)]}], "stop": [group("true")]})
    )
    assert "timeout-implausible" in {found["id"] for found in machine.doctor("--run", "--fix", "--yes")}
    assert not fired(machine)
    assert machine.path(SKILL).read_text() == text


def test_two_skills_may_share_a_hook(machine):
    for name in "ab":
        machine.write(f"home/.claude/skills/{name}/SKILL.md", with_hooks({"Stop": [group("echo checked >&2")]}))
    machine.fake_host("claude", "2.1.358")
    assert "hook-duplicated" not in {found["id"] for found in machine.doctor()}


@pytest.mark.parametrize(
    ("block", "cause"),
    [
        ("hooks:\n  Stop:\n    - matcher: *\n", "not valid YAML"),
        ("hooks:\n  Stop: \x01\n", "control character"),
        ("hooks: &self [*self]\n", "larger or deeper"),
        ("hooks: " + "[" * 5000 + "\n", "larger or deeper"),
        ("hooks:\n  k0: &k0 [a]\n" + "".join(f"  k{n + 1}: &k{n + 1} [*k{n}, *k{n}]\n" for n in range(40)), "larger"),
    ],
    ids=["star", "control", "loop", "deep", "aliases"],
)
def test_broken_front_matter_is_a_finding(machine, block, cause):
    machine.write(SKILL, f"---\n{block}---\n")
    [found] = reported_problems(machine)
    assert found["id"] == "config-unparseable"
    assert cause in found["message"]
