"""Turns prose and code into the terms that notes are matched by."""

from .. import paths
from . import vocabulary

PHRASE, NAME = "+", "="
"""A phrase is two neighbouring words with the first mark between them. A name from code starts with the second."""

_LONGEST_WORD = 40
_MOST_STEMS_KEPT = 100_000
_BREAKS = str.maketrans(dict.fromkeys('!"#$%&()*+,;<=>?@[]^`{|}~\n“”—–…。、，：；！？（）「」', " , "))
_JOINS = str.maketrans(dict.fromkeys("_.-/\\:'’", " "))
_ENDINGS = (("ies", "y"), ("ied", "y"), ("sses", "ss"), ("ss", "ss"), ("us", "us"), ("is", "is"), ("s", ""))
_SUFFIXES = ("ation", "ment", "ing", "ion", "ate", "ed", "er", "ly", "al")
_BRITISH, _AMERICAN = ("is", "ys", "our"), {"is": "iz", "ys": "yz", "ur": "r"}
_FIRST_IDEOGRAPH = "\u2e80"


def _stem(word: str) -> str:
    """Rough, and that is enough: it only has to treat a note and a prompt alike."""
    if len(word) > 3 and word[-1] in "sd":
        for ending, replacement in _ENDINGS:
            if word.endswith(ending):
                word = word.removesuffix(ending) + replacement
                break
    while word.endswith(_SUFFIXES):
        suffix = next(suffix for suffix in _SUFFIXES if word.endswith(suffix))
        if len(word) - len(suffix) < (3 if suffix in ("ing", "ed") else 5) or word.endswith("eed"):
            break
        word = word.removesuffix(suffix)
        if suffix in ("ing", "ed", "ion") and word.endswith("at"):
            word += "e"
    if len(word) > 3 and (word[-1] == "e" or word[-1] == word[-2]):
        word = word[:-1]
    if len(word) > 5 and word.endswith(_BRITISH):
        return word[:-2] + _AMERICAN[word[-2:]]
    return word


_EMPTY = frozenset(vocabulary.EMPTY.split())
_STEMS = {word: _stem(group[0]) for group in map(str.split, vocabulary.SAME.split(";")) for word in group}
_SAME = {_stem(word): stem for word, stem in _STEMS.items()}


def stem(word: str) -> str:
    if word in _STEMS:
        return _STEMS[word]
    plain = _stem(word)
    found = _SAME.get(plain, plain)
    if len(_STEMS) < _MOST_STEMS_KEPT:
        _STEMS[word] = found
    return found


_COMMON = frozenset(map(stem, vocabulary.COMMON.split()))


def is_common(term: str) -> bool:
    return term in _COMMON or len(term) < 2 or (term.isdecimal() and len(term) < 3)


def is_word(term: str) -> bool:
    return PHRASE not in term and NAME not in term


def terms(text: str) -> list[str]:
    """The words, phrases and names in a text. `maxRetries`, `max_retries` and "max retries" share all but the name."""
    found: list[str] = []
    previous = ""
    for chunk in paths.composed(text).translate(_BREAKS).split():
        if chunk == ",":
            parts = []
        elif chunk.isalpha() and chunk.islower():
            parts = [chunk]
        else:
            parts = _parts(chunk)
            found += [NAME + "".join(_parts(name)) for name in _names(chunk)]
        for part in parts or [""]:
            if not part or part in _EMPTY or len(part) > _LONGEST_WORD:
                previous = ""
                continue
            word = stem(part)
            found.append(word)
            if previous:
                found.append(previous + PHRASE + word)
            previous = word
    return found


def proper_nouns(text: str) -> set[str]:
    """The words that a text writes as names: in capitals, or with one in the middle of a sentence."""
    found, starts_sentence = set(), True
    for chunk in text.replace("\n", " . ").split():
        word = chunk.strip("\"'`*()[],;:.!?")
        if word[:1].isupper() and word.isalnum() and (word.removesuffix("s").isupper() or not starts_sentence):
            found.add(stem(word.lower()))
        starts_sentence = not (chunk[-1].isalnum() or chunk[-1] in ",)`")
    return found


def names(text: str) -> list[str]:
    """The names from code in a text, as they are spelt there."""
    return [name for chunk in text.translate(_BREAKS).split() for name in _names(chunk)]


def _names(chunk: str) -> list[str]:
    """What no one writes in prose: `camelCase`, `snake_case`, `object.member` and `file.ext`."""
    found = []
    for path in chunk.replace("\\", "/").replace(":", "/").replace("'", "/").split("/"):
        members = path.strip(".-").split(".")
        found += [name for name in members if "-" not in name and len(_parts(name)) > 1 and name.isascii()]
        if len(members) > 1 and len(members[-2]) > 1 and members[-1][:1].isalpha():
            found.append(".".join(members[-2:]))
    return [name for name in found if len(name) <= 2 * _LONGEST_WORD]


def _parts(chunk: str) -> list[str]:
    parts = []
    for piece in chunk.translate(_JOINS).split():
        if max(piece) >= _FIRST_IDEOGRAPH:
            # These scripts put no space between words.
            parts += [piece[at : at + 2].lower() for at in range(max(1, len(piece) - 1))]
        elif piece[1:].islower() or piece.removesuffix("s").isupper() or piece.isdecimal():
            parts.append(piece.lower())
        else:
            cuts = [at for at in range(1, len(piece)) if piece[at].isupper() and _starts_word(piece, at)]
            parts += [piece[start:end].lower() for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
    return parts


def _starts_word(piece: str, at: int) -> bool:
    return not piece[at - 1].isupper() or piece[at + 1 : at + 2].islower()
