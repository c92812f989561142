"""Which values of its settings make a host refuse the file, as measured on its releases.

A host's settings_rules.json has a rule for each path, such as `a.*.b.[]`, where `*` is any key and `[]` any item. Its
first release is the newest, and the others hold only what differs. tests/hosts/remeasure.py writes it.
"""

import json
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from packaging.version import Version

from tt_hooks.documents import KeyPath
from tt_hooks.hosts.shapes import LIST, NULL, NUMBER, OBJECT, SWITCH, TEXT, Mistake, Shape, one_of

Rules = Mapping[str, Mapping[str, Any] | None]
_TYPES = {"boolean": SWITCH, "number": NUMBER, "string": TEXT, "array": LIST, "object": OBJECT, "null": NULL}
_BOUNDS = {"minimum": "from", "above": "above", "maximum": "up to"}


class SettingsRules:
    def __init__(self, file: Path) -> None:
        self._file = file

    def mistakes(self, settings: Any, version: Version) -> list[Mistake]:
        """Between two measured releases, only what both refuse is certain."""
        if not isinstance(settings, dict) or settings.keys() <= {"hooks"}:
            return []
        releases = self.by_release
        newer = min((release for release in releases if release >= version), default=max(releases))
        older = max((release for release in releases if release <= version), default=min(releases))
        refused_before = {mistake.keys for mistake in _below(releases[older], settings, "", ())}
        return [mistake for mistake in _below(releases[newer], settings, "", ()) if mistake.keys in refused_before]

    @cached_property
    def by_release(self) -> dict[Version, Rules]:
        stored = json.loads(self._file.read_bytes())
        newest = next(iter(stored.values()))
        return {Version(release): newest | differences for release, differences in stored.items()}


def _below(rules: Rules, value: Any, prefix: str, keys: KeyPath) -> Iterator[Mistake]:
    steps: list[tuple[str | int, str]] = []
    if isinstance(value, dict):
        steps = [(key, key if prefix + key in rules and "." not in key else "*") for key in value]
    elif isinstance(value, list):
        steps = [(index, "[]") for index in range(len(value))]
    for key, step in steps:
        if rule := rules.get(prefix + step):
            mistakes = list(_shape(rule, value[key]).mistakes(value[key], (*keys, key)))
            yield from mistakes or _below(rules, value[key], f"{prefix}{step}.", (*keys, key))


def _shape(rule: Mapping[str, Any], given: Any) -> Shape:
    special = {"string": one_of(*rule["values"]) if "values" in rule else TEXT, "number": _number(rule)}
    of_its_type = [name for name in rule["types"] if _TYPES[name].fits(given)]
    shapes = [special.get(name, _TYPES[name]) for name in _TYPES if name in (of_its_type or rule["types"])]
    return Shape(
        " or ".join(shape.expected for shape in shapes if shape is not NULL),
        lambda value: any(shape.fits(value) for shape in shapes),
        required=tuple(rule.get("required", ())),
    )


def _number(rule: Mapping[str, Any]) -> Shape:
    def fits(value: Any) -> bool:
        if not NUMBER.fits(value) or (rule.get("whole") and value % 1):
            return False
        if "above" in rule and value <= rule["above"]:
            return False
        return bool(rule.get("minimum", value) <= value <= rule.get("maximum", value))

    bounds = (f" {words} {rule[name]}" for name, words in _BOUNDS.items() if name in rule)
    return Shape(("a whole number" if rule.get("whole") else "a number") + "".join(bounds), fits)
