"""The model of Claude Code against the hooks that it really fires."""

from random import Random

import pytest

from tests.hosts import generated
from tests.hosts.modelling import assert_agreement, lay, lay_plugins, names_of, starting, subject_of
from tests.setups import CLAUDE_SETTINGS, group, posix_only

pytestmark = posix_only

SETTINGS = [CLAUDE_SETTINGS, "project/.claude/settings.json", "project/.claude/settings.local.json"]
MATCHERS = ["", "*", "startup", "startup,resume", "start|a-b", "^sta.*", "resume"]


@pytest.mark.parametrize("seed", range(3))
def test_generated_files(claude, seed):
    random = Random(seed)

    def table():
        events = ["SessionStart", random.choice(["Stop", "PreToolUse", "PermissionRequest", "MessageDisplay", "Nope"])]
        return generated.table(random, events, MATCHERS)

    manifests = {f"p{n}": [{}, {"hooks": "./own.json"}, {"hooks": [table(), "./own.json"]}][n % 3] for n in range(12)}
    lay_plugins(claude, manifests)
    files = [f"home/market/{name}/{file}" for name in manifests for file in ("own.json", "hooks/hooks.json")]
    lay(claude, {name: {"hooks": table()} for name in [*files, *SETTINGS[1:]]})
    assert assert_agreement(claude)


def test_manifests(claude):
    odd = [{}, {"author": "me"}, {"version": 1}, {"agents": "./agents/"}, {"skills": "skills"}, {"name": "a b"}]
    odd += [
        {"hooks": path} for path in (None, "own.json", "./gone.json", "./hooks", "./hooks/hooks.json", "./../a.json")
    ]
    lay_plugins(claude, {f"p{number}": manifest for number, manifest in enumerate(odd)})
    lay(claude, {f"home/market/p{number}/hooks/hooks.json": starting(number) for number in range(len(odd))})
    assert assert_agreement(claude)


def test_settings_whose_rule_changed(claude):
    twins = [{"fallbackModel": "a"}, {"attribution": False}, {"spare": {"PreToolUse": [group("true")]}}]
    lay(claude, {name: starting(number, **twins[number]) for number, name in enumerate(SETTINGS)})
    assert assert_agreement(claude)


@pytest.mark.parametrize("start", ["project/docs", "home/worktree"])
def test_where_it_starts(claude, start):
    claude.git("worktree", "add", "-q", "../worktree")
    for folder in ("project", "project/docs", "home/worktree"):
        lay(
            claude,
            {
                f"{folder}/.claude/{name}": starting(f"{folder}/{name}")
                for name in ("settings.json", "settings.local.json")
            },
        )
    assert assert_agreement(claude, claude.path(start))


def test_which_install_of_a_cached_plugin_loads(claude):
    def install(name, version, **scope):
        root = f"home/.claude/plugins/cache/m/{name}/{version}"
        claude.write(f"{root}/hooks/hooks.json", starting(f"{name}{version}"))
        return {"scope": "user", "installPath": str(claude.path(root)), "version": version, **scope}

    elsewhere, here = ({"scope": "project", "projectPath": str(path)} for path in (claude.home, claude.project))
    installs = {
        "a@m": [install("a", "1", **elsewhere), install("a", "2", **here)],
        "delisted@m": [install("delisted", "1")],
    }
    source = {"source": "github", "repo": "example/m"}
    catalogue = {
        "name": "m",
        "owner": {"name": "o"},
        "plugins": [{"name": name, "source": source} for name in ("a", "never")],
    }
    known = {"source": source, "installLocation": str(claude.path("home/m")), "lastUpdated": "2026-01-01T00:00:00Z"}
    claude.write("home/m/.claude-plugin/marketplace.json", catalogue)
    claude.write("home/.claude/plugins/known_marketplaces.json", {"m": known})
    claude.write("home/.claude/plugins/installed_plugins.json", {"version": 2, "plugins": installs})
    claude.write(CLAUDE_SETTINGS, {"enabledPlugins": dict.fromkeys([*installs, "never@m"], True)})
    assert assert_agreement(claude) == {"a2"}


def test_its_own_listing(real):
    random = Random(0)
    lay(real, {name: {"hooks": generated.table(random, ["Stop", "PostToolUse"], MATCHERS)} for name in SETTINGS})
    listed = {hook["commandText"].split()[1] for hook in real.claude_hooks()}
    assert listed
    assert listed == names_of(subject_of(real, "claude").loaded.hooks)
