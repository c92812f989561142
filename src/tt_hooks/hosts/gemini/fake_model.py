"""As much of the Gemini API as Gemini CLI needs to play a turn."""

import json
from collections.abc import Iterator
from email.message import Message

from tt_hooks.documents import dig
from tt_hooks.hosts.fake_model import DUMMY_KEY, Action, Call, Edit, FakeModel, Json, Read, Reply, Say, Shell, Write
from tt_hooks.hosts.gemini import rules

# Without a model's name it first asks another model which one to use.
FLAGS = ("--model", "gemini-2.5-pro", "--approval-mode", "yolo")


def provider_variables(url: str) -> dict[str, str]:
    """Environment variables that choose the stand-in, whichever way the user signs in."""
    return {
        "GOOGLE_GEMINI_BASE_URL": url,
        "GEMINI_API_KEY": DUMMY_KEY,
        "GEMINI_CLI_AUTH_OVERRIDE": "gemini-api-key",
        "GEMINI_CLI_NO_RELAUNCH": "true",
    }


class GeminiModel(FakeModel):
    def _aside(self, route: str, request: Json) -> Reply | None:
        method = route.rpartition(":")[2]
        if method == "countTokens":
            return Reply(body='{"totalTokens": 1}')
        if method == "generateContent":
            # One that asks for JSON is retried for minutes on anything else.
            return Reply(body=_response({"text": "{}"}))
        return None if method == "streamGenerateContent" else Reply(404)

    def _is_from_subagent(self, headers: Message, request: Json) -> bool:
        return any(tool["name"] == "complete_task" for tool in dig(request, "tools", 0, "functionDeclarations") or ())

    def _call_for(self, action: Action, request: Json) -> Call:
        match action:
            case Shell(command):
                return Call(rules.SHELL, {"command": command})
            case Read(path):
                return Call(rules.READ, {"file_path": path})
            case Write(path, text):
                return Call(rules.WRITE, {"file_path": path, "content": text})
            case Edit(path, old, new):
                change = {"instruction": "Edit it", "old_string": old, "new_string": new}
                return Call(rules.REPLACE, {"file_path": path, **change})

    def _play(self, step: Call | Say, request: Json) -> Reply:
        part: Json
        if isinstance(step, Say):
            part = {"text": step.text}
        else:
            part = {"functionCall": {"id": f"call_{len(self.requests)}", "name": step.tool, "args": step.input}}
        return Reply(body=f"data: {_response(part)}\n\n", content_type="text/event-stream")

    def _outputs_in(self, request: Json) -> Iterator[tuple[str, str]]:
        for content in request["contents"]:
            for result in filter(None, (part.get("functionResponse") for part in content["parts"])):
                yield result["id"], "\n".join(map(str, result["response"].values()))


def _response(part: Json) -> str:
    candidate = {"index": 0, "content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2}
    return json.dumps({"candidates": [candidate], "usageMetadata": usage})
