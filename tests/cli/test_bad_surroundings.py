"""No path, argument, permission or environment gives a traceback or a hang."""

import json
import os
import shutil
import sys

import pytest

from tests.lab import CHECKOUT, tools
from tests.setups import CLAUDE_SETTINGS, group, posix_only
from tt_hooks.cli import COMMANDS

pytestmark = posix_only
needs_full_device = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")

# In an order in which each leaves something for the next.
CALLS = {
    "install": [["--yes", "--trust", "--statusline"], ["--project", "--yes"]],
    "init": [["--yes"]],
    "note": [["--title", "Money is cents", "--touches", "docs/a.md"]],
    "ask": [["money"]],
    "doctor": [["--fix", "--yes"]],
    "build": [["--yes"]],
    "watch": [["--window"]],
    "import": [["--yes"]],
    "prune": [["--yes"]],
    "smoke": [["--yes"]],
    "uninstall": [["--yes"]],
}
RUN_EACH = CHECKOUT / "tests" / "lab" / "run_each.py"
TEXT = '{"session_id": "Floats drift by a cent."}'
DECLARATION = '[[hook]]\nname = "guard"\nevent = "Stop"\nrun = ["true"]\n'
LONG, NOT_UTF8, HUGE = "x" * 5000, "caf\udce9", "9" * 30
PLACES = {
    "folders": [
        *("home/.claude", "home/.codex", "project/.claude", "project/.codex", "project/.tt", "project/dist"),
        "project/.trigger-tree",
    ],
    "files": [
        *(CLAUDE_SETTINGS, "home/.claude.json", "home/.codex/hooks.json", "home/.codex/config.toml"),
        *("project/tt.toml", "project/AGENTS.md", "project/CLAUDE.md"),
    ],
    "git": ["project/.git"],
    "own folders": ["data", "config"],
}


def every_call():
    return [[name, *flags] for name in dict.fromkeys([*CALLS, *COMMANDS]) for flags in CALLS.get(name, [[]])]


def without_privileges():
    """Root obeys permissions like anyone else once it gives up these capabilities."""
    if os.geteuid():
        return []
    tools.require("setpriv")
    return ["setpriv", "--bounding-set=-dac_override,-dac_read_search,-fowner", "--inh-caps=-all"]


def survives(machine, calls, before=(), full_streams=(), **options):
    request = json.dumps([calls, TEXT])
    done = machine.run(*before, sys.executable, RUN_EACH, *full_streams, stdin=request, timeout=600, **options)
    assert done.returncode == 0, done.stderr
    results = json.loads(done.stdout)
    assert_no_crash(calls, results)
    return results


def assert_no_crash(calls, results):
    found = []
    for call, (status, shown) in zip(calls, results, strict=True):
        if status not in (0, 1, 2) or "Traceback" in shown or "crashed" in shown:
            found.append(f"{str(call)[:80]} exits {status}:\n{shown[-700:]}")
    if found:
        pytest.fail("\n".join(found), pytrace=False)


@pytest.fixture
def machine(machine):
    machine.write("project/tt.toml", DECLARATION)
    return machine


def unreadable(path):
    path.touch() if path.suffix else path.mkdir()
    path.chmod(0)


def foreign(path):
    path.write_text("") if path.suffix else path.mkdir()
    if os.geteuid() == 0:
        os.chown(path, 12345, 12345)
    path.chmod(0o555)


def loop(path):
    path.symlink_to(path.name)


def pipe(path):
    os.mkfifo(path)


@pytest.mark.parametrize("spoil", [unreadable, foreign, loop, pipe])
@pytest.mark.parametrize("place", PLACES)
def test_a_spoilt_path(machine, place, spoil):
    for path in map(machine.path, PLACES[place]):
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
        path.parent.mkdir(parents=True, exist_ok=True)
        spoil(path)
    survives(machine, every_call(), without_privileges())


@pytest.mark.parametrize("name", [LONG, NOT_UTF8], ids=["overlong", "not UTF-8"])
@pytest.mark.parametrize("variables", ["TT_HOME", "CODEX_HOME CLAUDE_CONFIG_DIR", "HOME TMPDIR"])
def test_an_odd_folder_in_a_variable(machine, variables, name):
    survives(machine, every_call(), env=dict.fromkeys(variables.split(), machine.home / name))


def test_odd_arguments(machine):
    loop(machine.project / "loop")
    pipe(machine.project / "pipe")
    path_options = [["report", "-o"], ["build", "--yes", "--out"], ["doctor", "--plugin"], ["mcp", "--project"]]
    path_options += [
        ["import", "--yes"],
        ["ask"],
        ["check", "--base"],
        ["note", "--title", "Money is cents", "--touches"],
    ]
    calls = [[*option, path] for option in path_options for path in ("loop", "pipe", LONG, NOT_UTF8, "docs/a.md/x")]
    calls += [[*option, HUGE] for option in (["events", "--last"], ["ask", "money", "--limit"])]
    dated = (["events", "--since"], ["stats", "--since"], ["report", "--since"], ["prune", "--yes", "--older-than"])
    dates = ("999999y", f"{HUGE}d", "9999-12-31T23:59:59-23:59", "9999-12-31", "0001-01-01")
    calls += [[*option, date] for option in dated for date in dates]
    calls += [["note", "--title", NOT_UTF8], ["note", "--title", "A", "--replaces", LONG], ["hooks", "--tool", LONG]]
    survives(machine, calls)


def every_kind_of_output():
    return [*every_call(), ["doctor", "--json"], ["report", "-o", "-"], ["--help"], ["doctor", "--help"]]


@needs_full_device
@pytest.mark.parametrize("streams", [["1"], ["1", "2"]], ids=["stdout", "both"])
def test_a_stream_that_takes_nothing(machine, streams):
    results = survives(machine, every_kind_of_output(), full_streams=streams)
    assert results[-1][0] == 1, "the help must not have been written"


def test_closed_streams(machine):
    """Python notices these as it starts, so a fork would not do."""
    calls = every_kind_of_output()
    runs = [machine.run("sh", "-c", '"$@" >&- 2>&- <&-', "sh", *machine.tt_argv, *call) for call in calls]
    assert_no_crash(calls, [(done.returncode, done.stdout + done.stderr) for done in runs])


@needs_full_device
def test_a_full_disk_behind_stdout_is_named(machine):
    done = machine.run("sh", "-c", '"$@" >/dev/full', "sh", *machine.tt_argv, "doctor")
    assert (done.returncode, done.stderr.splitlines()[0]) == (1, "error: standard output: No space left on device")


def patched(machine, patch, *arguments):
    return machine.run(sys.executable, "-c", f"{patch}\nfrom tt_hooks.cli import main; main()", *arguments)


@pytest.mark.parametrize("name", COMMANDS)
def test_no_home_at_all(machine, name):
    # Without an account either, so that the real home cannot be found.
    patch = "import os, pwd; del os.environ['HOME']; pwd.getpwuid = {}.__getitem__"
    done = patched(machine, patch, name, *CALLS.get(name, [[]])[0])
    assert done.returncode == 2 or (done.returncode, "no home folder" in done.stderr) == (1, True)


def test_a_forked_run_gives_what_a_whole_one_does(machine):
    calls = [["note", "--title", "A", "--replaces", "gone"], ["hooks", "--json"], ["hooks", "--unknown"]]
    forked = json.loads(machine.run(sys.executable, RUN_EACH, stdin=json.dumps([calls, TEXT])).stdout)
    whole = [machine.tt(*call, stdin=TEXT) for call in calls]
    assert forked == [[done.returncode, done.stdout + done.stderr] for done in whole]


def test_a_system_error_names_its_file_and_cause(machine):
    patch = "import tt_hooks.cli.commands.hooks as h; h.present_hosts = lambda _: open('docs/a.md/x')"
    done = patched(machine, patch, "hooks", "--json")
    error = json.loads(done.stdout)["error"]
    assert (done.returncode, error["file"], error["message"]) == (1, "docs/a.md/x", "Not a directory")


def test_a_bug_exits_3_but_a_crashed_check_only_fails_the_doctor(machine):
    machine.write(CLAUDE_SETTINGS, {"hooks": {"Stop": [group("true")]}})
    done = patched(machine, "import tt_hooks.cli.commands.hooks as h; h.present_hosts = None", "hooks")
    assert (done.returncode, "Traceback" in done.stderr) == (3, True)
    done = patched(machine, "import tt_hooks.doctor.checks.console as c; c.check = None", "doctor")
    assert (done.returncode, "[check-crashed]" in done.stdout) == (1, True)


def test_a_report_goes_into_a_pipe_that_is_read(machine):
    done = machine.tt("report", "-o", "/dev/stdout")
    assert (done.returncode, "</html>" in done.stdout) == (0, True)
    pipe(machine.project / "pipe")
    assert "nothing is reading" in machine.tt("report", "-o", "pipe").stderr
