"""Silence is not evidence: what the sessions could have seen decides what may be called unused."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import Enum

from tt_hooks.activity.index.summary import SessionGroup
from tt_hooks.activity.tally import SessionSource


class Usage(str, Enum):
    USED = "used"
    UNUSED = "unused"
    ALWAYS_LOADED = "always-loaded"
    CAPTURE_DISABLED = "capture-disabled"
    NO_DATA = "no-data"


@dataclass(frozen=True)
class Capture:
    """How far one kind of event was captured. A session that had it off for a while counts as off."""

    sessions_on: int
    sessions_off: int
    events: int
    """The events of this kind in the sessions that had it on."""
    is_off_now: bool

    @property
    def silence(self) -> Usage:
        """What it means that something left no event of this kind."""
        if self.sessions_on:
            return Usage.UNUSED
        return Usage.CAPTURE_DISABLED if self.sessions_off or self.is_off_now else Usage.NO_DATA

    @property
    def per_session(self) -> float | None:
        return self.events / self.sessions_on if self.sessions_on else None


@dataclass(frozen=True)
class Evidence:
    cohorts: list[SessionGroup]
    off_now: Collection[str]

    def capture(self, kind: str, labels: Collection[str]) -> Capture:
        cohorts = [
            cohort for cohort in self.cohorts if cohort.host in labels and cohort.origin is not SessionSource.COMMANDS
        ]
        # An imported session does not say what was on, so a kind that none of a host's has is taken to have been off.
        shown = {
            (cohort.host, cohort.origin)
            for cohort in cohorts
            if cohort.origin is SessionSource.HOOKS or cohort.counts[kind]
        }
        on = [cohort for cohort in cohorts if kind not in cohort.off and (cohort.host, cohort.origin) in shown]
        sessions_on = sum(cohort.sessions for cohort in on)
        sessions_off = sum(cohort.sessions for cohort in cohorts) - sessions_on
        return Capture(sessions_on, sessions_off, sum(cohort.counts[kind] for cohort in on), kind in self.off_now)
