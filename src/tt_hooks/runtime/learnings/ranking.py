"""Which notes a text is about, and whether that is sure enough to interrupt with them.

A shared term counts for more when it is specific in any codebase, rare among these notes, and part of what the note is
about: its title and its files. Phrases, proper nouns and names from code count on top, and so does a note that accounts
for much of the text. One word alone may be meant in another sense, so it is enough only if it is a proper noun, or if
the text has no other subject.
"""

from . import words
from .note import Note
from .table import Table

_COUNT = "#"
_TITLE, _FILES, _BODY, _PROPER = 1, 2, 4, 8
# By the places in a note that hold the term.
_PROMINENCE = (0.0, 1.0, 0.7, 1.3, 0.6, 1.15, 0.9, 1.4)
_COMMON_WORD, _PHRASE, _NAME, _PROPER_NOUN = 0.3, 0.6, 1.0, 1.4
_COVERAGE = 1.25
# Rarity is judged as if the store held this many more notes, on other subjects.
_UNSEEN_NOTES = 30
_PASSING = 0.25
_ORDINARY_PROMPT, _KNOWN_WORD, _GROWTH = 2.5, 0.5, 0.65
_RUNNER_UP = 0.7
_MAX_QUERY = 3000
# In characters: of one note's body, and of all bodies together.
_MAX_BODY, _MAX_INDEXED = 4000, 1_500_000
# Of all notes together. Text without spaces has two for each character.
_MAX_TERMS = 500_000


class Match:
    def __init__(self, number: int) -> None:
        self.number = number
        self.score = 0.0
        self.words = 0
        self.has_specific_word = False
        self.is_unmistakable = False
        """Whether a term is shared that needs no second one to bear it out."""


def index(notes: list[Note]) -> Table:
    """For each term, the notes that hold it: each one's number, then a hex digit for the places."""
    rows: dict[str, list[str]] = {_COUNT: [str(len(notes))]}
    share = min(_MAX_BODY, _MAX_INDEXED // max(len(notes), 1))
    most_terms = _MAX_TERMS // max(len(notes), 1)
    for number, note in enumerate(notes):
        places: dict[str, int] = {}
        for place, text in ((_TITLE, note.title), (_FILES, "\n".join(note.touches)), (_BODY, note.body)):
            if len(places) == most_terms:
                break
            for term in words.terms(text[:share]):
                if len(places) < most_terms or term in places:
                    places[term] = places.get(term, 0) | place
        for term in words.proper_nouns(f"{note.title[:share]}\n{note.body[:share]}") & places.keys():
            places[term] |= _PROPER
        for term, place in places.items():
            rows.setdefault(term, []).append(f"{number}{place:x}")
    return Table.of(rows)


def rank(table: Table, text: str) -> list[Match]:
    """Every note that shares a term with the text, best first. A score of 1 is enough to interrupt with."""
    if len(text) > _MAX_QUERY:
        # The request stands before or after whatever was pasted.
        text = f"{text[: _MAX_QUERY // 2]}\n{text[-_MAX_QUERY // 2 :]}"
    query = {term: table[term] for term in dict.fromkeys(words.terms(text))}
    needed = _needed(query)
    store = int(table[_COUNT][0]) + _UNSEEN_NOTES
    asked = [term for term in query if words.is_word(term)]
    has_one_subject = len([word for word in asked if not words.is_common(word)]) == 1
    proper_nouns = words.proper_nouns(text)
    matches: dict[str, Match] = {}
    for term, processes_with_open in query.items():
        specificity = _specificity(term)
        on_subject = len([holder for holder in processes_with_open if int(holder[-1], 16) & (_TITLE | _FILES)])
        # That other notes mention a term in passing takes little from a note that is about it.
        as_subject = _rarity(on_subject + _PASSING * (len(processes_with_open) - on_subject), store)
        in_passing = _rarity(len(processes_with_open), store)
        is_word, is_specific = words.is_word(term), specificity >= _PHRASE
        for holder in processes_with_open:
            number, (is_proper_there, places) = holder[:-1], divmod(int(holder[-1], 16), _PROPER)
            is_proper = is_specific and (bool(is_proper_there) or term in proper_nouns)
            weight = _PROPER_NOUN if is_proper else specificity
            match = matches.get(number) or matches.setdefault(number, Match(int(number)))
            match.score += weight * (in_passing if places == _BODY else as_subject) * _PROMINENCE[places] / needed
            match.words += is_word
            match.has_specific_word |= is_word and is_specific
            is_the_subject = has_one_subject and places != _BODY
            match.is_unmistakable |= is_proper or (is_specific and (is_the_subject or term.startswith(words.NAME)))
    for match in matches.values():
        if match.words > 1 and match.has_specific_word:
            match.score *= 1 + _COVERAGE * match.words / len(asked)
    return sorted(matches.values(), key=lambda match: (-match.score, match.number))


def sure(matches: list[Match]) -> list[Match]:
    """Those of the ranked matches that are worth an agent's attention unasked."""
    found = [match for match in matches if match.score >= 1 and (match.is_unmistakable or match.words > 1)]
    return [match for match in found if match.score >= _RUNNER_UP * found[0].score]


def _needed(query: dict[str, list[str]]) -> float:
    """A longer text shares more by chance, and words that no note knows suggest that it is about something else."""
    weights = [_specificity(term) * (_KNOWN_WORD if query[term] else 1) for term in query if words.is_word(term)]
    return float(max(1.0, sum(weights) / _ORDINARY_PROMPT) ** _GROWTH)


def _specificity(term: str) -> float:
    if term.startswith(words.NAME):
        return _NAME
    if words.PHRASE in term:
        return _COMMON_WORD if all(map(words.is_common, term.split(words.PHRASE))) else _PHRASE
    return _COMMON_WORD if words.is_common(term) else 1.0


def _rarity(processes_with_open: float, store: int) -> float:
    """1 for a term in one note, and 0 for one in all. A small power stands in for the logarithm, which needs `math`."""
    return float(((store / max(processes_with_open, 1)) ** 0.01 - 1) / (store**0.01 - 1))
