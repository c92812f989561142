"""What tt does with Copilot CLI's files, without the program."""

import json
import os

import pytest

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the hooks are written for bash")

EXEC_FORM = {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "true", "args": ["x"]}]}]}}


def problems(machine, *args):
    found = machine.doctor(*args)
    return {each["id"] for each in found if each["host"] == "copilot" and each["status"] in ("warn", "fail", "error")}


def test_install_follows_copilot_home_never_blocks_and_leaves_nothing(machine):
    env = {"COPILOT_HOME": machine.path("home/moved")}
    theirs = machine.write("home/moved/hooks/tt.json", {"hooks": {"Stop": [{"bash": "true"}]}})
    before = theirs.read_bytes()
    assert machine.tt("install", "--host", "copilot", "--yes", env=env).returncode == 0
    events = json.loads(machine.path("home/moved/hooks/tt-hooks.json").read_text())["hooks"]
    assert not {name.lower() for name in events} & {"pretooluse", "permissionrequest"}
    assert machine.tt("uninstall", "--yes").returncode == 0
    assert [path for path in machine.path("home/moved").rglob("*") if path.is_file()] == [theirs]
    assert theirs.read_bytes() == before
    gone = machine.run("bash", "-c", events["Stop"][0]["bash"], stdin="{}")
    assert (gone.returncode, gone.stdout, gone.stderr) == (0, "", "")


def test_a_claude_file_is_judged_for_copilot_only_where_it_is_used(machine):
    machine.write("project/.claude/settings.json", EXEC_FORM)
    assert problems(machine) == problems(machine, "--project") == set()
    assert problems(machine, "--project", "--host", "copilot") == {"field-ignored"}
    machine.trust_project("copilot")
    assert "field-ignored" in problems(machine)
    machine.write("project/.github/hooks/a.json", {"version": 1, "hooks": {}})
    assert problems(machine, "--project") == {"field-ignored"}


@pytest.mark.parametrize(
    "name", ["home/.copilot/hooks/a.json", "project/.github/hooks/a.json", "project/.claude/settings.local.json"]
)
def test_a_hook_goes_off_and_comes_back(machine, name):
    machine.trust_project("copilot")
    handlers = [{"type": "command", "command": command} for command in ("sync", "date")]
    file = machine.write(name, {"hooks": {"Stop": [{"hooks": handlers}] if "claude" in name else handlers}})
    before = file.read_bytes()
    assert machine.tt("hooks", "off", "sync", "--yes").returncode == 0
    assert ("sync" in file.read_text(), "date" in file.read_text()) == (False, True)
    assert machine.tt("hooks", "on", "sync", "--yes").returncode == 0
    assert file.read_bytes() == before


@pytest.mark.parametrize(("key", "expected"), [("file_path", True), ("path", False)])
def test_a_script_is_held_against_copilots_payload(machine, key, expected):
    machine.write(
        "home/g.py", f"import json, sys\nif '.env' in json.load(sys.stdin)['tool_input']['{key}']:\n    sys.exit(2)\n"
    )
    machine.write(
        "home/.copilot/hooks/a.json", {"hooks": {"PreToolUse": [{"matcher": "Write", "bash": "python3 ~/g.py"}]}}
    )
    assert ("payload-key-unknown" in problems(machine)) is expected


def test_team_notes_wait_for_copilots_trust(machine):
    machine.tt("install", "--host", "copilot", "--yes")
    machine.write("project/.tt/learnings/a.md", "---\ntitle: Generated page\ntouches: [docs/a.md]\n---\nOKAPI\n")
    command = json.loads(machine.path("home/.copilot/hooks/tt.json").read_text())["hooks"]["PostToolUse"][0]["bash"]
    payload = {"hook_event_name": "PostToolUse", "session_id": "s", "cwd": str(machine.project), "tool_name": "Read"}
    stdin = json.dumps(payload | {"tool_input": {"path": "docs/a.md"}})
    assert machine.sh(command, stdin=stdin).stdout == ""
    machine.write("home/.copilot/config.json", f"// Managed\n{json.dumps({'trustedFolders': [str(machine.home)]})}")
    assert "OKAPI" in json.loads(machine.sh(command, stdin=stdin).stdout)["additionalContext"]


@pytest.mark.parametrize(("matcher", "expected"), [("bash", True), ("view", False)])
def test_the_two_spellings_are_one_event(machine, matcher, expected):
    events = {
        "postToolUse": [{"matcher": matcher, "bash": "sync"}],
        "PostToolUse": [{"matcher": "Bash", "bash": "sync"}],
    }
    machine.write("home/.copilot/hooks/a.json", {"hooks": events})
    assert ("hook-duplicated" in problems(machine)) is expected
    listed = json.loads(machine.tt("hooks", "--json", "--event", "PostToolUse", "--tool", "Bash").stdout)["hooks"]
    assert len(listed) == 1 + expected


@pytest.mark.parametrize(("matcher", "expected"), [("bash|view", False), ("^(bash|view)$", True), ("Bas.*", False)])
def test_a_regex_sees_only_claudes_names_under_a_pascal_case_event(machine, matcher, expected):
    machine.write("home/.copilot/hooks/a.json", {"hooks": {"PreToolUse": [{"matcher": matcher, "bash": "sync"}]}})
    assert ("matcher-never-matches" in problems(machine)) is expected


def test_a_script_without_the_run_bit_is_neither_a_fault_nor_tried(machine):
    machine.write("project/x.sh", "#!/bin/sh\n")
    machine.write("home/.copilot/hooks/a.json", {"hooks": {"preToolUse": [{"bash": "./x.sh"}]}})
    assert problems(machine, "--run", "--yes") == {"tt-not-installed"}
