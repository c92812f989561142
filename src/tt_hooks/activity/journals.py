"""Reads the journals and the health files. Nothing here writes, and only `read_events` reads the history."""

import heapq
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

from tt_hooks.runtime import adapters, health, journal, system
from tt_hooks.runtime.project import Project

Event = dict[str, Any]

_BATCH_BYTES = 16 * 1024
_MAX_LINE_BYTES = 64 * 1024
_INSPECTED_JOURNALS = 20
_INSPECTED_BYTES = 16 * 1024
_LISTED_JOURNALS = 2000


@dataclass(frozen=True)
class Failure:
    """An event that a hook could not record."""

    time: datetime
    host: str
    reason: str


@dataclass(frozen=True)
class Integrity:
    """The state of a project's history. The line counts cover the ends of its latest journals."""

    journals: int
    lines: int
    torn: int
    newer_format: int
    refused: tuple[Path, ...]


def read_events(data: Path, project: Project) -> Iterator[Event]:
    """The project's events, oldest first. One file is open at a time, and only overlapping sessions are in memory."""
    folder = data / journal.FOLDER / project.key
    starts = [(first["time"], path) for path in _journals(folder) for first in islice(_events(path, 1), 1)]
    waiting = sorted(starts, reverse=True)
    active: list[tuple[str, Path, Event, Iterator[Event]]] = []

    def advance(path: Path, events: Iterator[Event]) -> None:
        if event := next(events, None):
            heapq.heappush(active, (event["time"], path, event, events))

    while waiting or active:
        if waiting and (not active or waiting[-1][0] <= active[0][0]):
            path = waiting.pop()[1]
            advance(path, _events(path, _BATCH_BYTES))
        else:
            _, path, event, events = heapq.heappop(active)
            yield event
            advance(path, events)


def last_fired(data: Path) -> dict[str, datetime]:
    """When a hook last recorded something, by host label."""
    folder = data / health.FOLDER
    return {
        name.removesuffix(health.FIRED_SUFFIX): _time(record)
        for name in system.names_in(str(folder))
        if name.endswith(health.FIRED_SUFFIX)
        for record in _records(_tail(folder / name, _INSPECTED_BYTES))
    }


def session_recorded(data: Path, host: str, session: str) -> bool:
    """Whether the session has a journal in any project."""
    return any(journal.project_of(str(data), label, session) for label in adapters.labels(host))


def recent_failures(data: Path) -> list[Failure]:
    """The failures that hooks have noted, oldest first. The log is cleared by size, so they can be of any age."""
    lines = _tail(data / health.FOLDER / health.FAILURES, 2 * health.MAX_FAILURE_BYTES)
    return [Failure(_time(record), record["host"], record["reason"]) for record in _records(lines, "host", "reason")]


def inspect(data: Path, project: Project) -> Integrity:
    """Samples a project's history for damage, and lists the paths that a hook would refuse or fail to write."""
    folder = data / journal.FOLDER / project.key
    names = _journal_names(folder)
    # Codex's session ids sort by time, so where there are too many to date, the last are the likeliest to be new.
    latest = heapq.nlargest(_INSPECTED_JOURNALS, (folder / name for name in names[-_LISTED_JOURNALS:]), key=_modified)
    lines = [line for path in latest for line in _tail(path, _INSPECTED_BYTES)]
    newer = sum(_is_newer(_decode(line)) for line in lines)
    sound = sum(1 for _ in _records(lines, "host", "session", "kind"))

    health_folder = data / health.FOLDER
    files = [*latest, *(health_folder / name for name in system.names_in(str(health_folder)))]
    refused = [path for path in (folder.parent, folder, health_folder) if _is_refused(path, is_folder=True)]
    refused += [path for path in files if _is_refused(path, is_folder=False)]
    return Integrity(len(names), len(lines), len(lines) - sound - newer, newer, tuple(refused))


def _journal_names(folder: Path) -> list[str]:
    if system.is_link(str(folder)) or system.is_link(str(folder.parent)):
        return []
    return [name for name in system.names_in(str(folder)) if name.endswith(journal.SUFFIX)]


def _journals(folder: Path) -> list[Path]:
    return [path for name in _journal_names(folder) if _is_plain_file(path := folder / name)]


def _events(path: Path, batch_bytes: int) -> Iterator[Event]:
    for record in _records(_lines(path, batch_bytes), "host", "session", "kind"):
        if record["kind"] != journal.CAPTURE_MARK:
            del record["v"]
            yield record


def _lines(path: Path, batch_bytes: int) -> Iterator[bytes]:
    """A file's lines, with the file closed between batches. An overlong line comes in pieces, which do not parse."""
    offset = 0
    while True:
        try:
            with path.open("rb") as file:
                file.seek(offset)
                batch = file.read(batch_bytes) + file.readline(_MAX_LINE_BYTES)
        except OSError:
            return
        if not batch:
            return
        offset += len(batch)
        yield from batch.splitlines()


def _tail(path: Path, length: int) -> list[bytes]:
    """The lines that start within the last `length` bytes."""
    if not _is_plain_file(path):
        return []
    try:
        with path.open("rb") as file:
            start = file.seek(max(0, file.seek(0, os.SEEK_END) - length))
            lines = file.read(length).splitlines()
    except OSError:
        return []
    return [line for line in lines[1 if start else 0 :] if line]


def _records(lines: Iterator[bytes] | list[bytes], *text_keys: str) -> Iterator[Event]:
    """The lines that are whole, in our format, and have a time and the given keys."""
    for line in lines:
        record = _decode(line)
        if record.get("v") == journal.FORMAT and all(isinstance(record.get(key), str) for key in ("time", *text_keys)):
            try:
                _time(record)
            except ValueError:
                continue
            yield record


def _decode(line: bytes) -> Event:
    try:
        # After a power cut, a file system may leave zeros where a line was to go.
        record = json.loads(line.lstrip(b"\0"))
    except (ValueError, RecursionError):
        return {}
    return record if isinstance(record, dict) else {}


def _is_newer(record: Event) -> bool:
    return isinstance(record.get("v"), int) and record["v"] > journal.FORMAT


def _time(record: Event) -> datetime:
    return datetime.fromisoformat(record["time"].removesuffix("Z") + "+00:00")


def _modified(path: Path) -> float:
    try:
        return path.lstat().st_mtime
    except OSError:
        return 0


def _is_plain_file(path: Path) -> bool:
    return system.is_file(str(path)) and not system.is_link(str(path))


def _is_refused(path: Path, *, is_folder: bool) -> bool:
    if not os.path.lexists(path):
        return False
    right_type = system.is_folder(str(path)) if is_folder else system.is_file(str(path))
    needed = os.R_OK | os.W_OK | (os.X_OK if is_folder else 0)
    return system.is_link(str(path)) or not right_type or not os.access(path, needed)
