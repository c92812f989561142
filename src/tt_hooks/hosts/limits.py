"""How much of other people's files tt analyses for one host. A repository must not decide what a run costs."""

import os
import re
from typing import Any

from tt_hooks.findings import Fix

SECONDS = 10
MOST_VALUES = 50_000
MOST_CHARACTERS = 16_000_000
MOST_REGEXES = 500
SIMPLIFY = Fix("Read it yourself, or make it smaller or simpler.")

_NAMES = re.compile(r"[\w|]*", re.ASCII)


class Deadline:
    """The last resort, for many parts that each stay within their own limits. A busy machine does not shorten it."""

    reason = f"tt spends at most {SECONDS} s of processor time on each step"

    def __init__(self) -> None:
        self._end = _processor_time() + SECONDS

    @property
    def has_passed(self) -> bool:
        return _processor_time() > self._end


def _processor_time() -> float:
    times = os.times()
    return times.user + times.system + times.children_user + times.children_system


class Quota:
    def __init__(self) -> None:
        self._values = self._characters = 0
        self._regexes: set[str] = set()

    def charge(self, data: Any, text: str = "") -> str | None:
        """The limit that this data would pass, in which case it costs nothing."""
        values, characters, regexes = self._values, self._characters + len(text), set(self._regexes)
        # An event's name and a matcher are repeated for every hook under them, and a YAML alias repeats any text.
        pending = [(data, 0)]
        while pending:
            value, repeated = pending.pop()
            characters += repeated + (len(value) if isinstance(value, str) else 0)
            values += len(value) if isinstance(value, dict | list) else 0
            if values > MOST_VALUES:
                return f"{MOST_VALUES:,} values"
            if characters > MOST_CHARACTERS:
                return f"{MOST_CHARACTERS:,} characters"
            if isinstance(value, list):
                pending += ((item, repeated) for item in value)
            elif isinstance(value, dict):
                if isinstance(matcher := value.get("matcher"), str):
                    repeated += len(matcher)
                    if not _NAMES.fullmatch(matcher):
                        regexes.add(matcher)
                pending += ((item, repeated + len(key)) for key, item in value.items())
        if len(regexes) > MOST_REGEXES:
            return f"{MOST_REGEXES} different regexes"
        self._values, self._characters, self._regexes = values, characters, regexes
        return None
