"""The facts of a script as they stand under one contract."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence

from tt_hooks.hosts.payloads import Field, Shape

from .. import values as v
from ..facts import Ending, Facts, Output
from ..values import Place, When
from .contract import Answer, Contract
from .situations import PLACEHOLDER, Situation, look_up


def _choices_in(output: v.Value) -> When:
    pending, seen, tests = [output], set(), []
    while pending:
        if (value := pending.pop()) in seen:
            continue
        seen.add(value)
        if isinstance(value, v.Choice):
            tests += [test for when, _ in value.arms for test in when]
            pending += [arm for _, arm in value.arms]
        elif isinstance(value, v.Text | v.Record):
            pending += value.parts if isinstance(value, v.Text) else value.fields.values()
        elif isinstance(value, v.Json):
            pending.append(value.content)
    return tuple(tests)


def _distinct(payloads: Sequence[Shape], facts: Facts) -> list[Shape]:
    """One of each kind of payload that the script can tell apart."""
    paths = {key.path for key in facts.keys}
    if not paths:
        return list(payloads[:1])

    def kind(payload: Shape) -> tuple[object, ...]:
        fields = [look_up(payload, path) for path in paths]
        subjects = [(look_up(payload, c.path), c) for c in facts.comparisons]
        results = [v.matches(subject, c.relation, c.pattern) for subject, c in subjects if isinstance(subject, str)]
        return (*results, *(field if isinstance(field, Field) else type(field) for field in fields))

    return list({kind(payload): payload for payload in reversed(payloads)}.values())


class Script:
    def __init__(self, facts: Facts, contract: Contract) -> None:
        self.facts, self.contract, self.host = facts, contract, contract.host
        self.situations = [Situation(payload) for payload in _distinct(contract.payloads, facts)]
        self._said: dict[tuple[Situation, Output], list[str]] = {}
        self.gaps = [gap for gap in facts.gaps if any(case.allows(gap.when) for case in self.situations)]

    def reaching(self, when: When) -> list[Situation]:
        return [case for case in self.situations if case.reaches(when)]

    def is_certain(self, when: When) -> bool:
        """Whether nothing but the presence of keys decides if it gets there."""
        return any(all(isinstance(test, v.Input) for test in case.undecided(when)) for case in self.reaching(when))

    def endings(self) -> Iterator[tuple[Situation, Ending]]:
        return ((case, ending) for ending in self.facts.endings for case in self.reaching(ending.when))

    def said(self, case: Situation, ending: Ending, stream: str | None = None) -> list[tuple[Output, str]]:
        found = []
        for output in ending.outputs:
            if stream not in (None, output.stream):
                continue
            if (case, output) not in self._said:
                texts = case.samples(output.text) if case.allows(output.when) else []
                self._said[case, output] = [text for text in dict.fromkeys(texts) if text.strip()]
            if self._said[case, output] and case.given(output.when).allows(ending.when):
                found += [(output, text) for text in self._said[case, output]]
        return found

    def parsed(self, text: str) -> dict[str, object] | None:
        # A part that is not known may stand inside a string, or in place of a whole value.
        pieces = re.split(r'("(?:[^"\\]|\\.)*")', text.strip()[: v.MAX_TEXT // 5]) if text.lstrip()[:1] == "{" else []
        whole = "".join(
            p if index % 2 else p.replace(PLACEHOLDER, f'"{PLACEHOLDER}"') for index, p in enumerate(pieces)
        )
        try:
            answer = json.loads(whole, strict=False, object_hook=self._filled)
        except ValueError:
            return None
        return answer if isinstance(answer, dict) else None

    def _filled(self, fields: dict[str, object]) -> dict[str, object]:
        return {
            key: self.contract.examples.get(key, item) if item == PLACEHOLDER else item for key, item in fields.items()
        }

    def answer(self, text: str) -> Answer:
        if (parsed := self.parsed(text)) is not None:
            return self.contract.read_answer(json.dumps(parsed))
        is_fragment = PLACEHOLDER in text[:2] or text.lstrip()[:1] in ("{", "}", '"', "[", "]")
        return Answer() if is_fragment else self.contract.read_answer(text)

    def refusals(self, case: Situation) -> Iterator[tuple[Place, When, When]]:
        """Where, under which conditions, and the further ones that choose between a refusal and other output."""
        for ending in self.facts.endings:
            if not case.allows(ending.when):
                continue
            if ending.status and ending.status == self.contract.blocking_status and ending.at:
                yield ending.at, ending.when, ()
            for output, text in self.said(case, ending, "stdout") if not ending.status else ():
                if self.answer(text).refuses:
                    yield output.at, ending.when + output.when, _choices_in(output.text)
