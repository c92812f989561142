"""A hook that tt writes, and the JSON that hosts read for it."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from tt_hooks.hosts.base import Host
from tt_hooks.manifests.labels import LABEL_FIELD


@dataclass(frozen=True)
class Command:
    """One piece of work, spelled for each way in which a host can start it."""

    posix: str
    windows: str
    """For PowerShell. tt's own is valid in cmd as well, which a host uses where it finds no PowerShell."""
    argv: tuple[str, ...] | None = None
    """For hosts with exec form; None where the work needs a shell."""


@dataclass(frozen=True)
class Hook:
    name: str
    """With the event, this identifies the hook from one install to the next."""
    event: str
    matcher: str | None
    command: Command
    timeout: int
    is_labelled: bool = False
    """Whether the entry carries the name, for a command whose text does not give it away."""
    guest_command: Command | None = None
    """For the other agent that loads the host's file."""
    first_form: "Hook | None" = None
    """As tt's first release wrote it."""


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
