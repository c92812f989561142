"""The status line in every shell that Claude Code runs it in."""

import json
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.lab import AWKWARD_USER, NEWEST
from tests.lab.variables import WINDOWS
from tests.setups import install, posix_only, uninstall
from tt_hooks.platform.status_command import StatusCommand

SETTINGS = "home/.claude/settings.json"
OURS = "tt: no hook has fired"
SESSION = json.dumps({"session_id": "s", "model": "Příliš 日本"}, ensure_ascii=False)
POWERSHELL = ("pwsh", "-NoProfile", "-NonInteractive", "-Command")


@pytest.fixture
def machine(make_machine):
    machine = make_machine(AWKWARD_USER)
    machine.fake_host("claude", NEWEST["claude"])
    return machine


def give_line(machine, command):
    return machine.write(SETTINGS, {"statusLine": {"type": "command", "command": command}} if command else {})


def command_of(machine):
    return json.loads(machine.path(SETTINGS).read_bytes())["statusLine"]["command"]


def installed(machine, theirs):
    give_line(machine, theirs)
    install(machine, "--statusline", "--host", "claude")
    return command_of(machine)


def as_on_windows(machine, theirs):
    return StatusCommand.parse(installed(machine, theirs)).for_windows()


def shown(machine, shell, command):
    machine.require(shell[0])
    done = machine.run(*shell, command, stdin=SESSION)
    assert (done.returncode, done.stderr) == (0, "")
    return [line for line in done.stdout.splitlines() if line]


@posix_only
@pytest.mark.parametrize(("form", "shells"), [(installed, ("sh", "bash", "zsh")), (as_on_windows, ("bash",))])
@pytest.mark.parametrize(
    "theirs",
    [
        "case $(cat) in *Příliš*) printf mine;; esac",
        "echo mine # it's mine :)",
        'x=mine; echo "${x}"; exit 3 #>',
        "cat <<END\nmine\nEND",
    ],
)
def test_both_lines_show_in_a_posix_shell(machine, form, shells, theirs):
    command = form(machine, theirs)
    for shell in filter(shutil.which, shells):
        assert shown(machine, (shell, "-c"), command) == ["mine", OURS]


@pytest.mark.parametrize(
    "theirs",
    [
        '$j = $input | ConvertFrom-Json; Write-Host -NoNewline "it\'s $($j.session_id)"; exit 1 # mine',
        "$j = [Console]::In.ReadToEnd() | ConvertFrom-Json\n'it''s ' + ${j}.session_id + '%OS%\\'.Substring(5) #>",
        f"& '{Path(sys.executable).as_posix()}' reader.py",
    ],
    ids=["input", "console", "program"],
)
def test_both_lines_show_in_powershell(machine, theirs):
    reader = f"import sys; assert sys.stdin.buffer.read().strip() == {SESSION.encode()}; print(end='it\\'s s')"
    machine.write("project/reader.py", reader)
    assert shown(machine, POWERSHELL, as_on_windows(machine, theirs)) == ["it's s", OURS]


@pytest.mark.parametrize("theirs", [[], ["mine"]], ids=["alone", "joined"])
def test_in_powershell_tts_line_is_absent_once_its_files_are(machine, theirs):
    command = as_on_windows(machine, "echo mine" if theirs else None)
    assert shown(machine, POWERSHELL, command) == [*theirs, OURS]
    shutil.rmtree(machine.data)
    assert shown(machine, POWERSHELL, command) == theirs


def test_constrained_powershell_keeps_the_users_line(machine):
    constrain = "$ExecutionContext.SessionState.LanguageMode = 'ConstrainedLanguage'; Invoke-Expression $env:LINE"
    machine.env["LINE"] = as_on_windows(machine, "($input | ConvertFrom-Json).session_id")
    assert shown(machine, POWERSHELL, constrain) == ["s"]


@given(st.builds(StatusCommand, st.text(min_size=1), st.text(min_size=1), st.text() | st.text("'\"\\${}#>\n ;")))
def test_any_command_can_be_taken_out_again(command):
    assert StatusCommand.parse(command.for_posix()) == command
    assert StatusCommand.parse(command.for_windows()) == command
    assert StatusCommand.parse(command.for_windows() + "; echo mine") is None


def first_form(theirs, data):
    ours = shlex.join([f"{data}/python3", "-I", "-S", f"{data}/runtime/tt_hook.py", "statusline"])
    ours += " 2>/dev/null || true"
    before = "tt_input=$(cat); printf '%s\\n' \"$(printf '%s\\n' \"$tt_input\" | (\n"
    return f'{before}{theirs}\n))"; printf %s "$tt_input" | {ours}' if theirs else ours


@pytest.mark.parametrize("theirs", [None, "echo 'mine' # it's\n"], ids=["alone", "joined"])
@pytest.mark.parametrize("upgrades", [False, True])
def test_the_first_releases_line_is_given_back(machine, theirs, upgrades):
    before = give_line(machine, theirs).read_bytes()
    install(machine, "--statusline", "--host", "claude")
    settings, old = machine.path(SETTINGS), first_form(theirs, machine.data.as_posix())
    text = settings.read_text("utf-8").replace(json.dumps(command_of(machine), ensure_ascii=False), json.dumps(old))
    machine.write(SETTINGS, text)
    assert command_of(machine) == old
    if upgrades:
        install(machine, "--statusline", "--host", "claude")
        assert command_of(machine).count("tt_hook.py") == (2 if WINDOWS else 1)
    uninstall(machine)
    assert settings.read_bytes() == before


@posix_only
def test_a_reinstall_follows_a_home_that_has_moved(machine):
    before = give_line(machine, "echo mine").read_bytes()
    install(machine, "--statusline", "--host", "claude")
    moved = machine.home.rename(machine.root / "moved")
    machine.data, machine.project = moved / machine.data.relative_to(machine.home), moved / "project"
    machine.home, machine.env["HOME"] = moved, str(moved)
    install(machine, "--host", "claude")
    assert shown(machine, ("sh", "-c"), command_of(machine)) == ["mine", OURS]
    uninstall(machine)
    assert machine.path(SETTINGS).read_bytes() == before
