"""Checks one table of events. What a mistake costs, the entry or the whole file, is each host's own rule."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from tt_hooks.documents import KeyPath, dig, table_at
from tt_hooks.findings import Finding, Fix, Id, RenameKey, Status
from tt_hooks.hosts.model import EventRules, Source
from tt_hooks.hosts.shapes import Mistake, Shape
from tt_hooks.spelling import intended_name

_MOVE_DOWN = "Move it into each handler."
_IGNORED_ON_GROUPS = {
    "matchers": "Call it `matcher`.",
    "timeout": _MOVE_DOWN,
    "async": "Remove it. In a handler it would keep the hook from blocking anything.",
}
# Values of dropped fields that ask for what happens anyway.
_HARMLESS = {"enabled": True, "disabled": False, "shell": "bash", "async": False, "cwd": ".", "matcher": "*"}


class SchemaCheck(ABC):
    title: str
    handlers: Mapping[str, Shape]
    """By `type`."""
    ignored_fields: Mapping[str, str]

    def __init__(self, source: Source, events: Mapping[str, EventRules]) -> None:
        self.source = source
        self.events = events

    @abstractmethod
    def findings(self) -> Iterator[Finding]: ...

    @property
    def loss(self) -> str:
        return f"{self.title} drops every hook in this file"

    def handler_mistakes(self, keys: KeyPath, handler: Any) -> Iterator[Mistake]:
        kind = dig(handler, "type")
        if isinstance(kind, str) and kind in self.handlers:
            yield from self.handlers[kind].mistakes(handler, keys)
        else:
            problem = f"`{kind}` is not a type of handler that it knows" if kind else "a handler has no `type`"
            yield Mistake(keys, problem, 'Write {"type": "command", "command": "..."}.')

    def dropped_fields(self, keys: KeyPath, group: dict[str, Any]) -> Iterator[Finding]:
        on_groups = {name: self.ignored_fields.get(name, _MOVE_DOWN) for name in ("if", "enabled", "disabled")}
        yield from self._dropped(keys, group, on_groups | _IGNORED_ON_GROUPS, _HARMLESS)
        harmless = _HARMLESS | {"matcher": group.get("matcher") or "*"}
        for index, handler in enumerate(group["hooks"]):
            if isinstance(handler, dict):
                yield from self._dropped((*keys, "hooks", index), handler, self.ignored_fields, harmless)

    def unknown_event(self, event: str) -> Iterator[Finding]:
        keys, table = (*self.source.keys, event), table_at(self.source.document.data, *self.source.keys)
        is_note = event.startswith(("_", "$", "/", "#")) or event in ("description", "comment", "version")
        if is_note or not table[event]:
            return
        meant = intended_name(event, self.events)
        if meant is None:
            fix = Fix("Remove it, or move its hooks to an event that exists.")
        elif meant in table or not isinstance(table[event], list):
            fix = Fix(f"Move its hooks to {meant}.")
        else:
            fix = Fix(f"Rename it to {meant}.", repair=RenameKey(keys, meant))
        message = f"{event} is not an event of this {self.title}, which silently skips its hooks."
        yield self.source.finding(Id.EVENT_UNKNOWN, Status.FAIL, keys, message, fix)

    def rejected(self, mistake: Mistake) -> Finding:
        message = f"{self.loss}: {mistake.problem}."
        return self.source.finding(Id.CONFIG_REJECTED, Status.FAIL, mistake.keys, message, Fix(mistake.advice))

    def ignored(self, entry: KeyPath, mistake: Mistake) -> Finding:
        """An empty entry costs no hook."""
        status = Status.FAIL if dig(self.source.document.data, *entry) else Status.WARN
        message = f"{self.title} silently skips this entry: {mistake.problem}."
        return replace(
            self.source.finding(Id.ENTRY_IGNORED, status, mistake.keys, message, Fix(mistake.advice)), keys=entry
        )

    def _dropped(
        self, keys: KeyPath, entry: dict[str, Any], advice: Mapping[str, str], harmless: Mapping[str, Any]
    ) -> Iterator[Finding]:
        for name, value in entry.items():
            is_spare = name != "timeout" and name.startswith("timeout") and "timeout" in entry
            if name in advice and not is_spare and value not in (None, [], {}, "", harmless.get(name)):
                status = Status.FAIL if name == "args" else Status.WARN
                message = f"{self.title} silently drops `{name}` here and runs the hook without it."
                yield self.source.finding(Id.FIELD_IGNORED, status, (*keys, name), message, Fix(advice[name]))


def outside_group(keys: KeyPath) -> Mistake:
    return Mistake(keys, "a handler stands outside a group's `hooks`", 'Wrap it: {"hooks": [HANDLER]}.')
