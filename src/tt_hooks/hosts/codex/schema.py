"""What Codex makes of one table of hooks: which mistakes void the file, and which cost only an entry."""

from collections.abc import Iterator, Mapping
from typing import Any

from packaging.version import Version

from tt_hooks.documents import KeyPath, dig, table_at
from tt_hooks.findings import Finding
from tt_hooks.hosts.claude_style.schema import SchemaCheck, outside_group
from tt_hooks.hosts.codex import rules
from tt_hooks.hosts.codex.config_schema import file_mistakes
from tt_hooks.hosts.model import EventRules, Source
from tt_hooks.hosts.shapes import (
    LIST,
    NULL,
    OBJECT,
    SWITCH,
    TEXT,
    TEXTS,
    Mistake,
    Shape,
    object_with,
    one_of,
)

_NOT_EVENTS = ("state", "managed_dir", "windows_managed_dir")
_WHOLE = Shape("a whole number", lambda value: value is None or (type(value) is int and 0 <= value < 2**64))
_OPTIONAL_TEXT = Shape("text", (TEXT | NULL).fits)
_INPUT = Shape("an object without nulls", lambda value: OBJECT.fits(value) and None not in value.values())
_GROUP = object_with(matcher=_OPTIONAL_TEXT, hooks=LIST)
_HOOKS_FILE = object_with(description=_OPTIONAL_TEXT, hooks=OBJECT)
MANIFEST = object_with(
    name=TEXT, version=_OPTIONAL_TEXT, description=_OPTIONAL_TEXT, keywords=TEXTS, interface=OBJECT | NULL
)


def _handlers(version: Version) -> dict[str, Shape]:
    common = {"timeout": _WHOLE, "statusMessage": _OPTIONAL_TEXT}
    if version >= rules.ON_FAILURE_SINCE:
        common["onFailure"] = one_of("continue", "block") | NULL
    if version >= rules.MCP_CONTEXT_LIMIT_SINCE:
        common["additionalContextLimit"] = _WHOLE
    command = {"command": TEXT, "async": SWITCH, "additionalContextLimit": _WHOLE}
    command |= dict.fromkeys(("commandWindows", "command_windows"), _OPTIONAL_TEXT)
    return {
        "command": object_with("command", **(common | command)),
        "mcp_tool": object_with("server", "tool", server=TEXT, tool=TEXT, input=_INPUT, **common),
        "prompt": OBJECT,
        "agent": OBJECT,
    }


class CodexSchemaCheck(SchemaCheck):
    title = rules.TITLE
    ignored_fields = rules.IGNORED_FIELDS

    def __init__(self, source: Source, events: Mapping[str, EventRules], version: Version) -> None:
        super().__init__(source, events)
        self.handlers = _handlers(version)
        self._version = version
        self._is_config = source.document.syntax == "toml"

    @property
    def loss(self) -> str:
        return rules.REFUSES_TO_START if self._is_config else f"{super().loss} and carries on"

    def findings(self) -> Iterator[Finding]:
        yield from map(self.rejected, self._root_mistakes())
        for event, groups in table_at(self.source.document.data, *self.source.keys).items():
            keys = (*self.source.keys, event)
            if event not in self.events:
                yield from () if event in _NOT_EVENTS else self.unknown_event(event)
            elif isinstance(groups, list):
                for index, group in enumerate(groups):
                    yield from self._group(event, (*keys, index), group)
            else:
                advice = f"Write [[hooks.{event}]], with double brackets." if self._is_config else "Put it in [ ]."
                yield self.rejected(Mistake(keys, f"{event} is not a list of groups", advice))

    def _root_mistakes(self) -> Iterator[Mistake]:
        above = self.source.keys[:-1]
        root = dig(self.source.document.data, *above)
        if self._is_config:
            yield from self._config_mistakes(root)
            return
        yield from _HOOKS_FILE.mistakes(root, above)
        for key in table_at(root):
            if key not in _HOOKS_FILE.fields:
                advice = 'Put the events inside "hooks": {...}.' if key in self.events else "Remove that key."
                yield Mistake(
                    (*above, key), f"only `description` and `hooks` may stand at the top, not `{key}`", advice
                )

    def _config_mistakes(self, config: Any) -> Iterator[Mistake]:
        if isinstance(dig(config, "hooks"), list):
            advice = "Delete each [[hooks]] block. A hook goes under [[hooks.EVENT]] and [[hooks.EVENT.hooks]]."
            yield Mistake(("hooks",), "`[[hooks]]` makes a list, where it wants a table of events", advice)
        elif self.source.path.name != rules.REQUIREMENTS:
            yield from file_mistakes(config, self._version, self.source.from_project)

    def _group(self, event: str, keys: KeyPath, group: Any) -> Iterator[Finding]:
        if group == []:
            return  # Its parser takes an empty list for an empty object.
        if mistakes := list(_GROUP.mistakes(group, keys)):
            yield from map(self.rejected, mistakes)
        elif "hooks" in group:
            for index, handler in enumerate(group["hooks"]):
                yield from self._handler(event, (*keys, "hooks", index), handler)
            yield from self.dropped_fields(keys, group)
        elif group.keys() - {"matcher"}:
            yield self.ignored(keys, outside_group(keys))

    def _handler(self, event: str, keys: KeyPath, handler: Any) -> Iterator[Finding]:
        if mistakes := list(self.handler_mistakes(keys, handler)):
            yield from map(self.rejected, mistakes)
        elif handler["type"] == "command" and handler.keys() >= {"commandWindows", "command_windows"}:
            yield self.rejected(Mistake(keys, "a handler has both spellings of `commandWindows`", "Keep one."))
        elif unsupported := self._unsupported(event, handler):
            yield self.ignored(keys, Mistake(keys, *unsupported))

    def _unsupported(self, event: str, handler: dict[str, Any]) -> tuple[str, str] | None:
        kind = handler["type"]
        if kind in ("prompt", "agent") or (kind, event) == ("mcp_tool", "SessionEnd"):
            return f"it does not run `{kind}` handlers on {event}", "Use a `command` handler."
        if blank := next((name for name in self.handlers[kind].required if not handler[name].strip()), None):
            return f"its `{blank}` is blank", "Fill it in or remove the entry."
        if self._version < rules.ON_FAILURE_SINCE or handler.get("onFailure") != "block":
            return None
        problem = "`onFailure` is `block`, but this hook has nothing that it could block"
        if event in rules.CANNOT_BLOCK:
            return problem, "Remove `onFailure`."
        if kind == "command" and handler.get("async"):
            return problem, "Remove `async`, so that it can block."
        return None
