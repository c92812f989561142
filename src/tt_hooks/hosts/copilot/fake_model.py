"""As much of the Chat Completions API as Copilot CLI needs to play a turn."""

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
    text_of,
)
from tt_hooks.platform import current_platform

_USAGE = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}


def provider_variables(url: str) -> dict[str, str]:
    """Environment variables that choose the stand-in."""
    return {
        "COPILOT_OFFLINE": "true",
        "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
        "COPILOT_PROVIDER_API_KEY": DUMMY_KEY,
        "COPILOT_MODEL": "tt-stand-in",
    }


class CopilotModel(FakeModel):
    _subagent_prompts: tuple[str, ...] = ()

    def _aside(self, route: str, request: Json) -> Reply | None:
        if not route.endswith("/chat/completions"):
            return Reply(404)
        # Titles and summaries come without tools.
        return None if request.get("tools") else self._play(Say("ok"), request)

    def _is_from_subagent(self, headers: Message, request: Json) -> bool:
        said = [text_of(message["content"]) for message in request["messages"] if message["role"] == "user"]
        return any(prompt in text for prompt in self._subagent_prompts for text in said)

    def _call_for(self, action: Action, request: Json) -> Call:
        match action:
            case Shell(command):
                shell = "bash" if current_platform().is_posix else "powershell"
                return Call(shell, {"command": command, "description": "Run"})
            case Read(path):
                return Call("view", {"path": str(self.project / path)})
            case Write(path, text):
                return Call("create", {"path": str(self.project / path), "file_text": text})
            case Edit(path, old, new):
                return Call("edit", {"path": str(self.project / path), "old_str": old, "new_str": new})

    def _play(self, step: Call | Say, request: Json) -> Reply:
        if isinstance(step, Call) and step.tool == "task" and not isinstance(step.input, str):
            self._subagent_prompts += (step.input["prompt"],)
        message, reason = _message(step), "tool_calls" if isinstance(step, Call) else "stop"
        head = {"id": f"chat_{uuid.uuid4().hex}", "created": 0, "model": request["model"]}
        if not request.get("stream"):
            choice = {"index": 0, "message": message, "finish_reason": reason}
            return Reply(body=json.dumps({**head, "object": "chat.completion", "choices": [choice], "usage": _USAGE}))
        chunks: list[Json] = [
            {"choices": [{"index": 0, "delta": message, "finish_reason": None}]},
            {"choices": [{"index": 0, "delta": {}, "finish_reason": reason}], "usage": _USAGE},
        ]
        lines = [json.dumps({**head, "object": "chat.completion.chunk", **chunk}) for chunk in chunks]
        return Reply(body="".join(f"data: {line}\n\n" for line in [*lines, "[DONE]"]), content_type="text/event-stream")

    def _outputs_in(self, request: Json) -> Iterator[tuple[str, str]]:
        for message in request["messages"]:
            if message["role"] == "tool":
                yield message["tool_call_id"], text_of(message["content"])


def _message(step: Call | Say) -> Json:
    if isinstance(step, Say):
        return {"role": "assistant", "content": step.text}
    function = {"name": step.tool, "arguments": json.dumps(step.input)}
    call = {"index": 0, "id": f"call_{uuid.uuid4().hex[:24]}", "type": "function", "function": function}
    return {"role": "assistant", "content": None, "tool_calls": [call]}
