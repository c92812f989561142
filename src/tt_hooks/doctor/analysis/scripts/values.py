"""What a script computes, as far as can be told without running it. Conditions are values too."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from fnmatch import fnmatchcase
from itertools import islice
from typing import Literal, NamedTuple

MAX_ARMS = 32
MAX_PARTS = 200
_MAX_GATHERED = 4
_MAX_CONDITIONS = 40
MAX_TEXT = 100_000
NEARBY = 5
"""Lines within which another way to read or write counts as a fallback."""
ANYWHERE = "**"
"""Starts the path of a key that is searched for in the payload's text."""

Constant = str | int | float | bool | None
Relation = Literal["equals", "contains", "glob", "regex", "type"]


class Place(NamedTuple):
    file: str | None
    """None for the hook's own command."""
    line: int


class Source(Enum):
    FILE = "a file"
    PROGRAM = "another program"
    ERROR = "a failure"
    UNREAD = "code that was not read"


class Default(IntEnum):
    NONE = 0
    CONSTANT = 1
    COMPUTED = 2


@dataclass(eq=False)
class Read:
    """One look at a payload key or, where `variable` is set, at a variable that nothing has set."""

    at: Place
    when: When
    path: tuple[str, ...] = ()
    variable: str | None = None
    alternatives: set[Read] = field(default_factory=set, repr=False)
    """What the script takes in its place."""
    default: Default = Default.NONE
    decisions: set[Origins] = field(default_factory=set, repr=False)
    """Everything that went into each branch or program that it went into."""
    is_needed: bool = False
    """Whether the script fails without it, or hands it to a program that was not read."""
    printed_as: Literal["json", "raw", "python"] | None = None
    """How it is spelt once a shell has it: JSON keeps a text's quotes, and Python capitalises true and false."""


Origins = frozenset[Read | Source]
_NO_ORIGINS: Origins = frozenset()


class Value:
    """Used as it is for a value of which only the origins are known."""

    origins = _NO_ORIGINS
    # Kept so that one condition is one object, and a contradiction shows by identity.
    as_test: Value | None = None
    negation: Value | None = None

    def __init__(self, origins: Origins = _NO_ORIGINS) -> None:
        self.origins = origins


When = tuple[Value, ...]
"""Conditions that all hold."""
Arm = tuple[When, Value]


class Known(Value):
    def __init__(self, constant: Constant, at: Place | None = None) -> None:
        self.constant = constant
        self.at = at
        """For an exit status, where the script chose it."""


class Input(Value):
    """A part of the payload, parsed or not, or a variable."""

    def __init__(self, read: Read) -> None:
        self.read, self.origins = read, frozenset((read,))


class Text(Value):
    def __init__(self, parts: tuple[Value, ...]) -> None:
        self.parts, self.origins = parts, origins_of(parts)


class Items(Value):
    def __init__(self, items: Iterable[Value]) -> None:
        self.items = tuple(items)
        self.origins = origins_of(self.items)


class Record(Value):
    def __init__(self, fields: Mapping[str, Value], is_open: bool = False) -> None:
        self.fields, self.is_open, self.origins = fields, is_open, origins_of(fields.values())


class Json(Value):
    """The text that `content` is serialised to."""

    def __init__(self, content: Value) -> None:
        self.content, self.origins = content, content.origins


class Unserialised(Value):
    """An object that is printed in its language's own notation, which is not JSON."""

    def __init__(self, content: Value) -> None:
        self.content, self.origins = content, content.origins


class Row(Value):
    """Several values in one text, which `read` can part again."""

    def __init__(self, cells: tuple[Value, ...]) -> None:
        self.cells, self.origins = cells, origins_of(cells)


class Drained(Value):
    """What stdin gives when it has already been read to its end."""

    def __init__(self, at: Place) -> None:
        self.at, self.origins = at, frozenset((Source.UNREAD,))


class Choice(Value):
    """One of several values. No arm is a choice itself."""

    def __init__(self, arms: tuple[Arm, ...]) -> None:
        self.arms, self.origins = arms, origins_of(value for _, value in arms)


class Test(Value):
    """True or false."""


class Match(Test):
    def __init__(self, subject: Value, relation: Relation, pattern: Constant) -> None:
        self.subject, self.relation, self.pattern, self.origins = subject, relation, pattern, subject.origins


class Not(Test):
    def __init__(self, test: Value) -> None:
        self.test, self.negation, self.origins = test, test, test.origins


class Junction(Test):
    def __init__(self, tests: When, needs_all: bool) -> None:
        self.tests, self.needs_all, self.origins = tests, needs_all, origins_of(tests)


TRUE, FALSE, NULL, EMPTY, ZERO, ONE = Known(True), Known(False), Known(None), Known(""), Known(0), Known(1)


def origins_of(values: Iterable[Value]) -> Origins:
    origins = _NO_ORIGINS
    for value in values:
        if value.origins:
            origins = origins | value.origins if origins else value.origins
    return origins


def reads_in(origins: Origins) -> list[Read]:
    return [origin for origin in origins if isinstance(origin, Read)]


def unknown(*values: Value, source: Source | None = None) -> Value:
    """Something made from `values`, and so from whatever chose among their arms."""
    origins = origins_of(values)
    for value in values:
        if isinstance(value, Choice) and not value.origins:
            origins |= origins_of(test for when, _ in value.arms for test in when)
    return Value(origins | {source} if source else origins)


def text_of(value: Value) -> str | None:
    return spelling(value.constant) if isinstance(value, Known) else None


def spelling(constant: Constant) -> str:
    if constant is None:
        return ""
    return str(constant).lower() if isinstance(constant, bool) else str(constant)


def is_payload(value: Value) -> bool:
    """Whether it is made of the whole payload and nothing else, however it was buffered or decoded."""
    if not value.origins or isinstance(value, Record | Json | Test):
        return False
    if isinstance(value, Text) and any((text_of(part) or "").strip() for part in value.parts):
        return False
    return all(isinstance(origin, Read) and not origin.path and not origin.variable for origin in value.origins)


def arms_of(value: Value) -> tuple[Arm, ...]:
    return value.arms if isinstance(value, Choice) else (((), value),)


def choose(arms: Iterable[Arm], limit: int = MAX_ARMS) -> Value:
    given = list(arms)
    if all(value is given[0][1] for _, value in given):
        return given[0][1] if given else NULL
    groups: dict[object, tuple[list[When], Value]] = {}
    by_value: dict[Value, list[When]] = {}
    for when, value in given:
        by_value.setdefault(value, []).append(when)
    for choice, whens in by_value.items():
        outer = _either(whens)
        for inner, value in arms_of(choice):
            if not (inner and contradicts(outer, inner)):
                same = (type(value.constant), value.constant, value.at) if isinstance(value, Known) else value
                groups.setdefault(same, ([], value))[0].append(outer + inner)
    merged = tuple((_either(whens), value) for whens, value in groups.values())
    if len(merged) == 1:
        return merged[0][1]
    if not merged or len(merged) > limit:
        return Value(origins_of(part for when, value in merged for part in (*when, value)))
    return Choice(merged)


def _either(whens: list[When]) -> When:
    if len(whens) == 1 and len(whens[0]) < _MAX_CONDITIONS:
        return whens[0]
    shared = set(whens[0]).intersection(*whens[1:]) if len(whens) > 1 else set()
    rest = any_of(all_of(test for test in when if test not in shared) for when in whens)
    return (*(test for test in whens[0] if test in shared), rest)


def each(value: Value, change: Callable[[Value], Value]) -> Value:
    if isinstance(value, Choice):
        return choose(((when, change(arm)) for when, arm in value.arms), max(MAX_ARMS, len(value.arms)))
    return change(value)


def contradicts(first: When, second: When) -> bool:
    return any(test.negation in first for test in second if test.negation)


def concat(values: Iterable[Value]) -> Value:
    parts: list[Value] = []
    for value in values:
        for part in value.parts if isinstance(value, Text) else (value,):
            text = text_of(part)
            if text is None:
                parts.append(part)
            elif parts and (before := text_of(parts[-1])) is not None:
                parts[-1] = Known(before + text) if len(before) + len(text) < MAX_TEXT else Value()
            elif text:
                parts.append(Known(text))
    if len(parts) > MAX_PARTS:
        return unknown(*parts)
    if len(parts) == 1:
        return parts[0]
    return Text(tuple(parts)) if parts else EMPTY


def spelled_out(value: Value) -> Value:
    """Text with a choice inside it, as a choice of texts."""
    if not isinstance(value, Text):
        return value
    choices = [index for index, part in enumerate(value.parts) if isinstance(part, Choice)]
    if len(choices) != 1:
        return value
    before, after = value.parts[: choices[0]], value.parts[choices[0] + 1 :]
    return each(value.parts[choices[0]], lambda arm: concat((*before, arm, *after)))


def trimmed(value: Value) -> Value:
    """Without the line ends at its end."""
    if isinstance(value, Choice):
        return each(value, trimmed)
    if isinstance(value, Text):
        return concat((*value.parts[:-1], trimmed(value.parts[-1])))
    if isinstance(value, Known) and isinstance(value.constant, str):
        return Known(value.constant.rstrip("\n"))
    return value


def truth(value: Value) -> Value:
    if isinstance(value, Known):
        return TRUE if value.constant else FALSE
    if isinstance(value, Items):
        return TRUE if value.items else FALSE
    if isinstance(value, Json) or (isinstance(value, Input) and is_payload(value)):
        return TRUE
    if isinstance(value, Record) and not value.is_open:
        return TRUE if value.fields else FALSE
    if value.as_test is None and isinstance(value, Text):
        value.as_test = any_of(map(truth, value.parts))
    if value.as_test is None and isinstance(value, Choice):
        value.as_test = holds(value, truth)
    return value.as_test or value


def holds(value: Value, test: Callable[[Value], Value]) -> Value:
    """The condition under which `test` is true of whichever arm `value` takes."""
    if not isinstance(value, Choice):
        return test(value)
    results = [test(arm) for _, arm in value.arms]
    if all(result is TRUE for result in results):
        return TRUE
    return any_of(all_of((*when, result)) for (when, _), result in zip(value.arms, results, strict=True))


def negate(test: Value) -> Value:
    if isinstance(test, Known):
        return FALSE if test.constant else TRUE
    if test.negation is None:
        test.negation = Not(test)
    return test.negation


def all_of(tests: Iterable[Value]) -> Value:
    return _junction(tests, TRUE, FALSE)


def any_of(tests: Iterable[Value]) -> Value:
    return _junction(tests, FALSE, TRUE)


def _junction(tests: Iterable[Value], neutral: Value, decisive: Value) -> Value:
    kept = dict.fromkeys(test for test in tests if test is not neutral)
    if decisive in kept or any(test.negation in kept for test in kept):
        return decisive
    if len(kept) > 1:
        return Junction(tuple(kept), needs_all=neutral is TRUE)
    return next(iter(kept), neutral)


def conjuncts(test: Value) -> When:
    """`test` and all that follows from it at sight."""
    if isinstance(test, Junction) and test.needs_all:
        return (test, *test.tests)
    if isinstance(test, Not) and isinstance(test.test, Junction) and not test.test.needs_all:
        return (test, *map(negate, test.test.tests))
    return (test,)


def matches(constant: Constant, relation: Relation, pattern: Constant) -> bool | None:
    """A script's regex is tried only where it is a list of names, since any other might never finish."""
    text, wanted = spelling(constant), spelling(pattern)
    if relation == "equals":
        if isinstance(constant, bool) or isinstance(pattern, bool) or text in ("true", "false"):
            return text.lower() == wanted.lower()
        return text == wanted
    if relation == "type":
        return wanted == "string" if isinstance(constant, str) else None
    if relation == "contains":
        return wanted in text
    if relation == "glob":
        return None if "(" in wanted or len(wanted) > MAX_PARTS else fnmatchcase(text, wanted)
    globs = regex_as_globs(wanted)
    return None if globs is None else any(fnmatchcase(text, glob) for glob in globs)


def regex_as_globs(regex: str) -> list[str] | None:
    body = regex.removeprefix("^").removesuffix("$")
    if body.startswith("(") and body.endswith(")"):
        start, end = "^" * regex.startswith("^"), "$" * regex.endswith("$")
        options = [start + option + end for option in body[1:-1].removeprefix("?:").split("|")]
    else:
        options = regex.split("|")
    names = [option.removeprefix("^").removesuffix("$") for option in options]
    if not all(name.replace("_", "").replace("-", "").isalnum() for name in names):
        return None
    return [
        "*" * (option[0] != "^") + name + "*" * (option[-1] != "$") for option, name in zip(options, names, strict=True)
    ]


def offer_alternatives(values: Iterable[Value]) -> None:
    """Notes that any of `values` may stand in for the others."""
    arms = {arm for value in values for _, arm in arms_of(value) if not isinstance(arm, Test)}
    kinds = {(arm.origins, type(arm), getattr(arm, "constant", None)): arm for arm in arms}
    arms = set(islice(kinds.values(), MAX_ARMS))
    for arm in arms:
        reads = reads_in(arm.origins)
        # A message or a record that gathers many keys is no stand-in for any one of them.
        if isinstance(arm, Json | Record) or len({read.path for read in reads}) > _MAX_GATHERED:
            continue
        for read in reads:
            for other in arms:
                if read not in other.origins:
                    _offer(read, other, other.origins - arm.origins)


def _offer(read: Read, other: Value, new_origins: Origins) -> None:
    if reads := reads_in(new_origins):
        read.alternatives.update(reads)
        if Source.FILE in new_origins:
            read.default = Default.COMPUTED
    elif isinstance(other, Known):
        if other.constant not in (None, "", "{}", "[]", "\n", "null", False):
            read.default = max(read.default, Default.CONSTANT)
    elif not reads_in(other.origins) and type(other) in (Value, Text, Row) and Source.ERROR not in other.origins:
        read.default = Default.COMPUTED
