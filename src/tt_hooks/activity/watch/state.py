"""What the watch view shows, and how events and keys change it."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum

from tt_hooks.activity.journals import HOOK_FAILED, LEARNING_KINDS, Event, subject_of, time_of
from tt_hooks.activity.stats import FileStats, Stats, UseStatus
from tt_hooks.activity.tally import storable
from tt_hooks.findings import Health

FEED_LENGTH = 200
HIGHLIGHT_SECONDS = 10


class Order(Enum):
    NAME = "name"
    RECENT = "recent"
    HEAT = "heat"


@dataclass
class WatchState:
    project: str
    files: dict[str, FileStats]
    last_events: dict[str, float] = field(default_factory=dict)
    """By host label."""
    titles: dict[str, str] = field(default_factory=dict)
    """Of learnings, by id."""
    off: Sequence[str] = ()
    is_demo: bool = False
    health: Sequence[Health] | None = None
    """None until the doctor has answered."""
    feed: deque[Event] = field(default_factory=lambda: deque(maxlen=FEED_LENGTH))
    highlights: dict[str, tuple[str, float]] = field(default_factory=dict)
    """The kind and time of each path's latest read or edit, for as long as it is highlighted."""
    order: Order = Order.NAME
    scroll: int | None = None
    """How many files are above the screen. Until the user scrolls, it holds those that matter most."""

    @classmethod
    def starting_from(cls, project: str, stats: Stats, recent: Iterable[Event]) -> "WatchState":
        state = cls(
            project,
            {file.path: file for file in stats.files},
            {host.label: host.last_event for host in stats.hosts if host.last_event},
            {learning.name: learning.title for learning in stats.learnings if learning.title},
            [kind for kind, capture in stats.capture.items() if capture.is_off_now],
        )
        state.feed.extend(recent)
        return state

    def take(self, event: Event) -> None:
        kind, path, time = event["kind"], storable(subject_of(event)), time_of(event).timestamp()
        self.feed.append(event)
        if kind == HOOK_FAILED:
            return
        self.last_events[event["host"]] = time
        if kind not in LEARNING_KINDS:
            self.off = [str(kind) for kind in off] if isinstance(off := event.get("off"), list) else ()
        if path and kind in ("read", "edit"):
            file = replace(self.files.get(path) or FileStats(path), last_used=time)
            if kind == "read":
                self.files[path] = replace(file, reads=file.reads + 1, heat=file.heat + 1, usage=UseStatus.USED)
            else:
                self.files[path] = replace(file, edits=file.edits + 1)
            self.highlights[path] = (kind, time)

    def expire_highlights(self, now: float) -> None:
        self.highlights = {
            path: highlight
            for path, highlight in self.highlights.items()
            if abs(now - highlight[1]) < HIGHLIGHT_SECONDS
        }

    def sort_by(self, order: Order) -> None:
        self.order, self.scroll = order, None

    def cycle_order(self) -> None:
        orders = list(Order)
        self.sort_by(orders[(orders.index(self.order) + 1) % len(orders)])

    def scroll_by(self, files: int) -> None:
        if self.scroll is None:
            self.scroll = 0 if self.order is Order.NAME and files > 0 else files
        else:
            self.scroll += files
        if self.scroll < 0:
            self.scroll = None

    def ranked(self) -> list[FileStats]:
        """The files, those to be shown first."""
        if self.order is Order.HEAT:
            return sorted(self.files.values(), key=lambda file: (-file.heat, file.path))
        if self.order is Order.NAME and self.scroll is not None:
            return sorted(self.files.values(), key=folders_first)
        return sorted(self.files.values(), key=lambda file: (-(file.last_used or 0), file.path))


def folders_first(file: FileStats) -> list[tuple[bool, str]]:
    *folders, name = file.path.casefold().split("/")
    return [*((False, folder) for folder in folders), (True, name)]
