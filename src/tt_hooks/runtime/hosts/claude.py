"""Claude Code's prompts and tools."""

from ..jsontext import Fields
from ..payload import Payload, named_event, path_events
from . import is_notification

_SHELLS = ("Bash", "PowerShell")


def events(payload: Payload) -> list[Fields]:
    match payload.event:
        case "UserPromptSubmit":
            return [] if payload.has("agent_id") or is_notification(payload) else [{"kind": "prompt"}]
        case "UserPromptExpansion" if payload.text("expansion_type") == "slash_command":
            return named_event("skill", payload.text("command_name"))
        case "PostToolUse" | "PostToolUseFailure" if payload.text("tool_name") in _SHELLS:
            return _command(payload)
        case "PostToolUse":
            return _tool(payload.text("tool_name"), payload.section("tool_input"), payload.folder)
    return []


def _tool(tool: str, arguments: Payload, folder: str) -> list[Fields]:
    match tool:
        case "Read":
            return path_events("read", [arguments.text("file_path")], folder)
        case "Edit" | "Write" | "MultiEdit" | "NotebookEdit":
            return path_events("edit", [arguments.text("file_path") or arguments.text("notebook_path")], folder)
        case "Grep" | "Glob":
            return path_events("search", [arguments.text("path") or "."], folder)
        case "Skill":
            return named_event("skill", arguments.text("skill").removeprefix("/"))
    return []


def _command(payload: Payload) -> list[Fields]:
    from ..shell import file_events

    text = payload.section("tool_input").text("command")
    powershell = payload.text("tool_name") == "PowerShell"
    # Once a command has succeeded, the payload's folder is the one that its own `cd` led to.
    files = file_events(text, payload.folder, powershell=powershell, ended_there=payload.event == "PostToolUse")
    return [*files, {"kind": "command", "outcome": _outcome(payload)}]


def _outcome(payload: Payload) -> str:
    if payload.event == "PostToolUseFailure":
        exited = payload.text("error").startswith("Exit code ") and not payload.has("is_interrupt")
        return "fail" if exited else "unknown"
    # Success is also reported for a command that is still running, and for a status that Claude Code explains away.
    response = payload.section("tool_response")
    in_doubt = any(map(response.has, ("interrupted", "backgroundTaskId", "returnCodeInterpretation")))
    return "unknown" if in_doubt or payload.section("tool_input").has("run_in_background") else "pass"
