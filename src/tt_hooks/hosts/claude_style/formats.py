"""Hooks as `event -> groups -> handlers`, however a file has been mangled."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from tt_hooks.documents import KeyPath, dig, table_at
from tt_hooks.hosts.formats import Entry, FieldNames, Hook, HookFormat
from tt_hooks.hosts.model import HookDefinition, RegisteredHook, Source

_FIELDS = FieldNames(is_async="async", on_failure="onFailure")
_WORK_FIELDS = ("type", "url", "headers", "prompt", "server", "tool", "input")
_STRENGTH_FIELDS = ("async", "asyncRewake", "onFailure")


@dataclass(frozen=True, kw_only=True)
class GroupedFormat(HookFormat):
    label_field: str = "statusMessage"
    fields: FieldNames = _FIELDS
    file_path_query: str | None = ".tool_input.file_path"

    def entries(self, source: Source) -> Iterator[Entry]:
        for keys, event, group in groups_of(source):
            matcher, handlers = _text(dig(group, "matcher")), dig(group, "hooks")
            if is_bare_handler(group):
                yield Entry(keys, event, matcher, group)
            for index, handler in enumerate(handlers if isinstance(handlers, list) else ()):
                if isinstance(handler, dict):
                    yield Entry((*keys, "hooks", index), event, matcher, handler)

    def read(self, handler: Mapping[str, Any]) -> HookDefinition:
        kind, args = str(handler.get("type", "command")), handler.get("args")
        target = next((handler[key] for key in ("url", "prompt", "tool") if key in handler), "")
        return HookDefinition(
            kind=kind,
            command=_text(handler.get("command")) if kind == "command" else None,
            posix_command=str(handler.get("command", "")),
            windows_command=self._windows_command(handler),
            asked_args=tuple(map(str, args)) if isinstance(args, list) else (),
            summary=f"({handler.get('type', 'no type')}) {target}".rstrip(),
            label=_text(handler.get(self.label_field)),
            condition=str(handler["if"]) if "if" in handler else None,
            shell=str(handler["shell"]) if "shell" in handler else None,
            asked_timeout=self.timeout_unit.to_seconds(handler.get(self.timeout_field)),
            is_async=bool(handler.get("async") or handler.get("asyncRewake")),
            wakes_agent=bool(handler.get("asyncRewake")),
            fails_closed=handler.get("onFailure") == "block",
        )

    def write(self, hook: Hook) -> dict[str, Any]:
        command = hook.command
        handler: dict[str, Any] = {"type": "command", "command": command.posix}
        if self.has_exec_form and command.argv:
            handler |= {"command": command.argv[0], "args": list(command.argv[1:])}
        elif self.windows_command_field:
            handler[self.windows_command_field] = command.windows
        if hook.guest_command and self.guest:
            handler[self.guest.posix_field] = hook.guest_command.posix
            handler[self.guest.windows_field] = hook.guest_command.windows
        handler[self.timeout_field] = hook.timeout * self.timeout_unit.per_second
        if hook.is_labelled:
            handler[self.label_field] = hook.name
        return handler

    def entry(self, hook: Hook) -> dict[str, Any]:
        matcher = {} if hook.matcher is None else {"matcher": hook.matcher}
        return {**matcher, "hooks": [self.write(hook)]}

    def matcher_keys(self, hook: RegisteredHook) -> KeyPath:
        return (*hook.keys[: len(hook.source.keys) + 2], "matcher")

    def start_fields(self) -> Iterable[str]:
        return ("command", "args", self.windows_command_field or "shell", "command_windows")

    def work_of(self, hook: RegisteredHook) -> str:
        return json.dumps([hook.handler.get(name) for name in _WORK_FIELDS], sort_keys=True, default=str)

    def differences(self, hook: RegisteredHook, other: RegisteredHook) -> list[str]:
        names = [name for name in _STRENGTH_FIELDS if hook.handler.get(name) != other.handler.get(name)]
        return names + super().differences(hook, other)

    def _windows_command(self, handler: Mapping[str, Any]) -> str | None:
        if not self.windows_command_field:
            return None
        wanted = self.windows_command_field.lower()
        found = (value for key, value in handler.items() if key.replace("_", "").lower() == wanted)
        return next((value for value in found if isinstance(value, str)), None)


def groups_of(source: Source) -> Iterator[tuple[KeyPath, str, Any]]:
    for event, groups in table_at(source.document.data, *source.keys).items():
        if isinstance(groups, list):
            yield from (((*source.keys, event, index), event, group) for index, group in enumerate(groups))


def is_bare_handler(group: Any) -> bool:
    return isinstance(group, dict) and "hooks" not in group and bool(group.keys() & {"command", "type"})


def _text(value: object) -> str | None:
    return value if isinstance(value, str) else None
