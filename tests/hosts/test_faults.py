"""Each way in which a host fails to load a hook, beside a healthy twin."""

import json
from random import Random

import pytest

from tests.hosts import generated
from tests.hosts.modelling import findings_of, lay
from tests.setups import CLAUDE_SETTINGS as CLAUDE
from tests.setups import CODEX_CONFIG, group, handler, posix_only, trust_everything
from tests.setups import CODEX_HOOKS as CODEX
from tt_hooks.findings import SetValue


def hooks(event="Stop", **fields):
    return {"hooks": {event: [group(handler("true", **fields))]}}


GOOD = hooks()
BARE = {"hooks": {"Stop": [handler("true")]}}
CACHED = "home/.codex/plugins/cache/m/p/1/"
CODEX_PLUGIN = {CODEX_CONFIG: '[plugins."p@m"]\n', CACHED + "own.json": GOOD}
CLAUDE_PLUGIN = "home/.claude/skills/p/.claude-plugin/plugin.json"
POLICY = "etc/claude-code/managed-settings.json"
# The host, the finding, the files around, the file that differs, its broken content and its healthy content.
TWINS = [
    ("codex", "config-unparseable", {}, CODEX, "\ufeff" + json.dumps(GOOD), GOOD),
    ("codex", "config-rejected", {}, CODEX, {"$schema": "x", **GOOD}, {"description": "x", **GOOD}),
    ("codex", "entry-ignored", {}, CODEX, BARE, GOOD),
    ("codex", "event-unknown", {}, CODEX, hooks("Notification"), GOOD),
    ("codex", "field-ignored", {}, CODEX, hooks(args=["a"]), hooks(timeoutSec=5, timeout=5)),
    ("codex", "file-not-read", {}, "home/.codex/hooks/hooks.json", GOOD, {}),
    ("codex", "project-untrusted", {}, "project/.codex/hooks.json", GOOD, {}),
    ("codex", "hooks-disabled", {CODEX: GOOD}, CODEX_CONFIG, "features.hooks = false", "features.hooks = true"),
    ("codex", "flag-deprecated", {}, CODEX_CONFIG, "features.codex_hooks = true", "features.hooks = true"),
    ("codex", "plugin-missing", {}, CODEX_CONFIG, '[plugins."p@m"]', '[plugins."p@m"]\nenabled = false'),
    (
        "codex",
        "plugin-manifest-invalid",
        CODEX_PLUGIN,
        CACHED + ".codex-plugin/plugin.json",
        {"hooks": "own.json"},
        {"hooks": "./own.json"},
    ),
    ("codex", "timeout-implausible", {}, CODEX, hooks(timeout=0), hooks(timeout=86400)),
    ("codex", "timeout-capped", {}, CODEX, hooks("SessionEnd", timeout=4), hooks("SessionEnd", timeout=3)),
    (
        "claude",
        "config-unparseable",
        {},
        CLAUDE,
        json.dumps(GOOD).encode("utf-16-le"),
        json.dumps(GOOD).encode("utf-16"),
    ),
    ("claude", "config-rejected", {}, CLAUDE, {"statusLine": "x", **GOOD}, {"theme": 1, **GOOD}),
    ("claude", "config-rejected", {}, CLAUDE, hooks("PreToolUse", timeout="5"), hooks(timeout="5")),
    ("claude", "entry-ignored", {}, CLAUDE, BARE, GOOD),
    ("claude", "entry-ignored", {}, CLAUDE, hooks("PreToolUse")["hooks"], GOOD),
    ("claude", "event-unknown", {}, CLAUDE, hooks("stop"), {"hooks": {"_note": "text"}}),
    ("claude", "field-ignored", {}, CLAUDE, {"hooks": {"Stop": [group("true", timeout=5)]}}, hooks(timeout=5)),
    ("claude", "file-not-read", {}, "project/.claude/hooks.json", GOOD, {}),
    ("claude", "project-untrusted", {}, "project/.claude/settings.json", GOOD, {}),
    ("claude", "hooks-disabled", {}, CLAUDE, {"disableAllHooks": True, **GOOD}, {"disableAllHooks": False, **GOOD}),
    ("claude", "policy-blocks-hooks", {CLAUDE: GOOD}, POLICY, {"allowManagedHooksOnly": True}, GOOD),
    ("claude", "plugin-missing", {}, CLAUDE, {"enabledPlugins": {"p@m": True}}, {"enabledPlugins": {"p@m": False}}),
    (
        "claude",
        "plugin-manifest-invalid",
        {},
        CLAUDE_PLUGIN,
        {"name": "p", "version": 1, **GOOD},
        {"name": "p", **GOOD},
    ),
    ("claude", "timeout-implausible", {}, CLAUDE, hooks(timeout=30000), hooks(timeout=1800)),
    (
        "claude",
        "timeout-capped",
        {},
        CLAUDE_PLUGIN,
        {"name": "p", **hooks("SessionEnd", timeout=9)},
        {"name": "p", **hooks(timeout=9)},
    ),
]


def ids(machine, host):
    return {found.id for found in findings_of(machine, host)}


@pytest.mark.parametrize(
    ("host", "id", "around", "name", "broken", "healthy"), TWINS, ids=[f"{t[0]}-{t[1]}" for t in TWINS]
)
def test_a_fault_is_named_and_its_twin_is_not(machine, host, id, around, name, broken, healthy):
    lay(machine, {**around, name: broken})
    assert id in ids(machine, host)
    machine.write(name, healthy)
    assert id not in ids(machine, host)


def test_each_way_to_lack_codexs_trust(machine):
    machine.write(CODEX, GOOD)
    assert ids(machine, "codex") == {"hook-untrusted"}
    trust_everything(machine)
    assert ids(machine, "codex") == set()
    machine.write(CODEX, hooks(timeout=5))
    assert ids(machine, "codex") == {"hook-modified"}
    machine.write(CODEX, {"hooks": {"Stop": [group(), group("true")]}})
    assert ids(machine, "codex") == {"trust-shifted"}


@pytest.mark.parametrize(
    ("given", "repair"), [(5000, SetValue(("hooks", "Stop", 0, "hooks", 0, "timeout"), 5)), (2500, None)]
)
def test_milliseconds_are_repaired_only_to_whole_seconds(machine, given, repair):
    machine.write(CLAUDE, hooks(timeout=given))
    assert [found.fix.repair for found in findings_of(machine, "claude")] == [repair]


@posix_only
@pytest.mark.parametrize(("host", "name"), [("codex", CODEX), ("codex", CODEX_CONFIG), ("claude", CLAUDE)])
def test_odd_files_give_a_finding(machine, host, name):
    for content in (b"\xff\xfe\x00", "[" * 5000, " " * (5 << 20), '{"hooks": {"Stop": null}}', "null"):
        path = machine.write(name, content)
        assert ids(machine, host), content[:20]
    path.unlink()
    path.symlink_to("gone")
    assert ids(machine, host) == {"config-unparseable"}
    path.unlink()
    path.mkdir()
    assert ids(machine, host) == {"config-unparseable"}


def test_no_mangled_file_gives_a_traceback(machine):
    random, market = Random(0), str(machine.path("home/market"))
    known = {"m": {"source": {"source": "directory", "path": market}}}
    table = {"hooks": {"SessionEnd": [group(handler("true", timeout=9, args=["a"], **{"if": "Bash"}), matcher="a.")]}}
    files = {
        CODEX: table,
        CACHED + ".codex-plugin/plugin.json": {"name": "p", "hooks": [table, "./own.json"]},
        CLAUDE: {**table, "enabledPlugins": {"p@m": True}, "extraKnownMarketplaces": known, "env": {"A": "1"}},
        CLAUDE_PLUGIN: {"name": "q", "hooks": [table["hooks"], "./own.json"]},
        "home/.claude/plugins/known_marketplaces.json": known,
        "home/.claude/plugins/installed_plugins.json": {"plugins": {"p@m": [{"installPath": market}]}},
        "home/market/.claude-plugin/marketplace.json": {"plugins": [{"name": "p", "source": "./", **table}]},
        "home/.claude.json": {"projects": {str(machine.project): {"hasTrustDialogAccepted": True}}},
    }
    lay(machine, CODEX_PLUGIN)
    seen = set()
    for _ in range(200):
        lay(machine, {name: generated.mangle(random, data) for name, data in files.items()})
        seen |= ids(machine, "codex") | ids(machine, "claude")
    assert seen >= {"config-rejected", "entry-ignored", "plugin-manifest-invalid"}
