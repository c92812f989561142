"""Codex."""

from .. import hosts
from ..jsontext import Fields
from ..payload import named_event, path_events
from .dialect import ClaudeDialect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_PATCH_APPLIED = "Success. Updated the following files"


class CodexAdapter(ClaudeDialect):
    LABELS = ("codex",)
    HELPERS = ("codex_rollout", "codex_skills", "codex_state", "mcp")
    # A subagent has a rollout of its own, which its parent's id does not name.
    TRANSCRIPTS = ("sessions/*/*/*/rollout-*-{session}.jsonl",)
    CONTEXT_TAGS = ("hook_prompt",)
    NESTED_INSTRUCTIONS = ("AGENTS.override.md", "AGENTS.md")

    _command_folder = ""

    def activity(self) -> list[Fields]:
        # A subagent's task arrives as a prompt too.
        if self.event == "UserPromptSubmit" and not self.payload.has("agent_id"):
            return [{"kind": "prompt"}, *self._skill_events()]
        if self.event != "PostToolUse":
            return []
        if self.tool == "Bash":
            return self._shell_events()
        if self.tool == "apply_patch" and not self.payload.has("tool_target_is_remote"):
            from ..patches import patched_files

            return path_events("edit", patched_files(self.command()), self.folder())
        return self.mcp_events() if self.mcp_tool() else []

    def _shell_events(self) -> list[Fields]:
        from ..shell import file_events
        from .codex_rollout import Execution

        execution = Execution(self.payload)
        self._command_folder = execution.folder
        # The tool is called Bash on Windows too, where it runs PowerShell.
        files = file_events(self.command(), self.command_folder(), powershell=self.is_powershell())
        if _PATCH_APPLIED not in self.payload.text("tool_response"):
            files = [event for event in files if event["kind"] != "edit"]
        return [*files, {"kind": "command", "outcome": execution.outcome}]

    def command_folder(self) -> str:
        return self._command_folder or self.folder()

    def _skill_events(self) -> list[Fields]:
        if "$" not in self.payload.text("prompt"):
            return []
        from .codex_skills import mentioned_skills

        return [event for name in mentioned_skills(self.payload, self.folder()) for event in named_event("skill", name)]

    def reply(self, context: str) -> str:
        return self.block(context) if self.role() == hosts.STOP else super().reply(context)

    def trusts(self, root: str, data: str) -> bool:
        from . import codex_state

        return codex_state.trusts(self.payload, self.folder(), root, data)

    def is_attended(self) -> bool:
        from . import codex_state

        return codex_state.is_attended(self.payload)

    @staticmethod
    def spent_tokens(transcript: "Iterable[bytes]") -> int:
        from . import codex_state

        return codex_state.spent_tokens(transcript)


ADAPTER = CodexAdapter
