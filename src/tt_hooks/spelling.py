"""Finds the word that a misspelt one was meant to be."""

from collections.abc import Collection

_LONGEST_NAME = 200


def nearest(word: str, known: Collection[str], cutoff: float = 0.6) -> str | None:
    folded = {name.lower(): name for name in reversed(list(known))}
    import difflib

    return next((folded[name] for name in difflib.get_close_matches(word.lower(), folded, 1, cutoff)), None)


def suggestion(word: str, known: Collection[str], plural: str) -> str:
    meant = nearest(word, known)
    return f"Did you mean `{meant}`?" if meant else f"{plural} are {', '.join(known)}."


def intended_name(typed: str, known: Collection[str]) -> str | None:
    """Sure enough to repair by: there is one candidate, and a different real name would be too far away."""
    if len(typed) > _LONGEST_NAME:
        return None
    by_letters = {_letters(name): name for name in known}
    if exact := by_letters.get(_letters(typed)):
        return exact
    import difflib

    close = difflib.get_close_matches(_letters(typed), by_letters, n=2, cutoff=0.87)
    return by_letters[close[0]] if len(close) == 1 else None


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))
