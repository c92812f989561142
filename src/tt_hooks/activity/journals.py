"""Reads the journals and the health files. Nothing here writes, and the doctor imports it, so it stays light."""

import heapq
import json
import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime, timezone
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from tt_hooks.platform import current_platform
from tt_hooks.runtime import health, hosts, journal, system
from tt_hooks.runtime.project import Project

Event = dict[str, Any]

LEARNING_KINDS = ("learning", "note", "ask")
HOOK_FAILED = "hook-failed"
"""The kind of an event that comes from a host's own record, and is never in a journal."""
UNKNOWN_HOST = "unknown"
IMPORTED_PREFIX = "imported-"
"""Starts the name of an imported journal, which the doctor therefore never takes for a session's own."""
# Every system can turn these into local time.
PLAUSIBLE_YEARS = range(1971, 3000)

_BATCH_BYTES = 16 * 1024
_MAX_LINE_BYTES = 64 * 1024
_INSPECTED_JOURNALS = 20
_INSPECTED_BYTES = 16 * 1024
_SAMPLED_BYTES = 2 * 1024
_LISTED_JOURNALS = 2000


class Failure(NamedTuple):
    """An event that a hook could not record."""

    time: datetime
    host: str
    reason: str


class Integrity(NamedTuple):
    """The state of a project's history. The line counts cover the ends of its latest journals."""

    journals: int
    lines: int
    torn: int
    newer_format: int
    refused: tuple[Path, ...]
    last_unlogged: datetime | None = None
    """When an event was last lost with no room to log it. Its trace is an empty file."""


def journal_folder(data: Path, project: Project) -> Path:
    return data / journal.FOLDER / project.key


def journal_files(folder: Path) -> dict[str, os.stat_result]:
    """The journals in a project's folder, by name."""
    files = {}
    for name in _journal_names(folder):
        with suppress(OSError):
            if stat.S_ISREG((status := os.lstat(f"{folder}/{name}")).st_mode):
                files[name] = status
    return files


def unreadable_journals(folder: Path) -> list[Path]:
    """Those that readers must leave out. Raises OSError if even their names cannot be had."""
    with suppress(FileNotFoundError, NotADirectoryError):
        os.scandir(folder).close()
    return [folder / name for name in _journal_names(folder) if not os.access(f"{folder}/{name}", os.R_OK)]


def read_events(data: Path, project: Project) -> Iterator[Event]:
    """The project's events, oldest first. One file is open at a time, and only overlapping sessions are in memory."""
    folder = journal_folder(data, project)
    starts = [(first["time"], path) for name in journal_files(folder) if (first := first_event(path := folder / name))]
    waiting = sorted(starts, reverse=True)
    active: list[tuple[str, Path, Event, Iterator[Event]]] = []

    def advance(path: Path, events: Iterator[Event]) -> None:
        if event := next(events, None):
            heapq.heappush(active, (event["time"], path, event, events))

    while waiting or active:
        if waiting and (not active or waiting[-1][0] <= active[0][0]):
            path = waiting.pop()[1]
            advance(path, events_in(_lines(path, _BATCH_BYTES)))
        else:
            _, path, event, events = heapq.heappop(active)
            yield event
            advance(path, events)


def first_event(path: Path) -> Event | None:
    return next(events_in(_lines(path, 1)), None)


def last_events(path: Path, end: int) -> list[Event]:
    """The events just before a position in a journal."""
    return list(events_in(_tail(path, _INSPECTED_BYTES, end)))


def whole_lines(path: Path, offset: int) -> Iterator[bytes]:
    """A journal's bytes from `offset` on, in batches of lines. A last line that is still being written is left."""
    with suppress(OSError), path.open("rb") as file:
        file.seek(offset)
        while batch := file.read(_MAX_LINE_BYTES) + file.readline(_MAX_LINE_BYTES):
            if len(batch) < 2 * _MAX_LINE_BYTES and not batch.endswith(b"\n"):
                last = batch.rfind(b"\n") + 1
                yield batch if _decode(batch[last:]) else batch[:last]
                return
            yield batch


def records_in(lines: Iterable[bytes]) -> Iterator[Event]:
    """The valid lines of a journal: its events, and its marks of what was switched off."""
    return _records(lines, "host", "session", "kind")


def events_in(lines: Iterable[bytes]) -> Iterator[Event]:
    for record in records_in(lines):
        if record["kind"] != journal.CAPTURE_MARK:
            del record["v"]
            yield record


def time_of(record: Event) -> datetime:
    return datetime.fromisoformat(record["time"].removesuffix("Z") + "+00:00")


def time_text(time: datetime) -> str:
    """A time as a journal spells it."""
    return time.astimezone(timezone.utc).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def subject_of(event: Event) -> str:
    """What an event is about: a path, a name or an outcome. Empty if it has none."""
    subject = event.get("path") or event.get("name") or event.get("outcome")
    return subject if isinstance(subject, str) else ""


def last_fired(data: Path) -> dict[str, datetime]:
    """When a hook last recorded something, by host label."""
    folder = data / health.FOLDER
    return {
        name.removesuffix(health.FIRED_SUFFIX): time_of(record)
        for name in system.names_in(str(folder))
        if name.endswith(health.FIRED_SUFFIX)
        for record in _records(_tail(folder / name, _INSPECTED_BYTES))
    }


def session_recorded(data: Path, host: str, session: str) -> bool:
    """Whether the session has a journal in any project."""
    return any(journal.project_of(str(data), label, session) for label in hosts.labels(host))


def recent_failures(data: Path) -> list[Failure]:
    """The failures that hooks have noted, oldest first. The log is cleared by size, so they can be of any age."""
    lines = _tail(data / health.FOLDER / health.FAILURES, 2 * health.MAX_FAILURE_BYTES)
    return [Failure(time_of(record), record["host"], record["reason"]) for record in _records(lines, "host", "reason")]


def inspect(data: Path, project: Project) -> Integrity:
    """Samples a project's history for damage, and lists the paths that a hook would refuse or fail to write."""
    folder = journal_folder(data, project)
    names = _journal_names(folder)
    # Codex's session ids sort by time, so where there are too many to date, the last are the likeliest to be new.
    newest = heapq.nlargest(_INSPECTED_JOURNALS, names[-_LISTED_JOURNALS:], key=partial(_modified, folder))
    latest = [folder / name for name in newest]
    lines = [line for path in latest for line in _tail(path, _SAMPLED_BYTES)]
    newer = sum(_is_newer(_decode(line)) for line in lines)
    valid = sum(1 for _ in records_in(lines))

    health_folder = data / health.FOLDER
    in_health = [name for name in system.names_in(str(health_folder)) if not name.endswith(health.ORIGIN_SUFFIX)]
    files = [*latest, *(health_folder / name for name in in_health)]
    refused = [path for path in (folder.parent, folder, health_folder) if _is_refused(path, is_folder=True)]
    refused += [path for path in files if _is_refused(path, is_folder=False)]
    traces = [path for path in (*latest, health_folder / health.UNLOGGED) if _is_empty_file(path)]
    lost_at = max((_modified(path.parent, path.name) for path in traces), default=0)
    unlogged = datetime.fromtimestamp(min(lost_at, datetime.now().timestamp()), timezone.utc) if lost_at > 0 else None
    return Integrity(len(names), len(lines), len(lines) - valid - newer, newer, tuple(refused), unlogged)


def _journal_names(folder: Path) -> list[str]:
    if system.is_link(str(folder)) or system.is_link(str(folder.parent)):
        return []
    return [name for name in system.names_in(str(folder)) if name.endswith(journal.SUFFIX)]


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


def _tail(path: Path, length: int, end: int | None = None) -> list[bytes]:
    """The lines that start within `length` bytes of the end."""
    if not _is_plain_file(path):
        return []
    try:
        with path.open("rb") as file:
            end = file.seek(0, os.SEEK_END) if end is None else end
            start = file.seek(max(0, end - length))
            lines = file.read(end - start).splitlines()
    except OSError:
        return []
    return [line for line in lines[1 if start else 0 :] if line]


def _records(lines: Iterable[bytes], *text_keys: str) -> Iterator[Event]:
    """The lines that are whole, in our format, and have a time and the given keys."""
    for line in lines:
        record = _decode(line)
        if record.get("v") == journal.FORMAT and all(isinstance(record.get(key), str) for key in ("time", *text_keys)):
            try:
                is_plausible = time_of(record).year in PLAUSIBLE_YEARS
            except ValueError:
                continue
            if is_plausible:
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


def _modified(folder: Path, name: str) -> float:
    try:
        return os.lstat(os.path.join(folder, name)).st_mtime
    except OSError:
        return 0


def _is_plain_file(path: Path) -> bool:
    return system.is_file(str(path)) and not system.is_link(str(path))


def _is_empty_file(path: Path) -> bool:
    return _is_plain_file(path) and not system.read(str(path), 1) and os.access(path, os.R_OK)


def _is_refused(path: Path, *, is_folder: bool) -> bool:
    if not os.path.lexists(path):
        return False
    right_type = system.is_folder(str(path)) if is_folder else system.is_file(str(path))
    if system.is_link(str(path)) or not right_type:
        return True
    return not os.access(path, os.R_OK | (os.X_OK if is_folder else 0)) or not current_platform().can_write(path)
