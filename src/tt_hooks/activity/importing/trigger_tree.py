"""Turns trigger-tree's history into tt's events. Only the keys named here are taken, so prompt text never is."""

import json
import os
import posixpath
import re
import sqlite3
from collections import Counter, deque
from collections.abc import Iterator
from datetime import datetime, timedelta, timezone
from enum import Enum
from functools import lru_cache
from pathlib import Path
from typing import Any, TextIO

from tt_hooks.activity.journals import PLAUSIBLE_YEARS, UNKNOWN_HOST, Event, time_text
from tt_hooks.errors import TtError
from tt_hooks.hosts import HOST_NAMES
from tt_hooks.runtime import journal
from tt_hooks.runtime.paths import composed
from tt_hooks.runtime.payload import named_event
from tt_hooks.runtime.project import Project
from tt_hooks.runtime.text import encoding_of

NAME = "trigger-tree"
FOLDER = ".trigger-tree"

_SCHEMA = 1
_MAX_LINE = 1 << 20
_MAX_PATH = 4096
_MAX_SESSION = 100
_FILE_KINDS = {"read": "read", "scan": "search", "edit": "edit"}
_NAME_KEYS = {"skill": "skill", "agent": "agent_type"}
_SOURCES = ("startup", "resume", "clear", "fork")
_LONGEST_COMMAND = timedelta(minutes=2)
_REMEMBERED_COMMANDS = 32


class Skip(Enum):
    BAD = "bad"
    NEWER = "newer_format"
    NO_COUNTERPART = "no_counterpart"
    OUTSIDE = "outside_project"
    REPEAT = "repeat"


class _SkippedError(Exception):
    def __init__(self, reason: Skip) -> None:
        self.reason = reason


def find_history(source: Path | None, project: Project) -> list[Path]:
    """The files of `source`, or else the project's. A linked worktree seldom has a history of its own."""
    if source is None:
        here = Path(project.root, FOLDER)
        source = here if os.path.exists(here) else Path(project.main, FOLDER)
    if source.is_file():
        return [source]
    if files := _history_files(source) or _history_files(source / FOLDER):
        return files
    raise TtError("there is no history*.jsonl to import", file=source, hint="Name the file or folder that holds it.")


def _history_files(folder: Path) -> list[Path]:
    """Oldest first: the rotated files, whose names hold their times, and then the live one."""
    files = (file for file in folder.glob("history*.jsonl") if file.is_file())
    return sorted(files, key=lambda file: (file.stem == "history", file.stem))


def open_history(path: Path) -> TextIO:
    """Raises OSError. Windows PowerShell's `>` writes UTF-16."""
    with path.open("rb") as file:
        encoding = encoding_of(file.read(4))
    return path.open(encoding=encoding, errors="replace")


class Repeats:
    """Recognises lines that a history holds twice, as after a file was copied or a hook fired again.

    It keeps hashes, so no prompt text reaches the disk, and keeps them by session, so that lookups stay close.
    """

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._file = database, 0
        database.execute("CREATE TABLE seen (session, text, file, PRIMARY KEY (session, text)) WITHOUT ROWID")

    def start_file(self) -> None:
        self._file += 1

    def seen_before(self, session: str, text: str) -> bool:
        return self._earlier_file(session, text) is not None

    def seen_in_another_file(self, session: str, text: str) -> bool:
        return self._earlier_file(session, text) not in (None, self._file)

    def _earlier_file(self, session: str, text: str) -> int | None:
        key = (hash(session), hash(text))
        if self._database.execute("INSERT OR IGNORE INTO seen VALUES (?, ?, ?)", (*key, self._file)).rowcount:
            return None
        return int(self._database.execute("SELECT file FROM seen WHERE session = ? AND text = ?", key).fetchone()[0])


class Translator:
    """Reads one history, in order. It remembers just enough to tell when two lines describe one action."""

    def __init__(self, project: Project, repeats: Repeats) -> None:
        self.skipped: Counter[Skip] = Counter()
        self.first_bad: tuple[Path, int] | None = None
        """A file and a line."""
        self._roots, self._repeats = (project.main, project.root), repeats
        self._unpaired_reads: dict[str, tuple[datetime, str, bool]] = {}
        self._commands: deque[tuple[object, ...]] = deque(maxlen=_REMEMBERED_COMMANDS)

    def events(self, file: TextIO) -> Iterator[Event]:
        self._repeats.start_file()
        for number, line in enumerate(_lines(file), 1):
            try:
                if line:
                    yield self._event(line)
            except _SkippedError as skipped:
                self.skipped[skipped.reason] += 1
                if skipped.reason is Skip.BAD and not self.first_bad:
                    self.first_bad = (Path(file.name), number)

    def _event(self, line: str) -> Event:
        entry = _decoded(line)
        time = _time(_text(entry, "ts"))
        session = str(entry.get("session") or "?")[:_MAX_SESSION]
        if self._is_copy(line, entry, session):
            raise _SkippedError(Skip.REPEAT)
        host = HOST_NAMES.get(str(entry.get("client")), UNKNOWN_HOST)
        common = {"v": journal.FORMAT, "time": time_text(time), "host": host, "session": session}
        return common | self._details(entry, time, session) | {"imported": NAME}

    def _is_copy(self, line: str, entry: dict[str, Any], session: str) -> bool:
        """Without a call's id, equal lines in one file may well be two actions within a second."""
        if call := entry.get("tool_use_id"):
            return self._repeats.seen_before(session, repr((call, entry.get("t"), entry.get("path"))))
        return self._repeats.seen_in_another_file(session, line)

    def _details(self, entry: dict[str, Any], time: datetime, session: str) -> Event:
        match kind := _text(entry, "t"):
            case "session" if (source := entry.get("source")) != "compact":
                return {"kind": "session-start", "source": source if source in _SOURCES else "other"}
            case "prompt":
                return {"kind": "prompt"}
            case "read" | "scan" | "edit":
                path = _project_path((entry.get("path") or ".") if kind == "scan" else entry.get("path"), self._roots)
                if kind == "read":
                    self._refuse_second_report(entry, path, time, session)
                return {"kind": _FILE_KINDS[kind], "path": path}
            case "command" | "test":
                return self._command(entry, session)
            case "skill" | "agent":
                return named_event(kind, _text(entry, _NAME_KEYS[kind]))[0]
        raise _SkippedError(Skip.NO_COUNTERPART)

    def _refuse_second_report(self, entry: dict[str, Any], path: str, time: datetime, session: str) -> None:
        """A shell read can be logged twice: by a shim as it happens, and by the hook once the command ends."""
        by_shim = entry.get("capture") == "expanded-argv"
        if not by_shim and entry.get("tool") != "Bash":
            return
        then, its_session, was_by_shim = self._unpaired_reads.pop(path, (time, session, by_shim))
        same_session = session == its_session or "?" in (session, its_session)
        if was_by_shim != by_shim and same_session and abs(time - then) <= _LONGEST_COMMAND:
            raise _SkippedError(Skip.REPEAT)
        self._unpaired_reads[path] = (time, session, by_shim)

    def _command(self, entry: dict[str, Any], session: str) -> Event:
        """A test run has a `test` line, after a `command` line if those were being logged."""
        status = entry.get("status")
        call = (session, entry.get("tool_use_id") or entry["ts"], status)
        if entry["t"] == "command":
            self._commands.append(call)
        elif call in self._commands:
            self._commands.remove(call)
            raise _SkippedError(Skip.REPEAT)
        return {"kind": "command", "outcome": status if status in ("pass", "fail") else "unknown"}


def _lines(file: TextIO) -> Iterator[str]:
    """Without what editors and power cuts leave around them. An overlong one is cut short, and so does not parse."""
    while line := file.readline(_MAX_LINE):
        rest = line
        while len(rest) == _MAX_LINE and not rest.endswith("\n"):
            rest = file.readline(_MAX_LINE)
        yield line.strip("\ufeff\0 \t\n")


def _decoded(line: str) -> dict[str, Any]:
    try:
        entry = json.loads(line)
    except (ValueError, RecursionError):
        raise _SkippedError(Skip.BAD) from None
    if not isinstance(entry, dict) or not isinstance(version := entry.get("schema_version", _SCHEMA), int):
        raise _SkippedError(Skip.BAD)
    if version > _SCHEMA:
        raise _SkippedError(Skip.NEWER)
    return entry


def _text(entry: dict[str, Any], key: str) -> str:
    if isinstance(value := entry.get(key), str) and value:
        return value
    raise _SkippedError(Skip.BAD)


def _time(text: str) -> datetime:
    try:
        time = datetime.fromisoformat(text.replace("Z", "+00:00"))
        time = time.astimezone(timezone.utc) if time.tzinfo else time.replace(tzinfo=timezone.utc)
    except (ValueError, OverflowError):
        raise _SkippedError(Skip.BAD) from None
    if time.year not in PLAUSIBLE_YEARS:
        raise _SkippedError(Skip.BAD)
    return time


def _project_path(path: object, roots: tuple[str, ...]) -> str:
    if not isinstance(path, str) or not 0 < len(path) <= _MAX_PATH or "\N{REPLACEMENT CHARACTER}" in path:
        raise _SkippedError(Skip.BAD)
    return _relative(path, roots)


@lru_cache(maxsize=4096)
def _relative(path: str, roots: tuple[str, ...]) -> str:
    """By its spelling alone, so that importing again gives the same event whatever has changed on disk."""
    path = posixpath.normpath(path.replace("\\", "/"))
    for root in roots:
        path = "." if path == root else path.removeprefix(f"{root}/")
    if re.match(r"/|~/|[A-Za-z]:/", path) or not {"..", ".git"}.isdisjoint(path.split("/")):
        raise _SkippedError(Skip.OUTSIDE)
    return composed(path)
