"""Adds tt to a host's status line, after whatever the user already has there, and takes it out again."""

import re
import shlex
from pathlib import Path

from tt_hooks.documents import dig
from tt_hooks.documents.json_editor import JsonEditor
from tt_hooks.errors import TtError
from tt_hooks.manifests.recorder import STUB_NAME, Recorder

_KEY = "statusLine"
_ARGUMENT = "statusline"
# Both commands need the session on stdin. The user's stands whole between the line ends, so it needs no quoting.
_BEFORE = "tt_input=$(cat); printf '%s\\n' \"$(printf '%s\\n' \"$tt_input\" | (\n"
_BETWEEN = '\n))"; printf %s "$tt_input" | '
_GUARD = " 2>/dev/null || true"
_MENTION = re.compile(rf"{re.escape(STUB_NAME)}['\"]* {_ARGUMENT}\b")
_WORD = r"""(?:[^\s'";&|]|'[^']*'|"'")+"""
_AS_WRITTEN = re.compile(
    rf"(?:{re.escape(_BEFORE)}(?P<theirs>.*){re.escape(_BETWEEN)})?"
    rf"{_WORD} -I -S {_WORD} {_ARGUMENT}{re.escape(_GUARD)}",
    re.DOTALL,
)


def is_wired(settings: object) -> bool:
    return bool(_MENTION.search(str(dig(settings, _KEY, "command"))))


def wire(editor: JsonEditor, recorder: Recorder, path: Path) -> None:
    ours = shlex.join([recorder.fixed_interpreter.as_posix(), "-I", "-S", recorder.stub.as_posix(), _ARGUMENT])
    ours += _GUARD
    if dig(editor.data, _KEY) is None:
        editor.set((_KEY,), {"type": "command", "command": ours})
        return
    command = dig(editor.data, _KEY, "command")
    if not isinstance(command, str):
        raise TtError(f"its `{_KEY}` has no command for tt to follow", file=path, hint="Correct or remove it.")
    if written := _AS_WRITTEN.fullmatch(command):
        command = written["theirs"]
    elif is_wired(editor.data):
        return  # The user has built tt's line into a command of their own.
    editor.set((_KEY, "command"), f"{_BEFORE}{command}{_BETWEEN}{ours}" if command else ours)


def unwire(editor: JsonEditor) -> None:
    """A command that the user has edited is theirs, and stays. tt's part of it is silent once tt has gone."""
    written = is_wired(editor.data) and _AS_WRITTEN.fullmatch(str(dig(editor.data, _KEY, "command")))
    if written and written["theirs"]:
        editor.set((_KEY, "command"), written["theirs"])
    elif written:
        editor.remove((_KEY,))
