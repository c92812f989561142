"""Every recorded run of a project's hooks, oldest first, in memory that does not grow with the transcripts."""

import heapq
from collections import OrderedDict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import count

from tt_hooks.doctor.context import HostContext
from tt_hooks.doctor.recorded.attribution import Attribution, Entry
from tt_hooks.doctor.runner import context_for
from tt_hooks.environment import Environment
from tt_hooks.hosts import all_hosts
from tt_hooks.hosts.base import Host
from tt_hooks.hosts.records import SessionRecords
from tt_hooks.runtime.hook_runs import RunReader

# A record is dated when it is made, and written when its step has ended.
_SECONDS_OUT_OF_ORDER = 900
_RECORDS_REMEMBERED = 4096


class HostLog:
    def __init__(self, host: Host, records: SessionRecords) -> None:
        self.host, self.records = host, records

    @cached_property
    def context(self) -> HostContext:
        return context_for(self.host.environment, self.host)

    @cached_property
    def _attribution(self) -> Attribution:
        return Attribution(self.context, self.records)

    def notes(self) -> Iterator[str]:
        """What is missing from the entries that were read."""
        yield self.records.gaps
        if unreadable := self.records.unreadable:
            yield f"Left out what cannot be read, such as {min(unreadable)}."

    def entries(self, reader: RunReader) -> Iterator[Entry]:
        for run in self.records.read(reader):
            if entry := self._attribution.entry(run):
                yield entry


def host_logs(environment: Environment, labels: Collection[str] = ()) -> list[HostLog]:
    """A host need not be installed any longer."""
    hosts = (host for host in all_hosts(environment) if not labels or set(labels).intersection(host.labels))
    return [HostLog(host, records) for host in hosts if host.folder.is_dir() and (records := host.records())]


def read_log(
    logs: Iterable[HostLog], since: float | None, labels: Collection[str] = (), *, failures_only: bool = False
) -> Iterator[Entry]:
    sources = [
        (
            (log.records.time_at(transcript.path) or 0) - _SECONDS_OUT_OF_ORDER,
            log.entries(log.records.reader(transcript.path, failures_only=failures_only)),
        )
        for log in logs
        if log.records.keeps_failures or not failures_only
        for transcript in log.records.transcripts(since or 0)
    ]
    for entry in _without_copies(_merged(sources)):
        if entry.time >= (since or 0) and (not labels or entry.run.host in labels):
            yield entry


def _merged(sources: list[tuple[float, Iterator[Entry]]]) -> Iterator[Entry]:
    """Unlike `heapq.merge`, this starts on a source only when the time of its first record has come."""
    order = count()
    heap: list[tuple[float, int, Entry | None, Iterator[Entry]]]
    heap = [(start, next(order), None, entries) for start, entries in sources]
    heapq.heapify(heap)
    while heap:
        _, _, entry, entries = heapq.heappop(heap)
        if entry:
            yield entry
        if following := next(entries, None):
            heapq.heappush(heap, (following.time, next(order), following, entries))


def _without_copies(entries: Iterable[Entry]) -> Iterator[Entry]:
    """A forked session starts with a copy of the records before it."""
    seen: OrderedDict[str, None] = OrderedDict()
    for entry in entries:
        if (record := entry.run.record) in seen:
            continue
        if record:
            seen[record] = None
            if len(seen) > _RECORDS_REMEMBERED:
                seen.popitem(last=False)
        yield entry
