"""The JSON that hosts read."""

import json
from collections.abc import Iterable
from typing import Any

from tt_hooks.hosts.base import Host
from tt_hooks.manifests.labels import LABEL_FIELD
from tt_hooks.manifests.model import Hook


def handler_for(host: Host, hook: Hook) -> dict[str, Any]:
    command = hook.command
    handler: dict[str, Any] = {"type": "command", "command": command.posix}
    if host.has_exec_form and command.argv:
        handler |= {"command": command.argv[0], "args": list(command.argv[1:])}
    elif host.windows_command_field:
        handler[host.windows_command_field] = command.windows
    if hook.guest_command and (guest := host.layout.guest):
        handler |= {guest.posix_field: hook.guest_command.posix, guest.windows_field: hook.guest_command.windows}
    return handler | {"timeout": hook.timeout} | ({LABEL_FIELD: hook.name} if hook.is_labelled else {})


def group_for(host: Host, hook: Hook) -> dict[str, Any]:
    matcher = {} if hook.matcher is None else {"matcher": hook.matcher}
    return {**matcher, "hooks": [handler_for(host, hook)]}


def hooks_document(host: Host, hooks: Iterable[Hook]) -> dict[str, Any]:
    events: dict[str, list[Any]] = {}
    for hook in hooks:
        events.setdefault(hook.event, []).append(group_for(host, hook))
    return {"hooks": events}


def plugin_manifest(name: str, version: str, description: str, author: str) -> dict[str, Any]:
    return {"name": name, "version": version, "description": description, "author": {"name": author}}


def json_bytes(document: Any) -> bytes:
    return (json.dumps(document, indent=2, ensure_ascii=False) + "\n").encode()
