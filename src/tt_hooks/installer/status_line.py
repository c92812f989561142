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
_OURS = re.compile(rf"{re.escape(STUB_NAME)}['\"]* {_ARGUMENT}\b")


def is_wired(settings: object) -> bool:
    return bool(_OURS.search(str(dig(settings, _KEY, "command"))))


def wire(editor: JsonEditor, recorder: Recorder, path: Path) -> None:
    ours = shlex.join([recorder.fixed_interpreter.as_posix(), "-I", "-S", recorder.stub.as_posix(), _ARGUMENT])
    ours += " 2>/dev/null || true"
    if dig(editor.data, _KEY) is None:
        editor.set((_KEY,), {"type": "command", "command": ours})
        return
    command = dig(editor.data, _KEY, "command")
    if not isinstance(command, str):
        raise TtError(f"its `{_KEY}` has no command for tt to follow", file=path, hint="Correct or remove it.")
    theirs = _users_part(command)
    editor.set((_KEY, "command"), f"{_BEFORE}{theirs}{_BETWEEN}{ours}" if theirs else ours)


def unwire(editor: JsonEditor) -> None:
    if is_wired(editor.data):
        theirs = _users_part(dig(editor.data, _KEY, "command"))
        editor.set((_KEY, "command"), theirs) if theirs else editor.remove((_KEY,))


def _users_part(command: str) -> str:
    if command.startswith(_BEFORE):
        return command.removeprefix(_BEFORE).rpartition(_BETWEEN)[0]
    return "" if _OURS.search(command) else command
