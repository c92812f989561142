"""Which notes a change bears on, and which have lost their files."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from functools import cache

from tt_hooks import git
from tt_hooks.environment import Environment
from tt_hooks.learnings.changes import Changes, Line
from tt_hooks.learnings.moves import Moves
from tt_hooks.learnings.places import matching_deadline, missing
from tt_hooks.runtime.learnings import touches, words
from tt_hooks.runtime.learnings.note import Note
from tt_hooks.runtime.learnings.table import Table

# A name in more files than this is the project's everyday vocabulary.
EVERYDAY_FILES = 10

_LEAST_TITLE_WORDS = 2
_QUOTED = re.compile(r"`([\w.-]{3,})(?:\(\))?`")
_SYMBOL = re.compile(r"\w+(?:-\w+)*")


class Kind(Enum):
    TOUCHED = "touched"
    MAY_CONTRADICT = "may-contradict"
    GONE = "gone"


HEADINGS = {
    Kind.TOUCHED: "Notes that the change touches",
    Kind.MAY_CONTRADICT: "Notes that it may contradict",
    Kind.GONE: "Notes whose files are gone",
}


@dataclass(frozen=True)
class Flag:
    kind: Kind
    note: Note
    reason: str
    path: str
    line: int | None = None
    moved_to: str | None = None


def flags_for(environment: Environment, notes: list[Note], changes: Changes) -> list[Flag]:
    flags = list(touched(notes, changes))
    listed = {flag.note for flag in flags}
    flags += contradicted(environment, [note for note in notes if note not in listed], changes)
    flags += gone(environment, notes)
    return flags


def touched(notes: list[Note], changes: Changes) -> Iterator[Flag]:
    table = Table.of(touches.index(notes))
    first: dict[int, str] = {}
    with matching_deadline() as deadline:
        for path in reversed(changes.files):
            first |= dict.fromkeys(touches.concerning(table, path, deadline), path)
    for number, path in sorted(first.items()):
        yield Flag(Kind.TOUCHED, notes[number], "is about a file that changed", path)


def contradicted(environment: Environment, notes: list[Note], changes: Changes) -> Iterator[Flag]:
    """A changed line has a name from code that the note mentions, or an added one has most of its title."""
    by_name: dict[str, Line] = {}
    by_word: dict[str, set[int]] = defaultdict(set)
    for position, line in enumerate(changes.lines):
        for name in (*words.names(line.text), *_SYMBOL.findall(line.text)):
            by_name.setdefault(name, line)
        for word in _specific_words(line.text) if line.is_added else ():
            by_word[word].add(position)
    shared = {note: [name for name in _names_in(note) if name in by_name] for note in notes}
    everyday = _everyday(environment, {name for names in shared.values() for name in names})
    for note in notes:
        title = _specific_words(note.title)
        echoes = Counter(position for word in title for position in by_word.get(word, ())).most_common(1)
        if telling := [name for name in shared[note] if name not in everyday]:
            line = by_name[telling[0]]
            reason = f"mentions {telling[0]}, which the change {'adds' if line.is_added else 'removes'}"
            yield Flag(Kind.MAY_CONTRADICT, note, reason, line.path, line.number)
        elif echoes and echoes[0][1] >= max(_LEAST_TITLE_WORDS, len(title) // 2 + 1):
            line = changes.lines[echoes[0][0]]
            yield Flag(Kind.MAY_CONTRADICT, note, "is on the subject of a new line", line.path, line.number)


def gone(environment: Environment, notes: list[Note]) -> Iterator[Flag]:
    new_path = cache(Moves(environment).new_path)
    for note, place in missing(environment, notes):
        yield Flag(Kind.GONE, note, "names a path that is gone", place, moved_to=new_path(place))


def _names_in(note: Note) -> list[str]:
    text = f"{note.title}\n{note.body}"
    symbols = [touch.removeprefix(touches.place_of(touch))[1:] for touch in note.touches]
    marked = [word for word in (*_QUOTED.findall(text), *symbols) if _specific_words(word)]
    return list(dict.fromkeys([*words.names(text), *marked]))


def _specific_words(text: str) -> set[str]:
    return {term for term in words.terms(text) if words.is_word(term) and not words.is_common(term)}


def _everyday(environment: Environment, names: set[str]) -> set[str]:
    """Judged by the last commit, since spreading a name is just what a note may warn against."""
    if not names or not git.answer(environment, "rev-parse", "--verify", "--quiet", "HEAD"):
        return set()
    found = git.output(environment, "grep", "--no-color", "-IFwoz", "-f", "-", "HEAD", stdin="\n".join(names))
    uses = {(fields[0], fields[-1]) for fields in (line.split("\0") for line in found.splitlines())}
    return {name for name, files in Counter(name for _, name in uses).items() if files > EVERYDAY_FILES}
