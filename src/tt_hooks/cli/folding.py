"""Folds findings that have one cause into one entry."""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from tt_hooks.findings import Finding, Impact, Status
from tt_hooks.wording import count


class Cause(NamedTuple):
    findings: Sequence[Finding]
    """Of one host, the most urgent first."""

    @property
    def first(self) -> Finding:
        return self.findings[0]

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(found.name for found in self.findings if found.name))

    @property
    def is_leftover(self) -> bool:
        return bool(self.first.left_by) and len(self.names) > 1

    @property
    def message(self) -> str:
        first = self.first
        if self.is_leftover:
            return f"{first.left_by} is gone and left {count(len(self.names), 'hook')}."
        is_same = all(found.message == first.message for found in self.findings)
        return first.message if is_same else _general(first)


def urgency(found: Finding) -> tuple[Impact, int]:
    return found.impact, found.status.rank


def fold(findings: Iterable[Finding]) -> list[Cause]:
    """The most urgent first."""
    groups: dict[Hashable, list[Finding]] = {}
    for found in sorted(findings, key=urgency):
        groups.setdefault((found.host, found.left_by or _cause(found)), []).append(found)
    return [Cause(group) for group in groups.values()]


def _cause(found: Finding) -> tuple[str, Status, Impact, str]:
    return found.id, found.status, found.impact, _general(found)


def _general(found: Finding) -> str:
    """Its message without what is true of its own hook only."""
    message = found.message.removesuffix(f" {own_facts(found)}")
    return message.replace(f" {found.event} hook", " hook") if found.event else message


def own_facts(found: Finding) -> str:
    """Evidence that was added to the end of its message, such as how often the hook has failed."""
    return next((line for line in found.evidence if found.message.endswith(f". {line}")), "")
