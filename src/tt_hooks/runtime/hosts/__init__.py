"""Turns each host's payloads into the same events."""

from .. import system
from ..jsontext import Fields
from ..payload import Payload, named_event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Protocol

    class State(Protocol):
        """What a host keeps outside its payloads."""

        @property
        def TRANSCRIPTS(self) -> tuple[str, ...]:  # noqa: N802
            """Globs below the host's folder for the transcripts of a `{session}`."""

        def trusts(self, payload: Payload, root: str, data: str) -> bool:
            """Whether the user has told the host to trust this checkout. `data` is tt's folder, for a cache."""

        def is_attended(self, payload: Payload) -> bool:
            """Whether a person, and no script, surely reads this turn's answer."""

        def takes_context_at_stop(self) -> bool:
            """Whether context makes the agent go on. A block always does, but is shown as a fault."""

        def spent_tokens(self, transcript: Iterable[bytes]) -> int: ...


CODEX, CLAUDE_CODE, CLAUDE_DESKTOP = "codex", "claude-code", "claude-desktop"

_SESSION_SOURCES = ("startup", "resume", "clear", "fork")


def label(host: str) -> str:
    """The name under which a registered host's events are recorded."""
    in_desktop_app = host == CLAUDE_CODE and system.variable("CLAUDE_CODE_ENTRYPOINT") == CLAUDE_DESKTOP
    return CLAUDE_DESKTOP if in_desktop_app else host


def labels(host: str) -> tuple[str, ...]:
    """Every label that a host's events can have."""
    return (host, CLAUDE_DESKTOP) if host == CLAUDE_CODE else (host,)


def state_of(host: str) -> "State":
    if host == CODEX:
        from . import codex_state

        return codex_state
    from . import claude_state

    return claude_state


def is_notification(payload: Payload) -> bool:
    """A background task reports back through a prompt that nobody typed."""
    return payload.text("prompt").lstrip().startswith("<task-notification>")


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
