"""Judges a session's turns by the project's rules, from the marks that the hook left on its events."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from tt_hooks.activity.journals import Event, time_of
from tt_hooks.runtime.rules import NEEDS_READ, NEEDS_RUN, PASSED_FOR, READ_FOR, UNCHECKED, UNKNOWN_FOR

KEPT, MISSED, UNKNOWN, CAPTURE_DISABLED = "kept", "missed", "unknown", "capture-disabled"

Verdicts = Counter[tuple[str, str, str]]
"""Numbers of turns, by host, rule and verdict."""

_WORST_FIRST = (CAPTURE_DISABLED, MISSED, UNKNOWN, KEPT)
_BOUNDARIES = ("prompt", "session-start", "session-end")


@dataclass
class _Turn:
    """From a prompt to the next. A stop does not end it, since a hook can send the agent back to work."""

    has_prompt: bool = False
    has_stopped: bool = False
    is_unchecked: bool = False
    host: str = ""
    last_edit: float = 0
    off: list[str] = field(default_factory=list)
    reads: dict[str, str] = field(default_factory=dict)
    """By rule, the verdict at its first edit."""
    runs: dict[str, str] = field(default_factory=dict)
    """By rule, the verdict since its last edit."""

    def verdict(self, rule: str) -> str:
        found = [self.reads.get(rule, KEPT)]
        if run := self.runs.get(rule):
            # An agent that was interrupted, or is still at work, has not yet left the command out.
            found.append(UNKNOWN if run == MISSED and not self.has_stopped else run)
        if "edit" in self.off or (run and "command" in self.off):
            return CAPTURE_DISABLED
        worst = min(found, key=_WORST_FIRST.index)
        return UNKNOWN if self.is_unchecked and worst != CAPTURE_DISABLED else worst


class Judge:
    """Takes one journal's records in order. Only turns whose last edit came at or after `since` are counted."""

    def __init__(self, saved: str = "", since: float = 0) -> None:
        turn, read, unread, ended = json.loads(saved) if saved else ({}, [], MISSED, "")
        self._since = since
        self._turn = _Turn(**turn)
        self._read: set[str] = set(read)
        """The rules whose file the session has read. It stays in the agent's context from turn to turn."""
        self._unread: str = unread
        """The verdict where no such read was seen."""
        self._ended = decoded(ended)

    def saved(self) -> str:
        """What another judge needs to go on from here."""
        turn = {} if self._turn == _Turn() else vars(self._turn)
        return json.dumps([turn, sorted(self._read), self._unread, encoded(self._ended)])

    def verdicts(self) -> Verdicts:
        """With the last turn as it stands."""
        return self._ended + Counter(self._of_turn())

    def add(self, records: Iterable[Event]) -> None:
        for record in records:
            kind = record["kind"]
            if kind in _BOUNDARIES:
                self._start_turn(has_prompt=kind == "prompt")
            if "off" in record or UNCHECKED in record:
                self._note_gaps(record)
            if kind == "read":
                self._read.update(_names(record, READ_FOR))
            elif kind == "edit":
                self._edit(record)
            elif kind == "command":
                self._command(record)
            elif kind == "stop":
                self._turn.has_stopped = True
                if not self._turn.has_prompt:
                    self._start_turn(has_prompt=False)

    def _start_turn(self, has_prompt: bool) -> None:
        if self._turn.host:
            self._ended.update(self._of_turn())
        self._turn = _Turn(has_prompt)

    def _of_turn(self) -> list[tuple[str, str, str]]:
        turn = self._turn
        if turn.last_edit < self._since:
            return []
        return [(turn.host, rule, turn.verdict(rule)) for rule in turn.reads | turn.runs]

    def _note_gaps(self, record: Event) -> None:
        off = _names(record, "off")
        self._turn.off = sorted({*self._turn.off, *off})
        self._turn.is_unchecked |= UNCHECKED in record
        if "read" in off:
            self._unread = CAPTURE_DISABLED
        elif UNCHECKED in record and record["kind"] == "read" and self._unread == MISSED:
            self._unread = UNKNOWN

    def _edit(self, record: Event) -> None:
        turn, to_read, to_run = self._turn, _names(record, NEEDS_READ), _names(record, NEEDS_RUN)
        if not to_read and not to_run:
            return
        turn.host, turn.last_edit, turn.has_stopped = record["host"], time_of(record).timestamp(), False
        turn.runs.update(dict.fromkeys(to_run, MISSED))
        for rule in to_read:
            # Counting only the turns that can be seen to be kept would flatter the rate.
            is_kept = rule in self._read and self._unread != CAPTURE_DISABLED
            turn.reads.setdefault(rule, KEPT if is_kept else self._unread)

    def _command(self, record: Event) -> None:
        runs = self._turn.runs
        for key, verdict in ((UNKNOWN_FOR, UNKNOWN), (PASSED_FOR, KEPT)):
            for rule in _names(record, key):
                if runs.get(rule) in (MISSED, UNKNOWN):
                    runs[rule] = verdict


def encoded(verdicts: Verdicts) -> str:
    return json.dumps([[*key, turns] for key, turns in verdicts.items()]) if verdicts else ""


def decoded(text: str) -> Verdicts:
    return Counter({(host, rule, verdict): turns for host, rule, verdict, turns in json.loads(text or "[]")})


def _names(record: Event, key: str) -> list[str]:
    names = record.get(key)
    return [name for name in names if isinstance(name, str)] if isinstance(names, list) else []
