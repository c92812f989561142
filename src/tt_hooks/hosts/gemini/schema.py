"""What Gemini CLI makes of mistakes in a table of events."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from tt_hooks.documents import KeyPath, dig
from tt_hooks.findings import Finding, Fix, Id, Status
from tt_hooks.hosts.claude_style.formats import is_bare_handler
from tt_hooks.hosts.claude_style.schema import SchemaCheck, outside_group
from tt_hooks.hosts.gemini.rules import RENAMED_EVENTS, TITLE
from tt_hooks.hosts.shapes import LIST, OBJECT, Mistake, Shape, object_with

_COMMAND = Shape("text that is not empty", lambda value: isinstance(value, str) and value != "")
_GROUP = object_with("hooks", hooks=LIST)
_OLD_SETTINGS = ("enabled", "disabled", "notifications")
_IN_THE_SCRIPT = "Remove it, and do that in the script."


class GeminiSchemaCheck(SchemaCheck):
    title = TITLE
    handlers = {"command": object_with("command", command=_COMMAND)}  # noqa: RUF012
    ignored_fields = {  # noqa: RUF012
        "args": "Put the arguments into `command`.",
        "matcher": "Move it up, into the group.",
        **dict.fromkeys(("if", "async", "asyncRewake", "onFailure", "cwd", "shell"), _IN_THE_SCRIPT),
        **dict.fromkeys(("enabled", "disabled"), "Switch it with `tt hooks off`, or in `hooksConfig.disabled`."),
        **dict.fromkeys(("timeoutSec", "timeoutMs", "timeout_ms"), "Call it `timeout`, and give milliseconds."),
    }

    def findings(self) -> Iterator[Finding]:
        root = self.source.keys
        table = dig(self.source.document.data, *root)
        if not isinstance(table, dict):
            if table is not None:
                yield self.ignored(root, next(OBJECT.mistakes(table, root)))
            return
        for event, groups in table.items():
            keys = (*root, event)
            if event in _OLD_SETTINGS:
                yield from self._old_setting(keys, groups)
            elif event not in self.events:
                yield from self._unknown(event)
            elif not isinstance(groups, list):
                yield self.ignored(keys, next(LIST.mistakes(groups, keys)))
            else:
                for index, group in enumerate(groups):
                    yield from self._group((*keys, index), group)

    def _group(self, keys: KeyPath, group: Any) -> Iterator[Finding]:
        if mistake := outside_group(keys) if is_bare_handler(group) else next(_GROUP.mistakes(group, keys), None):
            yield self.ignored(keys, mistake)
            return
        for index, handler in enumerate(group["hooks"]):
            at = (*keys, "hooks", index)
            if mistake := next(self.handler_mistakes(at, handler), None):
                yield self.ignored(at, mistake)
        yield from self.dropped_fields(keys, group)

    def _unknown(self, event: str) -> Iterator[Finding]:
        for found in self.unknown_event(event):
            fix = found.fix
            if meant := RENAMED_EVENTS.get(event):
                fix = Fix(f"Move its hooks to {meant}, with this host's names for tools and timeouts in milliseconds.")
            yield replace(found, message=f"{event} is not an event of {TITLE}, which skips its hooks.", fix=fix)

    def _old_setting(self, keys: KeyPath, value: Any) -> Iterator[Finding]:
        if (keys[-1] == "enabled" and value is False) or (keys[-1] == "disabled" and value):
            message = f"{TITLE} ignores `hooks.{keys[-1]}`, so the hooks still run."
            yield self.source.finding(Id.FIELD_IGNORED, Status.WARN, keys, message, Fix("Move it to `hooksConfig`."))

    def ignored(self, entry: KeyPath, mistake: Mistake) -> Finding:
        found = super().ignored(entry, mistake)
        return replace(found, message=f"{TITLE} skips this entry: {mistake.problem}.")
