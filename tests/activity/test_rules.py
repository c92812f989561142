"""Rules from tt.toml to the hook, tt stats, its tips and tt report."""

import json

import pytest

from tests.activity.support import ago, answer, by, record
from tests.activity.transcripts import backdate, configure, failure, transcript
from tests.setups import posix_only
from tt_hooks.activity.turns import Judge
from tt_hooks.documents import read_toml
from tt_hooks.errors import TtError
from tt_hooks.hosts.fake_model import Read, Shell, Write
from tt_hooks.manifests.project_file import project_file

TESTS = '[[rule]]\nname = "tests"\nwhen_edited = ["src/**"]\nthen_run = ["pytest"]\n'
API = '[[rule]]\nname = "api"\nwhen_edited = ["src/**"]\nread_first = ["docs/a.md"]\n'
STEPS = {
    "prompt": {"kind": "prompt"},
    "stop": {"kind": "stop"},
    "edit": {"kind": "edit", "path": "src/a.py", "needs_run": ["tests"], "needs_read": ["api"]},
    "other": {"kind": "edit", "path": "README.md"},
    "read": {"kind": "read", "path": "docs/a.md", "read_for": ["api"]},
    "pass": {"kind": "command", "outcome": "pass", "passed_for": ["tests"]},
    "fail": {"kind": "command", "outcome": "fail"},
    "pipe": {"kind": "command", "outcome": "pass", "unknown_for": ["tests"]},
    "slow": {"kind": "edit", "path": "src/b.py", "rules_unchecked": 1},
    "no-commands": {"kind": "capture", "off": ["command"]},
    "no-reads": {"kind": "capture", "off": ["read"]},
}


def steps(story):
    return [STEPS[word] for word in story.split()]


def counts(entry):
    return entry["kept"], entry["missed"], entry["unknown"]


def rules(machine, *flags):
    return by("name", answer(machine, "stats", *flags)["rules"])


@pytest.mark.parametrize(
    ("story", "rule", "expected"),
    [
        ("prompt edit pass stop", "tests", "kept"),
        ("prompt edit fail edit pass other pipe stop", "tests", "kept"),
        ("prompt edit stop pass stop", "tests", "kept"),
        ("prompt pass edit stop", "tests", "missed"),
        ("prompt edit pass edit stop", "tests", "missed"),
        ("prompt edit fail stop", "tests", "missed"),
        ("prompt edit stop prompt pass stop", "tests", "missed"),
        ("edit stop pass stop edit pass stop", "tests", "kept missed"),
        ("prompt edit pipe stop", "tests", "unknown"),
        ("prompt edit prompt edit", "tests", "unknown unknown"),
        ("prompt edit pass slow stop", "tests", "unknown"),
        ("prompt other stop", "tests", ""),
        ("prompt edit no-commands stop prompt edit pass stop", "tests", "capture-disabled kept"),
        ("prompt read edit stop", "api", "kept"),
        ("prompt edit read edit stop prompt edit stop", "api", "kept missed"),
        ("prompt no-reads stop prompt edit stop", "api", "capture-disabled"),
        ("prompt read no-commands edit stop", "api", "kept"),
    ],
)
def test_turns_are_judged_in_order_wherever_indexing_pauses(story, rule, expected):
    records = [{"time": "2026-01-01T00:00:00.000Z", "host": "h", **step} for step in steps(story)]
    for pause in range(len(records) + 1):
        first = Judge()
        first.add(records[:pause])
        second = Judge(first.saved())
        second.add(records[pause:])
        assert sorted(verdict for _, name, verdict in second.verdicts().elements() if name == rule) == expected.split()


def test_stats_and_report_count_by_host_and_period(machine):
    machine.write("project/tt.toml", TESTS + API.replace('"api"', '"<b>new"'))
    record(machine, *steps("prompt edit stop"), at=ago(days=9))
    record(machine, *steps("prompt edit"))
    assert counts(rules(machine)["tests"]) == (0, 1, 1)
    record(machine, *steps("pass stop"))
    record(machine, *steps("prompt edit pipe stop"), host="claude-code")
    record(machine, *steps("prompt edit stop"), host="claude-desktop", off=["command"])
    found = rules(machine)
    assert (counts(found["tests"]), found["tests"]["kept_rate"], found["<b>new"]["status"]) == (
        (1, 1, 1),
        0.5,
        "no-data",
    )
    assert {host["host"]: (counts(host), host["status"]) for host in found["tests"]["hosts"]} == {
        "codex": ((1, 1, 0), "measured"),
        "claude-code": ((0, 0, 1), "measured"),
        "claude-desktop": ((0, 0, 0), "capture-disabled"),
    }
    assert counts(rules(machine, "--since", "2d", "--host", "codex")["tests"]) == (1, 0, 0)
    assert "tests codex 1 1 0 50% kept" in " ".join(machine.tt("stats").stdout.split())
    page = machine.tt("report", "-o", "-").stdout
    assert "1 kept, 1 missed, 0 unknown (50% kept)" in page
    assert "&lt;b&gt;new" in page


def test_without_edits_a_rule_is_capture_disabled(machine):
    machine.write("project/tt.toml", TESTS)
    record(machine, *steps("prompt pass stop"), off=["edit"])
    assert rules(machine)["tests"]["status"] == "capture-disabled"


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (TESTS.replace("[[rule]]", "[rule]"), 1, "double brackets"),
        (TESTS.replace("then_run", "then_runs"), 4, "Did you mean `then_run`"),
        (TESTS.replace('["pytest"]', '"pytest"'), 4, "not a list"),
        (TESTS.replace("pytest", "lint && pytest"), 4, "not one plain command"),
        (TESTS.replace("src/**", "../src"), 3, "not a path inside"),
        (TESTS.replace("src/**", "!src"), 3, "a leading !"),
        (TESTS.replace('name = "tests"\n', ""), 1, "no `name`"),
        (TESTS.partition("then_run")[0], 1, "asks for nothing"),
        (TESTS * 2, 6, "two rules are named"),
        (TESTS * 51, 1, "more than 50"),
        (TESTS + "#" * 70_000, 1, "64 KiB"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_mistake_is_named_with_its_line(tmp_path, text, line, words):
    (tmp_path / "tt.toml").write_text(text)
    with pytest.raises(TtError) as caught:
        project_file(read_toml(tmp_path / "tt.toml"))
    assert words in f"{caught.value.reason} {caught.value.hint}"
    assert caught.value.line == line


def test_stats_go_on_and_say_which_rules_are_left_out(machine):
    machine.write("project/tt.toml", TESTS.replace("then_run", "run"))
    machine.write("project/docs/tt.toml", API)
    done = machine.tt("stats", "--json", cwd=machine.project / "docs")
    assert (done.returncode, len(json.loads(done.stdout)["rule_problems"])) == (0, 2)
    assert "tt.toml:4" in done.stderr
    assert "project's root" in " ".join(done.stderr.split())


def test_a_misspelt_table_is_not_taken_for_no_rules(machine):
    machine.write("project/tt.toml", TESTS.replace("[[rule]]", "[[rules]]"))
    assert "Did you mean `rule`" in " ".join(machine.tt("stats").stderr.split())


def test_a_file_of_rules_alone_troubles_no_other_command(machine):
    machine.write("project/tt.toml", TESTS)
    assert [found for found in machine.doctor("--project") if found["status"] in ("warn", "fail", "error")] == []


@posix_only
def test_tips_need_evidence_and_are_three_at_most(machine):
    machine.write("project/tt.toml", TESTS + API)
    machine.write("project/src/AGENTS.md", "Use tabs.\n")
    backdate(machine.write("home/lint.py", "pass\n"))
    configure(machine, "python3 ~/lint.py")
    for name in ("home/lint.py", "home/.claude/settings.json"):
        machine.run("touch", "-t", "202001010000", machine.path(name))
    record(machine, *steps("prompt edit stop " * 2))
    transcript(machine, *(failure(machine, "python3 ~/lint.py") for _ in range(9)))
    assert answer(machine, "stats")["tips"] == []

    record(machine, *steps("prompt edit stop " * 29))
    transcript(machine, *(failure(machine, "python3 ~/lint.py", ago=days * 90_000) for days in (2, 1)), name="old")
    tips = answer(machine, "stats")["tips"]
    assert [(tip["id"], tip["host"], tip["figure"]) for tip in tips] == [
        ("rule-missed", "codex", 31),
        ("instructions-unreached", "codex", 31),
        ("hook-failing", "claude-code", 11),
    ]
    assert machine.tt("stats").stdout.rstrip().endswith("tt log --failed --hook lint")

    machine.write("home/lint.py", "import sys\n")
    machine.write("config/config.toml", "[instructions]\nnested = true\n")
    assert [tip["id"] for tip in answer(machine, "stats")["tips"]] == ["rule-missed"] * 2


@posix_only
@pytest.mark.parametrize("host", ["claude-code", "codex"])
def test_real_turns(real, host):
    commands = {
        "plain": "bin/pytest -q",
        "echoed": "echo echoed",
        "piped": "bin/piped | tail -1",
        "failing": "bin/failing",
        "moved": "cd docs && ../bin/moved",
        "early": None,
    }
    programs = {name: "pytest" if name == "plain" else name for name in commands}
    tables = [TESTS.replace('"tests"', f'"{name}"').replace("pytest", programs[name]) for name in commands]
    real.write("project/tt.toml", "".join(tables) + API + API.replace('"api"', '"late"').replace("a.md", "b.md"))
    real.write("project/docs/b.md", "b\n")
    for name, program in programs.items():
        real.write(f"project/bin/{program}", f"#!/bin/sh\nexit {int(name in ('piped', 'failing'))}\n", 0o755)
    assert real.tt("install", "--yes", "--trust").returncode == 0
    before = [Read("docs/a.md"), Shell("bin/early"), Write("src/a.py", "x = 1\n"), Read("docs/b.md")]
    real.turn(host, [*before, *map(Shell, filter(None, commands.values()))])
    found = {name: counts(by("host", entry["hosts"])[host]) for name, entry in rules(real).items()}
    kept, missed, unknown = (1, 0, 0), (0, 1, 0), (0, 0, 1)
    assert found == {
        **dict.fromkeys(("plain", "moved", "api"), kept),
        **dict.fromkeys(("echoed", "failing", "early", "late"), missed),
        "piped": unknown,
    }
    assert "pytest" not in json.dumps(real.events())
