import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.setups import CLAUDE_SETTINGS, CODEX_CONFIG, group, handler, posix_only, write_config
from tt_hooks.changes.plan import Change, Owner
from tt_hooks.cli import COMMANDS
from tt_hooks.findings import Id

CHECKOUT = Path(__file__).parents[2]


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help_with_an_example(machine, name):
    done = machine.tt(name, "--help")
    assert re.search(rf"Examples?:\s+.*tt {name}", done.stdout)
    assert done.stdout.isascii()


@pytest.mark.parametrize("encoding", ["cp1250", "cp437", "cp932", "ascii"])
def test_a_narrow_console_gets_substitutes_and_escapes(machine, encoding):
    machine.write(CLAUDE_SETTINGS, {"hooks": {"Stop": [group("absent-🙂")]}})
    commands = (["install", "--yes"], ["doctor"], ["hooks"], ["events"], ["uninstall", "--yes"])
    results = [machine.tt(*command, env={"PYTHONIOENCODING": encoding}) for command in commands]
    assert [done.returncode for done in results] == [0, 1, 0, 0, 0]
    assert "  x " in results[1].stdout
    assert "absent-\\U0001f642" in results[2].stdout


@pytest.mark.parametrize("arguments", [["--ascii", "doctor"], ["doctor", "--ascii"]])
def test_ascii_can_be_forced(machine, arguments):
    assert not machine.tt("doctor", env={"PYTHONIOENCODING": "utf-8"}).stdout.isascii()
    assert machine.tt(*arguments, env={"PYTHONIOENCODING": "utf-8"}).stdout.isascii()


@pytest.mark.parametrize("arguments", [["doctor", "-v"], ["doctor", "--json"], ["hooks"], ["doctor", "--run"]])
def test_output_is_safe_to_paste(machine, arguments):
    commands = [f"{program} --token hunter2 {machine.home} '\x1b[2J'" for program in ("absent", "echo")]
    machine.write(CLAUDE_SETTINGS, {"hooks": {"Stop": [group(*commands)]}})
    shown = machine.tt(*arguments).stdout
    assert "--token ***" in shown
    assert not any(unsafe in shown for unsafe in ("hunter2", "\x1b", str(machine.home)))


def test_findings_can_be_picked_and_ignored(machine):
    absent = (handler(name, args=[]) for name in ("absent-a", "absent-b"))
    machine.write(CLAUDE_SETTINGS, {"hooks": {"Stop": [group(*absent)]}})
    assert [found["id"] for found in machine.doctor("--only", "program-missing")] == ["program-missing"] * 2
    assert machine.tt("doctor", "--only", "program-mising").returncode == 2
    write_config(machine, '[doctor]\nignore = ["tt-not-installed", { command = "absent-a" }]\n')
    report = json.loads(machine.tt("doctor", "--json").stdout)
    assert [found["hook"] for found in report["findings"] if found["status"] in ("warn", "fail")] == ["absent-b"]
    assert "3 ignored" in machine.tt("doctor").stdout.splitlines()[-1]


def test_every_finding_id_is_listed_and_documented():
    documented = re.findall(r"^\| `([a-z0-9-]+)` \|", (CHECKOUT / "docs/findings.md").read_text("utf-8"), re.MULTILINE)
    assert sorted(documented) == sorted(Id)
    source = "".join(path.read_text("utf-8") for path in (CHECKOUT / "src").rglob("*.py"))
    assert [id for id in Id if not re.search(rf'\bId\.{id.name}\b|Fault\(\s*"{id}"', source)] == []


def on_a_terminal(machine, *arguments, typed="", env=None):
    ours, theirs = os.openpty()
    with machine.start(*machine.tt_argv, *arguments, stdin=theirs, stdout=theirs, stderr=subprocess.STDOUT, env=env):
        os.close(theirs)
        os.write(ours, typed.encode())
        shown = b""
        try:
            while chunk := os.read(ours, 4096):
                shown += chunk
        except OSError:  # Linux's way of saying that the other end has closed.
            pass
    os.close(ours)
    return shown.decode()


@posix_only
@pytest.mark.parametrize(("typed", "trusted"), [("y\nn\n", False), ("y\ny\n", True)])
def test_trust_is_a_question_of_its_own(machine, typed, trusted):
    shown = on_a_terminal(machine, "install", typed=typed)
    assert shown.index("Make these changes?") < shown.index("tt_hook.py") < shown.index("Trust these hooks")
    assert machine.path(CODEX_CONFIG).exists() == trusted


@posix_only
def test_colour_is_for_terminals_that_want_it(machine):
    assert "\x1b[" in on_a_terminal(machine, "doctor", env={"TERM": "xterm", "NO_COLOR": None})
    assert "\x1b[" not in on_a_terminal(machine, "doctor", env={"TERM": "xterm", "NO_COLOR": "1"})


@posix_only
@pytest.mark.parametrize("redirection", [">&-", "2>&-", "<&-"])
@pytest.mark.parametrize("name", ["doctor", "stats"])
def test_a_closed_stream_is_no_failure(machine, name, redirection):
    done = machine.run("sh", "-c", f'"$@" {redirection}', "sh", *machine.tt_argv, name)
    assert (done.returncode, "Traceback" in done.stdout + done.stderr) == (0, False)


def test_a_new_empty_file_is_called_that_in_a_diff(tmp_path):
    assert Change(tmp_path / "empty", None, b"", Owner.USER).diff()[-1] == "@@ empty file @@"
