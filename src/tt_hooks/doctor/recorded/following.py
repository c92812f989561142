"""Failures for the watch view and the report."""

import time
from collections.abc import Collection

from tt_hooks.activity.journals import HOOK_FAILED, Event
from tt_hooks.activity.report.failures import FailingHook
from tt_hooks.doctor.recorded.attribution import Entry
from tt_hooks.doctor.recorded.log import HostLog, host_logs, read_log
from tt_hooks.doctor.recorded.summary import summarise
from tt_hooks.doctor.recorded.wording import gist, name_of, place_of, time_text_of
from tt_hooks.environment import Environment

_SHORTEST_PAUSE = 1
_PAUSE_PER_SECOND_OF_WORK = 50
# A file's time is coarser than the clock.
_SLACK_SECONDS = 5


class FailureFollower:
    """Gives the failures that the hosts record from now on."""

    def __init__(self, environment: Environment) -> None:
        self._environment = environment
        self._since, self._due = time.time() - _SLACK_SECONDS, 0.0
        self._offsets = {each.path: each.size for log in self._logs() for each in log.records.transcripts()}

    def poll(self) -> list[Event]:
        if time.monotonic() < self._due:
            return []
        started, entries = time.thread_time(), list[Entry]()
        for log in self._logs():
            for transcript in log.records.transcripts(self._since):
                if transcript.size > (offset := self._offsets.get(transcript.path, 0)):
                    reader = log.records.reader(transcript.path, offset, failures_only=True)
                    entries += (entry for entry in log.entries(reader) if entry.time >= self._since)
                    self._offsets[transcript.path] = reader.offset
        self._due = time.monotonic() + max(_SHORTEST_PAUSE, (time.thread_time() - started) * _PAUSE_PER_SECOND_OF_WORK)
        return [_event(entry) for entry in sorted(entries, key=lambda entry: entry.time)]

    def _logs(self) -> list[HostLog]:
        """Made afresh, since hooks come and go while the view is open."""
        return [log for log in host_logs(self._environment) if log.records.keeps_failures]


def _event(entry: Entry) -> Event:
    run = entry.run
    return {
        "time": time_text_of(entry),
        "host": run.host,
        "session": run.session,
        "kind": HOOK_FAILED,
        "name": name_of(entry),
        "outcome": run.outcome,
        "message": gist(run),
    }


def failing_hooks(
    environment: Environment, since: float | None, labels: Collection[str]
) -> tuple[list[FailingHook], list[str]]:
    """With them, what each host's records leave out."""
    logs = host_logs(environment, labels)
    summaries = summarise(read_log(logs, since, labels, failures_only=True))
    rows = [
        FailingHook(name_of(last), last.run.host, place_of(last), failures, last.time, gist(last.run))
        for last, failures in ((each.last, each.failures) for each in summaries)
    ]
    return rows, [note for log in logs for note in log.notes()]
