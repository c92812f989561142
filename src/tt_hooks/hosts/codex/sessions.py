"""Finds the Codex sessions that are running."""

from contextlib import suppress
from datetime import datetime, timezone
from pathlib import Path

from tt_hooks.hosts.model import RunningSession
from tt_hooks.platform import current_platform


def running_sessions(folder: Path) -> list[RunningSession]:
    """A loaded thread's process, usually the shared daemon, holds a lock file that is named after it."""
    locks = sorted((folder / "thread-writer-locks").glob("[!.]*.lock"))
    sessions = []
    for lock, pid in (current_platform().processes_with_open(locks, "codex") if locks else {}).items():
        with suppress(OSError):
            if session := _session(folder, lock, pid):
                sessions.append(session)
    return sessions


def _session(folder: Path, lock: Path, pid: int | None) -> RunningSession | None:
    # The rollout, like SessionStart, comes with the first prompt.
    rollout = next((folder / "sessions").glob(f"*/*/*/rollout-*-{lock.stem}.jsonl"), None)
    if rollout and _is_subagent(rollout):
        return None
    return RunningSession(lock.stem, pid, datetime.fromtimestamp(lock.stat().st_mtime, timezone.utc), bool(rollout))


def _is_subagent(rollout: Path) -> bool:
    """A subagent has a thread of its own, but its hooks report under its parent's session."""
    with rollout.open("rb") as lines:
        return b'"source":{"subagent"' in lines.readline(1 << 16)
