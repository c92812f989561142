"""Gemini CLI."""

from .. import hosts, paths, system
from ..jsontext import Fields
from ..payload import named_event, path_events
from .dialect import ClaudeDialect

_SHELL = "run_shell_command"
_CONTEXT_OPENS, _CONTEXT_CLOSES = "<hook_context>", "</hook_context>"


class GeminiAdapter(ClaudeDialect):
    LABELS = ("gemini",)
    HELPERS = ("gemini_state", "mcp")
    CONTEXT_TAGS = ("hook_context",)
    REPEATS_SESSION_END = True
    ROLES = {  # noqa: RUF012
        "SessionStart": hosts.SESSION_START,
        "BeforeAgent": hosts.PROMPT,
        "AfterTool": hosts.AFTER_TOOL,
        "AfterAgent": hosts.STOP,
        "SessionEnd": hosts.SESSION_END,
    }

    def activity(self) -> list[Fields]:
        if self.event == "BeforeAgent":
            return [{"kind": "prompt"}]
        if self.event != "AfterTool":
            return []
        if self.tool == _SHELL:
            return self._shell_events()
        if self.payload.section("tool_response").has("error"):
            return []
        return self.mcp_events() if self.mcp_tool() else self._tool_events()

    def _tool_events(self) -> list[Fields]:
        arguments, folder = self.arguments, self.folder()
        match self.tool:
            case "read_file":
                return path_events("read", [arguments.text("file_path")], folder)
            case "write_file" | "replace":
                return path_events("edit", [arguments.text("file_path")], folder)
            case "grep_search" | "glob":
                return path_events("search", [arguments.text("dir_path") or "."], folder)
            case "activate_skill":
                return named_event("skill", arguments.text("name"))
            case "invoke_agent":
                return named_event("agent", arguments.text("agent_name"))
        return []

    def _shell_events(self) -> list[Fields]:
        from ..shell import file_events

        files = file_events(self.command(), self.command_folder(), powershell=self.is_powershell())
        return [*files, {"kind": "command", "outcome": self._outcome()}]

    def command_folder(self) -> str:
        return paths.absolute(self.arguments.path("dir_path") or ".", self.folder())

    def _outcome(self) -> str:
        """The status is a line that follows the output, and only where it is not 0."""
        response = self.payload.section("tool_response")
        report = response.text("llmContent").removeprefix("<untrusted_context>\n")
        if self.arguments.has("is_background") or not report.startswith("Output: "):
            return "unknown"
        last_lines = report.rsplit("\n", 5)[1:]
        printed = response.text("returnDisplay").rsplit("\n", 5)
        for line in reversed(last_lines):
            if last_lines.count(line) > printed.count(line) and line.startswith(("Exit Code: ", "Signal: ")):
                return "fail"
        return "unknown" if response.has("error") else "pass"

    def mcp_tool(self) -> str:
        return self.payload.section("mcp_context").text("tool_name")

    def mcp_events(self) -> list[Fields]:
        from . import mcp

        server = self.payload.section("mcp_context").text("server_name")
        return mcp.events(server, self.mcp_tool(), self.arguments, self.folder())

    def prompt(self) -> str:
        """With -p, what hooks said at the session's start comes first."""
        prompt = self.payload.text("prompt")
        return prompt.partition(_CONTEXT_CLOSES)[2].lstrip() if prompt.startswith(_CONTEXT_OPENS) else prompt

    def tool_output(self) -> str:
        return "\n".join(self.payload.section("tool_response").all_text("llmContent"))

    def reply(self, context: str) -> str:
        return self.block(context) if self.role() == hosts.STOP else super().reply(context)

    def trusts(self, root: str, data: str) -> bool:
        from . import gemini_state

        return gemini_state.trusts(root, system.variable, system.home())


ADAPTER = GeminiAdapter
