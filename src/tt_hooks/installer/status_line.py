"""Adds tt to a host's status line, after whatever the user already has there, and takes it out again.

`key` is the host's name for the setting.
"""

import re
from pathlib import Path, PureWindowsPath

from tt_hooks.documents import DocumentError, dig, read_json
from tt_hooks.documents.json_editor import JsonEditor
from tt_hooks.errors import TtError
from tt_hooks.manifests.own_hook import STUB_NAME, OwnHook
from tt_hooks.platform.status_command import StatusCommand
from tt_hooks.runtime.hook import STATUS_LINE

_MENTION = re.compile(rf"{re.escape(STUB_NAME)}['\"]* {STATUS_LINE}\b")


def is_wired(key: str, settings: object) -> bool:
    return bool(_MENTION.search(_command_in(key, settings)))


def is_outdated(key: str, path: Path, own_hook: OwnHook) -> bool:
    """Whether the file has a line as tt wrote it that tt would now write otherwise, as after the home has moved."""
    try:
        document = read_json(path)
    except DocumentError:
        return False
    settings = document.data if document else None
    written = _as_written(key, settings)
    return written is not None and _command_in(key, settings) != _command_for(own_hook, written.theirs)


def wire(key: str, editor: JsonEditor, own_hook: OwnHook, path: Path) -> None:
    if dig(editor.data, key) is None:
        editor.set((key,), {"type": "command", "command": _command_for(own_hook, "")})
        return
    theirs = dig(editor.data, key, "command")
    if not isinstance(theirs, str):
        raise TtError(f"its `{key}` has no command for tt to follow", file=path, hint="Correct or remove it.")
    if written := _as_written(key, editor.data):
        theirs = written.theirs
    elif is_wired(key, editor.data):
        return  # The user has built tt's line into a command of their own.
    editor.set((key, "command"), _command_for(own_hook, theirs))


def unwire(key: str, editor: JsonEditor) -> None:
    """A command that the user has edited is theirs, and stays. tt's part of it is silent once tt has gone."""
    written = _as_written(key, editor.data)
    if written and written.theirs:
        editor.set((key, "command"), written.theirs)
    elif written:
        editor.remove((key,))


def _command_in(key: str, settings: object) -> str:
    return str(dig(settings, key, "command"))


def _as_written(key: str, settings: object) -> StatusCommand | None:
    return StatusCommand.parse(_command_in(key, settings)) if is_wired(key, settings) else None


def _command_for(own_hook: OwnHook, theirs: str) -> str:
    command = StatusCommand(own_hook.fixed_interpreter.as_posix(), own_hook.stub.as_posix(), theirs)
    return command.for_windows() if isinstance(own_hook.stub, PureWindowsPath) else command.for_posix()
