"""A note's text is saved as it was written, or not at all."""

import shutil
import sys
from pathlib import Path

import pytest

from tests.lab.variables import WINE
from tests.setups import windows_only
from tt_hooks.platform.piped_text import damage_in

TEXT = 'Jiří\'s "café" — 日本?'


def saved(machine):
    return [note.read_text("utf-8").splitlines()[-1] for note in machine.project.glob(".tt/learnings/*.md")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_gives_the_text(machine, encoding):
    machine.write("project/note.txt", f"{TEXT}\r\n".encode(encoding))
    assert machine.tt("note", "--title", "A", "--file", "note.txt").returncode == 0
    assert saved(machine) == [TEXT]


@pytest.mark.parametrize(("name", "cause"), [("ansi.txt", "not UTF-8"), ("gone.txt", "gone.txt"), ("docs", "docs")])
def test_a_file_that_cannot_be_read_saves_nothing(machine, name, cause):
    machine.write("project/ansi.txt", "café".encode("cp1252"))
    done = machine.tt("note", "--title", "A", "--file", name)
    assert done.returncode == 1
    assert cause in done.stderr
    assert saved(machine) == []


@pytest.mark.parametrize("text", ["Ji?? wrote it", "na?ve", "see ???", "cafÃ©", "caf\ufffd"])
def test_evident_damage_is_found_whatever_the_shell(text):
    assert damage_in(text, "pwsh.exe")


@pytest.mark.parametrize("text", [TEXT, "Why? Because.", "a ?? b, a?.b", "`a?b:c`", "https://a.test/?q=1", "café"])
def test_sound_text_passes(text):
    assert damage_in(text, "pwsh.exe") is None


def pipe_from(machine, shell, text, setting=""):
    machine.require(shell)
    tt = f"& '{Path(sys.executable)}' -m tt_hooks note --title A"
    return machine.run(shell, "-NoProfile", "-Command", f"{setting}$env:TEXT | {tt}", env={"TEXT": text})


@windows_only
def test_powershell_7_pipes_the_text_whole(machine):
    pipe_from(machine, "pwsh", TEXT)
    assert saved(machine) == [TEXT]


@windows_only
def test_what_windows_powershell_may_have_damaged_is_refused(machine):
    setting = ""
    if WINE:  # PowerShell 7 stands in, under the name and with the encoding of 5.1.
        pwsh = Path(shutil.which("pwsh"))
        shutil.copytree(pwsh.parent, machine.bin, dirs_exist_ok=True)
        (machine.bin / pwsh.name).rename(machine.bin / "powershell.exe")
        setting = "$OutputEncoding = [Text.Encoding]::ASCII; "
    assert "--file" in pipe_from(machine, "powershell", "A café", setting).stderr
    pipe_from(machine, "powershell", "Plain text.", setting)
    assert saved(machine) == ["Plain text."]
