"""Deletes old sessions. A session goes whole or not at all, so that what is left still tells the truth."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from tt_hooks.activity.folders import index_file, report_file
from tt_hooks.activity.index import discard
from tt_hooks.activity.journals import journal_files, last_events, time_of
from tt_hooks.runtime import journal, system

Session = dict[Path, int]
"""Its journals, with their sizes. It has several if it was imported in part, or `tt ask` ran before any hook."""


@dataclass(frozen=True)
class Pruning:
    """What would go from one project's history."""

    key: str
    old: list[Session]
    kept_sessions: int
    kept_bytes: int

    @property
    def bytes(self) -> int:
        return _bytes(self.old)


def project_keys(data: Path) -> list[str]:
    return system.names_in(str(data / journal.FOLDER))


def plan_pruning(data: Path, key: str, before: float) -> Pruning:
    folder = data / journal.FOLDER / key
    sessions: defaultdict[str, Session] = defaultdict(dict)
    recent = set()
    for name, status in journal_files(folder).items():
        events = last_events(folder / name, status.st_size)
        session = events[-1]["session"] if events else name
        sessions[session][folder / name] = status.st_size
        # The file's own time says little after an import or a restore.
        if max((time_of(event).timestamp() for event in events), default=status.st_mtime) >= before:
            recent.add(session)
    kept = [sessions.pop(session) for session in recent]
    return Pruning(key, list(sessions.values()), len(kept), _bytes(kept))


def prune(data: Path, prunings: Iterable[Pruning]) -> None:
    """Raises OSError."""
    for pruning in prunings:
        if pruning.old:
            # Both name files from the deleted sessions.
            discard(index_file(data, pruning.key))
            report_file(data, pruning.key).unlink(missing_ok=True)
        for session in pruning.old:
            # It may have been resumed while the user was being asked.
            if all(path.stat().st_size == size for path, size in session.items() if path.exists()):
                for path in session:
                    path.unlink(missing_ok=True)


def _bytes(sessions: Iterable[Session]) -> int:
    return sum(sum(session.values()) for session in sessions)
