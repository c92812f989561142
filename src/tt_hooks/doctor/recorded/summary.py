"""The recorded runs, counted for each hook."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from tt_hooks.doctor.recorded.attribution import Entry
from tt_hooks.runtime.hook_runs import BLOCKED, FAILURES


@dataclass
class HookSummary:
    last: Entry
    runs: int = 0
    failures: int = 0
    blocks: int = 0
    times: Counter[int] = field(default_factory=Counter)
    """How many runs took each number of milliseconds."""

    def add(self, entry: Entry) -> None:
        self.last = entry
        self.runs += 1
        self.failures += entry.run.outcome in FAILURES
        self.blocks += entry.run.outcome == BLOCKED
        if entry.run.ms is not None:
            self.times[entry.run.ms] += 1

    @property
    def worst_ms(self) -> int | None:
        return max(self.times, default=None)

    @property
    def median_ms(self) -> int | None:
        if not self.times:
            return None
        total = self.times.total()
        return round((self._time_at((total - 1) // 2) + self._time_at(total // 2)) / 2)

    def _time_at(self, rank: int) -> int:
        for ms in sorted(self.times):
            rank -= self.times[ms]
            if rank < 0:
                break
        return ms


def summarise(entries: Iterable[Entry]) -> list[HookSummary]:
    """Those that failed most come first. Runs that name no hook are counted together for each event."""
    summaries: dict[object, HookSummary] = {}
    for entry in entries:
        key = entry.hook or (entry.run.host, entry.run.event, entry.run.command)
        if key not in summaries:
            summaries[key] = HookSummary(entry)
        summaries[key].add(entry)
    return sorted(summaries.values(), key=lambda each: (-each.failures, -each.blocks, -each.runs))
