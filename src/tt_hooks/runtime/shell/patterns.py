"""Brace expansion and globs, for words whose special characters are marked."""

from .. import paths, system
from .effects import Effects
from .nodes import BRACKET, CLOSE_BRACE, COMMA, OPEN_BRACE, QUESTION, STAR, UNMARK

_WILDCARDS = frozenset((STAR, QUESTION, BRACKET))


def expand(word: str, folder: str, effects: Effects) -> list[str]:
    """The words that a shell makes of one. A glob without a match stays as it is."""
    return [
        name for text in _braces(word, effects) for name in _glob(text, folder, effects) or [text.translate(UNMARK)]
    ]


def _braces(word: str, effects: Effects) -> list[str]:
    effects.spend(1 + len(word) // 20)
    closer = word.find(CLOSE_BRACE)
    opener = word.rfind(OPEN_BRACE, 0, max(closer, 0))
    if opener < 0:
        return [word]
    inside = word[opener + 1 : closer]
    first, dots, last = inside.partition("..")
    if COMMA in inside:
        choices = inside.split(COMMA)
    elif dots and all(end.isdecimal() and len(end) <= 3 for end in (first, last)):
        width = len(first) if first.startswith("0") else 0
        choices = [str(number).zfill(width) for number in range(int(first), int(last) + 1)]
    else:
        choices = ["{" + inside + "}"]
    texts = [text for choice in choices for text in _braces(word[:opener] + choice + word[closer + 1 :], effects)]
    return list(dict.fromkeys(texts))


def _glob(pattern: str, folder: str, effects: Effects) -> list[str]:
    if _WILDCARDS.isdisjoint(pattern):
        return []
    found = [""]
    for part in pattern.split("/"):
        if _WILDCARDS.isdisjoint(part):
            found = [f"{prefix}{part.translate(UNMARK)}/" for prefix in found]
            continue
        steps = _steps(part.lower() if system.WINDOWS else part)
        matches = []
        for prefix in found:
            names = system.names_in(paths.absolute(prefix, folder))
            effects.spend(1 + len(names) * (1 + len(part) // 20))
            visible = [name for name in names if part.startswith(".") or not name.startswith(".")]
            matches += [f"{prefix}{name}/" for name in visible if _matches(steps, name)]
        found = matches
    effects.spend(len(found))
    return [name[:-1] for name in found if system.exists(paths.absolute(name[:-1], folder))]


def _steps(pattern: str) -> list[str]:
    """One item for each thing to match: a wildcard, a character, or `[` and the inside of a set."""
    steps, at = [], 0
    pattern = paths.composed(pattern)
    while at < len(pattern):
        end = pattern.find("]", at + 2) if pattern[at] == BRACKET else -1
        step = pattern[at : max(end, at + 1)]
        steps.append(step if step in (STAR, QUESTION) else step.translate(UNMARK))
        at = max(end, at) + 1
    return steps


def _matches(steps: list[str], name: str) -> bool:
    """On a mismatch only the latest star takes one more character, so no pattern takes exponential time."""
    name = paths.composed(name.lower() if system.WINDOWS else name)
    step = at = 0
    star = star_at = -1
    while at < len(name):
        if step < len(steps) and steps[step] == STAR:
            star, star_at = step, at
            step += 1
        elif step < len(steps) and _accepts(steps[step], name[at]):
            step, at = step + 1, at + 1
        elif star >= 0:
            star_at += 1
            step, at = star + 1, star_at
        else:
            return False
    return all(rest == STAR for rest in steps[step:])


def _accepts(step: str, character: str) -> bool:
    if len(step) == 1:
        return step in (QUESTION, character)
    negated = step[1] in "!^"
    members = step[1 + negated :]
    at = 0
    while at < len(members):
        is_range = members[at + 1 : at + 2] == "-" and at + 2 < len(members)
        last = members[at + 2] if is_range else members[at]
        if members[at] <= character <= last:
            return not negated
        at += 3 if is_range else 1
    return negated
