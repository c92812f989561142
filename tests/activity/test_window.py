import json
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest

from tests.activity.support import AWKWARD, Tmux, answer, eventually, read, record
from tests.lab.variables import WINDOWS
from tt_hooks.activity.watch.launchers import Job, launchers
from tt_hooks.environment import Environment
from tt_hooks.hosts.fake_model import Shell
from tt_hooks.platform.linux import Linux
from tt_hooks.platform.macos import MacOS
from tt_hooks.platform.windows import Windows

pytestmark = pytest.mark.skipif(WINDOWS, reason="the stand-ins for terminals are shell scripts")


@pytest.fixture
def awkward(machine):
    """The project, moved to a folder whose name is code to a shell, to tmux, to AppleScript and to cmd."""
    machine.project = machine.project.rename(machine.home / AWKWARD)
    return machine.project


def stand_ins(machine, *names, script="exit 1"):
    for name in names:
        (machine.bin / name).write_text(f"#!/bin/sh\n{script}\n")
        (machine.bin / name).chmod(0o755)


def offered(machine, platform, argv, **variables):
    variables |= {"PATH": str(machine.bin)}
    environment = Environment(platform(), variables, machine.home, machine.project, machine.data, machine.data)
    return {launcher.name: launcher for launcher in launchers(environment, Job("tt watch", argv, ("TT_HOME", "GONE")))}


@contextmanager
def screen(machine):
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-nolisten", "unix", "-noreset"]
    with machine.start(*command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield {"DISPLAY": f":{server.stdout.readline().strip()}"}
        finally:
            server.terminate()


def test_tmux_gets_one_pane_on_the_callers_history(machine, tmux, awkward):
    tmux.open(":", width=200)
    machine.data = machine.home / "moved = tt"
    inside = {"TMUX": f"{machine.root}/tmux,0,0", "TMUX_PANE": "%0", "TT_HOME": machine.data}
    record(machine, read("docs/mine.md"))
    with ThreadPoolExecutor() as pool:
        calls = pool.map(lambda _: answer(machine, "watch", "--window", env=inside)["window"], range(2))
    assert sorted(calls) == ["already-open", "opened"]
    assert tmux("list-panes", "-F", "#{pane_id} #{pane_active}").splitlines() == ["%0 1", "%1 0"]
    assert AWKWARD in tmux.shows("mine.md", "-t", "%1")
    tmux("send-keys", "-t", "%1", "q")
    assert eventually(lambda: len(tmux("list-panes").splitlines()) == 1)
    assert answer(machine, "watch", "--window", env=inside)["window"] == "opened"


@pytest.mark.parametrize("has_network", [False, True])
def test_a_sandboxed_agent_gets_one_pane_or_the_command(real, has_network):
    """Codex's sandbox has a read-only home, and reaches tmux only if it may use the network."""
    real.require("tmux")
    real.tt("install", "--yes", "--trust")
    call = Shell(f"TMUX={real.root}/tmux,0,0 {shlex.join(real.tt_argv)} watch --window")
    flags = ["-c", f"sandbox_workspace_write.network_access={json.dumps(has_network)}"]
    with closing(Tmux(real)) as tmux:
        tmux.open(":", width=200)
        outputs = real.codex([call, call], flags=flags).outputs
        assert ["Run this in a terminal" in output for output in outputs] == [not has_network] * 2
        assert eventually(lambda: len(tmux("list-panes").splitlines()) == 1 + has_network)


def test_xterm_gets_one_window_once_the_others_have_failed(machine, awkward):
    machine.require("Xvfb", "xterm", "xdotool")
    stand_ins(machine, "gnome-terminal", "konsole")
    with screen(machine) as display:

        def windows():
            return machine.run("xdotool", "search", "--name", "tt watch", env=display).stdout.split()

        assert "Opened tt watch in xterm" in machine.tt("watch", "--window", env=display).stdout
        assert "already open" in machine.tt("watch", "--window", env=display).stdout
        [window] = windows()
        machine.run("xdotool", "mousemove", "--window", window, "50", "50", env=display)
        assert eventually(lambda: machine.run("xdotool", "key", "q", env=display) and not windows())


def test_without_a_terminal_it_prints_a_command_that_works(machine, awkward):
    done = machine.tt("watch", "--window")
    notice, change_folder, watch = done.stdout.splitlines()
    assert (done.returncode, "Run this in a terminal" in notice) == (0, True)
    assert machine.sh(f"{change_folder}; pwd; {watch} --help", cwd=machine.root).stdout.startswith(f"{awkward}\nUsage")
    assert not machine.data.exists()


def test_linux_prefers_the_terminal_in_use(machine):
    stand_ins(machine, "tmux", "gnome-terminal", "konsole", "xterm")
    assert not offered(machine, Linux, ["tt"])
    found = offered(machine, Linux, [AWKWARD, "watch"], DISPLAY=":9", KONSOLE_VERSION="1", TMUX="x")
    assert list(found) == ["tmux", "konsole", "gnome-terminal", "xterm"]
    assert found["konsole"].invocation[1:] == ["--separate", "--workdir", str(machine.project), "-e", AWKWARD, "watch"]
    assert found["gnome-terminal"].invocation[2:] == [f"--working-directory={machine.project}", "--", AWKWARD, "watch"]


def test_applescript_gets_the_command_as_an_argument(machine, awkward):
    stand_ins(machine, "osascript")
    assert list(offered(machine, MacOS, ["tt"])) == ["Terminal"]
    tell = "import json, os, sys; print(json.dumps([os.getcwd(), *map(os.getenv, ('TT_HOME', 'GONE')), sys.argv[1]]))"
    found = offered(machine, MacOS, [sys.executable, "-c", tell, AWKWARD], TERM_PROGRAM="iTerm.app", TT_HOME=AWKWARD)
    assert list(found) == ["iTerm2", "Terminal"]
    for launcher in found.values():
        _, _, script, line = launcher.invocation
        assert "item 1 of argv" in script
        assert str(machine.home) not in script
        told = machine.sh(line, cwd=machine.root, env={"GONE": "stale"}).stdout
        assert json.loads(told) == [str(awkward), AWKWARD, None, AWKWARD]


def test_windows_keeps_paths_out_of_what_it_parses(machine):
    stand_ins(machine, "wt.exe")
    terminal = offered(machine, Windows, [r"C:\a;b\tt.exe", "watch"], WT_SESSION="1")["Windows Terminal"]
    assert terminal.invocation[1:5] == ["-w", "0", "split-pane", "-V"]
    assert terminal.invocation[-4:] == ["-d", ".", r"C:\a\;b\tt.exe", "watch"]
    [start] = offered(machine, Windows, [r"C:\R&D %TEMP%\tt.exe", "watch"]).values()
    assert (
        start.invocation
        == r'"C:\Windows\System32\cmd.exe" /d /v:off /s /c "start "tt watch" "%TT_WORD_0%" "%TT_WORD_1%""'
    )
    assert start.variables == {"TT_WORD_0": r"C:\R&D %TEMP%\tt.exe", "TT_WORD_1": "watch"}
