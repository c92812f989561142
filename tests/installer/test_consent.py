"""tt writes what it showed, where it said, as the user whose files they are."""

import json
import os
import shlex
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.setups import (
    CLAUDE_SETTINGS,
    CODEX_CONFIG,
    CODEX_HOOKS,
    group,
    handler,
    install,
    load,
    posix_only,
    users_files,
    write_config,
)

pytestmark = posix_only

PROJECT_SETTINGS = "project/.claude/settings.json"


@contextmanager
def conversation(machine, *arguments):
    """Gives `answer(question, meanwhile)`, which waits for the question, lets something happen, and says yes."""
    keyboard, terminal = os.openpty()
    pipes = {"stdin": terminal, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with machine.start(*machine.tt_argv, *arguments, **pipes) as process:

        def answer(question, meanwhile=lambda: None):
            shown = b""
            while question.encode() not in shown:
                shown += (more := process.stdout.read1())
                assert more, shown
            meanwhile()
            os.write(keyboard, b"y\n")

        try:
            yield process, answer
            process.communicate(timeout=120)
        finally:
            process.kill()
            os.close(keyboard)
            os.close(terminal)


def test_a_hook_that_is_declared_during_the_question_is_neither_installed_nor_trusted(machine):
    write_config(machine, "")
    unseen = '[[hook]]\nname = "unseen"\nevent = "Stop"\nrun = ["echo", "unseen"]\n'
    with conversation(machine, "install", "--host", "codex") as (process, answer):
        answer("Make these changes?")
        answer("Trust these hooks", lambda: write_config(machine, unseen))
    assert process.returncode == 0
    assert "unseen" not in machine.path(CODEX_HOOKS).read_text()
    assert len(load(machine, CODEX_CONFIG)["hooks"]["state"]) == 6
    assert "unseen" in install(machine, "--host", "codex").stdout


@pytest.mark.parametrize(
    ("command", "name", "text"),
    [("install", CODEX_HOOKS, "{}"), ("uninstall", CODEX_HOOKS, "{}"), ("init", "project/AGENTS.md", "Mine.\n")],
)
def test_a_file_that_changes_during_the_question_stops_the_command(machine, command, name, text):
    if command == "uninstall":
        install(machine)
    files = {}

    def edit():
        machine.write(name, text)
        files.update(users_files(machine))

    with conversation(machine, command, *["--trust"] * (command == "install")) as (process, answer):
        answer("Make these changes?", edit)
    assert (process.returncode, users_files(machine)) == (1, files)


def test_the_trust_flag_shows_what_it_trusts(machine):
    assert "tt_hook.py" in install(machine, "--trust", "--host", "codex").stdout


def test_a_diff_names_the_file_behind_a_link(machine):
    machine.path(CODEX_HOOKS).symlink_to(machine.write("home/dotfiles/mine.json", {}))
    assert "+++ ~/dotfiles/mine.json" in machine.tt("install", "--dry-run").stdout


@pytest.mark.parametrize("way", ["script", "folder", "hooks file", "no link"])
def test_a_projects_hook_gets_no_file_outside_repaired(machine, way):
    script = machine.write("home/outside/a.sh", "#!/bin/sh\r\nexit 0\r\n")
    command = {"folder": '"$CLAUDE_PROJECT_DIR/out/a.sh"', "no link": str(script)}.get(
        way, '"$CLAUDE_PROJECT_DIR/a.sh"'
    )
    machine.path("project/a.sh").symlink_to(script)
    machine.path("project/out").symlink_to(script.parent)
    settings = machine.write(PROJECT_SETTINGS, {"hooks": {"Stop": [group(command)]}})
    if way == "hooks file":
        settings.unlink()
        settings.symlink_to(machine.write("home/b.json", {"hooks": {"Stop": [group(handler("true", timeout=5000))]}}))
    machine.trust_project("claude")
    before = machine.snapshot()
    report = json.loads(machine.tt("doctor", "--fix", "--yes", "--json").stdout)
    assert machine.snapshot() == before
    assert "leads out of the project" in report["notes"][0]


@pytest.mark.parametrize("folder", ["project/", "home/", "home/.claude"])
def test_the_users_own_link_is_repaired_from_anywhere(machine, folder):
    mine = machine.write("home/dotfiles/a.json", {"hooks": {"Stop": [group(handler("true", timeout=5000))]}})
    machine.path(CLAUDE_SETTINGS).symlink_to(mine)
    machine.doctor("--fix", "--yes", cwd=machine.path(folder))
    assert "5000" not in mine.read_text()


@pytest.mark.parametrize("link", [".tt", ".tt/learnings", "AGENTS.md", ".claude"])
@pytest.mark.parametrize("arguments", [["init"], ["init", "--undo"], ["install", "--project"]])
def test_no_link_of_a_repository_leads_a_write_outside(machine, link, arguments):
    machine.write("project/tt.toml", '[[hook]]\nname = "a"\nevent = "Stop"\nrun = ["echo", "a"]\n')
    file = machine.write("home/outside/CLAUDE.md", "Mine.\n")
    machine.write("home/outside/.gitkeep", "")
    (machine.project / link).parent.mkdir(exist_ok=True)
    (machine.project / link).symlink_to(file if link.endswith(".md") else file.parent)

    def outside():
        return {name: state for name, state in machine.snapshot().items() if name.startswith("outside")}

    before = outside()
    assert machine.tt(*arguments, "--yes").returncode in (0, 1)
    assert outside() == before


@pytest.mark.parametrize("arguments", [["install"], ["uninstall"], ["init"], ["doctor", "--fix"], ["prune"]])
def test_root_refuses_another_users_home(machine, arguments):
    try:
        os.chown(machine.home, 12345, -1)
    except OSError:
        pytest.skip("only root can give a folder away")
    before = machine.snapshot()
    done = machine.tt(*arguments, "--yes")
    assert (done.returncode, machine.snapshot()) == (1, before)
    assert "without sudo" in done.stderr
    assert machine.tt(*arguments, "--dry-run").returncode == 0


def test_no_module_of_a_clone_is_imported(machine):
    """An install with `pip install --user` has no tt-hooks among Python's own scripts."""
    as_with_user = "import sysconfig, tt_hooks.cli; sysconfig.get_path = lambda name: '/none'; tt_hooks.cli.main()"
    assert machine.run(sys.executable, "-c", as_with_user, "install", "--yes", "--trust").returncode == 0
    skill = next(machine.home.rglob("SKILL.md")).read_text()
    [line] = (line for line in skill.splitlines() if line.endswith(" SUBCOMMAND"))
    *command, _ = shlex.split(line)
    assert command[0] == sys.executable
    for name in ("click", "platformdirs", "dataclasses"):
        machine.write(f"project/{name}.py", "raise SystemExit('from the clone')")
    assert machine.tt("doctor").returncode == 0
    machine.write("project/tt_hooks/__init__.py", "raise SystemExit('from the clone')")
    assert machine.run(*command, "doctor").returncode == 0
