"""What Codex makes of one table of hooks: which mistakes void the file, and which cost only an entry."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from tt_hooks.documents import KeyPath, dig
from tt_hooks.findings import Finding, Fix, Status
from tt_hooks.hosts.codex.rules import IGNORED_FIELDS
from tt_hooks.hosts.entries import describe, ignored_fields, is_bare_handler, unknown_event
from tt_hooks.hosts.model import EventRules, Source

_ROOT_KEYS = ("description", "hooks")
_NOT_EVENTS = ("state", "managed_dir", "windows_managed_dir")
_TYPES = ("command", "mcp_tool", "prompt", "agent")

_Shape = tuple[str, Callable[[Any], bool]]
_TEXT: _Shape = ("text", lambda value: isinstance(value, str))
_OPTIONAL_TEXT: _Shape = ("text", lambda value: value is None or isinstance(value, str))
_WHOLE: _Shape = ("a whole number", lambda value: value is None or (type(value) is int and 0 <= value < 2**64))
_COMMON = {"timeout": _WHOLE, "statusMessage": _OPTIONAL_TEXT}
_FIELDS: dict[str, dict[str, _Shape]] = {
    "command": {
        "command": _TEXT,
        "commandWindows": _OPTIONAL_TEXT,
        "command_windows": _OPTIONAL_TEXT,
        "async": ("true or false", lambda value: isinstance(value, bool)),
        "additionalContextLimit": _WHOLE,
        **_COMMON,
    },
    "mcp_tool": {"server": _TEXT, "tool": _TEXT, **_COMMON},
}
_REQUIRED = {"command": ("command",), "mcp_tool": ("server", "tool")}


class SchemaCheck:
    def __init__(self, source: Source, events: Mapping[str, EventRules]) -> None:
        self._source = source
        self._events = events

    def findings(self) -> Iterator[Finding]:
        source = self._source
        root = dig(source.document.data, *source.keys[:-1])
        if not isinstance(root, dict):
            yield self._rejected((), f"it holds {describe(root)}, not an object", 'Write {"hooks": {...}}.')
            return
        if source.document.syntax == "json":
            yield from self._root(root)
        table = root.get("hooks", {})
        if not isinstance(table, dict):
            yield self._rejected(source.keys, f"`hooks` is {describe(table)}", "Make it a table of events.")
            return
        for event, groups in table.items():
            if event in self._events:
                yield from self._event((*source.keys, event), groups)
            elif event not in _NOT_EVENTS and groups and not event.startswith(("_", "$", "/")):
                problem = f"{event} is not an event of this Codex, which silently skips its hooks."
                yield unknown_event(source, event, self._events, problem)

    def _root(self, root: dict[str, Any]) -> Iterator[Finding]:
        above = self._source.keys[:-1]
        for key in root.keys() - _ROOT_KEYS:
            advice = 'Put the events inside "hooks": {...}.' if key in self._events else "Remove that key."
            yield self._rejected(
                (*above, key), f"only `description` and `hooks` may stand at the top, not `{key}`", advice
            )
        if not _OPTIONAL_TEXT[1](root.get("description")):
            yield self._rejected((*above, "description"), "`description` is not text", "Make it text or remove it.")

    def _event(self, keys: KeyPath, groups: Any) -> Iterator[Finding]:
        if not isinstance(groups, list):
            brackets = f"Write [[hooks.{keys[-1]}]], with double brackets."
            advice = brackets if self._source.document.syntax == "toml" else "Put its groups in [ ]."
            yield self._rejected(keys, f"{keys[-1]} is {describe(groups)}, not a list of groups", advice)
            return
        for index, group in enumerate(groups):
            yield from self._group((*keys, index), group)

    def _group(self, keys: KeyPath, group: Any) -> Iterator[Finding]:
        if not isinstance(group, dict):
            yield self._rejected(keys, f"a group is {describe(group)}", 'Write it as {"hooks": [...]}.')
        elif not _OPTIONAL_TEXT[1](group.get("matcher")):
            yield self._rejected((*keys, "matcher"), "`matcher` is not text", "Join the names with |.")
        elif is_bare_handler(group):
            yield self._ignored(keys, "it stands outside a group", 'Wrap it: {"hooks": [HANDLER]}.')
        elif not isinstance(handlers := group.get("hooks", []), list):
            yield self._rejected((*keys, "hooks"), f"`hooks` is {describe(handlers)}, not a list", "Make it a list.")
        else:
            for index, handler in enumerate(handlers):
                yield from self._handler((*keys, "hooks", index), handler)

    def _handler(self, keys: KeyPath, handler: Any) -> Iterator[Finding]:
        kind = dig(handler, "type")
        if kind not in _TYPES:
            problem = f"`{kind}` is not a type of handler that it knows" if kind else "a handler has no `type`"
            yield self._rejected(keys, problem, 'Write {"type": "command", "command": "..."}.')
        elif kind not in _FIELDS:
            yield self._ignored(keys, f"it does not run `{kind}` handlers", "Use a `command` handler.")
        else:
            yield from self._fields(keys, kind, handler)

    def _fields(self, keys: KeyPath, kind: str, handler: dict[str, Any]) -> Iterator[Finding]:
        for name in _REQUIRED[kind]:
            if name not in handler:
                yield self._rejected(keys, f"a handler has no `{name}`", f"Add `{name}`.")
            elif isinstance(handler[name], str) and not handler[name].strip():
                yield self._ignored(keys, f"its `{name}` is blank", "Fill it in or remove the entry.")
        for name, (expected, fits) in _FIELDS[kind].items():
            if name in handler and not fits(handler[name]):
                yield self._rejected((*keys, name), f"`{name}` is {describe(handler[name])}", f"Make it {expected}.")
        if handler.keys() >= {"commandWindows", "command_windows"}:
            yield self._rejected(keys, "a handler has both spellings of `commandWindows`", "Keep one.")
        yield from ignored_fields(self._source, "Codex", keys, handler, IGNORED_FIELDS)

    def _rejected(self, keys: KeyPath, problem: str, advice: str) -> Finding:
        stops = self._source.document.syntax == "toml"
        effect = "Codex refuses to start" if stops else "Codex drops every hook in this file and carries on"
        return self._source.finding("config-rejected", Status.FAIL, keys, f"{effect}: {problem}.", Fix(advice))

    def _ignored(self, keys: KeyPath, problem: str, advice: str) -> Finding:
        message = f"Codex silently skips this entry: {problem}."
        return self._source.finding("entry-ignored", Status.FAIL, keys, message, Fix(advice))
