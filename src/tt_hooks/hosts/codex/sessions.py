"""Finds the Codex sessions that are running."""

import os
from contextlib import suppress
from datetime import datetime, timezone
from pathlib import Path

from tt_hooks.hosts.model import RunningSession


def running_sessions(folder: Path) -> list[RunningSession]:
    """A loaded thread's process, usually the shared daemon, holds a lock file that is named after it."""
    locks = {os.path.realpath(lock): lock for lock in (folder / "thread-writer-locks").glob("[!.]*.lock")}
    if not locks:
        return []
    import psutil

    sessions: list[RunningSession] = []
    for process in psutil.process_iter(["name"]):
        if "codex" in (process.info["name"] or "").lower():
            with suppress(psutil.Error, OSError):
                held = [locks[file.path] for file in process.open_files() if file.path in locks]
                sessions += filter(None, (_session(folder, lock, process.pid) for lock in held))
    return sessions


def _session(folder: Path, lock: Path, pid: int) -> RunningSession | None:
    # The rollout, like SessionStart, comes with the first prompt.
    rollout = next((folder / "sessions").glob(f"*/*/*/rollout-*-{lock.stem}.jsonl"), None)
    if rollout and _is_subagent(rollout):
        return None
    return RunningSession(lock.stem, pid, datetime.fromtimestamp(lock.stat().st_mtime, timezone.utc), bool(rollout))


def _is_subagent(rollout: Path) -> bool:
    """A subagent has a thread of its own, but its hooks report under its parent's session."""
    with rollout.open("rb") as lines:
        return b'"source":{"subagent"' in lines.readline(1 << 16)
