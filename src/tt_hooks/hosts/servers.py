"""Hooks that call a tool on an MCP server which nothing sets up."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from tt_hooks.findings import Finding, Fix, Id, Status
from tt_hooks.hosts.model import EventRules, RegisteredHook
from tt_hooks.spelling import intended_name


def unknown_server(
    hook: RegisteredHook, server: str, known: Collection[str], events: Mapping[str, EventRules]
) -> Finding:
    """Only a warning where it blocks nothing, since the host's command line may add the server."""
    message = f"This {hook.event} hook calls the MCP server `{server}`, which no settings here switch on"
    meant = intended_name(server, known)
    fix = Fix(f"Write `{meant}`." if meant else "Add that server, or remove the hook.")
    if hook.fails_closed and (blocked := events[hook.event].exit_2):
        found = hook.finding(Id.PROGRAM_MISSING, Status.FAIL, f"{message}. Any failure refuses, so {blocked}.", fix)
        return replace(found, blocks=True)
    return hook.finding(Id.PROGRAM_MISSING, Status.WARN, f"{message}, so it fails each time.", fix)
