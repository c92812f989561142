"""How Gemini CLI talks to a hook."""

import os
import re
from datetime import datetime, timezone
from typing import Any

from packaging.version import Version

from tt_hooks.hosts.actions import Action, Kind, ToolCall
from tt_hooks.hosts.answers import Answer, Outcome
from tt_hooks.hosts.claude_style.payloads import describes
from tt_hooks.hosts.gemini.rules import EVENTS, READ, REPLACE, SHELL, WRITE
from tt_hooks.hosts.io import HookIO, Payload, SampleSession
from tt_hooks.hosts.model import RegisteredHook


class GeminiIO(HookIO):
    tools: tuple[str, ...] = (SHELL, REPLACE, WRITE, READ, "grep_search", "glob")
    agent_type = "generalist"
    waits_for_output = True
    blocks_without_reason = False
    reads_failed_hooks = True
    runs_in_untrusted_folders = False
    uses_sockets = True

    def judge(self, hook: RegisteredHook, answer: Answer, version: Version, fails_closed: bool = False) -> Outcome:
        from tt_hooks.hosts.gemini.answers import judge

        return judge(hook, answer)

    def payload(
        self, event: str, subject: str, sample: SampleSession, call: ToolCall | None = None
    ) -> dict[str, Any] | None:
        common = {
            "session_id": sample.session,
            "transcript_path": str(sample.transcript),
            "cwd": str(sample.cwd),
            "hook_event_name": event,
            "timestamp": datetime.now(timezone.utc).isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        }
        if EVENTS[event].on_tools:
            return common | _about_call(event, call or _sample_call(subject, sample))
        text = sample.text
        request = {"model": "gemini-2.5-pro", "messages": [{"role": "user", "content": text}], "config": {}}
        response = {"text": text, "candidates": [{"content": {"role": "model", "parts": [text]}}]}
        details = {"type": "exec", "title": "Confirm Shell Command", "command": "true", "rootCommand": "true"}
        particular: dict[str, dict[str, Any]] = {
            "SessionStart": {"source": subject},
            "SessionEnd": {"reason": subject},
            "PreCompress": {"trigger": subject},
            "BeforeAgent": {"prompt": text},
            "AfterAgent": {"prompt": text, "prompt_response": text, "stop_hook_active": False},
            "Notification": {"notification_type": "ToolPermission", "message": text, "details": details},
            "BeforeModel": {"llm_request": request},
            "BeforeToolSelection": {"llm_request": request},
            "AfterModel": {"llm_request": request, "llm_response": response},
        }
        return common | particular[event]

    def calls(self, action: Action, sample: SampleSession) -> list[ToolCall]:
        if action.kind is Kind.SHELL:
            return [_shell(action.target, sample.text)]
        if action.kind is Kind.MCP:
            name = re.sub(r"/|__", "_", action.target.removeprefix("mcp__").removeprefix("mcp_"), count=1)
            return [_call(f"mcp_{name}", dict(action.data), sample.text)]
        file = sample.cwd / action.target
        content = sample.text if action.content is None else action.content
        tools = [READ] if action.kind is Kind.READ else [REPLACE, WRITE] if os.path.exists(file) else [WRITE]
        # The model may name a file in either way, and hooks get what it wrote.
        paths = dict.fromkeys((str(file), action.target))
        return [_on_file(tool, path, content) for tool in tools for path in paths]

    def describes(self, payload: Payload) -> tuple[str, str]:
        return describes(payload)

    def continued(self, payload: dict[str, Any]) -> dict[str, Any]:
        return payload | {"stop_hook_active": True}


def _call(tool: str, arguments: dict[str, Any], result: str) -> ToolCall:
    return ToolCall(tool, arguments, {"llmContent": result, "returnDisplay": result})


def _shell(command: str, output: str) -> ToolCall:
    return ToolCall(SHELL, {"command": command}, {"llmContent": f"Output: {output}", "returnDisplay": output})


def _on_file(tool: str, path: str, text: str) -> ToolCall:
    more = {WRITE: {"content": text}, REPLACE: {"instruction": "Edit it", "old_string": "Notes", "new_string": text}}
    return _call(tool, {"file_path": path, **more.get(tool, {})}, text)


def _sample_call(tool: str, sample: SampleSession) -> ToolCall:
    if tool == SHELL:
        return _shell(f"echo '{sample.text}'", sample.text)
    if tool in (READ, WRITE, REPLACE):
        return _on_file(tool, str(sample.file), sample.text)
    return _call(tool, {"text" if tool.startswith("mcp_") else "pattern": sample.text}, sample.text)


def _about_call(event: str, call: ToolCall) -> dict[str, Any]:
    fields: dict[str, Any] = {"tool_name": call.tool, "tool_input": call.input}
    if call.tool.startswith("mcp_"):
        server, _, tool = call.tool.removeprefix("mcp_").partition("_")
        fields["mcp_context"] = {"server_name": server, "tool_name": tool}
    if event == "AfterTool":
        fields["tool_response"] = call.response
    return fields
