"""Hostile files end in "not analysed", under a cap on CPU time and address space."""

import json
import os
import sys

import pytest

from tests.hosts.modelling import findings_of
from tests.setups import group, handler

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on address space")
CAPPED = 'ulimit -t 60; ulimit -v 1000000; exec "$@"'
FILES = {"claude": "project/.claude/settings.json", "codex": "project/.codex/hooks.json"}
COMMANDS = {
    "doubling": "a=xx; " + "a=$a$a; " * 60 + "cat $a",
    "doubling of unset names": "a=$X; " + "a=$a$a; " * 60 + "eval $a",
    "doubling through echo": "a=xx; " + "a=$(echo $a $a); " * 60,
    "doubling in defaults": "a=xx; " + "a=${b:-$a$a}; " * 60,
    "doubling of shells": """export a='sh -c "$a"; sh -c "$a"'; sh -c "$a" """,
    "many options": "a='-a -a '; " + "a=$a$a; " * 11 + "env $a $a $a true",
    "subshells": "( " * 4000 + "true" + " )" * 4000,
    "substitutions": "echo " + '"$(echo ' * 400 + "a" + ')"' * 400,
    "loops": "while true; do " * 900 + "true" + "; done" * 900,
    "wrappers": "env " * 1900 + "true",
    "length": "true; " * 100_000,
}
MATCHERS = {
    "loops": ".*" * 20 + "!",
    "nested loops": "((.*)*)*!",
    "choices": "(.|.|.|.)*!",
    "options": ".?" * 200 + "!",
    "counts": "((){999999999}){999999999}!",
    "nesting": "(" * 4900 + "!" + ")" * 4900,
    "length": ".|" * 100_000,
}


def capped(machine, *args):
    # glibc reserves 64 MiB of address space for each thread's arena.
    done = machine.run("sh", "-c", CAPPED, "sh", *machine.tt_argv, *args, "--json", env={"MALLOC_ARENA_MAX": "1"})
    assert done.returncode in (0, 1), (done.returncode, done.stderr[-1000:])
    report = json.loads(done.stdout)
    assert "check-crashed" not in ids(report), done.stdout[:3000]
    return report


def ids(report):
    return [found["id"] for found in report.get("findings", ())]


def hooks(*groups):
    return {"hooks": {"PreToolUse": list(groups)}}


def plugin(machine, content):
    for host in FILES:
        machine.write(f"home/p/.{host}-plugin/plugin.json", {"name": "p"})
    machine.write("home/p/hooks/hooks.json", content)
    return machine.path("home/p")


def test_commands_that_grow_are_not_analysed(machine):
    content = hooks(*(group(command) for command in COMMANDS.values()))
    machine.write(FILES["claude"], content)
    assert ids(capped(machine, "doctor")).count("command-not-analysed") == len(COMMANDS)
    assert [hook["runnable"] for hook in capped(machine, "hooks")["hooks"]] == [None] * len(COMMANDS)
    report = capped(machine, "doctor", "--plugin", plugin(machine, content))
    assert ids(report).count("command-not-analysed") == 2 * len(COMMANDS)


def test_matchers_that_backtrack_are_not_analysed(machine):
    content = hooks(*(group("true", matcher=matcher) for matcher in MATCHERS.values()))
    machine.write(FILES["claude"], content)
    judged = [id for id in ids(capped(machine, "doctor")) if id in ("not-analysed", "matcher-invalid")]
    assert len(judged) == len(MATCHERS)
    listed = capped(machine, "hooks", "--tool", "NotebookEdit")["hooks"]
    assert {hook["runnable"] for hook in listed} == {None}
    assert "not-analysed" in ids(capped(machine, "doctor", "--plugin", plugin(machine, content)))


def test_blank_lines_cost_nothing(machine):
    content = hooks(*(group("\n" * 19_000 + f"echo {number}") for number in range(20)))
    assert not [id for id in ids(capped(machine, "doctor", "--plugin", plugin(machine, content))) if "analysed" in id]


def test_a_linear_engine_gives_the_answer(machine):
    machine.trust_project("codex")
    machine.write(FILES["codex"], hooks(*(group("true", matcher=".*" * 20 + end) for end in ("!", "patch"))))
    [listed] = capped(machine, "hooks", "--tool", "apply_patch")["hooks"]
    assert listed["matcher"].endswith("patch")


@pytest.mark.parametrize("matcher", ["^mcp__.*__.*(write|create|delete).*$", "^((?!Read).)*$", "(Multi)?Edit|Write"])
def test_everyday_regexes_are_analysed(machine, matcher):
    machine.write(FILES["claude"], hooks(group("true", matcher=matcher)))
    assert "not-analysed" not in [found.id for found in findings_of(machine, "claude")]


@pytest.mark.parametrize(
    "content",
    [
        lambda: hooks({"hooks": [{}] * 900_000}),
        lambda: hooks({"matcher": "A" * 1_000_000, "hooks": [handler("true")] * 5000}),
        lambda: {"hooks": {"A" * 1_000_000: [group("true")] * 5000}},
        lambda: hooks(*(group("true", matcher=rf"\w{{200}}{number}") for number in range(5000))),
    ],
    ids=["handlers", "repeated matcher", "repeated event", "regexes"],
)
def test_a_file_with_too_much_in_it_is_not_analysed(machine, content):
    for file in FILES.values():
        machine.write(file, json.dumps(content()))
    assert ids(capped(machine, "doctor")).count("not-analysed") == 2


def test_thousands_of_hooks_are_all_judged(machine):
    machine.write(FILES["claude"], hooks(*(group(f"/gone/{number}.sh") for number in range(3000))))
    assert ids(capped(machine, "doctor")).count("script-missing") == 3000


def test_aliases_in_front_matter_are_not_multiplied(machine):
    one = f"&h {{type: command, command: {'a' * 30_000}}}"
    machine.write("project/.claude/agents/a.md", f"---\nhooks:\n  Stop:\n  - hooks: [{one}{', *h' * 6000}]\n---\n")
    levels = "".join(f"  l{n + 1}: &l{n + 1} [{f'*l{n}, ' * 9}]\n" for n in range(30))
    machine.write("project/.claude/agents/b.md", f"---\nhooks:\n  l0: &l0 [a]\n{levels}---\n")
    assert {"not-analysed", "config-unparseable"} <= set(ids(capped(machine, "doctor")))


def test_a_huge_tree_of_commands_is_not_searched_to_its_end(machine):
    for number in range(2001):
        machine.path(f"project/.claude/commands/{number}").mkdir(parents=True)
    assert "not-analysed" in ids(capped(machine, "doctor"))


def test_pipes_and_devices_are_not_read(machine):
    os.mkfifo(machine.path("project/pipe.sh"), 0o755)
    machine.path("project/zero.sh").symlink_to("/dev/zero")
    machine.path("project/.claude/agents").mkdir(parents=True)
    os.mkfifo(machine.path("project/.claude/agents/a.md"))
    commands = [f"{start}{name}.sh" for start in ("./", "sh ./", ". ./") for name in ("pipe", "zero")]
    machine.write(FILES["claude"], hooks(*map(group, commands)))
    assert len(capped(machine, "hooks")["hooks"]) == len(commands)


def test_running_out_of_time_is_said(machine, monkeypatch):
    machine.write(FILES["claude"], hooks(group("true")))
    monkeypatch.setattr("tt_hooks.hosts.limits.SECONDS", -1)
    assert "not-analysed" in [found.id for found in findings_of(machine, "claude")]
