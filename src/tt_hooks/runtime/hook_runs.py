"""The runs of hooks that a host wrote down in its own record of a session, which has one JSON object a line."""

from . import jsontext, system
from .payload import Payload
from .system import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

FAILED, TIMED_OUT, BLOCKED, CONTEXT, OK = "failed", "timed-out", "blocked", "context", "ok"
FAILURES = (FAILED, TIMED_OUT)

_BLOCK_BYTES = 256 * 1024
_MAX_LINE_BYTES = 8 * 1024 * 1024
_MAX_MESSAGE = 16 * 1024
_BYTES_TO_AN_INTERRUPTION = 16 * 1024


class Run:
    """What a host does not record keeps its default."""

    time = ""
    host = ""
    session = ""
    record = ""
    """The id of its record, which a forked session repeats."""
    subject = ""
    """What a matcher was tried on."""
    command = ""
    """The hook, as the host names it."""
    file = ""
    exit_code: int | None = None
    ms: int | None = None
    timeout_ms: int | None = None
    is_async = False
    started_no_process = False
    may_be_interrupted = False
    """Whether the record would be the same had the user interrupted the turn."""

    def __init__(self, event: str, outcome: str, message: str = "") -> None:
        self.event, self.outcome = event, outcome
        self.message = message.strip()
        # Whole words go, since half a secret could no longer be masked.
        if len(self.message) > _MAX_MESSAGE:
            self.message = self.message[:_MAX_MESSAGE].rsplit(maxsplit=1)[0] + " ..."


class RunReader:
    """Reads one file from front to back. A host supplies `runs_in` and the attributes without a default."""

    WORD: bytes
    """Stands in every record of a run. One search for it passes over the rest of a file."""
    MARKERS: tuple[bytes, ...]
    """How `WORD` goes on in those records."""
    FAILURE_MARKERS: tuple[bytes, ...] = ()
    RECORD_START: bytes
    INTERRUPTION = b""

    def __init__(self, path: str, offset: int = 0, *, failures_only: bool = False) -> None:
        self.path, self.offset, self._failures_only = path, offset, failures_only
        self._markers = self.FAILURE_MARKERS if failures_only else self.MARKERS

    def runs_in(self, record: Payload) -> list[Run]:
        raise NotImplementedError

    def read(self) -> "Iterator[Run]":
        """The runs from `offset` on. It stops before a line that is still being written, and may be called again."""
        while (runs := self._next_runs()) is not None:
            yield from runs

    def _next_runs(self) -> list[Run] | None:
        """Neither the file nor its bytes are held between calls, so that many readers can take turns."""
        descriptor = os.open(self.path, os.O_RDONLY | system.RAW)
        try:
            while True:
                block, end = self._whole_lines(descriptor)
                if not end:
                    return None
                self.offset += end
                if runs := self._runs_in_block(block, end):
                    return sorted(runs, key=lambda run: run.time)
        finally:
            os.close(descriptor)

    def _whole_lines(self, descriptor: int) -> tuple[bytes, int]:
        """The next bytes, and where their last whole line ends."""
        size = _BLOCK_BYTES
        while True:
            os.lseek(descriptor, self.offset, 0)
            block = os.read(descriptor, size)
            if end := block.rfind(b"\n") + 1:
                return block, end
            if len(block) < size:
                return block, len(block) if jsontext.decode(block) else 0
            if size >= _MAX_LINE_BYTES:
                return b"", size
            size *= 2

    def _runs_in_block(self, block: bytes, limit: int) -> list[Run]:
        runs: list[Run] = []
        word, markers, end = self.WORD, self._markers, 0
        while (at := block.find(word, end, limit)) >= 0:
            if not block.startswith(markers, at):
                end = at + len(word)
                continue
            end = block.find(b"\n", at, limit) + 1 or limit
            for run in self.runs_in(self._decode(block[block.rfind(b"\n", 0, at) + 1 : end])):
                if run.may_be_interrupted and block.find(self.INTERRUPTION, end, end + _BYTES_TO_AN_INTERRUPTION) >= 0:
                    continue
                if run.time and (run.outcome in FAILURES or not self._failures_only):
                    runs.append(run)
        return runs

    def _decode(self, line: bytes) -> Payload:
        """A host that was killed in mid-line writes its next record straight after the torn one."""
        return Payload(jsontext.decode(line) or jsontext.decode(line[max(line.rfind(self.RECORD_START), 0) :]))
