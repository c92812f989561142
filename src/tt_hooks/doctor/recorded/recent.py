"""The latest failures, at a cost that does not grow with the transcripts."""

import time
from typing import NamedTuple

from tt_hooks.hosts.records import SessionRecords, newest_first
from tt_hooks.runtime.hook_runs import Run
from tt_hooks.wording import DAY

DAYS = 7

_MAX_BYTES = 32 * 1024 * 1024
_MAX_BYTES_OF_ONE = 8 * 1024 * 1024
_MAX_TRANSCRIPTS = 200
_MAX_FAILURES = 2000


class Recent(NamedTuple):
    failures: list[Run]
    transcripts: int
    """How many were read."""
    cut_at: float | None
    """Set where a limit was reached: all was read from then on."""


def recent_failures(records: SessionRecords) -> Recent:
    since = time.time() - DAYS * DAY
    failures: dict[object, Run] = {}
    read, room, cuts = 0, _MAX_BYTES, []
    for transcript in newest_first(records.transcripts(since)):
        if room <= 0 or read >= _MAX_TRANSCRIPTS or len(failures) >= _MAX_FAILURES:
            cuts.append(transcript.modified)
            break
        start = max(transcript.size - min(room, _MAX_BYTES_OF_ONE), 0)
        if start:
            cuts.append(records.time_at(transcript.path, start) or transcript.modified)
        for run in records.read(records.reader(transcript.path, start, failures_only=True)):
            failures[run.record or run] = run
        read, room = read + 1, room - (transcript.size - start)
    return Recent(list(failures.values()), read, max((cut for cut in cuts if cut > since), default=None))
