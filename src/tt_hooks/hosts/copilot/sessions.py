"""Finds the Copilot CLI sessions that are running."""

from contextlib import suppress
from datetime import datetime, timezone
from pathlib import Path

from tt_hooks.hosts.model import RunningSession
from tt_hooks.runtime import system

_HEAD_BYTES = 256 * 1024
_CLOCK_SLACK_SECONDS = 2


def running_sessions(folder: Path) -> list[RunningSession]:
    """Each has a lock in its own folder that names its process. A killed one leaves that lock behind."""
    sessions = []
    for lock in sorted(folder.glob("session-state/*/inuse.*.lock")):
        import psutil

        with suppress(OSError, ValueError, OverflowError, psutil.Error):
            pid, locked = int(lock.name.split(".")[1]), lock.stat().st_mtime
            if psutil.Process(pid).create_time() <= locked + _CLOCK_SLACK_SECONDS:
                started = datetime.fromtimestamp(locked, timezone.utc)
                has_worked = b'"user.message"' in system.read(str(lock.with_name("events.jsonl")), _HEAD_BYTES)
                sessions.append(RunningSession(lock.parent.name, pid, started, has_worked))
    return sessions
