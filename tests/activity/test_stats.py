import json
import os
import sys
from pathlib import Path

import pytest

from tests.activity.support import ago, answer, by, read, record
from tests.lab.variables import WINDOWS
from tt_hooks.hosts.fake_model import Read, Shell

PERSONA = "---\nname: {}\ndescription: Reviews.\n---\nBe kind.\n"


def files(machine, *arguments):
    return by("path", answer(machine, "stats", *arguments)["files"])


def entry_statuses(entries):
    return {entry["name"]: (entry["uses"], entry["status"]) for entry in entries}


def test_heat_halves_every_thirty_days(machine):
    for days in (60, 30, 0):
        record(machine, read("docs/a.md"), at=ago(days=days))
    record(machine, {"kind": "edit", "path": "b.py"}, {"kind": "search", "path": "docs"}, read("c.py"))
    record(machine, read("future.py"), at=ago(days=-300), session="skewed")
    found = files(machine)
    assert {path: (file["reads"], file["edits"]) for path, file in found.items()} == {
        "docs/a.md": (3, 0),
        "b.py": (0, 1),
        "c.py": (1, 0),
        "future.py": (1, 0),
    }
    heats = {path: file["heat"] for path, file in found.items()}
    assert heats == pytest.approx({"docs/a.md": 1.75, "c.py": 1, "future.py": 1, "b.py": 0}, abs=0.01)
    assert found["docs/a.md"]["last_used"][:10] == found["c.py"]["last_used"][:10]


@pytest.mark.parametrize("has_git", [True, False])
def test_unread_docs_leave_out_what_a_host_loads_itself(machine, has_git):
    unread = ["README.md", "agents/helper.md", ".claude/agents/README.md", "docs/Guide.RST", "docs/quoted.md"]
    unread += ["api/AGENTS.md"]
    loaded = ["AGENTS.md", ".claude/rules/style.md", "docs/imported.md", "docs/deeper.md"]
    for path in (*unread, *loaded, "node_modules/x/README.md", ".claude/skills/s/SKILL.md", ".tt/learnings/n.md"):
        machine.write(f"project/{path}", "text\n")
    machine.write("project/agents/helper.md", PERSONA.format("helper"))
    machine.write("project/.claude/agents/reviewer.md", PERSONA.format("reviewer"))
    machine.write("project/CLAUDE.md", "See @docs/imported.md but not `@docs/quoted.md`.\n")
    machine.write("project/docs/imported.md", "@deeper.md @../CLAUDE.md\n")
    if has_git:
        machine.require("git")
        machine.write("project/.gitignore", "build/\n")
        machine.write("project/build/made.md", "text\n")
    else:
        machine.path("project/.git").rename(machine.root / "records")
    record(machine, read("docs/a.md"))
    stats = answer(machine, "stats")
    assert stats["unread_docs"] == sorted(unread)
    assert stats["doc_coverage"] == pytest.approx(1 / 7, abs=0.001)
    assert {file["path"] for file in stats["files"] if file["status"] == "always-loaded"} == {*loaded, "CLAUDE.md"}
    assert all(by("path", stats["files"])[path]["reads"] == 0 for path in unread)
    assert [persona["name"] for persona in stats["personas"]] == ["reviewer"]


def test_personas_and_skills_are_shown_used_or_not(machine):
    machine.write("project/.claude/agents/file-name.md", PERSONA.format('"reviewer"'))
    machine.write("project/.claude/agents/notepad.md", "\ufeff" + PERSONA.format("tester").replace("\n", "\r\n"))
    machine.write("home/.claude/agents/mine.md", PERSONA.format("mine"))
    machine.write("project/.claude/skills/ship/SKILL.md", PERSONA.format("ship"))
    machine.write("project/.agents/skills/port/SKILL.md", PERSONA.format("port"))
    uses = [("agent", "reviewer"), ("agent", "reviewer"), ("agent", "Explore"), ("skill", "tt")]
    record(machine, *({"kind": kind, "name": name} for kind, name in uses), host="claude-desktop")
    stats = answer(machine, "stats")
    assert entry_statuses(stats["personas"]) == {
        "reviewer": (2, "used"),
        "tester": (0, "unused"),
        "mine": (0, "unused"),
    }
    assert entry_statuses(stats["other_agents"]) == {"Explore": (1, "used")}
    assert entry_statuses(stats["skills"]) == {"tt": (1, "used"), "ship": (0, "unused"), "port": (0, "no-data")}
    assert "never used  tester" in machine.tt("stats").stdout


def test_what_was_not_captured_is_not_called_unused(machine):
    machine.write("project/.claude/agents/reviewer.md", PERSONA.format("reviewer"))
    record(machine, {"kind": "prompt"}, host="claude-code")
    record(machine, {"kind": "capture"}, host="claude-code", off=["agent", "read"])
    # Neither of these could have seen a read or one of Claude Code's personas.
    record(machine, {"kind": "ask"}, host="claude-code", session="without-hooks")
    record(machine, {"kind": "prompt"}, off=["read"])
    stats = answer(machine, "stats")
    assert stats["events"] == 3
    assert entry_statuses(stats["personas"]) == {"reviewer": (0, "capture-disabled")}
    assert (stats["unread_docs"], stats["doc_coverage"]) == ([], None)
    assert stats["files"][0]["status"] == stats["capture"]["read"]["status"] == "capture-disabled"
    told = machine.tt("stats").stdout
    assert "no doc is called unread" in told
    assert "read: capture-disabled in 2 of 2 sessions" in told


def test_rates_leave_out_sessions_that_could_not_see(machine):
    record(machine, *[read("docs/a.md")] * 4, session="on")
    record(machine, read("docs/a.md"), session="half")
    record(machine, {"kind": "stop"}, session="half", off=["read"])
    record(
        machine,
        *({"kind": "command", "outcome": outcome} for outcome in ("pass", "pass", "pass", "fail", "unknown")),
        session="on",
    )
    [host] = answer(machine, "stats")["hosts"]
    assert host["capture"]["read"] == {"status": "captured", "sessions_on": 1, "sessions_off": 1, "per_session": 4}
    assert host["commands"] == {"pass": 3, "fail": 1, "unknown": 1, "pass_rate": 0.75}
    assert host["events"]["read"] == 5


def test_an_empty_history_judges_nothing(machine):
    assert files(machine)["docs/a.md"]["status"] == "no-data"
    assert "Nothing has been recorded" in machine.tt("stats").stdout


@pytest.mark.parametrize("is_off", [True, False])
def test_the_doctor_reports_personas_whose_capture_is_off(machine, is_off):
    machine.env["TT_HOME"] = str(machine.home / "tt")
    machine.write("home/tt/config.toml", f"[capture]\n{'agent' if is_off else 'prompt'} = false\n")
    machine.write("project/.claude/agents/reviewer.md", PERSONA.format("reviewer"))
    machine.tt("install", "--yes")
    warnings = [found["message"] for found in machine.doctor("--only", "capture") if found["status"] == "warn"]
    assert ["reviewer" in message for message in warnings] == [True] * is_off


def test_learnings_are_counted_by_host_and_shown_by_title(machine):
    assert machine.tt("note", "--title", "Prices are cents", stdin="Never floats.").returncode == 0
    [note] = answer(machine, "stats")["learnings"]
    record(machine, {"kind": "learning", "name": note["name"], "via": "prompt"}, {"kind": "ask"})
    stats = answer(machine, "stats")
    assert [(entry["title"], entry["uses"]) for entry in stats["learnings"]] == [("Prices are cents", 1)]
    assert {host["host"]: tuple(host["learnings"].values()) for host in stats["hosts"]} == {
        "codex": (1, 0, 1),
        "cli": (0, 1, 0),
    }


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["--since", "2h"], {"now"}),
        (["--since", "1w"], {"now", "earlier"}),
        (["--since", f"{ago(days=20):%Y-%m-%d}"], {"now", "earlier", "old"}),
        (["--host", "claude"], {"earlier", "old"}),
        (["--host", "claude-desktop", "--host", "codex"], {"now", "old"}),
    ],
)
def test_a_period_or_host_can_be_chosen(machine, arguments, expected):
    record(machine, read("old"), at=ago(days=10), host="claude-desktop")
    record(machine, read("earlier"), at=ago(hours=3), host="claude-code")
    record(machine, read("now"))
    assert {path for path, file in files(machine, *arguments).items() if file["reads"]} == expected
    assert {event["path"] for event in machine.events(*arguments)} == expected


def test_a_bad_period_is_a_usage_error(machine):
    done = machine.tt("stats", "--since", "soon")
    assert (done.returncode, "7d" in done.stderr) == (2, True)


def test_names_stay_text_on_any_console(machine):
    record(machine, read("\x1b[2Jżółć.md"), {"kind": "skill", "name": "\x1b]0;title\x07"})
    done = machine.tt("stats", env={"PYTHONIOENCODING": "ascii"})
    assert done.returncode == 0, done.stderr
    assert r"\x1b[2J\u017c" in done.stdout
    assert "\x1b" not in done.stdout


@pytest.mark.parametrize("is_indexed", [False, True])
def test_real_sessions_are_counted_from_inside_the_sandbox(real, is_indexed):
    """Codex's sandbox has a read-only home."""
    real.tt("install", "--yes", "--trust")
    real.claude([Read("docs/a.md")])
    if is_indexed:
        answer(real, "stats")
    tt = f"{Path(sys.executable).as_posix()} -m tt_hooks"
    real.codex([Shell("cat docs/a.md"), Shell(f"{tt} stats --json > s.json; {tt} report --json > r.json")])
    stats = json.loads((real.project / "s.json").read_bytes())
    assert stats["files"][0]["reads"] == 2
    assert {host["host"] for host in stats["hosts"]} == {"codex", "claude-code"}
    assert json.loads((real.project / "r.json").read_bytes())["ok"]


def test_what_is_called_always_loaded_is_what_claude_code_loads(real):
    mentions = {
        "stop": "See @{}.",
        "comma": "See @{}, then go.",
        "bracket": "(see @{})",
        "section": "@{}#top",
        "two words": "@{}",
        "bold": "**@{}**",
        "comment": "<!-- @{} -->",
        "fenced": "~~~\n@{}\n~~~",
        "address": "me@{}",
        "hop1": "@{}",
    }
    paragraphs = (form.format(f"docs/{name}.md".replace(" ", "\\ ")) for name, form in mentions.items())
    real.write("project/CLAUDE.md", "\n\n".join(paragraphs))
    real.write("project/.gitignore", "CLAUDE.local.md\n")
    real.write("project/CLAUDE.local.md", "@docs/local.md\n")
    onward = {f"hop{number}": f"@hop{number + 1}.md" for number in range(1, 7)}
    names = {*mentions, *onward, "local"}
    for name in names:
        real.write(f"project/docs/{name}.md", f"Text of {name}.\n\n{onward.get(name, '')}\n")
    turn, found = real.claude(), files(real)
    loaded = {name for name in names if turn.model_saw(f"Text of {name}.")}
    assert {name for name in names if found[f"docs/{name}.md"]["status"] == "always-loaded"} == loaded
    assert "local" in loaded


def test_a_narrow_terminal_keeps_each_row_on_one_line(machine, tmux):
    record(machine, read("docs/a.md"), host="claude-desktop")
    tmux.tt("stats", width=40)
    rows = [row.split() for row in tmux.shows("restored").splitlines()]
    assert ["1.0", "1", "0", "docs/a.md"] in rows
    assert ["claude-desktop", "1", "1", "0"] in rows


@pytest.mark.skipif(WINDOWS, reason="needs modes")
@pytest.mark.parametrize("command", ["stats", "events", "report", "prune"])
def test_a_history_that_cannot_be_read_does_not_pass_for_a_quiet_one(machine, command):
    unprivileged = []
    if os.geteuid() == 0:
        machine.require("setpriv")
        unprivileged = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"]
    journal = record(machine, read("docs/a.md"))
    for path, status, words in ((journal, 0, "Leaving out 1 journal"), (machine.data, 1, "history cannot be read")):
        path.chmod(0)
        done = machine.run(*unprivileged, *machine.tt_argv, command)
        path.chmod(0o700)
        assert (done.returncode, words in done.stderr) == (status, True), done.stderr


def test_no_json_holds_a_secret(machine):
    record(machine, read("ghp_" + "a1" * 18 + ".md"))
    assert machine.events()[0]["path"] == next(iter(files(machine))) == "***.md"
