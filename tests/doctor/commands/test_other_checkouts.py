"""A project's hooks in a linked worktree, and on a teammate's machine."""

import os

import pytest

from tests.doctor.commands.desk import alarms, summary
from tt_hooks.doctor.checks import commands, windows, worktrees

pytestmark = pytest.mark.skipif(os.name == "nt", reason="these commands are for a POSIX shell")

SCRIPT = '"$CLAUDE_PROJECT_DIR/tools/ok.sh"'


def in_worktree(desk, check, *committed):
    if committed:
        desk.machine.git("add", *committed)
        desk.machine.git("commit", "-qm", "Hooks")
    desk.machine.git("worktree", "add", "-q", "../feature")
    return list(check(desk.subject(cwd="home/feature")))


def committed(desk, handler, **options):
    desk.register(handler, scope="project", host=options.get("host", "claude"), event="Stop")
    desk.machine.commit("Hooks")
    return desk.findings(handler, scope="project", event="Stop", **options)


@pytest.mark.parametrize(("tracked", "expected"), [((), ["warn file-not-read"]), ((".claude",), [])])
def test_a_worktree_lacks_hooks_that_git_does_not_track(desk, tracked, expected):
    desk.register(SCRIPT, scope="project")
    assert summary(in_worktree(desk, worktrees.check, *tracked)) == expected


def test_a_hook_that_works_in_the_main_checkout_is_not_removed(desk):
    desk.register(SCRIPT, scope="project")
    settings = desk.machine.path("project/.claude/settings.json")
    settings.rename(settings.with_name("settings.local.json"))
    [finding] = in_worktree(desk, commands.check)
    assert "is in the main checkout" in finding.message
    assert finding.fix.repair is None


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("$CLAUDE_PROJECT_DIR/tools/ok.sh", ["info path-unquoted"]),
        ("sh $(git rev-parse --show-toplevel)/tools/ok.sh", ["info path-unquoted"]),
        ("cd $CLAUDE_PROJECT_DIR && tools/ok.sh", ["info path-unquoted"]),
        (f"echo $CLAUDE_PROJECT_DIR/x; {SCRIPT}", []),
        ('D=$CLAUDE_PROJECT_DIR; "$D"/tools/ok.sh', []),
    ],
)
def test_an_unquoted_project_folder(desk, command, expected):
    assert summary(committed(desk, command)) == expected


def test_a_windows_home_is_not_taken_for_a_folder_of_the_project(desk):
    findings = committed(desk, r'bash "C:\\Users\\someone\\note.sh"')
    assert summary(findings) == ["fail script-missing", "warn path-not-portable"]
    assert findings[0].message.startswith(r"C:\Users\someone\note.sh is a path on Windows")


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("git status && git diff", ["info windows-wrong-shell"]),
        ('cmd /c "git status && git diff"', []),
        (r"pwsh -File tools\gone.ps1", ["info script-missing"]),
        (r'& "$(git rev-parse --show-toplevel)\gone.ps1"', ["info script-missing"]),
        (r"pwsh -File Tools\There.ps1", []),
        (r'pwsh -File "$env:USERPROFILE\tools\gone.ps1"', []),
        (r"if (Test-Path tools\gone.ps1) { tools\gone.ps1 }", []),
    ],
)
def test_a_command_for_windows_is_judged_from_here(desk, command, expected):
    desk.machine.write("project/tools/there.ps1", "")
    handler = {"command": "true", "commandWindows": command}
    assert summary(committed(desk, handler, host="codex", check=windows.check)) == expected


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("! { cd ~; test -e paused; } && ~/hooks/ok.sh", []),
        ("! { cd ~; test -e paused; } && no-such-program", ["fail program-missing"]),
        ("! { true; } && no-such-program", []),
        ("set -e; ! if true; then true; fi; no-such-program", ["fail program-missing"]),
        ("time { true; }", []),
    ],
)
def test_a_negated_group_is_no_program(desk, command, expected):
    assert alarms(desk.findings(command, host="codex")) == expected


def test_a_download_without_git_names_that_cause(desk):
    desk.machine.path("project/.git").rename(desk.machine.path("home/moved"))
    [finding] = desk.findings('sh "$(git rev-parse --show-toplevel)/tools/ok.sh"', scope="project")
    assert "is in no git repository" in finding.message
