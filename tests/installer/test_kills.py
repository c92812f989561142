"""A command that is killed at any write, and then run again, ends as if it had never been killed."""

import gc
import importlib
import itertools
import os
import pkgutil
import re
import shutil
import signal
import sys
from pathlib import Path

import pytest

import tt_hooks.cli.commands.install
from tests.setups import (
    CLAUDE_SETTINGS,
    CODEX_CONFIG,
    CODEX_HOOKS,
    edit_json,
    group,
    handler,
    install,
    load,
    posix_only,
    problems,
    trust_everything,
    uninstall,
    users_files,
)
from tt_hooks import doctor
from tt_hooks.installer import runtime_copy
from tt_hooks.masking import mask_secrets

pytestmark = [posix_only, pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")]

WRITES = {"os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.symlink", "os.chmod"}
KILLED = -signal.SIGKILL if sys.platform != "win32" else None
INSTALL = ("install", "--yes", "--trust")
FIX = ("doctor", "--fix", "--yes", "--host", "codex")
HOSTS_WRITE = '\n[projects."/elsewhere"]\ntrust_level = "trusted"\n'


def forked(machine, arguments, stops_at=lambda event, paths: False, by=None):
    """Runs tt in a copy of this process, which signals itself just before the write that `stops_at` picks."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])

    def watch(event, details):
        is_write = event in WRITES or (event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR))
        if is_write and details[0] != os.devnull and stops_at(event, " ".join(map(str, details[:2]))):
            signal.raise_signal(by or signal.SIGKILL)

    def write_in_halves(path, content):
        with open(path, "wb", buffering=0) as file:
            file.write(content[: len(content) // 2])
            watch("open", (path, "wb", os.O_WRONLY))
            file.write(content[len(content) // 2 :])

    status = 99
    try:
        os.environ.clear()
        os.environ.update(machine.env)
        os.chdir(machine.project)
        assert Path.home() == machine.home
        # A collection would copy all of pytest's memory, and a killed process loses nothing that it has not synced.
        gc.disable()
        os.fsync = lambda descriptor: None
        sys.dont_write_bytecode, Path.write_bytes = True, write_in_halves
        signal.signal(signal.SIGHUP, signal.SIG_DFL)
        sys.addaudithook(watch)
        tt_hooks.cli.tt(list(arguments))
    except SystemExit as end:
        status = end.code
    finally:
        os._exit(status)


@pytest.fixture(scope="module", autouse=True)
def late_imports():
    """Made once here, rather than in each of some hundred copies."""
    modules = [module.name for module in pkgutil.walk_packages(doctor.__path__, "tt_hooks.doctor.")]
    commands = [f"tt_hooks.cli.commands.{name}" for name in ("doctor", "uninstall", "hooks_switching", "hooks_diff")]
    for name in ("filelock", "psutil", "tt_hooks.cli.repairs", *commands, *modules):
        importlib.import_module(name)
    # This compiles the patterns for secrets, which would be a third of each run.
    mask_secrets("token = a\ntoken = 'b'\ntoken = \"c\"")


def nth(number):
    seen = itertools.count()
    return lambda event, paths: next(seen) == number


def before(event, name):
    """Picks one write only, so that a rollback can make the same one."""
    seen = itertools.count()
    return lambda happening, paths: happening == event and name in paths and next(seen) == 0


def end_state(machine):
    """Backups are named by their time, and compiling twice can give different bytes."""
    named = ((re.sub(r"backups/2[^/]*", "backups/TIME", name), state) for name, state in machine.snapshot().items())
    return sorted((name, name.endswith(".pyc") or repr(state)) for name, state in named)


@pytest.fixture
def small_runtime(monkeypatch):
    """Two modules stand for all, which are written alike. Such a runtime cannot answer the probe."""
    monkeypatch.setattr(runtime_copy, "_sources", lambda: {"hook.py": b"", "notes/note.py": b""})
    monkeypatch.setattr(tt_hooks.cli.commands.install, "prove", lambda *_: None)


def before_install(machine):
    machine.write(CODEX_HOOKS, '{"hooks": {"Stop": []}}', mode=0o640)
    os.link(machine.write("home/dotfiles/config.toml", "# mine\n"), machine.path(CODEX_CONFIG))


def before_uninstall(machine):
    machine.write(CODEX_CONFIG, "# mine\n", mode=0o600)
    assert forked(machine, INSTALL) == 0
    edit_json(machine, CODEX_HOOKS, lambda data: data["hooks"]["Stop"][0]["hooks"].append(handler("echo theirs")))


def before_fix(machine):
    script = machine.write("home/a.sh", "#!/bin/sh\nexit 0\n")
    machine.write(CODEX_HOOKS, {"hooks": {"Stop": [group("sh /gone/b.sh", "true 1"), group(str(script))]}})
    trust_everything(machine)


def before_off(machine):
    for file in (CODEX_HOOKS, CLAUDE_SETTINGS):
        machine.write(file, {"hooks": {"Stop": [group("alpha", "beta")]}})


def before_on(machine):
    before_off(machine)
    assert forked(machine, ("hooks", "off", "alpha", "--yes")) == 0


@pytest.mark.parametrize(
    ("prepare", "arguments", "least"),
    [
        (before_install, INSTALL, 50),
        (before_uninstall, ("uninstall", "--yes"), 40),
        (before_uninstall, ("uninstall", "--yes", "--purge"), 50),
        (before_fix, FIX, 20),
        (before_off, ("hooks", "off", "alpha", "--yes"), 10),
        (before_on, ("hooks", "on", "alpha", "--yes"), 10),
        (before_off, ("hooks", "accept", "--yes"), 5),
    ],
    ids=["install", "uninstall", "purge", "fix", "off", "on", "accept"],
)
def test_a_kill_at_any_write_changes_nothing_about_the_end(machine, small_runtime, prepare, arguments, least):
    def start_afresh():
        for entry in machine.home.iterdir():
            if entry.is_dir() and entry != machine.project:
                shutil.rmtree(entry)
        # Unlike copytree, tar keeps hard links.
        machine.sh("tar -xpf ../start.tar", cwd=machine.home)

    prepare(machine)
    machine.sh("tar -cf ../start.tar --exclude=./project .", cwd=machine.home)
    assert forked(machine, arguments) == 0
    expected = end_state(machine)
    for number in itertools.count():
        start_afresh()
        if forked(machine, arguments, nth(number)) != KILLED:
            break
        assert forked(machine, arguments) == 0, number
        assert end_state(machine) == expected, number
    assert number > least


def test_the_undoing_can_be_killed_too(machine, small_runtime):
    before_fix(machine)
    files = users_files(machine)
    for number in itertools.count():
        assert forked(machine, FIX, before("os.remove", "undo.json")) == KILLED
        status = forked(machine, ("uninstall", "--yes"), nth(number))
        assert forked(machine, ("uninstall", "--yes")) == 0
        assert users_files(machine) == files, number
        if status != KILLED:
            break
    assert number > 10


@pytest.fixture
def killed(machine):
    """An install that has written everything, but not yet said so. Gives the files as they were before."""
    machine.write(CODEX_HOOKS, '{"hooks": {"Stop": []}}')
    machine.write(CODEX_CONFIG, "# mine\n")
    files = users_files(machine)
    assert forked(machine, INSTALL, before("os.remove", "undo.json")) == KILLED
    return files


def test_looking_at_a_killed_run_fails_and_writes_nothing(machine, killed):
    state = machine.snapshot()
    for arguments in (["doctor"], ["install", "--dry-run"], ["uninstall", "--dry-run"], ["install"]):
        done = machine.tt(*arguments)
        assert (done.returncode, machine.snapshot()) == (1, state)
        assert "stopped while it was changing files" in done.stdout
    assert problems(machine.doctor("--fix", "--yes")) == set()
    assert users_files(machine) == killed


def test_what_others_wrote_after_the_kill_stays(machine, killed):
    machine.write(CODEX_CONFIG, machine.path(CODEX_CONFIG).read_text() + HOSTS_WRITE)
    edit_json(machine, CODEX_HOOKS, lambda data: data["hooks"].update(PreCompact=[group("echo later")]))
    install(machine, "--trust")
    uninstall(machine)
    assert load(machine, CODEX_CONFIG) == {"projects": {"/elsewhere": {"trust_level": "trusted"}}}
    assert load(machine, CODEX_HOOKS) == {"hooks": {"Stop": [], "PreCompact": [group("echo later")]}}


def test_an_edit_that_cannot_be_told_from_ours_is_left_and_named(machine, killed):
    edit_json(machine, CODEX_HOOKS, lambda data: data["hooks"]["Stop"].append(group("echo later")))
    assert "hooks.json was changed by someone else" in uninstall(machine).stderr
    assert load(machine, CODEX_HOOKS) == {"hooks": {"Stop": [{"hooks": []}, group("echo later")]}}


@pytest.mark.parametrize("next_write", [("os.rename", ".codex/config.toml"), ("os.remove", "undo.json")])
def test_a_neighbour_keeps_its_trust_when_others_write_after_the_kill(real, next_write):
    before_fix(real)
    assert forked(real, FIX, before(*next_write)) == KILLED
    real.trust_project("codex")
    edit_json(real, CODEX_HOOKS, lambda data: data["hooks"]["Stop"].append(group("true later")))
    assert problems(real.doctor("--fix", "--yes")) == {"hook-untrusted"}
    assert [hook["trustStatus"] for hook in real.codex_hooks()] == ["trusted", "trusted", "untrusted"]
    assert list(load(real, CODEX_CONFIG)["projects"]) == [str(real.project)]


@pytest.mark.parametrize(("text", "said"), [("{", "cannot be read"), ('{"format": 2}', "a newer tt")])
def test_a_log_that_cannot_be_used_stops_the_command(machine, text, said):
    machine.write("data/undo.json", text)
    files = users_files(machine)
    done = machine.tt(*INSTALL)
    assert (done.returncode, users_files(machine)) == (1, files)
    assert said in done.stderr


def test_a_copy_of_the_data_folder_undoes_nothing(machine, killed):
    copy = shutil.copytree(machine.data, machine.root / "copy", symlinks=True)
    state = machine.snapshot()
    assert (machine.tt(*INSTALL, env={"TT_HOME": copy}).returncode, machine.snapshot()) == (1, state)


@pytest.mark.parametrize("name", ["SIGHUP", "SIGTERM", "SIGINT"])
def test_a_signal_rolls_back_but_keeps_what_the_host_wrote(machine, small_runtime, name):
    machine.write(CODEX_CONFIG, "# mine\n")
    is_last = before("os.rename", "receipt.json")

    def as_the_host_writes(event, paths):
        if not is_last(event, paths):
            return False
        config = machine.path(CODEX_CONFIG)
        assert "trusted_hash" in config.read_text()
        config.write_text(config.read_text() + HOSTS_WRITE)
        return True

    assert forked(machine, INSTALL, as_the_host_writes, by=getattr(signal, name)) == 130
    assert load(machine, CODEX_CONFIG) == {"projects": {"/elsewhere": {"trust_level": "trusted"}}}
    assert not machine.path(CODEX_HOOKS).exists()
    assert not machine.path("data/undo.json").exists()
