"""Finds the Copilot CLI sessions that are running."""

from contextlib import suppress
from datetime import datetime, timezone
from pathlib import Path

from tt_hooks.hosts.model import RunningSession
from tt_hooks.platform import current_platform
from tt_hooks.runtime import system

_HEAD_BYTES = 256 * 1024


def running_sessions(folder: Path) -> list[RunningSession]:
    """Each holds a file open in its own folder. A killed one leaves that file behind."""
    held = sorted(folder.glob("session-state/*/inuse.*.hold"))
    sessions = []
    for file, pid in (current_platform().processes_with_open(held, "") if held else {}).items():
        with suppress(OSError):
            started = datetime.fromtimestamp(file.stat().st_mtime, timezone.utc)
            has_worked = b'"user.message"' in system.read(str(file.with_name("events.jsonl")), _HEAD_BYTES)
            sessions.append(RunningSession(file.parent.name, pid, started, has_worked))
    return sessions
