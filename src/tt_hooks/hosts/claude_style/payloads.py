"""What the payloads of hosts with Claude Code's dialect have in common."""

from tt_hooks.hosts.actions import Action, ToolCall
from tt_hooks.hosts.io import Payload, SampleSession

_SUBJECT_KEYS = ("tool_name", "source", "trigger", "notification_type", "agent_type", "reason", "error")


def describes(payload: Payload) -> tuple[str, str]:
    subject = next((payload[key] for key in _SUBJECT_KEYS if key in payload), "")
    return str(payload.get("hook_event_name", "")), str(subject)


def mcp_call(action: Action, sample: SampleSession) -> ToolCall:
    """Takes `server/tool`, or the name that hooks see."""
    name = action.target if action.target.startswith("mcp__") else "mcp__" + action.target.replace("/", "__", 1)
    return ToolCall(name, action.data, {"content": [{"type": "text", "text": sample.text}], "isError": False})
