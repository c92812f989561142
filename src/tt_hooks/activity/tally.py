"""Adds journal lines up in memory, into the rows that the index keeps.

Each read adds one to a file's heat, which halves every 30 days. A read is stored as its weight: the heat that it would
have had at a fixed moment. Weights add up, and never need to be aged.
"""

import math
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum

from tt_hooks.activity.journals import LEARNING_KINDS, Event, subject_of, time_of
from tt_hooks.runtime.journal import CAPTURE_MARK
from tt_hooks.runtime.switches import CAPTURE_KINDS
from tt_hooks.wording import DAY

CAPTURE_BITS = {kind: 1 << position for position, kind in enumerate(CAPTURE_KINDS)}
HALF_LIFE_DAYS = 30

_FIXED_MOMENT = 1_767_225_600  # 2026-01-01. A float holds weights for 80 years on either side.
_DECAY = math.log(2) / (HALF_LIFE_DAYS * DAY)


def weight_of(time: float) -> float:
    return math.exp((time - _FIXED_MOMENT) * _DECAY)


def heat_of(weight: float, now: float) -> float:
    return weight / weight_of(now)


def share(heat: float, hottest: float) -> float:
    """How much of a bar to fill. The scale is a square root, so that one very hot file does not flatten the rest."""
    return math.sqrt(heat / hottest) if hottest else 0.0


@dataclass(slots=True)
class Use:
    """How often something happened, when it last did, and the weight from which its heat follows."""

    count: int = 0
    last: float = 0
    weight: float = 0

    def add(self, count: int, last: float, weight: float) -> None:
        self.count += count
        self.last = max(self.last, last)
        self.weight += weight


class SessionSource(IntEnum):
    """The most complete record that there is of a session."""

    COMMANDS = 0
    """Only `tt note` and `tt ask`, which see nothing of what else went on."""
    IMPORT = 1
    HOOKS = 2


@dataclass(slots=True)
class Session:
    origin: SessionSource = SessionSource.COMMANDS
    last: float = 0
    off: int = 0
    """The `CAPTURE_BITS` of the kinds that were switched off at any time in it."""
    counts: dict[str, int] = field(default_factory=lambda: dict.fromkeys(CAPTURE_KINDS, 0))


class Tally:
    def __init__(self) -> None:
        self.uses: dict[tuple[int, str, str, str], Use] = {}
        """By day (UTC, counted from 1970), host, kind and subject."""
        self.sessions: dict[tuple[str, str], Session] = {}
        """By host and id."""

    def __len__(self) -> int:
        return len(self.uses) + len(self.sessions)

    def add(self, records: Iterable[Event]) -> list[float]:
        """Returns the records' times."""
        now, times = time.time(), []
        for record in records:
            host, kind, when = record["host"], record["kind"], time_of(record).timestamp()
            times.append(when)
            self._add_to_session(record, when)
            if kind != CAPTURE_MARK:
                key = (int(when // DAY), host, kind, subject_of(record))
                use = self.uses.get(key) or self.uses.setdefault(key, Use())
                # A read dated in the future is no hotter than one made now.
                use.add(1, when, weight_of(min(when, now)))
        return times

    def _add_to_session(self, record: Event, when: float) -> None:
        key = (record["host"], record["session"])
        session = self.sessions.get(key) or self.sessions.setdefault(key, Session())
        if record["kind"] not in LEARNING_KINDS:
            session.origin = max(session.origin, SessionSource.IMPORT if "imported" in record else SessionSource.HOOKS)
        session.last = max(session.last, when)
        if record["kind"] in session.counts:
            session.counts[record["kind"]] += 1
        if isinstance(off := record.get("off"), list):
            session.off |= sum(bit for kind, bit in CAPTURE_BITS.items() if kind in off)


def storable(text: str) -> str:
    """Text that UTF-8 can hold. A file name that is not Unicode has its stray bytes spelt out."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()
