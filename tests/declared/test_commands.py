"""The guarded commands, in real shells."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from tests.lab.machine import PROCESS_OPTIONS
from tests.lab.tools import missing, require
from tests.lab.variables import WINDOWS
from tests.setups import posix_only
from tt_hooks.hosts.formats import Answers, HookCommand
from tt_hooks.manifests.declaration import Declaration
from tt_hooks.manifests.guards import BaseFolder, guarded
from tt_hooks.manifests.program import NODE, PYTHON
from tt_hooks.manifests.skill import skill_text
from tt_hooks.platform import current_platform
from tt_hooks.platform.shells import hidden_from_powershell, powershell_word

# Found before the tests' scratch PATH is in place.
SHELLS = {name: shutil.which(name) for name in ("sh", "bash", "zsh", "pwsh")}
if WINDOWS:  # There the bash on PATH may be WSL's.
    _found = current_platform().script_shell(os.environ)
    SHELLS |= {"sh": None, "zsh": None, "bash": str(_found.program) if _found.dialect.is_posix else None}
POSIX = ["sh", "bash", "zsh"]
ECHO = "import json, sys; print(json.dumps(sys.argv[1:]))"
TRICKY = [*"'\"`$\\%!&|;<>(){}[]*?~=#@,^- \t\r\n‘’‚‛“”„–ž日", "${HOME}", "$(id)", "--%", "--", "a", "sh"]
WORDS = st.lists(st.sampled_from(TRICKY) | st.characters(codec="utf-8", min_codepoint=1), max_size=6).map("".join)


def declared(runner=PYTHON, script="hook.py", args=(), blocks=False):
    return Declaration(
        "guard", "PreToolUse", (), runner, script, tuple(args), None, frozenset(), blocks, Path("tt.toml"), 1
    )


def run(form, command, cwd, stdin=b"", prelude=""):
    if form != "exec" and not SHELLS[form]:
        missing(form)
    words = ["-NoProfile", "-Command", prelude + command.windows] if form == "pwsh" else ["-c", command.posix]
    argv = command.argv if form == "exec" else [SHELLS[form], *words]
    done = subprocess.run(argv, cwd=cwd, input=stdin, capture_output=True, **PROCESS_OPTIONS)
    if WINDOWS:
        done.stdout = done.stdout.replace(b"\r\n", b"\n")
    return done


def needs_exact_text(shell):
    if WINDOWS and shell == "bash":
        pytest.skip("Git Bash halves doubled backslashes in its command line")


@pytest.fixture
def folder(tmp_path):
    place = tmp_path / "Jiří O'B’s [1] & $x"
    (place / "sub").mkdir(parents=True)
    (place / "hook.py").write_text(ECHO)
    return place


@pytest.mark.parametrize("form", [*POSIX, "exec"])
@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(args=st.lists(WORDS, max_size=12))
@example(args=[*TRICKY, "=sh", ""])
def test_arguments_stay_arguments(form, folder, args):
    needs_exact_text(form)
    if form == "exec":  # With these the hook gets a shell.
        args = [word for word in args if "${" not in word]
    command = guarded(declared(args=args), BaseFolder.at(folder))
    assert "${" not in command.posix + command.windows + "".join(command.argv or ())
    assert json.loads(run(form, command, folder).stdout) == args


@pytest.mark.parametrize("passing", ["Standard", "Legacy"], ids=["as-7.3", "as-5.1"])
@pytest.mark.parametrize("awkward", [[], ["", 'a "b', "c d\\", "--%"]], ids=["plain", "awkward"])
@settings(max_examples=3, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.large_base_example])
@given(words=st.lists(WORDS, min_size=100, max_size=100))
@example(words=TRICKY)
@pytest.mark.slow
def test_arguments_stay_arguments_in_powershell(folder, passing, awkward, words):
    # One awkward word changes how all are passed, so the plain way is only tried without any.
    args = [word for word in words if awkward or not (word in ("", "--%") or '"' in word or word[-1] == "\\")] + awkward
    command = guarded(declared(args=args), BaseFolder.at(folder))
    done = run("pwsh", command, folder, prelude=f"$PSNativeCommandArgumentPassing = '{passing}'; ")
    assert json.loads(done.stdout) == args


@pytest.mark.parametrize("args", [[], ['"']], ids=["plain", "awkward"])
@pytest.mark.parametrize("shell", SHELLS)
def test_streams_and_status_get_through_from_a_subfolder(shell, folder, args):
    if shell != "pwsh" and SHELLS[shell]:
        subprocess.run(["git", "init", "-q", folder], check=True)
    else:  # The PowerShell form finds the root without git.
        (folder / ".git").mkdir()
        (folder / ".git/HEAD").touch()
    script = "import sys; sys.stdout.write(sys.stdin.read()); sys.stderr.write('ne ř'); exit(2)"
    (folder / "hook.py").write_text(script, encoding="utf-8")
    payload = '{"a": "žluť 日本"}'.encode() * 20_000
    done = run(shell, guarded(declared(args=args), BaseFolder.in_checkout(Path())), folder / "sub", payload)
    assert (done.returncode, done.stderr.decode()) == (2, "ne ř")
    assert done.stdout == payload


@pytest.mark.parametrize("shell", SHELLS)
def test_a_folder_without_git_is_its_own_root(shell, folder):
    assert run(shell, guarded(declared(), BaseFolder.in_checkout(Path())), folder).stdout == b"[]\n"


@pytest.mark.parametrize("work", [(PYTHON, "gone.py"), (("gone",), "hook.py"), (("gone",), None), ((), "gone")])
@pytest.mark.parametrize("shell", SHELLS)
def test_what_is_missing_is_skipped_or_blocks(shell, folder, work):
    skipped, blocked = (
        run(shell, guarded(declared(*work, blocks=b), BaseFolder.at(folder)), folder) for b in (False, True)
    )
    assert (skipped.returncode, skipped.stdout, skipped.stderr) == (0, b"", b"")
    assert blocked.returncode == 2
    assert b"Hook guard blocks because gone" in blocked.stderr


@pytest.mark.parametrize("shell", SHELLS)
@pytest.mark.parametrize(("text", "status"), [("#!/gone\n", 2), ("#!/usr/bin/env gone\n", 2), ("#!/bin/sh\nexit 1", 1)])
def test_a_strict_guard_notices_that_a_first_line_names_nothing(shell, folder, text, status):
    if not SHELLS["bash"]:
        missing("bash")
    (folder / "hook").write_bytes(text.encode())
    (folder / "hook").chmod(0o755)
    assert run(shell, guarded(declared((), "hook", blocks=True), BaseFolder.at(folder)), folder).returncode == status


def test_exec_form_runs_python_as_the_command_line_would(folder):
    (folder / "sub/json.py").write_text("raise SystemExit('the session folder was searched')")
    (folder / "neighbour.py").write_text("WORD = 'ř'", encoding="utf-8")
    script = "import json, neighbour, sys, __main__\nprint(__name__, neighbour.WORD, sys.argv[0] == __main__.__file__)"
    (folder / "hook.py").write_bytes(b"\xef\xbb\xbf" + script.replace("\n", "\r\n").encode())
    assert (
        run("exec", guarded(declared(), BaseFolder.at(folder)), folder / "sub").stdout.decode() == "__main__ ř True\n"
    )


@pytest.mark.parametrize("shell", ["bash", "pwsh"])
def test_the_skill_for_windows_has_a_command_for_each_shell(folder, shell):
    text = skill_text("tt", [Path(sys.executable).as_posix(), (folder / "hook.py").as_posix()], is_posix=False)
    posix, windows = (line for line in text.splitlines() if line.endswith(" SUBCOMMAND"))
    assert json.loads(run(shell, HookCommand(posix, windows), folder).stdout) == ["SUBCOMMAND"]


@posix_only
@pytest.mark.parametrize("real_name", ["py", "python"])
def test_a_guard_that_blocks_passes_over_the_stores_stub_in_git_bash(folder, monkeypatch, real_name):
    (folder / "hook.py").write_text("raise SystemExit(2)")
    (folder / "python3").write_text("#!/bin/sh\nexit 49\n")
    (folder / "python3").chmod(0o755)
    (folder / real_name).symlink_to(sys.executable)
    monkeypatch.setenv("PATH", str(folder))
    command = guarded(declared(blocks=True), BaseFolder.at(folder))
    assert run("bash", command, folder).returncode == 49
    monkeypatch.setenv("WINDIR", "C:/Windows")
    done = run("bash", command, folder)
    assert (done.returncode, done.stderr) == (2, b"")
    (folder / real_name).unlink()
    assert b"because python3 is missing" in run("bash", command, folder).stderr


def test_exec_form_runs_a_node_module(folder):
    require("node")
    (folder / "hook.mjs").write_text("import fs from 'fs'; await 0; console.log(process.argv[2]); process.exitCode = 2")
    done = run("exec", guarded(declared(NODE, "hook.mjs", ["--version"]), BaseFolder.at(folder)), folder)
    assert (done.returncode, done.stdout) == (2, b"--version\n")


@pytest.mark.parametrize("shell", SHELLS)
def test_a_plain_program_may_have_a_full_path(shell, folder):
    command = guarded(declared((sys.executable,), None, ["-c", ECHO, "a b"]), BaseFolder.at(folder))
    assert json.loads(run(shell, command, folder).stdout) == ["a b"]


@pytest.mark.parametrize("shell", POSIX)
def test_a_denial_is_printed_where_the_host_ignores_exit_2(shell, folder):
    needs_exact_text(shell)
    command = guarded(declared(), BaseFolder.at(folder), Answers('{"no": "%s"}', ignores_exit_2=True))
    script = (
        "import sys; status, text = sys.stdin.read().split(' ', 1); print(text, file=sys.stderr); exit(int(status))"
    )
    (folder / "hook.py").write_text(script)
    denied, failed = (run(shell, command, folder, f'{status} a "b"\nc\\ %s ř'.encode()) for status in (2, 1))
    assert (denied.returncode, json.loads(denied.stdout)) == (0, {"no": 'a "b"\nc\\ %s ř'})
    assert (failed.returncode, failed.stdout, failed.stderr[:5]) == (1, b"", b'a "b"')
    (folder / "hook.py").write_text("print('{}')")
    assert run(shell, command, folder).stdout == b"{}"
    (folder / "hook.py").write_text("print('{}'); exit(2)")
    assert json.loads(run(shell, command, folder).stdout) == {"no": "Denied by hook guard."}


@pytest.mark.parametrize(("form", "runner"), [*((shell, PYTHON) for shell in POSIX), ("exec", PYTHON), ("exec", NODE)])
def test_a_denial_keeps_exit_2_where_that_counts_and_a_scripts_own_json_stands(form, runner, folder):
    needs_exact_text(form)
    require(runner[0])
    python = "import sys; print(sys.argv[1]); sys.stderr.write(sys.stdin.read()); exit(int(sys.argv[2]))"
    node = "console.log(process.argv[2]); process.stdin.pipe(process.stderr); process.exitCode = +process.argv[3]"
    (folder / "hook").write_text(python if runner == PYTHON else node)
    (folder / "sub/subprocess.py").write_text("raise SystemExit('the session folder was searched')")
    reason = 'a "b"\nc\\ %s $& ř'

    def answer(output, status, reason=reason):
        command = guarded(
            declared(runner, "hook", [output, str(status)]), BaseFolder.at(folder), Answers('{"no": "%s"}')
        )
        done = run(form, command, folder / "sub", reason.encode())
        assert (done.returncode, done.stderr.decode().replace("\r", "")) == (status, reason)
        return done.stdout.decode().strip().replace("\\r", "")

    assert json.loads(answer("noise", 2)) == {"no": reason}
    assert json.loads(answer('{"debug": 1}', 2)) == {"no": reason}
    assert answer('{"own": 1}', 2, reason="") == '{"own": 1}'
    assert answer("noise", 0) == answer("noise", 3) == "noise"


@pytest.mark.slow
def test_a_guard_works_in_constrained_language_mode(folder):
    prelude = "$ExecutionContext.SessionState.LanguageMode = 'ConstrainedLanguage'; Invoke-Expression "
    args = ['a "b"', "", "c d\\", "%PATH%"]
    (folder / "hook.py").write_text(f"{ECHO}; sys.stderr.write(sys.stdin.read()); exit(2)")

    def constrained(script):
        command = guarded(declared(script=script, args=args, blocks=True), BaseFolder.at(folder))
        return run("pwsh", replace(command, windows=powershell_word(command.windows)), folder, b"payload", prelude)

    done = constrained("hook.py")
    assert (done.returncode, json.loads(done.stdout), done.stderr) == (2, args, b"payload")
    done = constrained("gone.py")
    assert done.returncode == 2
    assert b"Hook guard blocks because gone.py is missing" in done.stderr
    assert b"language mode" not in done.stderr


@pytest.mark.parametrize("shell", SHELLS)
def test_powershell_passes_over_a_posix_command_that_is_hidden_from_it(shell, folder):
    needs_exact_text(shell)
    args = [*TRICKY, "#>", "<#"]
    command = guarded(declared(args=args), BaseFolder.at(folder))
    hidden = hidden_from_powershell(command.posix)
    done = run(shell, replace(command, posix=hidden, windows=hidden), folder)
    assert (done.returncode, done.stderr) == (0, b"")
    assert done.stdout.decode() == ("" if shell == "pwsh" else json.dumps(args) + "\n")
