"""What Claude Code makes of one table of hooks: which mistakes void the file, and which cost only an entry."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from packaging.version import Version

from tt_hooks.documents import KeyPath, dig
from tt_hooks.findings import Finding, Fix, Status
from tt_hooks.hosts.claude.rules import EXEC_FORM_SINCE, GUARD_EVENTS, IGNORED_FIELDS, SALVAGES_ENTRIES_SINCE
from tt_hooks.hosts.claude.settings_schema import misfits
from tt_hooks.hosts.entries import describe, ignored_fields, is_bare_handler, is_number, unknown_event
from tt_hooks.hosts.model import EventRules, Source

_REQUIRED = {
    "command": ("command",),
    "prompt": ("prompt",),
    "agent": ("prompt",),
    "http": ("url",),
    "mcp_tool": ("server", "tool"),
}
_Shape = tuple[str, Callable[[Any], bool]]
_TEXT: _Shape = ("text", lambda value: isinstance(value, str))
_SWITCH: _Shape = ("true or false", lambda value: isinstance(value, bool))
_COMMON: dict[str, _Shape] = {
    "timeout": ("a number of seconds above 0", lambda value: is_number(value) and value > 0),
    "if": _TEXT,
    "statusMessage": _TEXT,
    "once": _SWITCH,
}
_COMMAND: dict[str, _Shape] = {
    "args": ("a list of text", lambda value: isinstance(value, list) and all(isinstance(arg, str) for arg in value)),
    "shell": ("bash or powershell", lambda value: value in ("bash", "powershell")),
    "async": _SWITCH,
    "asyncRewake": _SWITCH,
}

_Mistake = tuple[KeyPath, str, str]
"""The entry at fault, what is wrong, and what to do."""


class SchemaCheck:
    def __init__(self, source: Source, events: Mapping[str, EventRules], version: Version) -> None:
        self._source = source
        self._events = events
        self._version = version
        self._salvages = version >= SALVAGES_ENTRIES_SINCE

    def findings(self) -> Iterator[Finding]:
        source, data = self._source, self._source.document.data
        if not isinstance(data, dict):
            yield self._rejected((), f"it holds {describe(data)}, not an object", 'Write {"hooks": {...}}.')
            return
        if source.plugin is None:
            for keys, found, expected in misfits(data):
                name = ".".join(map(str, keys))
                yield self._rejected(keys, f"`{name}` is {describe(found)}", f"Make it {expected}.")
        for event in (key for key in data if key in self._events and data[key]):
            yield self._ignored((event,), f"{event} stands outside `hooks`", 'Put it inside "hooks": {...}.')
        table = dig(data, *source.keys) if "hooks" in data else {}
        if not isinstance(table, dict):
            yield self._rejected(source.keys, f"`hooks` is {describe(table)}", "Make it an object of events.")
            return
        for event, groups in table.items():
            yield from self._event(event, groups)

    def _event(self, event: str, groups: Any) -> Iterator[Finding]:
        keys = (*self._source.keys, event)
        if event not in self._events:
            if self._source.plugin and not self._salvages:
                yield self._rejected(keys, f"{event} is not an event of this version", "Remove or correct it.")
            elif groups and not event.startswith(("_", "$", "/")):
                problem = f"{event} is not an event of this Claude Code, which silently skips its hooks."
                yield unknown_event(self._source, event, self._events, problem)
            return
        voids_file = not self._salvages or event in GUARD_EVENTS[: 1 if self._source.plugin else None]
        for mistake in _mistakes(keys, groups):
            yield self._rejected(*mistake) if voids_file else self._ignored(*mistake)
        for index, group in enumerate(groups if isinstance(groups, list) else ()):
            handlers = dig(group, "hooks")
            for position, handler in enumerate(handlers if isinstance(handlers, list) else ()):
                if isinstance(handler, dict):
                    yield from self._dropped_fields((*keys, index, "hooks", position), handler)

    def _dropped_fields(self, keys: KeyPath, handler: dict[str, Any]) -> Iterator[Finding]:
        dropped = dict(IGNORED_FIELDS)
        if self._version < EXEC_FORM_SINCE:
            dropped["args"] = f"Update Claude Code to {EXEC_FORM_SINCE} or later."
        return ignored_fields(self._source, "Claude Code", keys, handler, dropped)

    def _rejected(self, keys: KeyPath, problem: str, advice: str) -> Finding:
        message = f"Claude Code drops every hook in this file: {problem}."
        return self._source.finding("config-rejected", Status.FAIL, keys, message, Fix(advice))

    def _ignored(self, keys: KeyPath, problem: str, advice: str) -> Finding:
        message = f"Claude Code silently skips this entry: {problem}."
        return self._source.finding("entry-ignored", Status.FAIL, keys, message, Fix(advice))


def _mistakes(keys: KeyPath, groups: Any) -> Iterator[_Mistake]:
    if not isinstance(groups, list):
        yield keys, f"{keys[-1]} is {describe(groups)}, not a list of groups", "Put its groups in [ ]."
        return
    for index, group in enumerate(groups):
        at = (*keys, index)
        if is_bare_handler(group):
            yield at, "a handler stands outside a group", 'Wrap it: {"hooks": [HANDLER]}.'
        elif not isinstance(dig(group, "hooks"), list):
            yield at, "a group has no list of `hooks`", 'Write it as {"hooks": [HANDLER]}.'
        elif not isinstance(group.get("matcher", ""), str):
            yield at, f"`matcher` is {describe(group['matcher'])}", "Make it text; join names with |."
        else:
            for position, handler in enumerate(group["hooks"]):
                yield from _handler_mistakes((*at, "hooks", position), handler)


def _handler_mistakes(keys: KeyPath, handler: Any) -> Iterator[_Mistake]:
    kind = dig(handler, "type")
    if not isinstance(kind, str) or kind not in _REQUIRED:
        problem = f"`{kind}` is not a type of handler that it knows" if kind else "a handler has no `type`"
        yield keys, problem, 'Write {"type": "command", "command": "..."}.'
        return
    for name in _REQUIRED[kind]:
        if not isinstance(handler.get(name), str):
            yield keys, f"a handler has no text in `{name}`", f"Give `{name}` as text."
    for name, (expected, fits) in (_COMMON | (_COMMAND if kind == "command" else {})).items():
        if name in handler and not fits(handler[name]):
            yield keys, f"`{name}` is {describe(handler[name])}", f"Make it {expected}."
