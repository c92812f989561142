"""Numbers, ages and lists, as every message spells them."""

from collections.abc import Sequence

DAY = 86_400

_SHORT_UNITS = {"y": 365 * DAY, "d": DAY, "h": 3600, "m": 60}
_LONG_UNITS = {"day": DAY, "hour": 3600, "minute": 60}


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def age(time: float | None, now: float, *, in_words: bool = False) -> str:
    """`3m ago` for a column, or `3 minutes ago` for a sentence."""
    if time is None:
        return "never"
    for unit, seconds in (_LONG_UNITS if in_words else _SHORT_UNITS).items():
        if (number := int((now - time) // seconds)) >= 1:
            return f"{count(number, unit)} ago" if in_words else f"{number}{unit} ago"
    return "just now"


def listed(names: Sequence[str]) -> str:
    """`a, b and c`"""
    if len(names) < 2:
        return "".join(names)
    return f"{', '.join(names[:-1])} and {names[-1]}"
