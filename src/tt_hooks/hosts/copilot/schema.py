"""What Copilot CLI makes of a mistake in one table of events."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from tt_hooks.documents import KeyPath, dig, table_at
from tt_hooks.findings import Finding, Fix, Id, Status
from tt_hooks.hosts.claude_style.schema import SchemaCheck
from tt_hooks.hosts.copilot.formats import COMMAND_FIELDS, command_field
from tt_hooks.hosts.copilot.rules import TITLE
from tt_hooks.hosts.model import EventRules, Role, Source
from tt_hooks.hosts.shapes import LIST, NUMBER, OBJECT, TEXT, TEXTS, Mistake, Shape, object_of, object_with

_SECONDS = Shape("a number above zero", lambda value: NUMBER.fits(value) and value > 0)
_TIMEOUTS = dict.fromkeys(("timeout", "timeoutSec"), _SECONDS)
_MATCHER = Shape("a name or a regex", lambda value: isinstance(value, str) and bool(value))
_COMMAND = object_with(**dict.fromkeys((*COMMAND_FIELDS, "cwd"), TEXT), env=object_of(TEXT), **_TIMEOUTS)


class CopilotSchemaCheck(SchemaCheck):
    """In a file of hooks a bad entry costs only itself. In settings it costs them all."""

    title = TITLE
    handlers: Mapping[str, Shape] = {
        "command": _COMMAND,
        "http": object_with("url", url=TEXT, **_TIMEOUTS),
        "prompt": object_with("prompt", prompt=TEXT),
    }

    def __init__(self, source: Source, events: Mapping[str, EventRules], *, is_settings: bool, is_guest: bool) -> None:
        super().__init__(source, events)
        self._is_settings, self._is_guest = is_settings, is_guest

    def findings(self) -> Iterator[Finding]:
        yield from map(self.rejected, self._file_mistakes())
        for event, items in table_at(self.source.document.data, *self.source.keys).items():
            keys = (*self.source.keys, event)
            if event not in self.events:
                yield from self._unknown(event)
            elif not isinstance(items, list):
                yield from map(self.rejected, LIST.mistakes(items, keys))
            else:
                for index, item in enumerate(items):
                    yield from self._item((*keys, index), item, self.events[event])

    def _file_mistakes(self) -> Iterator[Mistake]:
        data = self.source.document.data
        yield from object_with(hooks=OBJECT).mistakes(data)
        if self._is_settings or not isinstance(data, dict):
            return
        if "version" in data and not (NUMBER.fits(data["version"]) and data["version"] == 1):
            yield Mistake(("version",), "`version` is not the number 1", 'Write "version": 1.')
        if "hooks" not in data and data.keys() & self.events.keys():
            yield Mistake((), "its events stand outside `hooks`", 'Wrap them: {"version": 1, "hooks": {...}}.')

    def _unknown(self, event: str) -> Iterator[Finding]:
        """Claude Code has more events, and renaming one in its file would break it there."""
        for found in self.unknown_event(event):
            yield replace(found, status=Status.INFO, fix=None) if self._is_guest else found

    def _item(self, keys: KeyPath, item: Any, event: EventRules) -> Iterator[Finding]:
        if mistake := next(self._matcher_mistakes(keys, item, event), None):
            yield self._lost(keys, mistake)
            return
        inner = dig(item, "hooks")
        handlers = {(*keys, "hooks", at): each for at, each in enumerate(inner)} if LIST.fits(inner) else {keys: item}
        for place, handler in handlers.items():
            if mistake := next(self._handler_mistakes(place, handler, event), None):
                yield self._lost(place, mistake)
            else:
                yield from self._ignored_fields(place, handler, event)

    def _matcher_mistakes(self, keys: KeyPath, item: Any, event: EventRules) -> Iterator[Mistake]:
        if event.on_tools and dig(item, "matcher") == "":
            yield Mistake((*keys, "matcher"), "`matcher` is empty", "Remove it; the hook then matches every tool.")
        elif event.on_tools:
            yield from object_with(matcher=_MATCHER).mistakes(item, keys)

    def _handler_mistakes(self, keys: KeyPath, handler: Any, event: EventRules) -> Iterator[Mistake]:
        yield from OBJECT.mistakes(handler, keys)
        kind = handler.get("type", "command")
        yield from self.handler_mistakes(keys, {**handler, "type": kind})
        if kind == "prompt" and event.role is not Role.SESSION_START:
            yield Mistake(keys, "it takes a `prompt` handler only at a session's start", "Use a command.")
        if kind != "command":
            return
        given = [name for name in COMMAND_FIELDS if name in handler]
        if not given:
            yield Mistake(keys, "a handler has no command", "Add `bash`, and `powershell` for Windows.")
        if "exec" in given:
            if len(given) > 1:
                yield Mistake((*keys, "exec"), f"`exec` stands beside `{given[0]}`", "Keep one of the two.")
            yield from object_with(args=TEXTS).mistakes(handler, keys)

    def _lost(self, entry: KeyPath, mistake: Mistake) -> Finding:
        return self.rejected(mistake) if self._is_settings else self.ignored(entry, mistake)

    def _ignored_fields(self, keys: KeyPath, handler: dict[str, Any], event: EventRules) -> Iterator[Finding]:
        if handler.get("args") and command_field(handler) == "command":
            message = f"{TITLE} drops `args`, and starts the bare program with the payload as its input."
            if event.fails_closed:
                message += f" If that fails, {event.exit_2}."
            fix = Fix("Add the whole command line as `bash`, which it prefers and Claude Code ignores.")
            yield self.source.finding(Id.FIELD_IGNORED, Status.FAIL, (*keys, "args"), message, fix)
        for name, effect in (("if", "runs the hook on every matching call"), ("async", "waits for the hook")):
            if handler.get(name):
                message, fix = f"{TITLE} ignores `{name}`, and {effect}.", Fix("Do that in the script.")
                yield self.source.finding(Id.FIELD_IGNORED, Status.WARN, (*keys, name), message, fix)
