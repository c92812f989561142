"""Claude Code, in a terminal or inside Claude Desktop."""

from .. import hosts, system
from ..jsontext import Fields
from ..payload import named_event, path_events
from .dialect import ClaudeDialect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_DESKTOP = "claude-desktop"
_SHELLS = ("Bash", "PowerShell")
_ATTENDED = ("cli", _DESKTOP, "claude-vscode")


class ClaudeAdapter(ClaudeDialect):
    LABELS = ("claude-code", _DESKTOP)
    HELPERS = ("claude_state", "claude_projects", "claude_runs", "mcp")
    TRANSCRIPTS = ("projects/*/{session}.jsonl", "projects/*/{session}/subagents/*.jsonl")
    CONTEXT_TAGS = ("system-reminder",)

    @classmethod
    def label(cls) -> str:
        return _DESKTOP if system.variable("CLAUDE_CODE_ENTRYPOINT") == _DESKTOP else cls.LABELS[0]

    def activity(self) -> list[Fields]:
        match self.event:
            case "UserPromptSubmit":
                return [] if self.payload.has("agent_id") or self.is_notification() else [{"kind": "prompt"}]
            case "UserPromptExpansion" if self.payload.text("expansion_type") == "slash_command":
                return named_event("skill", self.payload.text("command_name"))
            case "PostToolUse" | "PostToolUseFailure" if self.tool in _SHELLS:
                return self._shell_events()
            case "PostToolUse":
                return self.mcp_events() if self.mcp_tool() else self._tool_events()
        return []

    def _tool_events(self) -> list[Fields]:
        arguments, folder = self.arguments, self.folder()
        match self.tool:
            case "Read":
                return path_events("read", [arguments.text("file_path")], folder)
            case "Edit" | "Write" | "MultiEdit" | "NotebookEdit":
                return path_events("edit", [arguments.text("file_path") or arguments.text("notebook_path")], folder)
            case "Grep" | "Glob":
                return path_events("search", [arguments.text("path") or "."], folder)
            case "Skill":
                return named_event("skill", arguments.text("skill").removeprefix("/"))
        return []

    def _shell_events(self) -> list[Fields]:
        from ..shell import file_events

        # Once a command has succeeded, the payload's folder is the one that its own `cd` led to.
        succeeded = self.event == "PostToolUse"
        files = file_events(self.command(), self.folder(), powershell=self.is_powershell(), ended_there=succeeded)
        return [*files, {"kind": "command", "outcome": self._outcome()}]

    def is_powershell(self) -> bool:
        return self.tool == "PowerShell"

    def _outcome(self) -> str:
        if self.event == "PostToolUseFailure":
            exited = self.payload.text("error").startswith("Exit code ") and not self.payload.has("is_interrupt")
            return "fail" if exited else "unknown"
        # Success is also reported for a command that is still running, and for a status that Claude Code explains away.
        response = self.payload.section("tool_response")
        in_doubt = any(map(response.has, ("interrupted", "backgroundTaskId", "returnCodeInterpretation")))
        return "unknown" if in_doubt or self.arguments.has("run_in_background") else "pass"

    def reply(self, context: str) -> str:
        # A stop takes context from 2.1.163 on. A hook is told no version, but the older ones lack this variable.
        if self.role() == hosts.STOP and not system.variable("CLAUDE_CODE_SESSION_ATTENDED"):
            return self.block(context)
        return super().reply(context)

    def trusts(self, root: str, data: str) -> bool:
        from . import claude_state

        is_tool_call = self.role() in (hosts.AFTER_TOOL, hosts.TOOL_FAILED)
        return claude_state.trusts(self.folder(), root, data, is_tool_call=is_tool_call)

    def is_attended(self) -> bool:
        is_script = system.variable("CLAUDE_CODE_SESSION_ATTENDED") == "0"
        return system.variable("CLAUDE_CODE_ENTRYPOINT") in _ATTENDED and not is_script

    def token_price(self) -> float | None:
        window, cache = self.payload.section("context_window"), self.payload.section("prompt_cache")
        # The window shrinks at a compaction, while the count of cache writes goes on.
        taken_in = max(window.number("total_input_tokens"), cache.number("cache_write_tokens"))
        tokens = taken_in + window.number("total_output_tokens")
        dollars = self.payload.section("cost").number("total_cost_usd")
        return dollars / tokens if tokens and dollars else None

    def failed_runs(self, limit: int) -> tuple[int, bool] | None:
        from . import claude_runs

        return claude_runs.count_failures(self.payload.path("transcript_path"), limit)

    @staticmethod
    def spent_tokens(transcript: "Iterable[bytes]") -> int:
        from . import claude_state

        return claude_state.spent_tokens(transcript)


ADAPTER = ClaudeAdapter
