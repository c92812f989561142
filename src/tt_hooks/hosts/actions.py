"""Something that an agent or its user might do, before it is put into any host's words."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple


class Kind(Enum):
    SHELL = "shell"
    EDIT = "edit"
    READ = "read"
    MCP = "mcp"
    PROMPT = "prompt"
    EVENT = "event"
    PAYLOAD = "payload"


@dataclass(frozen=True)
class Action:
    kind: Kind
    target: str
    """The command, path, `server/tool`, prompt or event; for a payload, where it came from."""
    content: str | None = None
    """What an edit writes."""
    data: Mapping[str, Any] = field(default_factory=dict)
    """An MCP tool's arguments, or a whole payload."""
    event: str | None = None
    """Where it is not the one that comes just before the action."""


class ToolCall(NamedTuple):
    """In one host's words."""

    tool: str
    input: Mapping[str, Any] | str
    response: Any
