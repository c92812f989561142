"""Payloads as Copilot CLI sends them. Each is made in camelCase, and then put into its event's dialect."""

import os
from typing import Any

from tt_hooks.hosts.actions import Action, Kind, ToolCall
from tt_hooks.hosts.copilot.rules import CAMEL_CASE, CLAUDES_NAMES, EVENTS, OWN_NAMES
from tt_hooks.hosts.io import Payload, SampleSession
from tt_hooks.platform import current_platform

SNAKE_CASE = {
    "sessionId": "session_id",
    "toolName": "tool_name",
    "toolArgs": "tool_input",
    "toolResult": "tool_result",
    "resultType": "result_type",
    "textResultForLlm": "text_result_for_llm",
    "initialPrompt": "initial_prompt",
    "transcriptPath": "transcript_path",
    "stopReason": "stop_reason",
    "agentId": "agent_id",
    "agentType": "agent_type",
    "agentName": "agent_name",
    "parentAgentId": "parent_agent_id",
    "response": "last_assistant_message",
    "customInstructions": "custom_instructions",
    "errorContext": "error_context",
}
KEEP_CAMEL_CASE = ("PermissionRequest", "SubagentStart", "Notification")
"""Under these names only the keys about a subagent change."""
_OWN_KEYS = {snake: camel for camel, snake in SNAKE_CASE.items()}
_MILLISECONDS, _TIME = 1767225600000, "2026-01-01T00:00:00.000Z"


def payload(event: str, subject: str, sample: SampleSession, call: ToolCall | None) -> dict[str, Any] | None:
    own_name = CAMEL_CASE.get(event, event)
    stop = {"transcriptPath": str(sample.transcript), "stopReason": "end_turn", "stop_hook_active": False}
    agent = {"agentId": sample.session, "agentType": subject, "agentName": subject, "parentAgentId": sample.session}
    particular: dict[str, dict[str, Any]] = {
        "sessionStart": {"source": "new", "initialPrompt": sample.text},
        "userPromptSubmitted": {"prompt": sample.text},
        "userPromptTransformed": {"prompt": sample.text, "transformedPrompt": sample.text},
        "agentStop": stop,
        "subagentStart": {"transcriptPath": str(sample.transcript), **agent},
        "subagentStop": {**stop, **agent, "response": sample.text},
        "preCompact": {"transcriptPath": str(sample.transcript), "trigger": subject, "customInstructions": ""},
        "sessionEnd": {"reason": "complete"},
    }
    fields = particular.get(own_name)
    if EVENTS[event].on_tools and (call := call or _sample_call(subject, sample)):
        fields = _about_call(own_name, call)
    if fields is None:
        return None
    return in_dialect(event, {"sessionId": sample.session, "timestamp": _MILLISECONDS, "cwd": str(sample.cwd)} | fields)


def in_dialect(event: str, given: Payload) -> dict[str, Any]:
    """From either dialect."""
    is_pascal_case = event in CAMEL_CASE
    names = SNAKE_CASE if is_pascal_case else _OWN_KEYS
    if event in KEEP_CAMEL_CASE:
        return {names[key] if key.endswith(("AgentId", "agentId", "Type")) else key: given[key] for key in given}
    fields = {names.get(key, key): value for key, value in given.items() if key != "hook_event_name"}
    for key in fields.keys() & {"toolResult", "tool_result"}:
        if isinstance(fields[key], dict):
            fields[key] = {names.get(inner, inner): value for inner, value in fields[key].items()}
    if is_pascal_case:
        if tool := CLAUDES_NAMES.get(str(fields.get("tool_name"))):
            fields["tool_name"] = tool
        return {"hook_event_name": event, **fields, "timestamp": _TIME}
    if "toolName" in fields:
        fields["toolName"] = _own_tool(str(fields["toolName"]), fields.get("toolArgs"))
    return fields | {"timestamp": _MILLISECONDS}


def calls(action: Action, sample: SampleSession) -> list[ToolCall]:
    if action.kind is Kind.MCP:
        name = action.target.removeprefix("mcp__").replace("__", "/", 1).replace("/", "-", 1)
        return [ToolCall(name, action.data, sample.text)]
    if action.kind is Kind.SHELL:
        given = {"command": action.target, "description": "Run it"}
        return [ToolCall("Bash", given, f"{sample.text}\n<shellId: 0 completed with exit code 0>")]
    path = str(sample.cwd / action.target)
    if action.kind is Kind.READ:
        return [ToolCall("Read", {"path": path}, sample.text)]
    text, exists = sample.text if action.content is None else action.content, os.path.exists(path)
    head = [f"*** Update File: {action.target}", "@@", "-Notes"] if exists else [f"*** Add File: {action.target}"]
    lines = ["*** Begin Patch", *head, *(f"+{line}" for line in text.splitlines()), "*** End Patch", ""]
    patch = ToolCall("Edit", "\n".join(lines), f"Modified 1 file(s): {path}")
    edit = ToolCall("Edit", {"path": path, "old_str": "Notes", "new_str": text}, f"File {path} updated with changes.")
    create = ToolCall("Write", {"path": path, "file_text": text}, f"Created file {path} with {len(text)} characters")
    return [edit if exists else create, patch]


def _own_tool(name: str, given: object) -> str:
    if name == "Bash" and not current_platform().is_posix:
        return "powershell"
    if name == "Edit" and isinstance(given, str):
        return "apply_patch"
    return OWN_NAMES.get(name, (name,))[0]


def _sample_call(tool: str, sample: SampleSession) -> ToolCall | None:
    path = str(sample.file)
    if tool == "apply_patch":
        return calls(Action(Kind.EDIT, sample.file.name), sample)[-1]
    inputs: dict[str, dict[str, Any]] = {
        "Bash": {"command": f"echo '{sample.text}'", "description": "Run it"},
        "Read": {"path": path},
        "Write": {"path": path, "file_text": sample.text},
        "Edit": {"path": path, "old_str": "Notes", "new_str": sample.text},
        "Grep": {"pattern": "Notes"},
        "Glob": {"pattern": "*.md"},
        "Agent": {"description": "Look", "prompt": sample.text, "agent_type": "general-purpose", "name": "look"},
    }
    given = {"text": sample.text} if "-" in tool else inputs.get(CLAUDES_NAMES.get(tool, tool))
    return None if given is None else ToolCall(tool, given, sample.text)


def _about_call(event: str, call: ToolCall) -> dict[str, Any] | None:
    tool = _own_tool(call.tool, call.input)
    if event == "permissionRequest":
        return _permission_request(tool, call)
    fields: dict[str, Any] = {"toolName": tool, "toolArgs": call.input}
    if event == "postToolUse":
        fields["toolResult"] = {"resultType": "success", "textResultForLlm": call.response}
    if event == "postToolUseFailure":
        fields["error"] = "It failed"
    return fields


def _permission_request(tool: str, call: ToolCall) -> dict[str, Any] | None:
    """It asks for no read, and describes every change to a file as an edit."""
    given = call.input
    if isinstance(given, str) or tool in ("view", "grep", "rg", "glob", "task"):
        return None
    if tool in ("create", "edit"):
        tool, given = "edit", {"file_path": given["path"], "diff": f"+{given.get('file_text', given.get('new_str'))}\n"}
    name = tool.replace("-", "/", 1)
    return {"hookName": "permissionRequest", "toolName": name, "toolInput": given, "permissionSuggestions": []}
