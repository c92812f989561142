"""Holds a script's conditions and output against one payload that a host may send."""

from __future__ import annotations

import json
from collections.abc import Mapping
from itertools import islice, product

from tt_hooks.hosts.payloads import OTHER_KEYS, Field, Shape

from .. import values as v
from ..values import Read, Source, Value, When

MAX_SAMPLES = 16
PLACEHOLDER = "\ufffc"
"""Stands in a sample of output for what cannot be known."""


def look_up(shape: Shape, path: tuple[str, ...]) -> Shape:
    if path[:1] == (v.ANYWHERE,):
        return Field.ANY if _holds_key(shape, path[1]) else Field.ABSENT
    for key in path:
        if shape is Field.ANY:
            break
        shape = shape.get(key, shape.get(OTHER_KEYS, Field.ABSENT)) if isinstance(shape, Mapping) else Field.ABSENT
    return shape


def _holds_key(shape: Shape, key: str) -> bool:
    if isinstance(shape, Mapping):
        return key in shape or any(_holds_key(inner, key) for inner in shape.values())
    return shape is Field.ANY


def _has_type(field: Shape, name: v.Constant) -> bool | None:
    if isinstance(field, Mapping):
        # The whole payload stands for its text as well.
        return True if name == "object" else None
    if field is Field.ABSENT or (name == "object" and field is not Field.ANY):
        return False
    return None


class Situation:
    """A run with this payload in which nothing fails and no further variable is set."""

    def __init__(self, payload: Shape) -> None:
        self.payload = payload
        self._truths: dict[Value, bool | None] = {}
        self._doubts: dict[Value, bool] = {}
        self._variants: dict[When, Situation] = {}

    def given(self, when: When) -> Situation:
        """The same, where `when` is known to hold."""
        if when not in self._variants:
            variant = self._variants[when] = Situation(self.payload)
            for test in when:
                variant._truths[test] = True
                if test.negation:
                    variant._truths[test.negation] = False
        return self._variants[when]

    def field(self, read: Read) -> Shape:
        return Field.ABSENT if read.variable else look_up(self.payload, read.path)

    def allows(self, when: When) -> bool:
        return all(self.truth(test) is not False for test in when)

    def reaches(self, when: When) -> bool:
        """Like `allows`, but false where the way there hangs on something that was not understood."""
        return self.allows(when) and not any(map(self._has_doubt, when))

    def undecided(self, when: When) -> list[Value]:
        """The plain tests in `when` that this payload does not settle."""
        pending, seen, found = list(when), set(), []
        while pending:
            test = pending.pop()
            if test in seen or self.truth(test) is not None:
                continue
            seen.add(test)
            if isinstance(test, v.Not | v.Junction):
                pending += test.tests if isinstance(test, v.Junction) else (test.test,)
            else:
                found.append(test)
        return found

    def _has_doubt(self, test: Value) -> bool:
        if test not in self._doubts:
            if self.truth(test) is not None:
                doubt = False
            elif isinstance(test, v.Junction):
                # One way that is understood is enough.
                open_tests = [inner for inner in test.tests if self.truth(inner) is None]
                doubt = (any if test.needs_all else all)(map(self._has_doubt, open_tests))
            else:
                doubt = self._has_doubt(test.test) if isinstance(test, v.Not) else self._is_doubtful(test)
            self._doubts[test] = doubt
        return self._doubts[test]

    def _is_doubtful(self, test: Value) -> bool:
        fields = [self.field(read) for read in v.reads_in(test.origins)]
        if Source.UNREAD in test.origins and Source.PROGRAM not in test.origins:
            return True
        is_settled = all(isinstance(field, str | bool) or field is Field.ABSENT for field in fields)
        return bool(fields) and is_settled and Source.FILE not in test.origins

    def truth(self, test: Value) -> bool | None:
        if test not in self._truths:
            self._truths[test] = self._decide(test)
        return self._truths[test]

    def _decide(self, test: Value) -> bool | None:
        if isinstance(test, v.Not):
            inner = self.truth(test.test)
            return None if inner is None else not inner
        if isinstance(test, v.Junction):
            results = set(map(self.truth, test.tests))
            if (not test.needs_all) in results:
                return not test.needs_all
            return None if None in results else test.needs_all
        if isinstance(test, v.Match):
            return self._match(test)
        if isinstance(test, v.Input):
            field = self.field(test.read)
            return None if field in (Field.TEXT, Field.ANY) else field not in (Field.ABSENT, False, "")
        if isinstance(test, v.Known):
            return bool(test.constant)
        return False if test.origins == {Source.ERROR} else None

    def _match(self, test: v.Match) -> bool | None:
        field = self.field(test.subject.read) if isinstance(test.subject, v.Input) else Field.ANY
        if test.relation == "type":
            return _has_type(field, test.pattern)
        if isinstance(field, Mapping) and test.relation == "contains":
            if look_up(field, (v.spelling(test.pattern),)) is Field.ABSENT and not self._is_text_search(test):
                return False
            return None
        if field is Field.ABSENT:
            return (
                None
                if test.pattern in ("null", "None", "undefined")
                else v.matches("", test.relation, test.pattern) or False
            )
        return v.matches(field, test.relation, test.pattern) if isinstance(field, str | bool) else None

    def _is_text_search(self, test: v.Match) -> bool:
        """The payload and its text are one value, so `"name" in payload` may mean either."""
        return not v.spelling(test.pattern).isidentifier()

    def samples(self, value: Value, depth: int = 8) -> list[str]:
        """Some of the texts that `value` may be."""
        if isinstance(value, v.Json):
            return [json.dumps(data, ensure_ascii=False) for data in self._data(value.content, depth)]
        if isinstance(value, v.Choice) and depth:
            return [text for arm in self._arms(value) for text in self.samples(arm, depth - 1)][:MAX_SAMPLES]
        if isinstance(value, v.Text) and depth:
            options = [self.samples(part, depth - 3 if depth > 3 else 0) or [PLACEHOLDER] for part in value.parts]
            return ["".join(parts)[: v.MAX_TEXT] for parts in islice(product(*options), MAX_SAMPLES)]
        if isinstance(value, v.Input) and isinstance(field := self.field(value.read), str):
            return [field]
        return [PLACEHOLDER if (text := v.text_of(value)) is None else text]

    def _arms(self, choice: v.Choice) -> list[Value]:
        return list(islice((arm for when, arm in choice.arms if self.reaches(when)), MAX_SAMPLES // 2))

    def _data(self, value: Value, depth: int) -> list[object]:
        if isinstance(value, v.Known):
            return [value.constant]
        if isinstance(value, v.Items):
            return [[]]
        if isinstance(value, v.Choice) and depth:
            return [data for arm in self._arms(value) for data in self._data(arm, depth - 1)][:MAX_SAMPLES]
        if isinstance(value, v.Record) and not value.is_open and depth:
            options = [self._data(item, depth - 1) or [PLACEHOLDER] for item in value.fields.values()]
            return [dict(zip(value.fields, row, strict=True)) for row in islice(product(*options), MAX_SAMPLES)]
        return list(self.samples(value, min(depth, 4))) if isinstance(value, v.Text | v.Input) else [PLACEHOLDER]
