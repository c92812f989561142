"""As much of the Responses API as Codex needs to play a turn."""

import json
import re
import shlex
from collections.abc import Iterator
from email.message import Message

from tt_hooks.hosts.fake_model import (
    DUMMY_KEY,
    Action,
    Call,
    Edit,
    FakeModel,
    Json,
    Read,
    Reply,
    Say,
    Shell,
    Write,
    offered_tools,
    text_of,
)
from tt_hooks.platform import current_platform

LATEST_AGENT = "$AGENT_ID"
"""In a call's input, stands for the subagent that was spawned last."""

CREDENTIALS = {"TT_STAND_IN_KEY": DUMMY_KEY}

# Every other bundled model reaches its tools only through code mode.
_MODEL = "gpt-5.5"
_LONGEST_WAIT_MS = 30_000


def provider_flags(url: str) -> list[str]:
    """Flags for `codex exec` that choose the stand-in. It needs CREDENTIALS in its environment."""
    provider = (
        f'{{name="tt",base_url="{url}/v1",wire_api="responses",env_key="TT_STAND_IN_KEY",'
        "request_max_retries=0,stream_max_retries=0}"
    )
    return ["-m", _MODEL, "-c", "model_provider=tt_stand_in", "-c", f"model_providers.tt_stand_in={provider}"]


class CodexModel(FakeModel):
    def _aside(self, route: str, request: Json) -> Reply | None:
        return None if route.endswith("/responses") else Reply(404)

    def _is_from_subagent(self, headers: Message, request: Json) -> bool:
        return "x-openai-subagent" in headers

    def _call_for(self, action: Action, request: Json) -> Call:
        match action:
            case Shell(command):
                return _shell(command, request)
            case Read(path):
                return _shell(_reading(path), request)
            case Write(path, text):
                return _patch(f"*** Add File: {path}", *(f"+{line}" for line in text.splitlines()))
            case Edit(path, old, new):
                return _patch(f"*** Update File: {path}", "@@", f"-{old}", f"+{new}")

    def _play(self, step: Call | Say, request: Json) -> Reply:
        number = len(self.requests)
        if isinstance(step, Say):
            content = [{"type": "output_text", "text": step.text}]
            item = {"type": "message", "id": f"msg_{number}", "role": "assistant", "content": content}
        else:
            item = {**_call_item(step, request), "call_id": f"call_{number}"}
        response = {"id": f"resp_{number}"}
        usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
        return Reply.stream(
            [
                {"type": "response.created", "response": response},
                {"type": "response.output_item.done", "item": item},
                {"type": "response.completed", "response": {**response, "usage": usage}},
            ]
        )

    def _outputs_in(self, request: Json) -> Iterator[tuple[str, str]]:
        for item in request["input"]:
            if item.get("type") in ("function_call_output", "custom_tool_call_output"):
                yield item["call_id"], text_of(item["output"])


def _reading(path: str) -> str:
    if current_platform().is_posix:
        return f"cat {shlex.quote(path)}"
    # Both PowerShell and cmd know `type`, but Codex escapes a tool's quotes in a way that cmd does not follow.
    native = path.replace("/", "\\")
    return f"type {native}" if re.fullmatch(r"[\w.:\\-]+", native) else f'type "{native}"'


def _shell(command: str, request: Json) -> Call:
    offered = offered_tools(request)
    if "shell_command" in offered and "exec_command" not in offered:
        return Call("shell_command", {"command": command, "timeout_ms": _LONGEST_WAIT_MS})
    return Call("exec_command", {"cmd": command, "yield_time_ms": _LONGEST_WAIT_MS})


def _patch(*lines: str) -> Call:
    return Call("apply_patch", "\n".join(["*** Begin Patch", *lines, "*** End Patch", ""]))


def _call_item(call: Call, request: Json) -> Json:
    named = {"name": call.tool, **({"namespace": call.namespace} if call.namespace else {})}
    if isinstance(call.input, str):
        return {"type": "custom_tool_call", **named, "input": call.input}
    arguments = json.dumps(call.input)
    if agents := re.findall(r"agent_id\W+([0-9a-f-]{36})", json.dumps(request["input"])):
        arguments = arguments.replace(LATEST_AGENT, agents[-1])
    return {"type": "function_call", **named, "arguments": arguments}
