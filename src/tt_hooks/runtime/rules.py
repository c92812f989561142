"""Marks events with the names of the `[[rule]]` tables that they bear on. `tt stats` judges the turns from the marks.

The file is a repository's, and may be a stranger's. Nothing in it is run, and the work that it can cause is bounded.
"""

import time

from .jsontext import Fields
from .project import MAX_RULE_FILE_BYTES, locate
from .text import decode
from .toml import string_tables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .hosts import Adapter

MAX_RULES = 50
MAX_NAME = 60
MAX_ENTRIES = 20
MAX_ENTRY = 200
LISTS = ("when_edited", "read_first", "then_run")

# The keys that events gain, each with a list of names.
NEEDS_READ, NEEDS_RUN = "needs_read", "needs_run"
READ_FOR, PASSED_FOR, UNKNOWN_FOR = "read_for", "passed_for", "unknown_for"
UNCHECKED = "rules_unchecked"
"""Is 1 on an event for which the time ran out."""

_MAX_CPU_SECONDS = 0.1


class Rule:
    def __init__(self, table: dict[str, list[str]]) -> None:
        self.name = "".join(table.get("name", []))
        self.when_edited, self.read_first, self.then_run = [
            [entry for entry in table.get(key, [])[:MAX_ENTRIES] if len(entry) <= MAX_ENTRY] for key in LISTS
        ]


def is_name(text: str) -> bool:
    return 0 < len(text) <= MAX_NAME and text.isprintable()


def rules_in(content: bytes) -> list[Rule]:
    """The hook passes over what is wrong with them; tt's commands report it."""
    if len(content) > MAX_RULE_FILE_BYTES:
        return []
    tables = string_tables(decode(content)[0], "rule")[:MAX_RULES]
    return [rule for rule in map(Rule, tables) if is_name(rule.name)]


class Marker:
    """For one payload, in the project with this key."""

    def __init__(self, content: bytes, adapter: "Adapter", key: str) -> None:
        self._rules, self._adapter, self._key = rules_in(content), adapter, key
        self._deadline = time.process_time() + _MAX_CPU_SECONDS

    def marked(self, event: Fields) -> Fields:
        try:
            marks = self._marks(event)
        except TimeoutError:
            return event | {UNCHECKED: 1}
        return event | {key: names for key, names in marks.items() if names}

    def _marks(self, event: Fields) -> dict[str, list[str]]:
        path = str(event.get("path"))
        if event["kind"] == "read":
            return {READ_FOR: [rule.name for rule in self._rules if self._covers(rule.read_first, path)]}
        if event["kind"] == "edit":
            rules = [rule for rule in self._rules if self._covers(rule.when_edited, path)]
            return {
                NEEDS_READ: [rule.name for rule in rules if rule.read_first],
                NEEDS_RUN: [rule.name for rule in rules if rule.then_run],
            }
        if event["kind"] == "command" and any(rule.then_run for rule in self._rules):
            return self._command_marks(str(event["outcome"]))
        return {}

    def _covers(self, patterns: list[str], path: str) -> bool:
        if not patterns:
            return False
        from .learnings import globs
        from .paths import composed

        for pattern in patterns:
            for glob in globs.alternatives(composed(pattern).removeprefix("./")):
                self._check_time()
                if globs.covers(glob, path):
                    return True
        return False

    def _command_marks(self, outcome: str) -> dict[str, list[str]]:
        from .shell.outcomes import PASS, UNSURE, Script, plain_words

        adapter = self._adapter
        script = Script(adapter.command(), adapter.command_folder(), outcome, adapter.is_powershell(), self._is_inside)
        found = {}
        for rule in self._rules:
            self._check_time()
            found[rule.name] = script.outcome_of([words for words in map(plain_words, rule.then_run) if words])
        return {
            PASSED_FOR: [name for name in found if found[name] == PASS],
            UNKNOWN_FOR: [name for name in found if found[name] == UNSURE],
        }

    def _is_inside(self, folder: str) -> bool:
        self._check_time()
        return locate(self._key, folder) is not None

    def _check_time(self) -> None:
        if time.process_time() > self._deadline:
            raise TimeoutError
