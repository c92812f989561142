"""How Codex talks to a hook."""

import os
import shlex
from typing import Any

from packaging.version import Version

from tt_hooks.hosts.actions import Action, Kind, ToolCall
from tt_hooks.hosts.answers import Answer, Outcome
from tt_hooks.hosts.claude_style.payloads import describes, mcp_call
from tt_hooks.hosts.codex.rules import EVENTS
from tt_hooks.hosts.io import HookIO, Payload, SampleSession
from tt_hooks.hosts.model import RegisteredHook


class CodexIO(HookIO):
    tools: tuple[str, ...] = ("Bash", "apply_patch")
    agent_type = "default"
    waits_for_output = True
    blocks_without_reason = False
    reads_failed_hooks = False
    runs_in_untrusted_folders = True

    def judge(self, hook: RegisteredHook, answer: Answer, version: Version, fails_closed: bool = False) -> Outcome:
        from tt_hooks.hosts.codex.answers import judge

        return judge(hook, answer, version, fails_closed)

    def payload(
        self, event: str, subject: str, sample: SampleSession, call: ToolCall | None = None
    ) -> dict[str, Any] | None:
        common = {
            "session_id": sample.session,
            "transcript_path": str(sample.transcript),
            "cwd": str(sample.cwd),
            "hook_event_name": event,
        }
        if event == "SessionEnd":
            return common | {"reason": subject}
        common |= {"model": "gpt-5.5", "permission_mode": "default"}
        if event == "SessionStart":
            return common | {"source": subject}
        agent = {"agent_id": sample.session, "agent_type": subject}
        stop = {"stop_hook_active": False, "last_assistant_message": sample.text}
        particular: dict[str, dict[str, Any]] = {
            "UserPromptSubmit": {"prompt": sample.text},
            "Stop": stop,
            "SubagentStart": agent,
            "SubagentStop": {**agent, **stop, "agent_transcript_path": str(sample.transcript)},
            "PreCompact": {"trigger": subject},
            "PostCompact": {"trigger": subject},
            "Interrupt": {},
        }
        fields = particular.get(event)
        if EVENTS[event].on_tools:
            fields = _about_call(event, call or _sample_call(subject, sample))
        return None if fields is None else {**common, "turn_id": sample.session, **fields}

    def calls(self, action: Action, sample: SampleSession) -> list[ToolCall]:
        if action.kind is Kind.MCP:
            call = mcp_call(action, sample)
            return [call._replace(tool=call.tool.replace("-", "_"))]
        if action.kind is Kind.SHELL:
            return [_shell(action.target, sample.text)]
        if action.kind is Kind.READ:
            return [_shell(f"cat {shlex.quote(action.target)}", sample.text)]
        content = sample.text if action.content is None else action.content
        return [_patch(action.target, content, exists=os.path.exists(sample.cwd / action.target))]

    def describes(self, payload: Payload) -> tuple[str, str]:
        return describes(payload)

    def continued(self, payload: dict[str, Any]) -> dict[str, Any]:
        return payload | {"stop_hook_active": True}

    def transcript(self, sample: SampleSession) -> list[dict[str, Any]]:
        def message(role: str, kind: str) -> dict[str, Any]:
            content = [{"type": kind, "text": sample.text}]
            return {"type": "response_item", "payload": {"type": "message", "role": role, "content": content}}

        start = {"type": "session_meta", "payload": {"id": sample.session, "cwd": str(sample.cwd)}}
        return [start, message("user", "input_text"), message("assistant", "output_text")]

    def payload_caveat(self, payload: Payload, script: str) -> str | None:
        if payload.get("tool_name") == "apply_patch" and "file_path" in script:
            return "Codex sends a patch, not `file_path`; the paths are in `tool_input.command`"
        return None


def _shell(command: str, output: str) -> ToolCall:
    return ToolCall("Bash", {"command": command}, f"{output}\n")


def _patch(path: str, text: str, *, exists: bool) -> ToolCall:
    head = [f"*** Update File: {path}", "@@", "-Notes"] if exists else [f"*** Add File: {path}"]
    lines = ["*** Begin Patch", *head, *(f"+{line}" for line in text.splitlines()), "*** End Patch", ""]
    changed = f"{'M' if exists else 'A'} {path}"
    response = f"Exit code: 0\nWall time: 0.1 seconds\nOutput:\nSuccess. Updated the following files:\n{changed}\n"
    return ToolCall("apply_patch", {"command": "\n".join(lines)}, response)


def _sample_call(tool: str, sample: SampleSession) -> ToolCall:
    calls = (_shell(f"echo '{sample.text}'", sample.text), _patch(sample.file.name, sample.text, exists=True))
    other = mcp_call(Action(Kind.MCP, tool, data={"text": sample.text}), sample)._replace(tool=tool)
    return next((call for call in calls if call.tool == tool), other)


def _about_call(event: str, call: ToolCall) -> dict[str, Any]:
    fields: dict[str, Any] = {"tool_name": call.tool, "tool_input": call.input}
    if event != "PermissionRequest":
        fields["tool_use_id"] = "call_1"
    if event == "PostToolUse":
        fields["tool_response"] = call.response
    return fields
