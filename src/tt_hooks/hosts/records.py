"""A host's own records of its sessions, as far as they tell what hooks did. They are only ever read."""

import json
import os
import re
import stat
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from tt_hooks.environment import Environment
from tt_hooks.hosts.model import RegisteredHook
from tt_hooks.runtime.hook_runs import Run, RunReader
from tt_hooks.runtime.project import find_project

_HEAD_BYTES = (4096, 256 * 1024)


class Transcript(NamedTuple):
    path: str
    size: int
    modified: float


class SessionRecords(ABC):
    keeps_failures: bool
    gaps: str
    """A sentence on what the host does not record."""

    def __init__(self, environment: Environment, folder: Path) -> None:
        self.environment, self.folder = environment, folder
        self.unreadable: set[str] = set()
        """The files and folders that had to be left out so far."""
        self._projects: dict[str, bool] = {}

    @abstractmethod
    def transcripts(self, since: float = 0) -> list[Transcript]:
        """Those of this project that were written to since then."""

    @abstractmethod
    def reader(self, path: str, offset: int = 0, *, failures_only: bool = False) -> RunReader: ...

    @abstractmethod
    def time_at(self, path: str, offset: int = 0) -> float | None:
        """Of the first record from there on."""

    def names_of(self, hook: RegisteredHook) -> set[str]:
        """What `Run.command` may hold for this hook."""
        return set()

    def event_of(self, event: str) -> str:
        """What `Run.event` holds for a hook of this event."""
        return event

    def is_from(self, file: str, path: str) -> bool:
        """Whether `Run.file` names this path."""
        return file == path

    def read(self, reader: RunReader) -> Iterator[Run]:
        try:
            yield from reader.read()
        except FileNotFoundError:
            pass
        except OSError:
            self.unreadable.add(reader.path)

    def _files_below(self, folder: Path, since: float) -> Iterator[Transcript]:
        for parent, _, names in os.walk(folder, onerror=self._leave_out):
            for path in (os.path.join(parent, name) for name in names if name.endswith(".jsonl")):
                with suppress(OSError):
                    status = os.stat(path)
                    if stat.S_ISREG(status.st_mode) and status.st_mtime >= since:
                        yield Transcript(path, status.st_size, status.st_mtime)

    def _leave_out(self, error: OSError) -> None:
        if not isinstance(error, FileNotFoundError | NotADirectoryError):
            self.unreadable.add(error.filename)

    def _first_text(self, path: str, key: str, offset: int = 0) -> str | None:
        """The first value of this key, found without parsing records that may be large."""
        pattern = re.compile(rb'"%s": ?("[^"\\\n]*(?:\\.[^"\\\n]*)*")' % key.encode())
        try:
            with open(path, "rb") as file:
                for size in _HEAD_BYTES:
                    file.seek(offset)
                    if found := pattern.search(file.read(size)):
                        return str(json.loads(found[1]))
        except OSError as error:
            self._leave_out(error)
        except ValueError:
            pass
        return None

    def _is_in_project(self, folder: str) -> bool:
        if folder not in self._projects:
            try:
                self._projects[folder] = find_project(folder).key == self.environment.project.key
            except ValueError:
                self._projects[folder] = False
        return self._projects[folder]


def seconds_of(time: str | None) -> float | None:
    """None for what is no time that every system can show."""
    try:
        moment = datetime.fromisoformat((time or "").replace("Z", "+00:00"))
    except ValueError:
        return None
    return moment.timestamp() if 1971 <= moment.year < 3000 else None


def newest_first(transcripts: Iterable[Transcript]) -> list[Transcript]:
    return sorted(transcripts, key=lambda transcript: -transcript.modified)
