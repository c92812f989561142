"""Adds tt to a host's status line, after whatever the user already has there, and takes it out again."""

import re
from pathlib import Path, PureWindowsPath

from tt_hooks.documents import DocumentError, dig, read_json
from tt_hooks.documents.json_editor import JsonEditor
from tt_hooks.errors import TtError
from tt_hooks.manifests.own_hook import STUB_NAME, OwnHook
from tt_hooks.platform.status_command import StatusCommand
from tt_hooks.runtime.hook import STATUS_LINE

_KEY = "statusLine"
_MENTION = re.compile(rf"{re.escape(STUB_NAME)}['\"]* {STATUS_LINE}\b")


def is_wired(settings: object) -> bool:
    return bool(_MENTION.search(_command_in(settings)))


def is_outdated(path: Path, own_hook: OwnHook) -> bool:
    """Whether the file has a line as tt wrote it that tt would now write otherwise, as after the home has moved."""
    try:
        document = read_json(path)
    except DocumentError:
        return False
    settings = document.data if document else None
    written = _as_written(settings)
    return written is not None and _command_in(settings) != _command_for(own_hook, written.theirs)


def wire(editor: JsonEditor, own_hook: OwnHook, path: Path) -> None:
    if dig(editor.data, _KEY) is None:
        editor.set((_KEY,), {"type": "command", "command": _command_for(own_hook, "")})
        return
    theirs = dig(editor.data, _KEY, "command")
    if not isinstance(theirs, str):
        raise TtError(f"its `{_KEY}` has no command for tt to follow", file=path, hint="Correct or remove it.")
    if written := _as_written(editor.data):
        theirs = written.theirs
    elif is_wired(editor.data):
        return  # The user has built tt's line into a command of their own.
    editor.set((_KEY, "command"), _command_for(own_hook, theirs))


def unwire(editor: JsonEditor) -> None:
    """A command that the user has edited is theirs, and stays. tt's part of it is silent once tt has gone."""
    written = _as_written(editor.data)
    if written and written.theirs:
        editor.set((_KEY, "command"), written.theirs)
    elif written:
        editor.remove((_KEY,))


def _command_in(settings: object) -> str:
    return str(dig(settings, _KEY, "command"))


def _as_written(settings: object) -> StatusCommand | None:
    return StatusCommand.parse(_command_in(settings)) if is_wired(settings) else None


def _command_for(own_hook: OwnHook, theirs: str) -> str:
    command = StatusCommand(own_hook.fixed_interpreter.as_posix(), own_hook.stub.as_posix(), theirs)
    return command.for_windows() if isinstance(own_hook.stub, PureWindowsPath) else command.for_posix()
