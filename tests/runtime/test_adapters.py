import json

import pytest

from tests.runtime.bench import PAYLOADS, tool, write

RECORDED = {
    "claude/PostToolUse.Agent": [],
    "claude/PostToolUse.Bash": ["command pass"],
    "claude/PostToolUse.Bash.in-subagent": ["command pass"],
    "claude/PostToolUse.Edit": ["edit a.txt"],
    "claude/PostToolUse.Glob": ["search ."],
    "claude/PostToolUse.Grep": ["search ."],
    "claude/PostToolUse.Read": ["read a.txt"],
    "claude/PostToolUse.Skill": ["skill demo"],
    "claude/PostToolUse.Write": ["edit b.txt"],
    "claude/PostToolUseFailure.Bash": ["command fail"],
    "claude/PostToolUseFailure.Read": [],
    "claude/SessionEnd.other.from-plugin-install": [],
    "claude/SessionStart.clear": ["session-start clear"],
    "claude/SessionStart.compact": [],
    "claude/SessionStart.fork": ["session-start fork"],
    "claude/SessionStart.startup": ["session-start startup"],
    "claude/Stop": ["stop"],
    "claude/SubagentStart": ["agent general-purpose"],
    "claude/UserPromptExpansion.slash": ["skill demo"],
    "claude/UserPromptSubmit": ["prompt"],
    "claude/UserPromptSubmit.slash": ["prompt"],
    "codex/PostToolUse-Bash": ["read docs/a.md", "command unknown"],
    "codex/PostToolUse-Bash-code_mode": ["read docs/a.md", "command unknown"],
    "codex/PostToolUse-Bash-exit7": ["command unknown"],
    "codex/PostToolUse-Bash-workdir": ["read docs/a.md", "command unknown"],
    "codex/PostToolUse-apply_patch": ["edit docs/a.md"],
    "codex/PostToolUse-apply_patch-heredoc_patch": ["edit h.md"],
    "codex/PostToolUse-mcp__demo__echo": [],
    "codex/PostToolUse-spawn_agent-v1": [],
    "codex/SessionStart-compact": [],
    "codex/SessionStart-resume": ["session-start resume"],
    "codex/SessionStart-startup-ephemeral": ["session-start startup"],
    "codex/Stop": ["stop"],
    "codex/SubagentStart-v1": ["agent default"],
    "codex/UserPromptSubmit": ["prompt"],
    "codex/UserPromptSubmit-v1-in_subagent": [],
}
PATCH = "*** Begin Patch\n*** Update File: a\n*** Move to: b c\n+*** Add File: no\n*** Delete File: d\n*** End Patch"


def prompt(text, **more):
    return {"hook_event_name": "UserPromptSubmit", "prompt": text, **more}


@pytest.mark.parametrize("name", RECORDED)
def test_payloads_of_the_real_hosts(bench, name):
    host = "codex" if name.startswith("codex") else "claude-code"
    folder = "/home/user/proj" if host == "codex" else "/home/user/project"
    text = (PAYLOADS / f"{name}.json").read_text().replace(folder, bench.project.as_posix())
    assert bench.fire(text.encode(), host) == b""
    assert (bench.seen(), bench.failures()) == (RECORDED[name], [])
    assert all((e["host"], e["session"]) == (host, json.loads(text)["session_id"]) for e in bench.events())


@pytest.mark.parametrize(
    ("payload", "expected"),
    [
        (prompt("<task-notification>\n<task-id>1"), []),
        (tool("MultiEdit", file_path="docs/a.md"), ["edit docs/a.md"]),
        (tool("NotebookEdit", notebook_path="n.ipynb"), ["edit n.ipynb"]),
        (tool("Grep", pattern="x", path="docs"), ["search docs"]),
        (tool("Read", file_path="../secret.md"), []),
        (tool("Read", file_path=".git/HEAD"), []),
        (tool("Read", file_path="a\0b"), []),
        (tool("Read", file_path=["docs/a.md"]), []),
        (tool("Skill", skill="two\nlines"), ["skill unknown"]),
        (tool("Bash", command="cat docs/a.md ./docs/a.md"), ["read docs/a.md", "command pass"]),
        (tool("Bash", command="make", run_in_background=True), ["command unknown"]),
        (tool("Bash", command="x") | {"tool_response": {"returnCodeInterpretation": "None"}}, ["command unknown"]),
        (tool("Bash", "PostToolUseFailure", command="x") | {"error": "Timed out"}, ["command unknown"]),
        (tool("PowerShell", command="gc docs\\a.md"), ["read docs/a.md", "command pass"]),
        (tool("mcp__filesystem__read_text_file", path="docs/a.md"), ["read docs/a.md"]),
        (tool("mcp__local-fs__read_multiple_files", paths=["docs/a.md", "gone", 1]), ["read docs/a.md"]),
        (tool("mcp__filesystem__search_files", path="docs", pattern="x"), ["search docs"]),
        (tool("mcp__filesystem__get_file_info", path="docs/a.md"), []),
        (tool("mcp__github__read_file", path="docs/a.md"), []),
    ],
)
def test_claude_code(bench, payload, expected):
    bench.fire(payload)
    assert (bench.seen(), bench.failures()) == (expected, [])


def test_claude_code_reports_the_folder_after_a_success_and_before_a_failure(bench):
    command = "cd docs && cat a.md"
    bench.fire(tool("Bash", command=command) | {"cwd": str(bench.project / "docs")})
    bench.fire(tool("Bash", "PostToolUseFailure", command=command) | {"error": "Exit code 1"})
    assert bench.seen() == ["read docs/a.md", "command pass", "read docs/a.md", "command fail"]


def test_only_claude_code_can_be_the_desktop_app(bench):
    for host in ("claude-code", "codex"):
        bench.fire(prompt("hi"), host, env={"CLAUDE_CODE_ENTRYPOINT": "claude-desktop"})
    assert [event["host"] for event in bench.events()] == ["claude-desktop", "codex"]


def test_a_patch_edits_every_file_in_its_headers(bench):
    bench.fire(tool("apply_patch", command=PATCH), "codex")
    bench.fire(tool("apply_patch", command=PATCH) | {"tool_target_is_remote": True}, "codex")
    assert bench.seen() == ["edit a", "edit b c", "edit d"]


@pytest.mark.parametrize(
    ("output", "edits"),
    [("Success. Updated the following files:\n", ["edit a", "edit b c", "edit d"]), ("command not found", [])],
)
def test_a_patch_inside_a_script_counts_if_it_applied(bench, output, edits):
    bench.fire(tool("Bash", command=f"ls; apply_patch '{PATCH}'") | {"tool_response": output}, "codex")
    assert bench.seen() == [*edits, "command unknown"]


def test_a_dollar_word_is_kept_only_if_it_names_a_skill(bench):
    codex_home = bench.root / "elsewhere"
    write(bench.home / ".agents/skills/tt/SKILL.md")
    write(bench.project / ".codex/skills/folder/SKILL.md", '---\r\nname: "declared"\r\n---\r\n')
    write(codex_home / "plugins/cache/market/kit/1.0/skills/plug/SKILL.md")
    write(bench.home / ".agents/skills/empty/notes.md")
    text = "$tt, $declared: $folder $hunter2 $empty $kit:plug $plug $tt $ $../tt"
    bench.fire(prompt(text, transcript_path=str(codex_home / "sessions/2026/r.jsonl")), "codex")
    assert bench.seen() == ["prompt", "skill tt", "skill declared", "skill kit:plug"]


def test_no_text_of_the_user_is_stored(bench):
    bench.fire(prompt("hunter2 $hunter2"), "codex")
    bench.fire(tool("Bash", command="KEY=hunter2 grep hunter2 docs/a.md hunter2") | {"tool_response": "hunter2"})
    bench.fire(tool("Write", file_path="b.md", content="hunter2"))
    bench.fire({"hook_event_name": "SessionStart", "source": "hunter2"})
    bench.fire(b'{"prompt": "hunter2')
    assert len(bench.events()) == 6
    assert b"hunter2" not in bench.stored()
    assert bench.root.name.encode() not in bench.stored()
