"""The doctor warns of text that was meant to arrive, and of nothing else."""

import json

import pytest

from tests.instructions.support import rows
from tests.setups import group, needs_symlinks

LONG = "Be brief.\n" * 2000
RULE = "project/.claude/rules/r.md"
BROKEN = {
    "cut": ({"project/AGENTS.md": LONG * 2}, "cut", 3277),
    "cut below": ({"project/AGENTS.md": LONG, "project/api/AGENTS.md": LONG}, "cut", 1277),
    "empty override": ({"project/AGENTS.md": "a", "project/AGENTS.override.md": ""}, "hidden", 1),
    "local file": ({"project/AGENTS.md": "a", "project/CLAUDE.local.md": "b"}, "hidden", 1),
    "utf-16": ({"project/CLAUDE.md": "a".encode("utf-16")}, "hidden", 1),
    "flattened link": ({"project/CLAUDE.md": "AGENTS.md", "project/AGENTS.md": "a"}, "hidden", 1),
    "mdc": ({RULE + "c": "a"}, "hidden", 1),
    "missing": ({"project/CLAUDE.md": "\ufeffa\r\n@docs/gone.md\r\n"}, "import", 2),
    "missing below": ({"project/api/CLAUDE.md": "@docs/a.md"}, "import", 1),
    "brackets": ({"project/CLAUDE.md": "(@docs/a.md)"}, "import", 1),
    "codex import": ({"project/AGENTS.md": "@docs/a.md"}, "import", 1),
    "dot": ({RULE: '---\npaths: ["./src/**"]\n---\na'}, "scope", 2),
    "globs": ({RULE: "---\ndescription: d\nglobs: src/**\n---\na"}, "scope", 3),
    "star": ({RULE: "---\npaths:\n  - **/*.ts\n---\na"}, "scope", 2),
}


def faults(machine, *args, **options):
    findings = machine.doctor(*args, **options)
    assert "check-crashed" not in [found["id"] for found in findings]
    return [(found["id"], found["line"]) for found in findings if found["id"].startswith("instructions-")]


def part_status(machine, **options):
    return [found["status"] for found in machine.doctor(**options) if found["id"] == "learnings-instructions"]


@pytest.mark.parametrize("name", BROKEN)
def test_a_fault_is_named_once_at_its_line(machine, name):
    files, kind, line = BROKEN[name]
    for path, content in files.items():
        machine.write(path, content)
    assert faults(machine, "--project") == [(f"instructions-{kind}", line)]


def test_what_is_deliberate_is_no_fault(machine):
    machine.write("project/AGENTS.md", "Ask @maria about @types/node, or write to a@b.md.")
    machine.write("project/CLAUDE.md", "@docs/a.md @~/mine.md @notes.local.md `@gone.md`\n```\n@gone.md\n```\n")
    machine.write("project/api/AGENTS.md", "a")
    machine.write("project/api/AGENTS.override.md", "b")
    machine.write(RULE, "---\nglobs: src/**\nalwaysApply: true\n---\n")
    assert faults(machine) == faults(machine, "--project") == []


def test_the_gate_fails_on_the_repository_and_not_on_the_machine(machine):
    machine.write("project/AGENTS.md", "a")
    machine.write("home/CLAUDE.md", "mine")
    assert faults(machine) == [("instructions-hidden", 1)]
    assert machine.tt("doctor", "--project", "--strict").returncode == 0
    machine.write("project/AGENTS.md", LONG * 2)
    done = machine.tt("doctor", "--project", "--strict", "--sarif")
    [result] = json.loads(done.stdout)["runs"][0]["results"]
    assert (done.returncode, result["ruleId"]) == (1, "instructions-cut")
    machine.write("project/.codex/config.toml", "project_doc_max_bytes = 65536\n")
    assert machine.tt("doctor", "--project", "--strict").returncode == 0


def test_the_learnings_part_is_not_green_behind_a_file_in_the_home(machine):
    machine.write("home/CLAUDE.md", "mine")
    assert "does not reach Claude Code" in machine.tt("init", "--yes").stdout
    assert part_status(machine) == ["warn"]
    machine.write("project/CLAUDE.md", "@AGENTS.md\n")
    assert part_status(machine) == ["ok"]


def test_init_mends_an_import_that_a_start_in_a_subfolder_loses(machine):
    machine.write("project/CLAUDE.md", "@AGENTS.md\n")
    machine.tt("init", "--yes")
    docs = machine.project / "docs"
    assert part_status(machine, cwd=docs) == ["warn"]
    machine.tt("init", "--yes", cwd=docs)
    assert part_status(machine, cwd=docs) == ["ok"]


def test_stats_calls_always_loaded_only_what_loads_at_the_start(machine):
    for name, text in {"CLAUDE.md": "a", "api/CLAUDE.md": "b", "api/AGENTS.md": "c"}.items():
        machine.write(f"project/{name}", text)
    machine.write(RULE, '---\npaths: ["./src/**"]\n---\na')
    files = json.loads(machine.tt("stats", "--json").stdout)["files"]
    assert [file["path"] for file in files if file["status"] == "always-loaded"] == ["CLAUDE.md"]


def test_the_table_has_a_row_for_each_file_and_host(machine):
    machine.write("project/AGENTS.md", LONG * 2)
    machine.write("project/api/CLAUDE.md", "a")
    text = " ".join(machine.tt("instructions").stdout.split())
    assert "cut at line 3,277 40,000 AGENTS.md" in text
    assert "never 1 api/CLAUDE.md" in text
    assert "on a touch 1 api/CLAUDE.md" in text
    assert list(rows(machine, "claude", "docs")) == ["project/AGENTS.md"]
    assert "outside the project" in machine.tt("instructions", "..").stderr


@needs_symlinks
def test_a_link_counts_as_its_target_and_a_loop_of_imports_ends(machine):
    machine.write("project/AGENTS.md", "@CLAUDE.md @AGENTS.md")
    machine.path("project/CLAUDE.md").symlink_to("AGENTS.md")
    assert {row["when"] for row in rows(machine, "claude").values()} == {"start"}
    assert faults(machine, "--host", "claude") == []
    machine.path("project/AGENTS.md").unlink()
    assert faults(machine, "--project") == [("instructions-hidden", 1)]


@pytest.mark.parametrize(
    ("host", "path", "content"),
    [
        ("copilot", ".github/copilot-instructions.md", "@docs/gone.md"),
        ("copilot", ".github/instructions/p.md", '---\napplyTo: "src/**"\n---\na'),
        ("gemini", "GEMINI.md", "@./missing.md"),
        ("gemini", "api/GEMINI.md", "@./missing.md"),
    ],
)
def test_a_hosts_own_instructions_bring_it_into_the_gate_and_shared_ones_do_not(machine, host, path, content):
    machine.write("project/AGENTS.md", "a")
    machine.write("project/.claude/settings.json", {"hooks": {"PreToolUse": [group("true") | {"matcher": ""}]}})

    def warned():
        return [(each["host"], each["id"].partition("-")[0]) for each in machine.doctor("--project") if each["host"]]

    assert warned() == []
    machine.write(f"project/{path}", content)
    assert warned() == [(host, "instructions")]
    assert machine.tt("doctor", "--project", "--strict").returncode == 1


def test_init_says_how_to_reach_gemini_only_where_it_is_used(machine):
    assert "Gemini" not in machine.tt("init", "--yes").stdout
    machine.write("home/.gemini/trustedFolders.json", {str(machine.project): "TRUST_FOLDER"})
    said = " ".join(machine.tt("init", "--yes").stdout.split())
    assert "Create GEMINI.md beside AGENTS.md, with the line `@./AGENTS.md`" in said
    machine.write("project/GEMINI.md", "@./AGENTS.md\n")
    assert part_status(machine) == ["ok"]
    assert faults(machine, "--project") == faults(machine, "--project", "--host", "copilot") == []
