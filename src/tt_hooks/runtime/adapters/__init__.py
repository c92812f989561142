"""Turns each host's payloads into the same events."""

from .. import system
from ..jsontext import Fields
from ..payload import Payload, named_event

CODEX, CLAUDE_CODE, CLAUDE_DESKTOP = "codex", "claude-code", "claude-desktop"

_SESSION_SOURCES = ("startup", "resume", "clear", "fork")


def label(host: str) -> str:
    """The name under which a registered host's events are recorded."""
    in_desktop_app = host == CLAUDE_CODE and system.variable("CLAUDE_CODE_ENTRYPOINT") == CLAUDE_DESKTOP
    return CLAUDE_DESKTOP if in_desktop_app else host


def labels(host: str) -> tuple[str, ...]:
    """Every label that a host's events can have."""
    return (host, CLAUDE_DESKTOP) if host == CLAUDE_CODE else (host,)


def events(host: str, payload: Payload) -> list[Fields]:
    """What the payload tells, with absolute paths."""
    match payload.event:
        case "SessionStart":
            return _session_start(payload.text("source"))
        case "SubagentStart":
            return named_event("agent", payload.text("agent_type"))
        case "Stop":
            return [{"kind": "stop"}]
        case "SessionEnd":
            return [{"kind": "session-end"}]
        case "PostToolUse" if payload.text("tool_name").startswith("mcp__"):
            from . import mcp

            return mcp.events(payload)
    if host == CODEX:
        from . import codex

        return codex.events(payload)
    from . import claude

    return claude.events(payload)


def _session_start(source: str) -> list[Fields]:
    if source == "compact":
        return []
    return [{"kind": "session-start", "source": source if source in _SESSION_SOURCES else "other"}]
