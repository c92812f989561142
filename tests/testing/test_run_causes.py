"""tt doctor --run names the cause behind a failure."""

import shlex
import sys

from tests.setups import CLAUDE_SETTINGS, CODEX_HOOKS, group, posix_only, trust_everything

pytestmark = posix_only


def python(code):
    return shlex.join([sys.executable, "-Sc", f"import json, os, sys; {code}"])


def said(machine, id):
    return [found["message"] for found in machine.doctor("--run", "--yes") if found["id"] == id]


def test_each_crash_has_its_cause(machine):
    causes = {
        "no module `absent`": "import absent",
        "variable ABSENT is not set": "os.environ['ABSENT']",
        "key `user_prompt`, which is not in what Claude Code sends": "json.load(sys.stdin)['user_prompt']",
        "`rules.txt` does not exist": "open('rules.txt')",
        "the program `absent` is not found": "sys.exit(os.system('abs' + 'ent') >> 8)",
    }
    machine.write(CLAUDE_SETTINGS, {"hooks": {"UserPromptSubmit": [group(*map(python, causes.values()))]}})
    messages = "\n".join(said(machine, "run-crashes"))
    assert [cause for cause in causes if cause not in messages] == []


def test_a_block_that_comes_of_a_crash_is_told_from_a_refusal(machine):
    hooks = group(f"{python('import absent')} || exit 2", "echo no >&2; exit 2")
    machine.write(CLAUDE_SETTINGS, {"hooks": {"UserPromptSubmit": [hooks]}})
    crash, refusal = said(machine, "run-blocks")
    assert "no module `absent`" in crash
    assert "objects" in refusal


def test_a_codex_hook_gets_a_transcript_in_the_shape_of_codex(machine):
    reads = "assert all('payload' in json.loads(line) for line in open(json.load(sys.stdin)['transcript_path']))"
    machine.write(CODEX_HOOKS, {"hooks": {"Stop": [group(python(reads))]}})
    trust_everything(machine)
    assert [message.partition(" in ")[0] for message in said(machine, "run")] == ["Stop ran"]
