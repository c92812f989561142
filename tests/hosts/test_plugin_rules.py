"""Plugins that load nothing: by their manifest, their switch or the policy."""

import json

import pytest

from tests.hosts.modelling import assert_agreement, findings_of, lay, lay_plugins, names_of, starting, subject_of
from tests.setups import CLAUDE_SETTINGS, group, posix_only

pytestmark = posix_only

POLICY = "etc/claude-code/managed-settings.json"
OPTION = {"type": "string", "title": "t", "description": "d"}
PORTABLE = {"$schema": "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json"}


def lay_folder_plugin(machine, name, **manifest):
    machine.write(f"home/.claude/skills/{name}/.claude-plugin/plugin.json", {"name": name, **manifest})
    machine.write(f"home/.claude/skills/{name}/hooks/hooks.json", starting(name))


def test_claude_manifests_and_switches(claude):
    sound = {
        "plain": {},
        "servers": {"mcpServers": {"a": {"command": "true"}}, "lspServers": "./a.json"},
        "option": {"userConfig": {"a": OPTION}, "defaultEnabled": False},
        "needs": {"dependencies": ["plain", "option@m", {"name": "servers"}]},
    }
    lost = {
        "path": {"mcpServers": ".mcp.json"},
        "styles": {"outputStyles": "styles"},
        "untitled": {"userConfig": {"a": {"type": "string", "description": "d"}}},
        "hyphen": {"userConfig": {"a-b": OPTION}},
        "alone": {"dependencies": ["gone"]},
        "second": {"dependencies": ["alone"]},
        "third": {"dependencies": ["path"]},
        "listed": {},
    }
    lay_plugins(claude, sound | lost)
    lay(claude, {f"home/market/{name}/hooks/hooks.json": starting(name) for name in sound | lost})
    switches = {f"{name}@m": True for name in sound | lost} | {"listed@m": ["1.0.0"]}
    claude.write(CLAUDE_SETTINGS, {"enabledPlugins": switches})
    lay_folder_plugin(claude, "shy", defaultEnabled=False)
    assert assert_agreement(claude) == set(sound)


def test_claude_marketplace_policy(real):
    lay_plugins(real, {"listed": {}})
    real.write("home/market/listed/hooks/hooks.json", starting("listed"))
    lay_folder_plugin(real, "folder")
    market = str(real.path("home/market"))
    for policy, loaded in (
        ({"blockedMarketplaces": [{"source": "skills-dir"}]}, {"listed"}),
        ({"blockedMarketplaces": [{"source": "directory", "path": f"{market}/"}]}, {"folder"}),
        ({"strictKnownMarketplaces": [{"source": "pathPattern", "pathPattern": "market$"}]}, {"listed"}),
        ({"allowedMarketplaces": [{"source": "skills-dir"}, {"source": "github", "repo": "a/*"}]}, {"folder"}),
    ):
        real.write(POLICY, policy)
        assert assert_agreement(real) == loaded, policy


def test_tt_goes_into_settings_where_the_skills_folder_is_blocked(real):
    assert real.tt("install", "--host", "claude", "--yes").returncode == 0
    real.write(POLICY, {"blockedMarketplaces": [{"source": "skills-dir"}]})
    assert "policy-blocks-hooks" in [found["id"] for found in real.doctor("--host", "claude")]
    assert real.tt("install", "--host", "claude", "--yes").returncode == 0
    assert json.loads(real.path(CLAUDE_SETTINGS).read_text())["hooks"]
    real.claude()
    assert real.events()


def test_a_mistake_in_a_plugins_agent_is_not_worth_mending(machine):
    lay_folder_plugin(machine, "kit")
    text = "---\nhooks:\n  Stop:\n    - {type: command, command: 'true'}\n---\n"
    machine.write("home/.claude/skills/kit/agents/critic.md", text)
    assert [found.id for found in findings_of(machine, "claude")] == ["file-not-read"]


def lay_codex_plugins(machine, manifests, marketplace=""):
    for name, manifest in manifests.items():
        root = f"home/.codex/plugins/cache/m/{name}/1"
        machine.write(f"{root}/plugin.json", {"name": name, **manifest})
        machine.write(f"{root}/.codex-plugin/plugin.json", {"name": name})
        lay(machine, {f"{root}/hooks/hooks.json": starting(name), f"{root}/own.json": starting(f"{name}-own")})
    machine.write("home/.codex/config.toml", marketplace + "".join(f'\n[plugins."{name}@m"]' for name in manifests))


def codex_agreement(machine):
    ours = names_of(subject_of(machine, "codex").loaded.hooks)
    assert ours == {hook["command"].split()[1] for hook in machine.codex_hooks()}
    return ours


def test_codex_portable_manifests(any_real):
    def naming(hooks):
        return {**PORTABLE, "extensions": {"com.openai": {"hooks": hooks}}}

    manifests = {"plain": {}, "bare": PORTABLE, "named": naming("./own.json"), "dotless": naming("hooks/hooks.json")}
    lay_codex_plugins(any_real, manifests | {"inline": naming(starting("inline"))})
    assert "plain" in codex_agreement(any_real)


def test_codex_requirements(real):
    real.write("home/.codex/hooks.json", {"hooks": {"Stop": [group("echo user")]}})
    source = '[marketplaces.m]\nsource_type = "git"\nsource = "https://git.invalid/a/b.git"\n'
    lay_codex_plugins(real, {"plugin": {}}, source)
    only = "[marketplaces]\nrestrict_to_allowed_sources = true\n[marketplaces.allowed_sources.a]\n"
    for requirements, loaded in (
        (f'{only}source = "git"\nurl = "https://git.invalid/a/b.git"', {"user", "plugin"}),
        (f'{only}source = "git"\nurl = "https://git.invalid/a/b"', {"user"}),
        (f'{only}source = "host_pattern"\nhost_pattern = "^git"', {"user", "plugin"}),
        ("[feature_requirements]\nplugins = false", {"user"}),
        ("[feature_requirements]\nhooks = false", set()),
    ):
        real.write("etc/codex/requirements.toml", requirements)
        assert codex_agreement(real) == loaded, requirements


@pytest.mark.parametrize(("marketplace", "expected"), [("openai-curated", []), ("team", ["plugin-missing"])])
def test_a_codex_plugin_without_a_copy(machine, marketplace, expected):
    machine.write("home/.codex/config.toml", f'[plugins."notes@{marketplace}"]\n')
    assert [found.id for found in findings_of(machine, "codex")] == expected
