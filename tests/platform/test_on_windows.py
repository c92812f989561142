"""What only Windows, or Wine, can show. A hook counts as having run when its event is on record."""

import json
import os
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from tests.lab import AWKWARD_USER, NEWEST, releases
from tests.lab.variables import WINDOWS, WINE
from tests.setups import CLAUDE_PLUGIN_HOOKS, CODEX_HOOKS, group, handler, install, load, statuses, uninstall
from tests.smoke.support import ALL_OK, python_command, row_statuses, smoke
from tt_hooks.hosts.fake_model import Call, Read, Shell
from tt_hooks.platform import current_platform
from tt_hooks.platform.processes import run_bounded

pytestmark = pytest.mark.skipif(not WINDOWS, reason="needs Windows; scripts/wine.sh is the next best")

NPM_SHIM = '@ECHO off\r\nSET dp0=%~dp0\r\n"node"  "%dp0%\\node_modules\\@openai\\codex\\bin\\codex.js" %*\r\n'


def fire_read(machine, path, session="s"):
    """Starts Claude Code's hook as the host does."""
    [ours] = load(machine, CLAUDE_PLUGIN_HOOKS)["hooks"]["PostToolUse"][0]["hooks"]
    payload = {"hook_event_name": "PostToolUse", "session_id": session, "cwd": str(machine.project)}
    payload |= {"tool_name": "Read", "tool_input": {"file_path": path}}
    machine.run(ours["command"], *ours["args"], stdin=json.dumps(payload, ensure_ascii=False))


def reads(machine):
    return [event["path"] for event in machine.events() if event["kind"] == "read"]


def tt_on_python(machine, interpreter, *arguments, **options):
    code = f"import sys, tt_hooks.cli; sys._base_executable = {str(interpreter)!r}; tt_hooks.cli.main()"
    return machine.run(sys.executable, "-c", code, *arguments, **options)


def another_python(machine, name):
    """A working interpreter in a folder of this name."""
    machine.run(sys.executable, "-m", "venv", "--without-pip", machine.root / name)
    return machine.root / name / "Scripts" / "python.exe"


def test_every_spelling_of_a_path_is_one_path(make_machine):
    machine = make_machine(AWKWARD_USER)
    install(machine, "--host", "claude")
    file = str(machine.write("project/docs/Příliš.md", ""))
    spellings = [file, file.upper(), file.lower().replace("\\", "/"), f"\\\\?\\{file}", "docs\\Příliš.md"]
    for spelling in spellings:
        fire_read(machine, spelling)
    assert reads(machine) == ["docs/Příliš.md"] * len(spellings)


def test_parallel_hooks_lose_nothing(machine):
    install(machine, "--host", "claude")
    names = [machine.write(f"project/{number}.md", "").name for number in range(24)]
    with ThreadPoolExecutor(12) as pool:
        list(pool.map(lambda name: fire_read(machine, name), names))
    assert sorted(reads(machine)) == sorted(names)


@pytest.mark.skipif(WINE, reason="Wine has no junctions")
def test_a_junction_in_place_of_the_journals_is_refused(machine):
    import _winapi

    install(machine, "--host", "claude")
    shutil.rmtree(machine.path("data/journal"), ignore_errors=True)
    (elsewhere := machine.root / "elsewhere").mkdir()
    _winapi.CreateJunction(str(elsewhere), str(machine.path("data/journal")))
    fire_read(machine, "docs/a.md")
    assert list(elsewhere.iterdir()) == []
    assert statuses(machine.doctor(), "storage") == ["fail"]


def test_an_upgrade_goes_through_while_files_are_open(machine):
    install(machine, "--trust")
    before, stub = machine.path(CODEX_HOOKS).read_bytes(), machine.path("data/runtime/tt_hook.py")
    [current] = stub.parent.glob("v-*")
    stub.write_bytes(stub.read_bytes().replace(current.name.encode(), b"v-previous"))
    [bundle] = current.rename(current.with_name("v-previous")).glob("*.pyc")
    with stub.open("rb"), bundle.open("rb"), machine.write("data/runtime/v-oldest/held", "").open("rb"):
        install(machine)
    assert current.name in stub.read_text()
    assert machine.path(CODEX_HOOKS).read_bytes() == before
    fire_read(machine, "docs/a.md")
    assert reads(machine) == ["docs/a.md"]


def test_an_uninstall_that_meets_an_open_file_says_so_and_changes_nothing(machine):
    install(machine, "--host", "claude")
    with machine.path("data/runtime/tt_hook.py").open("rb"):
        done = machine.tt("uninstall", "--yes")
    assert (done.returncode, "has it open" in done.stderr) == (1, True), done.stderr
    fire_read(machine, "docs/a.md")
    assert reads(machine) == ["docs/a.md"]
    uninstall(machine, "--purge")
    assert not machine.data.exists()


def test_trust_outlives_a_new_python_or_the_install_asks_for_a_review(machine):
    first = another_python(machine, "first")
    assert tt_on_python(machine, first, "install", "--yes", "--trust", "--host", "codex").returncode == 0
    install(machine, "--host", "codex")
    assert statuses(machine.doctor(), "trust") == ["ok"]
    shutil.rmtree(machine.root / "first")
    done = machine.tt("install", "--yes", "--host", "codex")
    assert "review" in done.stdout + done.stderr
    assert statuses(machine.doctor(), "runtime") == ["ok"]


def test_a_percent_sign_in_the_profile_is_refused_with_a_way_out(make_machine):
    machine = make_machine("100%OS%")
    done = machine.tt("install", "--yes", "--host", "codex")
    assert (done.returncode, "TT_HOME" in done.stderr) == (1, True)
    assert not machine.path(CODEX_HOOKS).exists()
    machine.env["TT_HOME"] = str(machine.root / "tt")
    install(machine, "--trust")
    assert statuses(machine.doctor(), "runtime") == ["ok", "ok"]


def test_a_python_with_a_percent_sign_can_be_left_behind(machine):
    odd = another_python(machine, "a%b")
    assert tt_on_python(machine, odd, "install", "--yes", "--host", "claude").returncode == 0
    assert "%" in tt_on_python(machine, odd, "install", "--yes", "--host", "codex").stderr
    install(machine, "--host", "codex")


def test_a_repository_cannot_supply_a_program(machine):
    machine.fake_host("claude", NEWEST["claude"]).write_text("@helper\n")
    for name in ("codex", "claude", "git", "pwsh", "helper"):
        machine.write(f"project/{name}.cmd", "@echo ran> ran\r\n")
    machine.env["PATH"] = f".;{machine.env['PATH']};"
    install(machine, "--trust")
    machine.doctor()
    assert not machine.path("project/ran").exists()


def test_an_orphan_that_holds_the_output_open_is_ended(machine):
    sleeper = "[sys.executable, '-c', 'import time; time.sleep(300)']"
    code = f"import subprocess, sys; print(subprocess.Popen({sleeper}, stdout=sys.stdout).pid)"
    command = [sys.executable, "-c", code]
    finished = run_bounded(current_platform(), command, variables=machine.env, timeout=60, waits_for_output=False)
    deadline = time.monotonic() + 30
    while psutil.pid_exists(int(finished.stdout)):
        assert time.monotonic() < deadline


@pytest.mark.real_host
def test_codex_from_npm_is_played_without_node(make_machine):
    machine = make_machine(AWKWARD_USER, hosts={"codex": NEWEST["codex"]})
    native = releases.cached_binary("codex", NEWEST["codex"])
    machine.hide(native.name, "node.exe")
    packages = releases.CACHE / f"codex-{NEWEST['codex']}" / "node_modules"
    shutil.copytree(packages, machine.path("home/AppData/Roaming/npm/node_modules"))
    shim = machine.write("home/AppData/Roaming/npm/codex.cmd", NPM_SHIM)
    machine.env["PATH"] += f";{shim.parent}"
    install(machine, "--trust", "--host", "codex")
    assert row_statuses(smoke(machine, "codex")) == ALL_OK


@pytest.mark.parametrize("host", ["codex", "claude"])
def test_reads_through_powershell_are_recorded(real, host):
    install(real, "--trust", "--host", host)
    names = [real.write(f"project/docs/{name}.md", "word\n").name for name in "bcd"]
    command = r"Get-Content docs\b.md; type .\DOCS\c.md; Select-String -Pattern word -Path docs\d.md"
    step = Shell(command) if host == "codex" else Call("PowerShell", {"command": command})
    [output] = real.turn(host, [step], env={"CLAUDE_CODE_USE_POWERSHELL_TOOL": "1"}).outputs
    assert output.count("word") >= 3
    assert reads(real) == [f"docs/{name}" for name in names]


def test_the_doctor_fails_the_hooks_that_codex_cannot_run(real):
    mark = python_command(real, "mark", "pathlib.Path(sys.argv[1]).touch()")
    python, script = mark.split()
    cases = {
        f"{mark} plain": None,
        f'& "{python}" {script} called': None,
        f'"{python}" {script} quoted': "windows-quoted-program",
        f"if exist {script} {mark} batch": "windows-wrong-shell",
        f"if [ -f {script} ]; then {mark} posix; fi": "windows-wrong-shell",
        f"A=1 {mark} assigned": "windows-wrong-shell",
    }
    real.write(CODEX_HOOKS, {"hooks": {"UserPromptSubmit": [group(*cases)]}})
    real.trust_codex_hooks()
    real.codex()
    assert {file.name for file in real.project.iterdir() if file.is_file()} == {"plain", "called"}
    failures = sorted((found["line"], found["id"]) for found in real.doctor() if found["status"] == "fail")
    assert [id for _, id in failures] == [id for id in cases.values() if id]


@pytest.mark.parametrize(("ending", "blocks"), [("", False), ("; exit $LASTEXITCODE", True)])
def test_powershell_loses_a_guards_exit_code(real, ending, blocks):
    guard = python_command(real, "guard", "print('no', file=sys.stderr); sys.exit(2)")
    real.write(CODEX_HOOKS, {"hooks": {"UserPromptSubmit": [group(guard + ending)]}})
    real.trust_codex_hooks()
    assert (not real.codex().requests) == blocks
    assert statuses(real.doctor(), "windows-exit-code-lost") == ([] if blocks else ["warn"])


def test_the_doctor_knows_what_claude_code_starts_and_guards(real):
    batch = real.write("home/mark.cmd", "@echo ran> batch\r\n")
    mark = python_command(real, "mark", "pathlib.Path(sys.argv[1]).touch()")
    guards = [group(f"{mark} {name}", matcher=matcher) for name, matcher in (("a", "Bash"), ("b", "Bash|PowerShell"))]
    hooks = {"UserPromptSubmit": [group(handler(os.fspath(batch), args=[]))], "PreToolUse": guards}
    real.write("home/.claude/settings.json", {"hooks": hooks})
    real.claude([Call("PowerShell", {"command": "echo hi"})], env={"CLAUDE_CODE_USE_POWERSHELL_TOOL": "1"})
    assert {file.name for file in real.project.iterdir() if file.is_file()} == {"b"}
    findings = real.doctor()
    assert statuses(findings, "windows-cmd-shim") == ["fail"]
    assert statuses(findings, "matcher-misses-powershell") == ["warn"]


ON_A_LEGACY_CONSOLE = """
import atexit, colorama, tt_hooks.cli
colorama.ansitowin32.enable_vt_processing = lambda descriptor: False
colours, paint = [], colorama.win32.SetConsoleTextAttribute
colorama.win32.SetConsoleTextAttribute = lambda handle, colour: (colours.append(colour & 7), paint(handle, colour))
atexit.register(lambda: pathlib.Path("colours").write_text(json.dumps(colours)))
tt_hooks.cli.main()
"""


def test_a_console_that_knows_no_escape_codes_gets_colour(machine):
    import colorama

    doctor = [*python_command(machine, "legacy", ON_A_LEGACY_CONSOLE).split(), "doctor"]
    starter = f"import os, subprocess; subprocess.run({doctor}, stdout=os.open('CONOUT$', os.O_RDWR))"
    done = machine.run(sys.executable, "-c", starter)
    assert not done.stderr, done.stderr
    assert colorama.winterm.WinColor.YELLOW in json.loads(machine.path("project/colours").read_text())


@pytest.mark.parametrize(
    ("event", "fields", "blocks"),
    [
        ("PreToolUse", {"command": "if [ -f a ]; then echo a; fi"}, True),
        ("PreToolUse", {"command": "if [ -f a ]; then echo a; fi", "onFailure": "continue"}, False),
        ("PreToolUse", {"command": "echo a", "shell": "bash"}, True),
        ("UserPromptSubmit", {"command": "if [ -f a ]; then echo a; fi"}, False),
        ("UserPromptSubmit", {"command": f'{Path(sys.executable).as_posix()} "${{CLAUDE_PROJECT_DIR}}/gone.py"'}, True),
    ],
    ids=["syntax", "allowed-to-fail", "asks-for-bash", "no-guard", "exit-2"],
)
def test_the_doctor_knows_what_blocks_claude_code_without_git_bash(real, event, fields, blocks):
    if current_platform().script_shell(real.env).dialect.is_posix:
        pytest.skip("Claude Code would find this machine's Git Bash")
    real.write("home/.claude/settings.json", {"hooks": {event: [group(handler(**fields))]}})
    assert (not real.claude([Read("docs/a.md")]).model_saw("hello a")) == blocks
    [failure] = [found for found in real.doctor() if found["status"] == "fail"]
    assert (", so every " in failure["message"]) == blocks


@pytest.mark.parametrize(("event", "status"), [("PreToolUse", 1), ("UserPromptSubmit", 2)])
def test_a_trial_through_powershell_blocks_as_claude_code_would(machine, event, status):
    if current_platform().script_shell(machine.env).dialect.is_posix:
        pytest.skip("Claude Code would find this machine's Git Bash")
    guard = python_command(machine, "guard", f"print('no', file=sys.stderr); sys.exit({status})")
    machine.write("home/.claude/settings.json", {"hooks": {event: [group(guard)]}})
    assert statuses(machine.doctor("--run", "--yes"), "run-blocks") == ["fail"]


@pytest.mark.parametrize("manifest", [".codex-plugin", ".claude-plugin"])
def test_a_script_that_a_plugin_lacks_is_named_once_whatever_powershell_makes_of_the_command(machine, manifest):
    machine.env["PATH"] += f";{Path(sys.executable).parent}"
    endings = ["", " 2>/dev/null", " | python -V"]
    commands = [f'python "${{CLAUDE_PLUGIN_ROOT}}/gone{number}.py"{rest}' for number, rest in enumerate(endings)]
    machine.write(f"project/p/{manifest}/plugin.json", {"name": "theirs"})
    machine.write("project/p/hooks/hooks.json", {"hooks": {"Stop": [group(*commands)]}})
    assert statuses(machine.doctor("--plugin", "p"), "script-missing") == ["fail"] * len(commands)
