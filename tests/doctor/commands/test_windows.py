import pytest
from packaging.version import Version

from tests.doctor.commands.desk import summary
from tests.setups import needs_symlinks, posix_only
from tt_hooks.doctor.analysis.commands.windows import windows_problems
from tt_hooks.doctor.analysis.verdicts import can_start
from tt_hooks.doctor.checks import commands, windows
from tt_hooks.hosts.claude import ClaudeCode
from tt_hooks.platform.linux import Linux
from tt_hooks.platform.shells import hidden_from_powershell
from tt_hooks.platform.windows import Windows

CMD_GUARD = r'C:\Windows\System32\cmd.exe /d /c echo --% >nul & if exist "a.py" py "a.py" 2>nul & exit 0'


def faults(desk, handler, host, event="Stop"):
    """What tt foresees from another system. On Windows itself it goes by the programs that it finds."""
    desk.register(handler, host=host, event=event)
    subject = desk.subject(host, platform=Linux())
    return [problem.id for problem in windows_problems(subject, subject.foreign_hooks[0])]


@pytest.mark.parametrize(
    ("command", "fault"),
    [
        ('node "$(git rev-parse --show-toplevel)/a.js"', None),
        (r'py -3 "$env:USERPROFILE\a.py"', None),
        (r'node "$HOME\a.js" 2>$null', None),
        (r'& "C:\Program Files\nodejs\node.exe" a.js', None),
        ("$ROOT = git rev-parse --show-toplevel; node $ROOT/a.js", None),
        ("""if (Get-Command node) { node -e 'a=1; [ b ]' }""", None),
        (r'cmd /c "%USERPROFILE%\a.cmd"', None),
        (CMD_GUARD, None),
        ("$h=@{a=1; b=2}; node a.js", None),
        ("foreach ($ITEM in 1,2) { node a.js $ITEM }", None),
        ("node a.js <# why #>", None),
        ("node a.js < input.json", "windows-wrong-shell"),
        (r"C:\Program Files\nodejs\node.exe a.js", "windows-quoted-program"),
        ("[ -f a.js ] && node a.js", "windows-wrong-shell"),
        ('powershell -Command "$r = git rev-parse --show-toplevel; node $r/a.js"', "windows-wrong-shell"),
        ("A=1 node a.js", "windows-wrong-shell"),
        ("node a.js 2>/dev/null", "windows-wrong-shell"),
        ('node "$TOOLS/a.js"', "windows-wrong-shell"),
        ("tools/ok.sh", "windows-wrong-shell"),
        (r"node %USERPROFILE%\a.js", "windows-wrong-shell"),
        ('if exist "a.py" py -3 a.py', "windows-wrong-shell"),
        (r'"C:\Program Files\nodejs\node.exe" a.js', "windows-quoted-program"),
        ("python3 a.py", "windows-store-python"),
        ("bash a.sh", "windows-wsl-bash"),
    ],
)
def test_through_powershell(desk, command, fault):
    expected = [fault] if fault else []
    assert faults(desk, command, "codex") == expected
    assert faults(desk, {"command": "[ -x a ] && a", "commandWindows": command}, "codex") == expected


@pytest.mark.parametrize(
    ("handler", "fault"),
    [
        ('[ -f "$CLAUDE_PROJECT_DIR/a.sh" ] && bash "$CLAUDE_PROJECT_DIR/a.sh"', None),
        (r'node "C:\tools\a.js"', None),
        (r"printf a\\n; date +%Y%m%d; cat a\ b", None),
        ("powershell -Command 'Get-Item $env:TEMP'", None),
        ("python3 a.py || python a.py", None),
        (r"node C:\tools\a.js", "windows-backslashes"),
        (r"node .claude\hooks\a.js", "windows-backslashes"),
        ('node "$env:USERPROFILE/a.js"', "windows-wrong-shell"),
        ('node "%CLAUDE_PROJECT_DIR%/a.js"', "windows-wrong-shell"),
        ({"command": "Get-Item $env:TEMP", "shell": "powershell"}, None),
        ({"command": "node", "args": [r"C:\a.js"]}, None),
        ({"command": "${CLAUDE_PROJECT_DIR}/a.sh", "args": []}, "windows-wrong-shell"),
        ({"command": "/usr/bin/node", "args": ["a.js"]}, "windows-wrong-shell"),
        ({"command": "npx", "args": ["tool"]}, "windows-cmd-shim"),
        ({"command": "tool.CMD", "args": []}, "windows-cmd-shim"),
        ({"command": "bash", "args": ["a.sh"]}, "windows-wsl-bash"),
    ],
)
def test_through_git_bash_or_no_shell(desk, handler, fault):
    assert faults(desk, handler, "claude") == ([fault] if fault else [])


@posix_only
def test_a_guards_exit_2_is_lost_unless_it_is_passed_on(desk):
    desk.machine.write("home/guard.pl", "exit(2) if <STDIN> =~ /rm/;\n")
    assert faults(desk, "perl ~/guard.pl", "codex", "PreToolUse") == ["windows-exit-code-lost"]
    assert faults(desk, "perl ~/guard.pl; exit $LASTEXITCODE", "codex", "PreToolUse") == []
    assert faults(desk, "perl ~/guard.pl", "codex", "SessionStart") == []


@pytest.mark.parametrize(("matcher", "is_missed"), [("Bash", True), ("Bash|PowerShell", False), ("Edit", False)])
def test_a_shell_guard_must_match_powershell(desk, matcher, is_missed):
    handler = {"command": "node a.js", "matcher": matcher}
    assert faults(desk, handler, "claude", "PreToolUse") == ["matcher-misses-powershell"] * is_missed
    assert faults(desk, handler, "codex", "PreToolUse") == []


@posix_only
def test_elsewhere_only_a_tracked_hook_is_mentioned(desk):
    assert desk.findings("python3 a.py", scope="project", event="Stop", check=windows.check) == []
    desk.machine.git("add", ".claude")
    assert summary(windows.check(desk.subject())) == ["info windows-store-python"]


def test_a_finding_shows_the_command_that_windows_runs_also_in_an_untrusted_project(desk):
    desk.register({"command": "true", "commandWindows": "python3 a.py"}, host="codex", scope="project", event="Stop")
    desk.machine.write("home/.codex/config.toml", "")
    desk.machine.git("add", ".codex")
    subject = desk.subject("codex", platform=Linux())
    assert [hook.dropped_by for hook in subject.foreign_hooks] == ["project-untrusted"]
    [finding] = windows.check(subject)
    assert finding.hook == "python3 a.py"
    assert "may not run" in finding.message


@needs_symlinks
def test_a_project_is_found_when_the_current_folder_is_spelt_through_a_link(desk):
    desk.register("node a.js", host="codex", scope="project")
    desk.machine.path("home/shortcut").symlink_to(desk.machine.project, target_is_directory=True)
    assert [hook.command for hook in desk.subject("codex", cwd="home/shortcut/tools").foreign_hooks] == ["node a.js"]


def test_on_windows_the_stub_is_told_from_the_real_store_python(desk):
    apps = desk.machine.write("home/WindowsApps/python3.exe", "", 0o755).parent
    desk.machine.env["PATH"] = str(apps)
    desk.register('python3 "@HOME@/hooks/job.py"', host="codex")
    subject = desk.subject("codex", platform=Windows())
    assert summary([*windows.check(subject), *commands.check(subject)]) == ["fail windows-store-python"]
    assert can_start(subject, subject.foreign_hooks[0]) is False
    (apps / "PythonSoftwareFoundation.Python.3.12").mkdir()
    subject = desk.subject("codex", platform=Windows())
    assert [*windows.check(subject), *commands.check(subject)] == []


def test_on_windows_a_plain_command_is_followed_and_the_rest_skipped(desk):
    desk.machine.env["PATH"] = str(desk.machine.write("home/perl/perl.exe", "").parent)
    desk.register('perl "@HOME@/gone.pl"', "if exist a echo b", host="codex")
    subject = desk.subject("codex", platform=Windows())
    assert summary(commands.check(subject)) == ["fail script-missing", "skip command-not-analysed"]


def without_git_bash(desk, handler, host="claude", **where):
    """What the doctor says on a Windows that has PowerShell and Python."""
    for program in ("pwsh.exe", "python.exe"):
        desk.machine.env["PATH"] = str(desk.machine.write(f"home/programs/{program}", "").parent)
    desk.register(handler, host=host, **where)
    subject = desk.subject(host, platform=Windows())
    return [*windows.check(subject), *commands.check(subject)]


@pytest.mark.parametrize(
    ("handler", "event", "fault", "blocks"),
    [
        ("[ -f a ] && node a", "PreToolUse", "windows-wrong-shell", True),
        ("[ -f a ] && node a", "PermissionRequest", "windows-wrong-shell", True),
        ("[ -f a ] && node a", "UserPromptSubmit", "windows-wrong-shell", False),
        ({"command": "[ -f a ]", "onFailure": "block"}, "UserPromptSubmit", "windows-wrong-shell", True),
        ({"command": "[ -f a ]", "onFailure": "continue"}, "PreToolUse", "windows-wrong-shell", False),
        ({"command": "[ -f a ]", "async": True}, "PreToolUse", "windows-wrong-shell", False),
        (hidden_from_powershell("[ -f a ]"), "PreToolUse", "windows-wrong-shell", False),
        ({"command": "python -V", "shell": "bash"}, "PreToolUse", "windows-wrong-shell", True),
        ("node a.js", "PreToolUse", "program-missing", True),
        ({"command": "node", "args": []}, "PreToolUse", "program-missing", False),
        ('python "${CLAUDE_PROJECT_DIR}/gone.py"', "UserPromptSubmit", "script-missing", True),
        ("python $env:CLAUDE_PROJECT_DIR/gone.py", "PermissionRequest", "script-missing", True),
    ],
)
def test_without_git_bash_a_guard_that_fails_blocks(desk, handler, event, fault, blocks):
    [finding] = without_git_bash(desk, handler, event=event)
    assert summary([finding]) == [f"fail {fault}"]
    assert (", so every " in finding.message) == blocks


@pytest.mark.parametrize(("version", "blocks"), [("2.1.308", False), ("2.1.309", True)])
def test_a_guard_that_asks_for_powershell_came_to_block_later(desk, monkeypatch, version, blocks):
    monkeypatch.setattr(ClaudeCode, "version", Version(version))
    [finding] = without_git_bash(desk, {"command": "node a.js", "shell": "powershell"})
    assert (", so every " in finding.message) == blocks


def test_an_older_claude_code_blocks_nothing_through_powershell(desk, monkeypatch):
    monkeypatch.setattr(ClaudeCode, "version", Version("2.1.296"))
    [finding] = without_git_bash(desk, "python @HOME@/gone.py")
    assert "goes through" in finding.message
    desk.machine.write("home/guard.py", "raise SystemExit(2)")
    assert summary(without_git_bash(desk, "python @HOME@/guard.py")) == ["warn windows-exit-code-lost"]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ('python "${CLAUDE_PROJECT_DIR}/docs/a.md"', []),
        ('python "$Env:claude_project_dir/docs/a.md"', []),
        ('python "$env:UNSET/a.py"', ["skip command-not-analysed"]),
        ("$env:HOME/a.exe", ["skip command-not-analysed"]),
    ],
)
def test_powershell_fills_in_the_environment(desk, command, expected):
    assert summary(without_git_bash(desk, command)) == expected
