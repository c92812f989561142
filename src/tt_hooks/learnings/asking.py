"""Answers a question from the notes. Someone asked, so a weaker match will do than for an unasked delivery."""

import sys
from collections.abc import Sequence
from contextlib import suppress

from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.learnings.places import matching_deadline, path_in_project
from tt_hooks.learnings.secrecy import without_secrets
from tt_hooks.runtime.learnings import ranking, touches, wording
from tt_hooks.runtime.learnings.library import Library
from tt_hooks.runtime.learnings.note import Note
from tt_hooks.runtime.learnings.table import Table

LIMIT = 5

_SHARE_OF_THE_BEST = 0.4
_MAX_WORDS = 100


def find(environment: Environment, library: Library, question: Sequence[str]) -> list[Note]:
    """The notes with an id that is given, or their corrections. Else those on a path, then by words, best first."""
    active, words = library.active, " ".join(question).split()[:_MAX_WORDS]
    named = filter(None, (library.named(word.strip("[],")) for word in words))
    if current := [version for note in named for version in library.versions(note) if library.is_active(version)]:
        return list(dict.fromkeys(current))
    files, numbers = Table.of(touches.index(active)), []
    with matching_deadline() as deadline:
        for word in dict.fromkeys([*question, *words]):
            with suppress(TtError, OSError):
                if "/" in word or "\\" in word or (environment.cwd / word).is_file():
                    numbers += touches.concerning(files, path_in_project(environment, word), deadline)
    matches = ranking.rank(ranking.index(active), " ".join(question))
    numbers += (match.number for match in matches if match.score >= _SHARE_OF_THE_BEST * matches[0].score)
    return [active[number] for number in dict.fromkeys(numbers)]


def answer(shown: list[Note], found: int, total: int) -> str:
    if not shown:
        return f"No note matches, of {total:,} here." if total else "There are no notes here. `tt note` saves one."
    rest = [f"Further matches, not shown: {found - len(shown):,}."] if found > len(shown) else []
    quotes = (without_secrets(wording.quote(note, sys.maxsize)) for note in shown)
    return "\n\n".join([wording.PREFACE, *quotes, *rest])
