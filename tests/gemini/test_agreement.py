"""tt's model of Gemini CLI, held against the program in one turn for hook files and one for answers."""

import json
import random
import shlex

import pytest

from tests.gemini.support import PROJECT, USER, extension, group, handler, trust, turn
from tt_hooks.hosts.fake_model import Shell

pytestmark = pytest.mark.real_host

EVENTS = ("SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent", "PreToolUse", "beforeTool")
MATCHERS = (None, None, None, "", "*", "shell", " run_shell_command ", "Bash", "(", "startup", "startup|resume", ".*")
CHANGES = (*[{}] * 6, {"type": "Command"}, {"type": "prompt"}, {"args": ["x"]}, {"name": "off"}, {"note": 1})
ANSWERS = {
    "silent-2": "exit 2",
    "reason-2": "echo no >&2; exit 2",
    "stdout-2": "echo no; exit 2",
    "cancelled-2": "echo {}; echo no >&2; exit 2",
    "text-1": "echo no >&2; exit 1",
    "text-3": "echo no >&2; exit 3",
    "silent-3": "exit 3",
    "missing": "no-such-program",
    "killed": "echo no; kill -9 $$",
    "deny": """echo '{"decision": "deny", "reason": "no"}'""",
    "block-1": """echo '{"decision": "block"}'; exit 1""",
    "on-stderr": """echo '{"decision": "deny"}' >&2""",
    "after-noise": """echo hi; echo '{"decision": "deny"}'""",
    "claudes": """echo '{"hookSpecificOutput": {"permissionDecision": "deny"}}'""",
    "number-2": "echo 5; exit 2",
}


def generated(chance, label):
    hooks = {}
    for number in range(20):
        entry = handler(f"touch ~/fired/{label}{number}") | chance.choice(CHANGES)
        matcher = chance.choice(MATCHERS)
        item = entry if chance.random() < 0.1 else group("", matcher) | {"hooks": [entry]}
        hooks.setdefault(chance.choice(EVENTS), []).append(item)
    return {"hooks": hooks}


def test_generated_hooks_fire_where_tt_test_runs_them(gemini):
    chance, fired = random.Random(1), gemini.path("home/fired")
    trust(gemini)
    gemini.write(USER, "// Mine.\n" + json.dumps(generated(chance, "user") | {"hooksConfig": {"disabled": ["off"]}}))
    gemini.write(PROJECT, generated(chance, "project"))
    gemini.write("project/.gemini/hooks.json", generated(chance, "unread"))
    for name in ("good", "other", "disabled"):
        extension(gemini, name, generated(chance, name))
    extension(gemini, "comment", "// Mine.\n" + json.dumps(generated(chance, "comment")))
    extension(gemini, "bare", generated(chance, "bare")["hooks"])
    extension(gemini, "unversioned", generated(chance, "unversioned"), {"name": "unversioned"})
    gemini.write("home/.gemini/extensions/extension-enablement.json", {"disabled": {"overrides": ["!/*"]}})

    def names_fired(act):
        fired.mkdir()
        act()
        names = {file.name for file in fired.iterdir()}
        gemini.sh(f"rm -r {shlex.quote(str(fired))}")
        return names

    def try_each_event():
        for event in EVENTS[:5]:
            gemini.tt("test", "--host", "gemini", "--event", event, "--yes")

    real = names_fired(lambda: turn(gemini, [Shell("true")]))
    assert 15 < len(real) < 80
    assert names_fired(try_each_event) == real


def test_tt_test_blocks_what_the_program_blocks(gemini):
    trust(gemini)
    branches = "".join(f"*'touch {name}\"'*) {answer};;\n" for name, answer in ANSWERS.items())
    gemini.write("home/answer.sh", f"case $(cat) in\n{branches}esac\n")
    gemini.write(USER, {"hooks": {"BeforeTool": [group(". ~/answer.sh")]}})
    turn(gemini, [Shell(f"touch {name}") for name in ANSWERS])
    real = {name: "allow" if gemini.path(f"project/{name}").exists() else "block" for name in ANSWERS}
    assert set(real.values()) == {"allow", "block"}

    cases = (f'[[test]]\nname = "{name}"\nshell = "touch {name}"\nexpect = "{real[name]}"\n' for name in ANSWERS)
    gemini.write("project/tt.toml", "".join(cases))
    done = gemini.tt("test", "--host", "gemini", "--yes", "--json")
    assert {result["test"]: result["outcome"] for result in json.loads(done.stdout)["results"]} == real
