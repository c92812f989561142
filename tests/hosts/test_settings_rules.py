"""The measured rules for unrelated settings, against what the hosts really load."""

from random import Random

import pytest
import tomlkit
from packaging.version import Version

from tests.hosts.measuring import SAMPLES, nest
from tests.hosts.modelling import assert_agreement, findings_of, lay, starting, subject_of
from tests.setups import CLAUDE_SETTINGS, posix_only
from tt_hooks.hosts.claude import settings_schema
from tt_hooks.hosts.codex import config_schema

pytestmark = posix_only

SETTINGS = [CLAUDE_SETTINGS, "project/.claude/settings.json", "project/.claude/settings.local.json"]
CONFIG = "home/.codex/config.toml"


def wrong_values(rules, version, count):
    """Settings with one value each whose type the rules refuse."""
    random, known = Random(0), {path: rule for path, rule in rules.by_release[Version(version)].items() if rule}
    for path in random.sample(sorted(known), count):
        yield nest(path, SAMPLES[random.choice(sorted(SAMPLES.keys() - {"null", *known[path]["types"]}))])


def test_a_sample_voids_a_claude_file(claude):
    samples = wrong_values(settings_schema.SETTINGS_RULES, claude.versions["claude"], len(SETTINGS))
    lay(claude, {name: starting("a", **sample) for name, sample in zip(SETTINGS, samples, strict=True)})
    assert not assert_agreement(claude)


def test_what_claude_forgives(claude):
    odd = [{"effortLevel": 3, "unheardOf": []}, {"env": {"A": 1, "B": True}}, {"permissions": {"allow": [3]}}]
    lay(claude, {name: starting(number, **odd[number]) for number, name in enumerate(SETTINGS)})
    assert len(assert_agreement(claude)) == len(odd)


@pytest.mark.parametrize(
    ("settings", "says"),
    [
        ({"sandbox": {"filesystem": {"allowWrite": "/tmp"}}}, "`sandbox.filesystem.allowWrite` is text, not a list"),
        ({"sandbox": {"excludedCommands": [1]}}, "an entry of `sandbox.excludedCommands` is 1, not text"),
        ({"worktree": {"baseRef": "main"}}, 'not "fresh" or "head"'),
        ({"disableAutoMode": True}, 'not "disable"'),
        ({"voice": True}, "not an object"),
        ({"cleanupPeriodDays": 0}, "a whole number"),
        ({"statusLine": {"command": "a"}}, "has no `type`"),
        ({"hooks": [{"event": "Stop"}]}, "`hooks` is a list"),
    ],
)
def test_claude_names_the_setting(machine, settings, says):
    machine.write(CLAUDE_SETTINGS, starting("a", **settings))
    [found] = findings_of(machine, "claude")
    assert (found.id, found.status.value) == ("config-rejected", "fail")
    assert says in found.message


def test_whether_codex_starts(any_real):
    any_real.write("home/.codex/hooks.json", starting("a"))
    refused = [
        *map(tomlkit.dumps, wrong_values(config_schema.SETTINGS_RULES, any_real.versions["codex"], 10)),
        *('profile = "a"', 'approval_policy = "ask"', 'approval_policy = "untrusted"', 'model_provider = "a"'),
        *("[mcp_servers.a]\nargs = []", '[model_providers.a]\nname = "a"\nwire_api = "chat"', "[[hooks]]\na = 1"),
    ]
    accepted = [
        *('[profiles.a]\nmodel = "a"', 'approval_policy = "on-failure"', "unheard_of = 1", 'model_provider = "ollama"'),
        '[otel.exporter.otlp-http]\nendpoint = "http://127.0.0.1:1"\nprotocol = "json"',
        *("[features.multi_agent_v2]\nenabled = true", '[tui]\nnotifications = ["a"]'),
    ]
    for text in refused + accepted:
        any_real.write(CONFIG, text)
        [hook] = [hook for hook in subject_of(any_real, "codex").loaded.hooks if hook.command]
        starts = any_real.run("codex", "features", "list").returncode == 0
        assert starts == (not hook.dropped_by) == (text in accepted), text


def test_a_list_of_hooks_is_to_be_deleted(machine):
    machine.write(CONFIG, '[[hooks]]\nevent = "Stop"\ncommand = "a"\n')
    [found] = findings_of(machine, "codex")
    assert found.fix.text.startswith("Delete each [[hooks]] block")
