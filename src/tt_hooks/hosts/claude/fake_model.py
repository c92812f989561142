"""As much of the Messages API as Claude Code needs to play a turn."""

import json
import uuid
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

_APPROVAL = {"ok": True}


def provider_variables(url: str) -> dict[str, str]:
    """Environment variables that choose the stand-in."""
    return {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": DUMMY_KEY}


class ClaudeModel(FakeModel):
    _subagent_prompts: tuple[str, ...] = ()

    def _aside(self, route: str, request: Json) -> Reply | None:
        if route == "/v1/messages/count_tokens":
            return Reply(body='{"input_tokens": 100}')
        if route != "/v1/messages":
            return Reply(404)
        # Titles, summaries and prompt hooks come without tools; agent hooks come with this one.
        if "StructuredOutput" in offered_tools(request):
            return self._play(Call("StructuredOutput", _APPROVAL), request)
        return None if request.get("tools") else self._play(Say(json.dumps(_APPROVAL)), request)

    def _is_from_subagent(self, headers: Message, request: Json) -> bool:
        return text_of(request["messages"][0]["content"]).rstrip().endswith(self._subagent_prompts)

    def _call_for(self, action: Action, request: Json) -> Call:
        match action:
            case Shell(command):
                return Call("Bash" if "Bash" in offered_tools(request) else "PowerShell", {"command": command})
            case Read(path):
                return Call("Read", {"file_path": str(self.project / path)})
            case Write(path, text):
                return Call("Write", {"file_path": str(self.project / path), "content": text})
            case Edit(path, old, new):
                return Call("Edit", {"file_path": str(self.project / path), "old_string": old, "new_string": new})

    def _play(self, step: Call | Say, request: Json) -> Reply:
        if isinstance(step, Call) and step.tool in ("Agent", "Task") and not isinstance(step.input, str):
            self._subagent_prompts += (step.input["prompt"].rstrip(),)
        message = _message(step, request["model"])
        return Reply.stream(_events(message)) if request.get("stream") else Reply(body=json.dumps(message))

    def _outputs_in(self, request: Json) -> Iterator[tuple[str, str]]:
        for message in request["messages"]:
            for block in () if isinstance(message["content"], str) else message["content"]:
                if block["type"] == "tool_result":
                    yield block["tool_use_id"], text_of(block.get("content", ""))


def _message(step: Call | Say, model: str) -> Json:
    token = uuid.uuid4().hex[:24]
    block: Json
    if isinstance(step, Call):
        block = {"type": "tool_use", "id": f"toolu_{token}", "name": step.tool, "input": step.input}
    else:
        block = {"type": "text", "text": step.text}
    return {
        "id": f"msg_{token}",
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": [block],
        "stop_reason": "tool_use" if isinstance(step, Call) else "end_turn",
        "stop_sequence": None,
        "usage": {"input_tokens": 100, "output_tokens": 10},
    }


def _events(message: Json) -> list[Json]:
    [block] = message["content"]
    if block["type"] == "tool_use":
        empty, delta = {**block, "input": {}}, {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
    else:
        empty, delta = {**block, "text": ""}, {"type": "text_delta", "text": block["text"]}
    ending = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    return [
        {"type": "message_start", "message": {**message, "content": [], "stop_reason": None}},
        {"type": "content_block_start", "index": 0, "content_block": empty},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": ending, "usage": message["usage"]},
        {"type": "message_stop"},
    ]
