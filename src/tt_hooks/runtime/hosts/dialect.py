"""The events, fields and output that Claude Code introduced, and that other hosts have taken over."""

from .. import hosts, jsontext
from ..jsontext import Fields
from ..payload import Payload
from ..project import full_path

_MCP_PREFIX = "mcp__"


class ClaudeDialect(hosts.Adapter):
    ROLES = {  # noqa: RUF012
        "SessionStart": hosts.SESSION_START,
        "UserPromptSubmit": hosts.PROMPT,
        "PostToolUse": hosts.AFTER_TOOL,
        "PostToolUseFailure": hosts.TOOL_FAILED,
        "SubagentStart": hosts.SUBAGENT_START,
        "Stop": hosts.STOP,
        "SessionEnd": hosts.SESSION_END,
    }
    """Of the events that tt's hook acts on."""

    def __init__(self, payload: Payload) -> None:
        self.payload = payload
        self.event, self.tool = payload.text("hook_event_name"), payload.text("tool_name")
        self.arguments = payload.section("tool_input")
        self._folder = full_path(payload.path("cwd"))

    def role(self) -> str | None:
        return self.ROLES.get(self.event, hosts.OTHER) if self.event else None

    def session(self) -> str:
        return self.payload.text("session_id")

    def folder(self) -> str:
        return self._folder

    def reply(self, context: str) -> str:
        output = jsontext.encode({"hookEventName": self.event, "additionalContext": context})
        return f'{{"hookSpecificOutput":{output}}}'

    def block(self, reason: str) -> str:
        """At a stop this always makes the agent go on, but is shown as a fault."""
        return jsontext.encode({"decision": "block", "reason": reason})

    def start_reason(self) -> str:
        return self.payload.text("source")

    def prompt(self) -> str:
        return "" if self.is_notification() else self.payload.text("prompt")

    def is_notification(self) -> bool:
        """A background task reports back through a prompt that nobody typed."""
        return self.payload.text("prompt").lstrip().startswith("<task-notification>")

    def subagent(self) -> str:
        return self.payload.text("agent_id")

    def persona(self) -> str:
        return self.payload.text("agent_type")

    def command(self) -> str:
        return self.arguments.text("command")

    def mcp_tool(self) -> str:
        return self.tool.rpartition("__")[2] if self.tool.startswith(_MCP_PREFIX) else ""

    def mcp_events(self) -> list[Fields]:
        if self.payload.section("tool_response").has("isError"):
            return []
        from . import mcp

        server, _, tool = self.tool.rpartition("__")
        return mcp.events(server, tool, self.arguments, self.folder())

    def tool_output(self) -> str:
        return "\n".join([*self.payload.all_text("tool_response"), self.payload.text("error")])

    def is_final_stop(self) -> bool:
        is_busy = self.payload.has("stop_hook_active") or self.payload.has("background_tasks")
        return not is_busy and self.payload.text("permission_mode") != "plan"
