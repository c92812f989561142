"""tt's own and declared hooks on the real Gemini CLI. Its turns are slow, so each shows many things."""

import json

import pytest

from tests.gemini.support import PROJECT, USER, group, problems, succeed, trust, turn
from tt_hooks.hosts.fake_model import Call, Edit, Read, Shell, Write

pytestmark = pytest.mark.real_host

DECLARED = """
[[hook]]
name = "guard"
event = "PreToolUse"
tools = ["shell"]
script = "guard.py"
args = ["$HOME"]
hosts = ["gemini"]

[[hook]]
name = "brief"
event = "SessionStart"
script = "brief.sh"
hosts = ["gemini"]

[[hook]]
name = "no-script"
event = "UserPromptSubmit"
script = "gone.py"
hosts = ["gemini"]

[[hook]]
name = "no-program"
event = "PreToolUse"
script = "broken.sh"
hosts = ["gemini"]
"""
GUARD = """
import json, sys
command = json.load(sys.stdin)["tool_input"]["command"]
print("{}")
if "forbidden" in command:
    print("Never", sys.argv[1], 'say "that".', file=sys.stderr)
    sys.exit(2)
"""


def test_one_turn_is_recorded_informed_and_guarded(gemini):
    trust(gemini)
    theirs = group("""echo '{"hookSpecificOutput": {"additionalContext": "THEIR-CONTEXT"}}'""")
    gemini.write(USER, {"hooks": {"AfterTool": [theirs]}})
    settings = gemini.write(PROJECT, '// Ours.\n{\n  "ui": {} // Plain.\n}\n')
    before = settings.read_bytes()
    gemini.write("project/tt.toml", DECLARED)
    gemini.write("project/guard.py", GUARD)
    gemini.write("project/brief.sh", "echo PLAIN-BRIEF\n")
    gemini.write("project/broken.sh", "no-such-program\n")
    succeed(gemini, "install", "--host", "gemini", "--yes")
    succeed(gemini, "install", "--project", "--yes")
    succeed(
        gemini, "note", "--title", "Keep the greeting in lower case", "--touches", "docs/a.md", stdin="Tests read it."
    )

    steps = [
        Read("docs/a.md"),
        Read("docs/none.md"),
        Edit("docs/a.md", "hello a", "hello b"),
        Write("docs/c.md", "c\n"),
        Call("run_shell_command", {"command": "cat c.md; echo Exit Code: 1", "dir_path": "docs"}),
        Shell("exit 3"),
        Shell("touch forbidden"),
    ]
    played = turn(gemini, steps)

    assert "Keep the greeting" in played.outputs[0]
    assert "THEIR-CONTEXT" in played.outputs[0]
    assert played.model_saw("PLAIN-BRIEF")
    assert 'Never $HOME say "that".' in played.outputs[-1]
    assert not gemini.path("project/forbidden").exists()
    events = [event for event in gemini.events() if event["kind"] not in ("learning", "note")]
    assert [
        (event["kind"], event.get("path") or event.get("outcome")) for event in events if event["host"] == "gemini"
    ] == [
        ("session-start", None),
        ("prompt", None),
        ("read", "docs/a.md"),
        ("edit", "docs/a.md"),
        ("edit", "docs/c.md"),
        ("read", "docs/c.md"),
        ("command", "pass"),
        ("command", "fail"),
        ("stop", None),
        ("session-end", None),
    ]
    [denial] = map(json.loads, succeed(gemini, "log", "--json").splitlines())
    assert (denial["event"], denial["outcome"], denial["message"]) == (
        "BeforeTool",
        "blocked",
        'Never $HOME say "that".',
    )

    succeed(gemini, "uninstall", "--project", "--yes")
    assert settings.read_bytes() == before


def test_smoke_passes_whatever_the_sign_in_and_leaves_no_session(gemini):
    gemini.write(USER, {"security": {"auth": {"selectedType": "oauth-personal"}}})
    succeed(gemini, "install", "--host", "gemini", "--yes")
    assert problems(gemini) == []
    succeed(gemini, "smoke", "--host", "gemini", "--yes")
    left = [
        path for path in gemini.path("home/.gemini").rglob("*") if "smoke" in path.name or path.name == "projects.json"
    ]
    assert left == []
