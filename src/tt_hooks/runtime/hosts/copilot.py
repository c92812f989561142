"""Copilot CLI. Its PascalCase events have Claude Code's names for tools, but inputs and results of their own."""

from .. import hosts, jsontext, system
from ..jsontext import Fields
from ..payload import Payload, named_event, path_events
from .dialect import ClaudeDialect

_TRANSFORMED = "userPromptTransformed"
_EXIT_CODE = " completed with exit code "
_MAX_FOLDERS = 1000


class CopilotAdapter(ClaudeDialect):
    LABELS = ("copilot",)
    HELPERS = ("copilot_state", "mcp")
    TRANSCRIPTS = ("session-state/{session}/events.jsonl",)
    CONTEXT_TAGS = ("system_reminder",)

    def __init__(self, payload: Payload) -> None:
        super().__init__(payload)
        # These two do not name themselves.
        if not self.event and payload.has("transformedPrompt"):
            self.event = _TRANSFORMED
        elif not self.event and payload.has("agentName"):
            self.event = "SubagentStart"

    def role(self) -> str | None:
        if self.event == "Stop" and self.subagent():
            return hosts.SUBAGENT_STOP
        return hosts.PROMPT if self.event == _TRANSFORMED else super().role()

    def session(self) -> str:
        """A subagent reports under an id of its own."""
        text = self.payload.text
        return text("parent_agent_id") or text("parentAgentId") or text("session_id") or text("sessionId")

    def subagent(self) -> str:
        return self.payload.text("agent_id") or self.payload.text("agentId")

    def start_reason(self) -> str:
        source = self.payload.text("source")
        return hosts.STARTUP if source == "new" else source

    def activity(self) -> list[Fields]:
        if self.event == "UserPromptSubmit":
            return [] if self.subagent() else [{"kind": "prompt"}]
        if self.tool == "Bash":
            return self._shell_events()
        return self._tool_events() if self.event == "PostToolUse" else []

    def _tool_events(self) -> list[Fields]:
        arguments, folder = self.arguments, self.folder()
        match self.tool:
            case "Read":
                path = path_events("read", [arguments.text("path")], folder)
                # The same tool lists a folder.
                return [each | {"kind": "search"} if system.is_folder(str(each["path"])) else each for each in path]
            case "Edit" if patch := self.payload.text("tool_input"):
                from ..patches import patched_files

                return path_events("edit", patched_files(patch), folder)
            case "Edit" | "Write":
                return path_events("edit", [arguments.text("path")], folder)
            case "Grep" | "Glob":
                return path_events("search", arguments.all_text("paths")[:_MAX_FOLDERS] or ["."], folder)
            case "skill":
                return named_event("skill", arguments.text("skill"))
        if not self.mcp_tool():
            return []
        from . import mcp

        return mcp.events(self.tool.rpartition("-")[0], self.mcp_tool(), arguments, folder)

    def _shell_events(self) -> list[Fields]:
        if self.event != "PostToolUse":
            return [{"kind": "command", "outcome": "unknown"}]
        from ..shell import file_events

        files = file_events(self.command(), self.folder(), powershell=system.WINDOWS)
        return [*files, {"kind": "command", "outcome": self._outcome()}]

    def _outcome(self) -> str:
        """Every command counts as a success. Its status is only in the result's last line."""
        last = self.payload.section("tool_result").text("text_result_for_llm").rpartition("\n")[2]
        if not (last.startswith("<shellId: ") and _EXIT_CODE in last):
            return "unknown"
        return "pass" if last.endswith(f"{_EXIT_CODE}0>") else "fail"

    def prompt(self) -> str:
        """Of the context for a prompt only one hook's survives, so notes join the finished prompt instead."""
        return self.payload.text("prompt") if self.event == _TRANSFORMED else ""

    def reply(self, context: str) -> str:
        if self.event == _TRANSFORMED:
            prompt, tag = self.payload.text("transformedPrompt"), self.CONTEXT_TAGS[0]
            return jsontext.encode({"modifiedTransformedPrompt": f"{prompt}\n\n<{tag}>\n{context}\n</{tag}>"})
        return self.block(context) if self.role() == hosts.STOP else jsontext.encode({"additionalContext": context})

    def mcp_tool(self) -> str:
        return self.tool.rpartition("-")[2] if "-" in self.tool else ""

    def tool_output(self) -> str:
        return self.payload.section("tool_result").text("text_result_for_llm") or self.payload.text("error")

    def trusts(self, root: str, data: str) -> bool:
        from ..project import find_project
        from . import copilot_state

        return copilot_state.trusts(copilot_state.own_folder(), self.folder(), find_project(root))


ADAPTER = CopilotAdapter
