"""Deletes old sessions. A session goes whole or not at all, so that what is left still tells the truth."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tt_hooks.activity.folders import index_file, report_file
from tt_hooks.activity.index import discard
from tt_hooks.activity.journals import journal_files, last_events, time_of
from tt_hooks.runtime import journal, system


@dataclass(frozen=True)
class Pruning:
    """What would go from one project's history."""

    key: str
    old: dict[Path, int]
    """Journals, with their sizes."""
    kept_sessions: int
    kept_bytes: int

    @property
    def bytes(self) -> int:
        return sum(self.old.values())


def project_keys(data: Path) -> list[str]:
    return system.names_in(str(data / journal.FOLDER))


def plan_pruning(data: Path, key: str, before: float) -> Pruning:
    folder = data / journal.FOLDER / key
    files = journal_files(folder)
    old = {folder / name: status.st_size for name, status in files.items() if _end(folder / name, status) < before}
    return Pruning(
        key, old, len(files) - len(old), sum(status.st_size for status in files.values()) - sum(old.values())
    )


def prune(data: Path, prunings: Iterable[Pruning]) -> None:
    """Raises OSError."""
    for pruning in prunings:
        if pruning.old:
            # Both name files from the deleted sessions.
            discard(index_file(data, pruning.key))
            report_file(data, pruning.key).unlink(missing_ok=True)
        for path, size in pruning.old.items():
            with suppress(FileNotFoundError):
                # A session may have been resumed while the user was being asked.
                if path.stat().st_size == size:
                    path.unlink()


def _end(path: Path, status: os.stat_result) -> float:
    """The time of the last event. The file's own time says little after an import or a restore."""
    return max((time_of(event).timestamp() for event in last_events(path, status.st_size)), default=status.st_mtime)
