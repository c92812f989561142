"""Finds the Claude Code sessions that are running."""

import json
from contextlib import suppress
from datetime import datetime, timezone
from pathlib import Path

from tt_hooks.hosts.model import RunningSession

_CLOCK_SLACK_SECONDS = 5


def running_sessions(folder: Path) -> list[RunningSession]:
    files = sorted((folder / "sessions").glob("*.json"))
    if not files:
        return []
    import psutil

    sessions = []
    for file in files:
        with suppress(OSError, ValueError, KeyError, TypeError, psutil.Error):
            entry = json.loads(file.read_bytes())
            started = entry["startedAt"] / 1000
            # The file outlives a killed session, and a later process may have been given its id.
            if psutil.Process(entry["pid"]).create_time() <= started + _CLOCK_SLACK_SECONDS:
                since = datetime.fromtimestamp(started, timezone.utc)
                sessions.append(RunningSession(str(entry["sessionId"]), entry["pid"], since, has_worked=True))
    return sessions
