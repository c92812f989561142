"""Answers a question from the notes. Someone asked, so a weaker match will do than for an unasked delivery."""

import sys
from collections.abc import Sequence
from contextlib import suppress

from tt_hooks.errors import TtError
from tt_hooks.learnings.saving import path_in_project
from tt_hooks.learnings.secrecy import line_of_secret
from tt_hooks.platform import Environment
from tt_hooks.redaction import mask_secrets
from tt_hooks.runtime.notes import ranking, touches, wording
from tt_hooks.runtime.notes.library import Library
from tt_hooks.runtime.notes.note import Note
from tt_hooks.runtime.notes.table import Table

LIMIT = 5

_SHARE_OF_THE_BEST = 0.4
_MAX_WORDS = 100


def find(environment: Environment, library: Library, question: Sequence[str]) -> list[Note]:
    """The active notes with an id that is given. Else those on a path that is given, then by words, best first."""
    active, words = library.active, " ".join(question).split()[:_MAX_WORDS]
    if named := [note for note in map(library.named, words) if note in active]:
        return [note for note in dict.fromkeys(named) if note]
    files, numbers = Table.of(touches.index(active)), []
    for word in dict.fromkeys([*question, *words]):
        with suppress(TtError, OSError):
            if "/" in word or "\\" in word or (environment.cwd / word).is_file():
                numbers += touches.concerning(files, path_in_project(environment, word))
    matches = ranking.rank(ranking.index(active), " ".join(question))
    numbers += (match.number for match in matches if match.score >= _SHARE_OF_THE_BEST * matches[0].score)
    return [active[number] for number in dict.fromkeys(numbers)]


def answer(shown: list[Note], found: int, total: int) -> str:
    if not shown:
        return (
            f"None of the {total:,} notes here matches." if total else "There are no notes here. `tt note` saves one."
        )
    rest = [f"Further matches, not shown: {found - len(shown):,}."] if found > len(shown) else []
    quotes = (wording.quote(note, sys.maxsize) for note in shown)
    return "\n\n".join(
        [wording.PREFACE, *(mask_secrets(text) if line_of_secret(text) else text for text in quotes), *rest]
    )
