"""How Claude Code talks to a hook."""

import os
from typing import Any

from packaging.version import Version

from tt_hooks.documents import table_at
from tt_hooks.hosts.actions import Action, Kind, ToolCall
from tt_hooks.hosts.answers import Answer, Outcome
from tt_hooks.hosts.claude.rules import EVENTS
from tt_hooks.hosts.claude_style.payloads import describes, mcp_call
from tt_hooks.hosts.io import HookIO, Payload, SampleSession
from tt_hooks.hosts.model import RegisteredHook

_MODEL = "claude-opus-5-6"


class ClaudeIO(HookIO):
    tools: tuple[str, ...] = (
        "Bash",
        "Edit",
        "Write",
        "Read",
        "Grep",
        "Glob",
        "WebFetch",
        "WebSearch",
        "Agent",
        "Skill",
    )
    agent_type = "general-purpose"
    waits_for_output = False
    blocks_without_reason = True
    reads_failed_hooks = True
    runs_in_untrusted_folders = False
    payload_ending = b"\n"
    uses_sockets = True

    def judge(self, hook: RegisteredHook, answer: Answer, version: Version, fails_closed: bool = False) -> Outcome:
        from tt_hooks.hosts.claude.answers import judge

        return judge(hook, answer, version, fails_closed)

    def payload(
        self, event: str, subject: str, sample: SampleSession, call: ToolCall | None = None
    ) -> dict[str, Any] | None:
        agent = {"agent_id": "a0123456789abcdef", "agent_type": subject}
        stop = {"stop_hook_active": False, "last_assistant_message": sample.text}
        particular: dict[str, dict[str, Any]] = {
            "SessionStart": {"source": subject},
            "SessionEnd": {"reason": subject},
            "UserPromptSubmit": {"prompt": sample.text},
            "Stop": {**stop, "background_tasks": [], "session_crons": []},
            "StopFailure": {"error": "unknown", "last_assistant_message": sample.text},
            "SubagentStart": agent,
            "SubagentStop": {**agent, **stop, "agent_transcript_path": str(sample.transcript)},
            "Notification": {"notification_type": subject, "message": sample.text},
            "PreCompact": {"trigger": subject, "custom_instructions": None},
            "PostCompact": {"trigger": subject, "compact_summary": sample.text},
        }
        fields = particular.get(event)
        if EVENTS[event].on_tools and (call := call or _sample_call(subject, sample)):
            fields = _about_call(event, call, sample)
        if fields is None:
            return None
        common = {"session_id": sample.session, "transcript_path": str(sample.transcript), "cwd": str(sample.cwd)}
        if event not in ("SessionStart", "SessionEnd"):
            common |= {"prompt_id": sample.session, "permission_mode": "default"}
        return {**common, "hook_event_name": event, **fields}

    def calls(self, action: Action, sample: SampleSession) -> list[ToolCall]:
        if action.kind is Kind.MCP:
            return [mcp_call(action, sample)]
        if action.kind is Kind.SHELL:
            return [_shell(action.target, sample.text)]
        path = os.path.normpath(sample.cwd / action.target)
        if action.kind is Kind.READ:
            return [_read(path, sample.text)]
        content = f"{sample.text}\n" if action.content is None else action.content
        return [_edit(path, content), _write(path, content)] if os.path.exists(path) else [_write(path, content)]

    def describes(self, payload: Payload) -> tuple[str, str]:
        return describes(payload)

    def continued(self, payload: dict[str, Any]) -> dict[str, Any]:
        return payload | {"stop_hook_active": True}

    def transcript(self, sample: SampleSession) -> list[dict[str, Any]]:
        common = {"sessionId": sample.session, "cwd": str(sample.cwd), "isSidechain": False}
        reply = {"role": "assistant", "model": _MODEL, "content": [{"type": "text", "text": sample.text}]}
        usage = {"input_tokens": 100, "output_tokens": 10}
        return [
            {**common, "type": "user", "message": {"role": "user", "content": sample.text}},
            {**common, "type": "assistant", "message": {**reply, "usage": usage}},
        ]

    def meets_condition(self, hook: RegisteredHook, payload: Payload, sample: SampleSession) -> bool:
        from tt_hooks.hosts.claude.conditions import holds

        if hook.condition is None:
            return True
        return holds(hook.condition, str(payload.get("tool_name")), table_at(payload, "tool_input"), sample.cwd)


def _shell(command: str, output: str) -> ToolCall:
    response = {"stdout": output, "stderr": "", "interrupted": False, "isImage": False}
    return ToolCall("Bash", {"command": command, "description": "Run a command"}, response)


def _read(path: str, text: str) -> ToolCall:
    response = {"type": "text", "file": {"filePath": path, "content": text, "numLines": 1}}
    return ToolCall("Read", {"file_path": path}, response)


def _edit(path: str, text: str) -> ToolCall:
    given = {"file_path": path, "old_string": "Notes", "new_string": text, "replace_all": False}
    return ToolCall("Edit", given, _changed(path, oldString="Notes", newString=text, originalFile="Notes\n"))


def _write(path: str, text: str) -> ToolCall:
    return ToolCall("Write", {"file_path": path, "content": text}, _changed(path, type="create", content=text))


def _changed(path: str, **fields: str) -> dict[str, Any]:
    return {"filePath": path, "structuredPatch": [], "userModified": False, **fields}


def _sample_call(tool: str, sample: SampleSession) -> ToolCall | None:
    path, text = str(sample.file), sample.text
    found = {"filenames": [sample.file.name], "numFiles": 1}
    calls = (
        _shell(f"echo '{text}'", text),
        _edit(path, text),
        _write(path, f"{text}\n"),
        _read(path, text),
        ToolCall("Grep", {"pattern": text}, {"mode": "files_with_matches", **found}),
        ToolCall("Glob", {"pattern": "*.md"}, found),
        ToolCall("WebFetch", {"url": "https://example.invalid/", "prompt": text}, {"code": 200, "result": text}),
        ToolCall("WebSearch", {"query": text}, {"query": text, "results": []}),
        ToolCall(
            "Agent",
            {"description": "Look around", "prompt": text, "subagent_type": "general-purpose"},
            {"status": "completed", "content": [{"type": "text", "text": text}]},
        ),
        ToolCall("Skill", {"skill": "review"}, {"success": True, "commandName": "review"}),
    )
    return next((call for call in calls if call.tool == tool), None)


def _about_call(event: str, call: ToolCall, sample: SampleSession) -> dict[str, Any]:
    fields = {
        "effort": {"level": "medium"},
        "model": _MODEL,
        "context_window": {"context_window_size": 1_000_000},
        "tool_name": call.tool,
        "tool_input": call.input,
    }
    if event == "PermissionRequest":
        return fields | {"permission_suggestions": []}
    outcomes: dict[str, dict[str, Any]] = {
        "PostToolUse": {"tool_response": call.response, "duration_ms": 20},
        "PostToolUseFailure": {"error": f"Exit code 1\n{sample.text}", "is_interrupt": False, "duration_ms": 20},
        "PermissionDenied": {"reason": sample.text},
    }
    return {**fields, "tool_use_id": "toolu_01", **outcomes.get(event, {})}
