"""Brings another tool's history in, as journals of their own.

The events are first sorted on disk, and each session's are then merged with what earlier imports left. So memory does
not grow with the history, no record of past imports is needed, and an interrupted import can simply be run again.
"""

import heapq
import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import dataclass
from datetime import timedelta
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from tt_hooks.activity.folders import private_folder, refuse_link
from tt_hooks.activity.importing.trigger_tree import Repeats, Skip, Translator, open_history
from tt_hooks.activity.index import Progress
from tt_hooks.activity.journals import IMPORTED_PREFIX, UNKNOWN_HOST, first_event, journal_folder, time_of, time_text
from tt_hooks.errors import TtError
from tt_hooks.hosts import HOST_TYPES
from tt_hooks.runtime import journal
from tt_hooks.runtime.project import Project
from tt_hooks.runtime.storage import Replacement

ProgressBar = Callable[[str], AbstractContextManager[Progress]]
"""Is given the name of a step."""

_ENCODER = json.JSONEncoder(separators=(",", ":"))
# Every imported line starts with its format and time, so this part of it sorts by time.
_TIME = slice(len('{"v":1,"time":"2026-01-01T00:00:00.000Z'))
# The two tools stamp one action a moment apart, and the other drops the fraction of a second.
_CLOCK_SLACK = timedelta(seconds=2)
_EVENTS_PER_REPORT = 4096


@dataclass
class ImportResult:
    new: int = 0
    known: int = 0
    """Events that an earlier import brought, or that tt's own hooks recorded too."""


class StagedHistory:
    """A history that has been read and sorted, but not yet stored."""

    def __init__(self, database: sqlite3.Connection, source: Translator, data: Path, project: Project) -> None:
        self.skipped, self.first_bad = source.skipped, source.first_bad
        self._database, self._data, self._project = database, data, project
        self._folder = journal_folder(data, project)
        self.total: int = database.execute("SELECT count(*) FROM events").fetchone()[0]

    def merge(self, progress: Progress, *, write: bool) -> ImportResult:
        result = ImportResult()
        counts = "SELECT host, session, count(*) FROM events GROUP BY 1, 2"
        for host, session, total in self._database.execute(counts):
            path = refuse_link(self._folder / journal.file_name(IMPORTED_PREFIX + host, json.loads(session)))
            new = sum(is_new for _, is_new in self._merged(path, host, session))
            if new and write:
                private_folder(self._data, journal.FOLDER, self._project.key)
                with Replacement(str(path)) as file:
                    file.writelines(line for line, _ in self._merged(path, host, session))
            result.new += new
            result.known += total - new
            progress(result.new + result.known, self.total)
        return result

    def _merged(self, path: Path, host: str, session: str) -> Iterator[tuple[bytes, bool]]:
        query = "SELECT line FROM events WHERE host = ? AND session = ? AND time < ? ORDER BY time, rowid"
        rows = self._database.execute(query, (host, session, self._recorded_from(host, json.loads(session))))
        with ExitStack() as stack:
            stored = stack.enter_context(path.open("rb")) if path.is_file() else ()
            yield from _union((line for line in stored if line.endswith(b"\n")), map(itemgetter(0), rows))

    def _recorded_from(self, host: str, session: str) -> str:
        """The time from which tt's own hooks were recording the session too. It sorts last if they never were."""
        labels = (label for kind in HOST_TYPES if host in (kind.name, UNKNOWN_HOST) for label in kind.labels)
        firsts = (first_event(self._folder / journal.file_name(label, session)) for label in labels)
        return min((time_text(time_of(first) - _CLOCK_SLACK) for first in firsts if first), default="never")


@contextmanager
def staged(files: Sequence[Path], data: Path, project: Project, progress_bar: ProgressBar) -> Iterator[StagedHistory]:
    """Failures to read, sort or store, in the body too, are raised as TtError."""
    try:
        # A database without a name lies in a private temporary file, which goes when it is closed.
        with closing(sqlite3.connect("")) as database:
            translator = Translator(project, Repeats(database))
            database.execute("CREATE TABLE events (host, session, time, line)")
            with progress_bar("Reading") as progress:
                database.executemany("INSERT INTO events VALUES (?, ?, ?, ?)", _rows(files, translator, progress))
                database.execute("CREATE INDEX by_session ON events (host, session, time)")
            history = StagedHistory(database, translator, data, project)
            if history.first_bad and not history.total and history.skipped.keys() == {Skip.BAD}:
                hint = "A history has one JSON object a line, each with `t` and `ts`."
                raise TtError("no line is one of trigger-tree's", file=history.first_bad[0], hint=hint)
            yield history
    except OSError as error:
        raise TtError.from_os(error, "Once that is mended, run it again to import what is left.") from None
    except sqlite3.OperationalError as error:
        raise TtError(f"The history could not be sorted: {error}.", hint="Set TMPDIR to a folder with room.") from None


def _rows(files: Sequence[Path], translator: Translator, progress: Progress) -> Iterator[tuple[str, str, str, bytes]]:
    done, total = 0, sum(path.stat().st_size for path in files)
    for path in files:
        with open_history(path) as file:
            for number, event in enumerate(translator.events(file)):
                line = f"{_ENCODER.encode(event)}\n".encode()
                yield event["host"], _ENCODER.encode(event["session"]), event["time"], line
                if number % _EVENTS_PER_REPORT == 0:
                    progress(done + file.buffer.tell(), total)
            done += file.buffer.tell()


def _union(stored: Iterable[bytes], offered: Iterable[bytes]) -> Iterator[tuple[bytes, bool]]:
    """Both sets of lines in order of time, each with whether it is new. A stored line cancels one equal offer."""
    tagged = heapq.merge(
        ((line[_TIME], False, line) for line in stored), ((line[_TIME], True, line) for line in offered)
    )
    for _, simultaneous in groupby(tagged, itemgetter(0)):
        unmatched: dict[bytes, int] = {}
        for _, is_offered, line in simultaneous:
            if not is_offered:
                unmatched[line] = unmatched.get(line, 0) + 1
                yield line, False
            elif unmatched.get(line):
                unmatched[line] -= 1
            else:
                yield line, True
