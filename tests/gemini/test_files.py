"""Installing, examining and managing hooks for Gemini CLI, without starting it."""

import json
import os
import shutil

import pytest

from tests.gemini.support import PROJECT, USER, commands_in, extension, group, problems, succeed, trust

pytestmark = pytest.mark.skipif(os.name == "nt", reason="these hooks are written for bash")

OWN_HOOKS = "home/.gemini/extensions/tt/hooks/hooks.json"
COMMENTED = """// Mine.
{
  "hooks": {
    // Before every tool.
    "BeforeTool": [{"hooks": [{"type": "command", "name": "mine", "command": "true", "timeout": 30}]}] // Quick.
  }
}
"""
GUARD = '[[hook]]\nname = "guard"\nevent = "PreToolUse"\ntools = ["edit"]\nscript = "guard.py"\nhosts = ["gemini"]\n'


@pytest.fixture(autouse=True)
def trusted(machine):
    trust(machine)


def fire(machine, event, **fields):
    [command] = commands_in(machine.path(OWN_HOOKS), event)
    payload = {"hook_event_name": event, "session_id": "s1", "cwd": str(machine.project), **fields}
    return machine.run("bash", "-c", command, stdin=json.dumps(payload))


def test_a_moved_home_is_found_again_by_uninstall(machine):
    moved = machine.path("home/elsewhere")
    (moved / ".gemini").mkdir(parents=True)
    succeed(machine, "install", "--host", "gemini", "--yes", env={"GEMINI_CLI_HOME": moved})
    assert (moved / ".gemini/extensions/tt/skills/tt/SKILL.md").is_file()
    succeed(machine, "uninstall", "--yes")
    assert list((moved / ".gemini").iterdir()) == []


def test_an_end_is_recorded_once_and_a_lost_runtime_blocks_nobody(machine):
    succeed(machine, "install", "--host", "gemini", "--yes")
    for event in ("SessionStart", "SessionEnd", "SessionEnd", "SessionEnd"):
        fire(machine, event)
    assert [event["kind"] for event in machine.events()] == ["session-start", "session-end"]
    shutil.rmtree(machine.data)
    done = fire(machine, "BeforeAgent", prompt="hello")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_a_teams_note_waits_for_trust_in_the_folder(machine):
    succeed(machine, "install", "--host", "gemini", "--yes")
    succeed(machine, "init", "--yes")
    succeed(machine, "note", "--title", "This page is generated", "--touches", "docs/a.md", stdin="Edit OKAPI.")
    machine.commit("Add a note")
    clone = machine.home / "clone"
    machine.git("clone", "-q", machine.project, clone)
    read = {"cwd": str(clone), "tool_name": "read_file", "tool_input": {"file_path": "docs/a.md"}}
    parent = f'// Mine.\n{{"{machine.project}": "TRUST_PARENT"'
    machine.write("home/.gemini/trustedFolders.json", f'{parent}, "{clone}/././.": "DO_NOT_TRUST"}}')
    assert "OKAPI" not in fire(machine, "AfterTool", **read).stdout
    machine.write("home/.gemini/trustedFolders.json", f"{parent}}}")
    assert "OKAPI" in fire(machine, "AfterTool", **read).stdout


def test_a_missing_program_is_named_as_blocking(machine):
    machine.write(USER, {"hooks": {"BeforeAgent": [group("no-such-program")]}})
    [found] = problems(machine)
    assert found["id"] == "program-missing"
    assert "exits 127, so every prompt is blocked" in found["message"]


def test_a_script_is_read_by_geminis_rules(machine):
    denial = {"hookSpecificOutput": {"hookEventName": "BeforeTool", "permissionDecision": "deny"}}
    code = "import json, sys\nif 'rm' in json.load(sys.stdin)['tool_input']['command']:\n    print(json.dumps({}))\n"
    machine.write(USER, {"hooks": {"BeforeTool": [group("python3 ~/guard.py", "run_shell_command")]}})
    machine.write("home/guard.py", code.format(denial))
    assert [found["id"] for found in problems(machine)] == ["guard-cannot-block"]
    machine.write("home/guard.py", code.format({"decision": "deny", "reason": "No."}))
    assert problems(machine, "--run", "--yes") == []


def test_fix_off_and_on_keep_comments(machine):
    settings = machine.write(USER, COMMENTED)
    machine.tt("doctor", "--host", "gemini", "--fix", "--yes")
    repaired = COMMENTED.replace("30}", "30000}")
    assert settings.read_text() == repaired
    [name] = (hook["name"] for hook in json.loads(succeed(machine, "hooks", "--json"))["hooks"])
    succeed(machine, "hooks", "off", name, "--yes")
    assert "mine" not in settings.read_text()
    assert settings.read_text().count("//") == 3
    succeed(machine, "hooks", "on", name, "--yes")
    assert settings.read_text() == repaired


def test_an_extensions_hook_goes_on_the_list_of_disabled_hooks(machine):
    settings = machine.write(USER, "{\n  // Mine.\n}\n")
    extension(machine, "notes", {"hooks": {"AfterAgent": [group("true", name="note")]}})
    [name] = (hook["name"] for hook in json.loads(succeed(machine, "hooks", "--json"))["hooks"])
    succeed(machine, "hooks", "off", name, "--yes")
    assert json.loads(settings.read_text().replace("// Mine.", "")) == {"hooksConfig": {"disabled": ["note"]}}
    succeed(machine, "hooks", "on", name, "--yes")
    assert settings.read_text() == "{\n  // Mine.\n}\n"
    machine.write(USER, {"hooksConfig": {"disabled": ["other", "note"]}})
    succeed(machine, "hooks", "on", name, "--yes")
    assert json.loads(settings.read_text()) == {"hooksConfig": {"disabled": ["other"]}}


@pytest.fixture
def declared(machine):
    machine.write("project/tt.toml", f'{GUARD}timeout = "5s"\nargs = [\'a "b"\']\n')
    machine.write("project/guard.py", "import sys\nprint('No', sys.argv[1], file=sys.stderr)\nsys.exit(2)\n")
    succeed(machine, "install", "--project", "--yes")
    return machine.path(PROJECT)


def test_a_declared_hook_is_translated_and_passes_every_check(machine, declared):
    [entry] = json.loads(declared.read_text())["hooks"]["BeforeTool"]
    assert (entry["matcher"], entry["hooks"][0]["timeout"]) == ("^(replace|write_file)$", 5000)
    succeed(machine, "install", "--project", "--check")
    machine.commit("Declare a guard")
    assert [found for found in machine.doctor("--host", "gemini") if found["id"].startswith("windows")] == []
    assert problems(machine) == []
    succeed(machine, "doctor", "--project", "--strict")
    succeed(machine, "test", "--host", "gemini", "--edit", ".env", "--expect", "block", "--yes")


@pytest.mark.slow
def test_the_same_declared_command_serves_powershell(machine, declared):
    machine.require("pwsh")
    [command] = commands_in(declared, "BeforeTool")
    start = ("pwsh", "-NoProfile", "-Command", f"{command}; if ($LASTEXITCODE -ne 0) {{ exit $LASTEXITCODE }}")
    done = machine.run(*start)
    assert (done.returncode, done.stdout, done.stderr) == (2, "", 'No a "b"\n')
    machine.path("project/guard.py").unlink()
    assert machine.run(*start).returncode == 0
