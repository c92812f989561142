"""The model of Codex against what Codex itself lists."""

import json
from contextlib import suppress
from random import Random

import pytest
import tomlkit

from tests.hosts import generated
from tests.hosts.modelling import subject_of
from tests.lab import CHECKOUT
from tests.setups import CODEX_CONFIG, CODEX_HOOKS, group, posix_only
from tt_hooks.hosts.codex.rules import EVENTS
from tt_hooks.hosts.codex.trust import key_of, state_key

pytestmark = posix_only

MATCHERS = ["", "*", "Bash", "Edit|Write", "^mcp__.*", "(", "(?=a)", "(?i)bash", "a{2}", "startup"]
OTHERS = [{"type": "prompt"}, {"type": "mcp_tool", "server": "s", "tool": "t"}, {"command": " "}, {"async": True}]
OTHERS += [{"type": "mcp_tool", "server": "s", "tool": "t", "input": {"b": 1, "a": ["é"]}}]
STATUSES = {None: {"trusted"}, "hook-untrusted": {"untrusted"}, "hook-modified": {"modified"}}


def assert_agreement(machine, cwd=None):
    listed = {hook["key"]: hook for hook in machine.codex_hooks(cwd) if hook["enabled"]}
    subject = subject_of(machine, "codex", cwd=cwd)
    ours = {
        key_of(hook).replace(f"{machine.root}/etc", "/etc"): hook
        for hook in subject.loaded.hooks
        if not hook.dropped_by
    }
    assert ours.keys() == listed.keys()
    for key, hook in ours.items():
        record = subject.host.trust.record(hook.event, hook.matcher, hook.handler)
        assert record["trusted_hash"] == listed[key]["currentHash"].split("/")[0], (hook.event, hook.handler)
        assert hook.timeout == listed[key]["timeoutSec"]
        assert listed[key]["trustStatus"] in STATUSES.get(hook.distrusted_by, {"untrusted", "modified"}) | {"managed"}
    return len(ours)


def test_every_recorded_hash(machine):
    recorded = json.loads((CHECKOUT / "tests/data/codex-hashes.json").read_bytes())
    trust = subject_of(machine, "codex").host.trust
    ours = {
        state_key("", (event, number, index))[1:]: trust.record(event, entry.get("matcher"), handler)["trusted_hash"]
        for event, groups in recorded["hooks"].items()
        for number, entry in enumerate(groups)
        for index, handler in enumerate(entry["hooks"])
    }
    assert len(ours) == 192
    assert ours == recorded["expected"]


@pytest.mark.parametrize("seed", range(6))
def test_generated_files_before_and_after_review(any_real, seed):
    random = Random(seed)

    def hooks():
        return {"hooks": generated.table(random, random.sample([*EVENTS, "Notification"], 3), MATCHERS, OTHERS)}

    files = [CODEX_HOOKS, "project/.codex/hooks.json", "project/docs/.codex/hooks.json"]
    for name in files:
        any_real.write(name, hooks())
    for number in range(9):
        root = f"home/.codex/plugins/cache/m/p{number}/1.0.0"
        declared = [{}, {"hooks": ["./own.json", "./hooks/hooks.json"]}, {"hooks": hooks()}][number % 3]
        any_real.write(f"{root}/.codex-plugin/plugin.json", {"name": f"p{number}", **declared})
        any_real.write(f"{root}/hooks/hooks.json", hooks())
        any_real.write(f"{root}/own.json", hooks())
    any_real.write(CODEX_CONFIG, "".join(f'[plugins."p{number}@m"]\nenabled = true\n' for number in range(9)))
    any_real.trust_project("codex")
    cwd = any_real.project / "docs"
    assert assert_agreement(any_real, cwd)
    any_real.trust_codex_hooks(cwd)
    any_real.write(random.choice(files), hooks())
    assert assert_agreement(any_real, cwd)
    with suppress(tomlkit.exceptions.ConvertError):  # TOML has no null.
        any_real.write("project/.codex/config.toml", tomlkit.dumps(hooks()))
    assert_agreement(any_real, cwd)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (CODEX_CONFIG, '[hooks.state]\na = "x"'),
        (CODEX_CONFIG, '[features]\nhooks = "true"'),
        (
            "etc/codex/requirements.toml",
            'allow_managed_hooks_only = true\n[[hooks.Stop]]\nhooks = [{type = "command", command = "x"}]',
        ),
        ("etc/codex/requirements.toml", "[features]\nhooks = false"),
    ],
)
def test_a_config_that_costs_the_users_hooks(real, name, text):
    real.write(CODEX_HOOKS, {"hooks": {"Stop": [group("true")]}})
    real.write(name, text)
    assert assert_agreement(real) == text.count("[[hooks")
