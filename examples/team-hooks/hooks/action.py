"""One description of a tool call, whichever agent makes it. Copy this file beside your own hooks."""

import json
import os
import re
import sys
from typing import NamedTuple

KINDS = {
    "shell": ("Bash", "PowerShell", "run_shell_command"),
    "edit": ("Edit", "Write", "MultiEdit", "NotebookEdit", "apply_patch", "write_file", "replace"),
    "read": ("Read", "read_file"),
}
PATCHED_FILE = re.compile(r"^\s*\*\*\* (?:Add File|Update File|Delete File|Move to): (.+?)\s*$", re.MULTILINE)


class Action(NamedTuple):
    kind: str  # shell, edit, read or other
    command: str  # of a shell call
    paths: list[str]  # absolute; of an edit, a read, or a patch that a shell call applies


def read_action() -> Action:
    payload = json.load(sys.stdin.buffer)
    given = payload.get("tool_input") or {}
    # Codex sends a patch as `command`, and Copilot CLI as the whole input.
    fields = {"command": given} if isinstance(given, str) else given
    kind = next((kind for kind, tools in KINDS.items() if payload.get("tool_name") in tools), "other")
    text = fields.get("command", "") if kind in ("shell", "edit") else ""
    names = [fields[key] for key in ("file_path", "notebook_path", "path") if kind != "other" and fields.get(key)]
    paths = [os.path.normpath(os.path.join(payload["cwd"], name)) for name in names + PATCHED_FILE.findall(text)]
    return Action(kind, text if kind == "shell" else "", paths)
