"""Hooks that load, and then run never, always or twice."""

import pytest

from tests.hosts.modelling import findings_of, fired, lay, marker, subject_of
from tests.setups import CLAUDE_SETTINGS, group, posix_only
from tt_hooks.doctor.checks import duplicates
from tt_hooks.hosts.fake_model import Call

HOOKS_FILES = {"claude": CLAUDE_SETTINGS, "codex": "home/.codex/hooks.json"}
PLUGIN = "home/.claude/skills/kit"
HTTP = {"type": "http", "url": "http://127.0.0.1:1/a"}
TOKEN = {**HTTP, "headers": {"Authorization": "Bearer ${TOKEN}"}}
TOOL = {"type": "mcp_tool", "server": "memo", "tool": "recall"}


def found_in(machine, host):
    return [f"{found.status.value} {found.id}" for found in findings_of(machine, host) if found.id != "hook-untrusted"]


@pytest.mark.parametrize(
    ("event", "handler", "settings", "expected"),
    [
        ("PreCompact", {"type": "prompt", "prompt": "a"}, {}, ["fail entry-ignored"]),
        ("PermissionRequest", {"type": "agent", "prompt": "a"}, {}, ["fail entry-ignored"]),
        ("Stop", {"type": "agent", "prompt": "a"}, {}, []),
        ("SessionStart", HTTP, {}, ["fail entry-ignored"]),
        ("Stop", HTTP, {"allowedHttpHookUrls": ["https://*"]}, ["fail policy-blocks-hooks"]),
        ("Stop", HTTP, {"allowedHttpHookUrls": ["http://127.0.0.1:*"]}, []),
        ("Stop", TOKEN, {}, ["warn variable-unset"]),
        ("Stop", {**TOKEN, "allowedEnvVars": ["TOKEN"]}, {}, []),
        ("Stop", {**TOKEN, "allowedEnvVars": ["TOKEN"]}, {"httpHookAllowedEnvVars": []}, ["warn variable-unset"]),
        ("SessionStart", TOOL, {}, ["fail entry-ignored"]),
        ("Stop", TOOL, {}, []),
        ("Stop", {**TOOL, "server": "gone"}, {}, ["warn program-missing"]),
    ],
)
def test_claude_handlers(machine, event, handler, settings, expected):
    machine.write("home/.claude.json", {"mcpServers": {"memo": {"command": "true"}}})
    machine.write(CLAUDE_SETTINGS, {"hooks": {event: [{"hooks": [handler]}]}, **settings})
    assert found_in(machine, "claude") == expected


def test_a_missing_server_locks_codex_out(real):
    real.write(HOOKS_FILES["codex"], {"hooks": {"UserPromptSubmit": [{"hooks": [{**TOOL, "onFailure": "block"}]}]}})
    real.trust_codex_hooks()
    [found] = findings_of(real, "codex")
    assert found.message.endswith("every prompt is blocked.")
    assert not real.codex().requests


@pytest.mark.parametrize(
    ("host", "matchers", "expected"),
    [
        ("claude", ["Edit.*|"], ["warn matcher-matches-everything"]),
        ("codex", ["(Bash||Edit)"], ["warn matcher-matches-everything"]),
        ("claude", ["Edit||Write", "^(Edit|)$", "Edit|.*|"], []),
        ("claude", ["MultiEdit", "Write"], ["fail matcher-never-matches"]),
        ("claude", ["MultiEdit", "Edit"], []),
        ("codex", ["mcp__my-server__(get|put)"], ["fail matcher-never-matches"]),
        ("codex", ["Agent", "update_plan"], ["warn matcher-never-matches"] * 2),
        ("codex", ["spawn_agent|collaborationspawn_agent", ".*spawn_agent", "Bash|update_plan"], []),
    ],
)
def test_matchers(machine, host, matchers, expected):
    groups = [{**group("true"), "matcher": matcher} for matcher in matchers]
    machine.write(HOOKS_FILES[host], {"hooks": {"PreToolUse": groups}})
    assert found_in(machine, host) == expected


@posix_only
def test_a_plugins_agent_has_its_prefix(real):
    groups = [{"matcher": name, "hooks": [marker(name)]} for name in ("critic", "kit:critic")]
    real.write(f"{PLUGIN}/.claude-plugin/plugin.json", {"name": "kit"})
    real.write(f"{PLUGIN}/agents/a.md", "---\nname: critic\ndescription: Reviews\n---\nReview.\n")
    real.write(CLAUDE_SETTINGS, {"hooks": {"SubagentStart": groups}})
    task = {"description": "a", "prompt": "b", "subagent_type": "kit:critic", "run_in_background": False}
    real.claude([Call("Agent", task)])
    assert fired(real) == {"kit:critic"}
    [found] = findings_of(real, "claude")
    assert (found.keys[2], found.fix.text) == (0, "Match `kit:critic`.")


@posix_only
@pytest.mark.parametrize(
    ("in_plugin", "in_project", "count"),
    [("echo a", "echo a", 1), ("echo a", "echo b", 0), ('. "${0%/*}/work.sh"', '. "${0%/*}/work.sh"', 0)],
    ids=["a copy", "another script", "a launcher"],
)
def test_a_plugin_and_a_project_with_one_script(machine, in_plugin, in_project, count):
    files = {
        f"{PLUGIN}/.claude-plugin/plugin.json": {"name": "kit"},
        f"{PLUGIN}/hooks/hooks.json": {"hooks": {"Stop": [group('sh "$CLAUDE_PLUGIN_ROOT/note.sh"')]}},
        f"{PLUGIN}/note.sh": in_plugin,
        "project/.claude/settings.json": {"hooks": {"Stop": [group('sh "$CLAUDE_PROJECT_DIR/note.sh"')]}},
        "project/note.sh": in_project,
    }
    lay(machine, files)
    assert len(list(duplicates.check(subject_of(machine, "claude")))) == count
