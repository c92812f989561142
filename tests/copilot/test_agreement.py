"""Holds tt's model of Copilot CLI against the real one: which hooks fire, and what their answers do."""

import json
import os
import random

import pytest

from tt_hooks.hosts.fake_model import Read, Shell, Write

pytestmark = [pytest.mark.real_host, pytest.mark.skipif(os.name == "nt", reason="the hooks are written for bash")]

TOOL_EVENTS = ("preToolUse", "PreToolUse", "postToolUse", "PostToolUse")
EVENTS = (*TOOL_EVENTS, "sessionStart", "SessionStart", "agentStop", "Stop", "UserPromptSubmit", "stop", "AgentStop")
MATCHERS = (
    *("bash", "Bash", "*", "", ".*", "ba", "Ba.*", "ba.*", "Read|Bash", "view|bash", "Bash, Read", "Bash(cat:*)"),
    *("(", "^Bash$", "view", "BASH", 5),
)
FIELDS = (
    *({"timeoutSec": value} for value in (0, -1, "5", 9.5)),
    *({"timeout": 10}, {"type": "command"}, {"type": "agent"}, {"exec": "true"}, {"note": 1}, {"cwd": 1}),
    *({"env": {"A": "b"}}, {"env": {"A": 1}}, {"if": "Read(x)"}, {"args": ["x"]}),
)
DAMAGE = (
    lambda text: "\ufeff" + text,
    lambda text: "// Ours\n" + text,
    lambda text: text.replace('"version": 1', '"version": 2'),
    lambda text: text.replace('"version": 1', '"version": "1"'),
    lambda text: text.replace('"version": 1', '"disableAllHooks": true'),
    lambda text: text.replace('"hooks": {', '"hooks": {"sessionEnd": {}, ', 1),
    lambda text: text.replace('"hooks": {', '"hooks": {"other": 1, ', 1),
    lambda text: text[:-1] + ",}",
)


def generated_file(chance, name, entries):
    events = {}
    for number in range(entries):
        event = chance.choice(EVENTS + TOOL_EVENTS)
        handler = {chance.choice(("bash", "command")): f"echo {name}-{number} >>~/fired"}
        handler |= chance.choice(FIELDS) if chance.random() < 0.4 else {}
        item = {"hooks": [handler]} if chance.random() < 0.3 else handler
        if event in TOOL_EVENTS and chance.random() < 0.7:
            item["matcher"] = chance.choice(MATCHERS)
        events.setdefault(event, []).append(item)
    return json.dumps({"version": 1, "hooks": events})


def predicted(machine):
    def listed(*args):
        hooks = json.loads(machine.tt("hooks", "--json", *args).stdout)["hooks"]
        return [hook for hook in hooks if hook["loaded"] and hook["trusted"]]

    hooks = [hook for hook in listed() if hook["event"] not in TOOL_EVENTS] + listed("--tool", "bash")
    return {hook["command"].split()[1]: hook for hook in hooks}


@pytest.mark.parametrize("seed", [1, 2])
def test_the_hooks_that_fire_are_those_that_tt_lists(with_copilot, seed):
    machine, chance, written = with_copilot, random.Random(seed), {}
    for number in range(20):
        text = generated_file(chance, f"f{number}", 6)
        folder = chance.choice(("home/.copilot/hooks", "project/.github/hooks", "project/.github/hooks/more"))
        written[f"{folder}/f{number}.json"] = DAMAGE[number](text) if number < len(DAMAGE) else text
    settings = ("home/.copilot/", "home/.claude/", "project/.claude/", "project/.github/copilot/")
    for number, folder in enumerate(settings):
        written[f"{folder}settings.json"] = generated_file(chance, f"s{number}", 3)
    if seed == 2:
        for number, name in enumerate(list(written)[-len(settings) :]):
            sound = json.dumps({"hooks": {"Stop": [{"bash": f"echo c{number} >>~/fired"}]}})
            written[name], written[name.replace(".json", ".local.json")] = (
                f"// Ours\n{sound}",
                f"\ufeff{sound}".replace("echo c", "echo b"),
            )
    inner = [{"matcher": tool, "bash": f"echo inner-{tool} >>~/fired"} for tool in ("bash", "view")]
    written["home/.copilot/hooks/inner.json"] = json.dumps({"hooks": {"preToolUse": [{"hooks": inner}]}})
    for name in ("on", "off"):
        written[f"home/market/{name}/plugin.json"] = json.dumps({"name": name})
        written[f"home/market/{name}/hooks.json"] = json.dumps(
            {"hooks": {"Stop": [{"bash": f"echo {name} >>~/fired"}]}}
        )
    plugins = [{"name": name, "source": f"./{name}"} for name in ("on", "off")]
    machine.write(
        "home/market/.claude-plugin/marketplace.json", {"name": "m", "owner": {"name": "x"}, "plugins": plugins}
    )
    if seed == 1:
        market = {"m": {"source": {"source": "directory", "path": str(machine.path("home/market"))}}}
        chosen = {"extraKnownMarketplaces": market, "enabledPlugins": {"on@m": True, "off@m": False}}
        machine.write("project/.claude/settings.local.json", chosen)
    for name, text in written.items():
        machine.write(name, text)
    expected = predicted(machine)
    machine.copilot([Shell("true")])
    fired = set(machine.path("home/fired").read_text().split())
    assert len(fired) > 20
    surprises = {mark: mark in fired for mark in fired ^ expected.keys()}
    assert not surprises, [text for text in written.values() if any(f" {mark} " in text for mark in surprises)]


DENY = {"permissionDecision": "deny", "permissionDecisionReason": "no"}
ENVELOPE = {"hookSpecificOutput": {"hookEventName": "PreToolUse", **DENY}}
ANSWERS = [
    *((event, "", status) for event in ("preToolUse", "PermissionRequest") for status in (1, 2)),
    *((event, json.dumps(output), 0) for event in ("preToolUse", "PreToolUse") for output in (DENY, ENVELOPE)),
    ("PreToolUse", f"noise\n{json.dumps(DENY)}", 0),
    ("PreToolUse", json.dumps({"decision": "block", "reason": "no"}), 0),
    ("preToolUse", json.dumps({"continue": False}), 0),
    ("preToolUse", "{broken", 0),
    ("permissionRequest", json.dumps({"behavior": "deny", "message": "no"}), 0),
]


def test_tt_test_blocks_what_copilot_blocks(with_copilot):
    machine, events = with_copilot, {}
    for number, (event, output, status) in enumerate(ANSWERS):
        machine.write(f"home/{number}.out", output)
        command = f"if grep -q case-{number}-; then cat ~/{number}.out; exit {status}; fi"
        events.setdefault(event, []).append({"bash": command, "matcher": "bash"})
    events["preToolUse"].append({"matcher": "create", "bash": "exit 2"})
    machine.write("home/.copilot/hooks/a.json", {"version": 1, "hooks": events})
    commands = [f"touch case-{number}-" for number in range(len(ANSWERS))]
    turn = machine.copilot([*map(Shell, commands), Read("docs/a.md"), Write("b.md", "b")])
    assert "hello a" in turn.outputs[-2]
    assert not machine.path("project/b.md").exists()

    tables = ['[[test]]\nname = "read"\nread = "docs/a.md"\nexpect = "allow"\n']
    for number, (event, _, _) in enumerate(ANSWERS):
        expect = "allow" if machine.path(f"project/case-{number}-").exists() else "block"
        at = "PermissionRequest" if "ermission" in event else "PreToolUse"
        tables.append(
            f'[[test]]\nname = "{number}"\nshell = "{commands[number]}"\nevent = "{at}"\nexpect = "{expect}"\n'
        )
    machine.write("project/tt.toml", "".join(tables))
    done = machine.tt("test", "--yes", "--host", "copilot")
    assert done.returncode == 0, done.stdout + done.stderr
    # Some models write files with apply_patch, which that matcher misses.
    assert machine.tt("test", "--yes", "--edit", "b.md", "--expect", "block").returncode == 1


def test_tt_test_follows_copilot_on_prompts_and_stops(with_copilot):
    machine = with_copilot
    context = [{"bash": f"echo '{json.dumps({'additionalContext': text})}'"} for text in ("DISPLACED", "KEPT")]
    refusing = {"bash": "echo REFUSED >&2; exit 2"}
    events = {"userPromptSubmitted": [refusing, *context], "Stop": [refusing]}
    machine.write("home/.copilot/hooks/a.json", {"hooks": events})
    turn = machine.copilot()
    assert (len(turn.requests), turn.model_saw("KEPT"), turn.model_saw("DISPLACED")) == (1, True, False)

    def passes(table):
        machine.write("project/tt.toml", f'[[test]]\nname = "a"\n{table}\n')
        done = machine.tt("test", "--yes")
        assert not done.stderr
        return done.returncode == 0

    assert passes('prompt = "hello"\nexpect = "context"\nsays = "KEPT"')
    assert not passes('prompt = "hello"\nexpect = "context"\nsays = "DISPLACED"')
    assert passes('event = "Stop"\nexpect = "allow"')
