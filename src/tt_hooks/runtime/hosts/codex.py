"""Codex's prompts and tools."""

from .. import system
from ..jsontext import Fields
from ..payload import Payload, named_event, path_events

_PATCH_APPLIED = "Success. Updated the following files"


def events(payload: Payload) -> list[Fields]:
    # A subagent's task arrives as a prompt too.
    if payload.event == "UserPromptSubmit" and not payload.has("agent_id"):
        return [{"kind": "prompt"}, *_skills(payload)]
    if payload.event != "PostToolUse":
        return []
    text = payload.section("tool_input").text("command")
    match payload.text("tool_name"):
        case "Bash":
            return _command(text, payload)
        case "apply_patch" if not payload.has("tool_target_is_remote"):
            from ..patches import patched_files

            return path_events("edit", patched_files(text), payload.folder)
    return []


def _command(text: str, payload: Payload) -> list[Fields]:
    from ..shell import file_events
    from .codex_rollout import Execution

    execution = Execution(payload)
    # The tool is called Bash on Windows too, where it runs PowerShell.
    files = file_events(text, execution.folder, powershell=system.WINDOWS)
    if _PATCH_APPLIED not in payload.text("tool_response"):
        files = [event for event in files if event["kind"] != "edit"]
    return [*files, {"kind": "command", "outcome": execution.outcome}]


def _skills(payload: Payload) -> list[Fields]:
    if "$" not in payload.text("prompt"):
        return []
    from .codex_skills import mentioned_skills

    return [event for name in mentioned_skills(payload) for event in named_event("skill", name)]
