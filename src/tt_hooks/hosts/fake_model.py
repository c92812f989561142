"""A stand-in for a model's API on loopback, so that a real host can play a turn with no account."""

import json
import socket
import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from typing import Any

from tt_hooks.errors import TtError

Json = dict[str, Any]

LOOPBACK = "127.0.0.1"
DUMMY_KEY = "tt-dummy-key"


@dataclass(frozen=True)
class Shell:
    command: str


@dataclass(frozen=True)
class Read:
    path: str


@dataclass(frozen=True)
class Write:
    """Creates a file."""

    path: str
    text: str


@dataclass(frozen=True)
class Edit:
    """Replaces one whole line of a file that has been read."""

    path: str
    old: str
    new: str


@dataclass(frozen=True)
class Call:
    """Calls a tool by the host's own name for it. Text as input makes it a free-form call."""

    tool: str
    input: Mapping[str, Any] | str
    namespace: str | None = None


@dataclass(frozen=True)
class Say:
    text: str


@dataclass(frozen=True)
class HttpError:
    """Answers every request from here on, since hosts retry."""

    status: int


Action = Shell | Read | Write | Edit
Step = Action | Call | Say | HttpError


@dataclass(frozen=True)
class Reply:
    status: int = 200
    body: str = "{}"
    content_type: str = "application/json"

    @classmethod
    def stream(cls, events: Iterable[Json]) -> "Reply":
        body = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
        return cls(body=body, content_type="text/event-stream")


class FakeModel(ABC):
    """Plays one step for each request of the conversation, and says "done" once they run out."""

    def __init__(self, steps: Iterable[Step], project: Path, subagent: Iterable[Step] = ()) -> None:
        self.project = project
        self.requests: list[Json] = []
        self._steps, self._subagent_steps = deque(steps), deque(subagent)
        self._lock = threading.Lock()

    @contextmanager
    def serving(self) -> Iterator[str]:
        """Yields the URL at which it answers."""
        with _Server(self) as server:
            _require_reachable(server.socket.getsockname())
            threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
            try:
                yield f"http://{LOOPBACK}:{server.server_address[1]}"
            finally:
                server.shutdown()

    @property
    def outputs(self) -> list[str]:
        """What the host told the model about each tool call, oldest first."""
        return list({call: text for request in self.requests for call, text in self._outputs_in(request)}.values())

    def answer(self, route: str, headers: Message, request: Json) -> Reply:
        if aside := self._aside(route, request):
            return aside
        with self._lock:
            self.requests.append(request)
            lane = self._subagent_steps if self._is_from_subagent(headers, request) else self._steps
            step = lane.popleft() if lane else Say("done")
            if isinstance(step, HttpError):
                lane.appendleft(step)
                error = {"type": "invalid_request_error", "message": "scripted failure"}
                return Reply(step.status, json.dumps({"type": "error", "error": error}))
            return self._play(step if isinstance(step, Call | Say) else self._call_for(step, request), request)

    @abstractmethod
    def _aside(self, route: str, request: Json) -> Reply | None:
        """The answer to a request that is no part of the conversation."""

    @abstractmethod
    def _is_from_subagent(self, headers: Message, request: Json) -> bool: ...

    @abstractmethod
    def _call_for(self, action: Action, request: Json) -> Call: ...

    @abstractmethod
    def _play(self, step: Call | Say, request: Json) -> Reply: ...

    @abstractmethod
    def _outputs_in(self, request: Json) -> Iterator[tuple[str, str]]:
        """Each tool call's id and output."""


def _require_reachable(address: tuple[str, int]) -> None:
    """Where loopback is down, a host would retry for minutes."""
    try:
        socket.create_connection(address).close()
    except OSError as error:
        raise TtError(f"{LOOPBACK} cannot be reached ({error.strerror})") from None


def offered_tools(request: Json) -> set[str]:
    return {tool.get("name") for tool in request.get("tools", ())}


def text_of(content: str | list[Json]) -> str:
    return content if isinstance(content, str) else "\n".join(part["text"] for part in content if "text" in part)


class _Server(ThreadingTCPServer):
    """Not an HTTPServer, which looks up its own name and can wait long for DNS."""

    daemon_threads = True

    def __init__(self, model: FakeModel) -> None:
        super().__init__((LOOPBACK, 0), _Handler)
        self.model = model


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        self._send(Reply(404))

    def do_POST(self) -> None:
        try:
            request = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))))
        except ValueError:
            self._send(Reply(400))
        else:
            self._send(self.server.model.answer(self.path.partition("?")[0], self.headers, request))

    def log_message(self, format: str, *args: Any) -> None:
        """The terminal belongs to the command."""

    def _send(self, reply: Reply) -> None:
        body = reply.body.encode()
        self.send_response(reply.status)
        self.send_header("Content-Type", reply.content_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
