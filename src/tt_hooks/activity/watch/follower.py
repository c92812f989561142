"""Follows a project's journals as they grow, at next to no cost while they do not."""

import heapq
import os
import time
from collections.abc import Mapping
from contextlib import suppress
from operator import itemgetter
from pathlib import Path

from tt_hooks.activity.journals import IMPORTED_PREFIX, Event, events_in, journal_files, last_events, whole_lines

_ACTIVE_JOURNALS = 32
_SHORTEST_SCAN_PAUSE = 1.0
_PAUSE_PER_SCAN_SECOND = 300


class Follower:
    """The latest journals are looked at on every poll, and all of them now and then. Imported ones never are."""

    def __init__(self, folder: Path, offsets: Mapping[str, int] | None = None) -> None:
        """Starts at `offsets`, or else at the journals' present ends."""
        self._folder = folder
        self._folder_time: int | None = None
        self._active: list[str] = []
        self._next_scan = 0.0
        sizes = self._scan()
        self._offsets = dict(sizes if offsets is None else offsets)

    def recent(self, number: int) -> list[Event]:
        """The last events before the start, oldest first."""
        paths = ((self._folder / name, self._offsets.get(name, 0)) for name in self._active)
        events = (event for path, end in paths for event in last_events(path, end))
        return sorted(events, key=itemgetter("time"))[-number:]

    def poll(self) -> list[Event]:
        """What was recorded since the last poll, oldest first."""
        folder_time = _modified(self._folder)
        is_scan_due = folder_time != self._folder_time or time.monotonic() >= self._next_scan
        self._folder_time = folder_time
        events: list[Event] = []
        for name, size in (self._scan() if is_scan_due else self._active_sizes()).items():
            if size < self._offsets.get(name, 0):
                self._offsets[name] = 0
            if size > self._offsets.setdefault(name, 0):
                for batch in whole_lines(self._folder / name, self._offsets[name]):
                    self._offsets[name] += len(batch)
                    events += events_in(batch.splitlines())
        return sorted(events, key=itemgetter("time"))

    def _scan(self) -> dict[str, int]:
        start = time.thread_time()
        files = {
            name: file for name, file in journal_files(self._folder).items() if not name.startswith(IMPORTED_PREFIX)
        }
        self._active = heapq.nlargest(_ACTIVE_JOURNALS, files, key=lambda name: files[name].st_mtime_ns)
        pause = max(_SHORTEST_SCAN_PAUSE, (time.thread_time() - start) * _PAUSE_PER_SCAN_SECOND)
        self._next_scan = time.monotonic() + pause
        return {name: file.st_size for name, file in files.items()}

    def _active_sizes(self) -> dict[str, int]:
        sizes = {}
        for name in self._active:
            with suppress(OSError):
                sizes[name] = os.lstat(f"{self._folder}/{name}").st_size
        return sizes


def _modified(folder: Path) -> int:
    try:
        return folder.stat().st_mtime_ns
    except OSError:
        return 0
