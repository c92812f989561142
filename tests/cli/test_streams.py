"""What an agent's shell tool gives tt: pipes for output, and the null device for input."""

import subprocess

from tests.setups import CLAUDE_SETTINGS, group


def as_an_agent(machine, *arguments):
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    variables = {"PYTHONIOENCODING": None, "PYTHONUTF8": None, "EDITOR": "absent-editor"}
    with machine.start(*machine.tt_argv, *arguments, env=variables, **streams) as process:
        shown = process.communicate(timeout=120)[0]
    return process.returncode, shown.decode("utf-8")


def test_a_pipe_gets_utf8(machine):
    assert machine.tt("note", "--title", "Café", stdin="Jiří likes café.").returncode == 0
    assert "Jiří likes café." in as_an_agent(machine, "ask", "likes")[1]


def test_ascii_still_wins(machine):
    machine.write(CLAUDE_SETTINGS, {"hooks": {"Stop": [group("absent-é")]}})
    assert "absent-\\xe9" in as_an_agent(machine, "--ascii", "hooks")[1]


def test_the_null_device_is_not_asked_for_consent(machine):
    status, shown = as_an_agent(machine, "install")
    assert (status, "Pass --yes" in shown) == (1, True)


def test_the_null_device_gets_no_editor(machine):
    status, shown = as_an_agent(machine, "note", "--title", "Money is cents")
    assert (status, "absent-editor" in shown) == (1, False)
