"""Reads each host's payloads in tt's terms. Only the modules of this package spell a host's events, fields and tools.

A host is one module, with a subclass of `Adapter` under the name `ADAPTER`, and one line in `ADAPTERS`. That module
loads at every event, so what only some events need goes into helpers that it imports late.
"""

from .. import system
from ..jsontext import Fields
from ..payload import Payload, named_event
from ..storage import RefusedError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

ADAPTERS = {
    "claude-code": "claude",
    "codex": "codex",
    "copilot": "copilot",
    "gemini": "gemini",
}
"""The module of each host, by the name that its hook command passes."""

STATUS_LINE_HOST = "claude-code"
"""The status line's command names no host."""

# Roles: what an event is for, whatever a host calls it.
SESSION_START = "session-start"
PROMPT = "prompt"
BEFORE_TOOL = "before-tool"
PERMISSION = "permission"
AFTER_TOOL = "after-tool"
TOOL_FAILED = "tool-failed"
SUBAGENT_START = "subagent-start"
SUBAGENT_STOP = "subagent-stop"
BEFORE_COMPACT = "before-compact"
STOP = "stop"
SESSION_END = "session-end"
OTHER = "other"

# Why a session starts.
STARTUP, RESUME, CLEAR, FORK, COMPACT = "startup", "resume", "clear", "fork", "compact"


class Adapter:
    """One payload of one host. A host supplies the first five methods; the defaults of the rest mean "not known"."""

    LABELS: tuple[str, ...]
    """Every name under which the host's events are recorded, the usual one first."""
    HELPERS: tuple[str, ...] = ()
    """The modules of this package that it imports late, for the probe to load."""
    TRANSCRIPTS: tuple[str, ...] = ()
    """Globs below the host's folder for the transcripts of a `{session}`."""
    CONTEXT_TAGS: tuple[str, ...] = ()
    """The tags in which the host wraps a hook's output."""
    NESTED_INSTRUCTIONS: tuple[str, ...] = ()
    """The files that it never loads from below the starting folder. In each folder the first that exists counts."""
    REPEATS_SESSION_END = False

    def __init__(self, payload: Payload) -> None:
        self.payload = payload

    def role(self) -> str | None:
        """None if the payload is no event."""
        raise NotImplementedError

    def session(self) -> str:
        raise NotImplementedError

    def folder(self) -> str:
        """The agent's working folder, as `project.full_path` gives it."""
        raise NotImplementedError

    def activity(self) -> list[Fields]:
        """The journal's events for a prompt or a tool call, with absolute paths."""
        raise NotImplementedError

    def reply(self, context: str) -> str:
        """The output that gives the model this text. At a stop, it also makes the agent go on."""
        raise NotImplementedError

    def events(self) -> list[Fields]:
        """The journal's events for any payload."""
        role = self.role()
        if role == SESSION_START:
            reason = self.start_reason()
            if reason == COMPACT:
                return []
            return [{"kind": "session-start", "source": reason if reason in (STARTUP, RESUME, CLEAR, FORK) else OTHER}]
        if role == SUBAGENT_START:
            return named_event("agent", self.persona())
        if role == STOP:
            return [{"kind": "stop"}]
        if role == SESSION_END:
            return [{"kind": "session-end"}]
        return self.activity()

    def trusts(self, root: str, data: str) -> bool:
        """Whether the user has told the host to trust this checkout. `data` is tt's folder, for a cache."""
        return False

    def start_reason(self) -> str:
        return OTHER

    def prompt(self) -> str:
        """The text to match notes against."""
        return ""

    def subagent(self) -> str:
        """The id of the subagent that caused the event."""
        return ""

    def persona(self) -> str:
        """The name of the subagent that is starting."""
        return ""

    def command(self) -> str:
        """The text of a shell call."""
        return ""

    def command_folder(self) -> str:
        """Where a shell call ran. It is asked after `activity`."""
        return self.folder()

    def is_powershell(self) -> bool:
        """Whether a shell call is written in PowerShell."""
        return system.WINDOWS

    def mcp_tool(self) -> str:
        """The name of an MCP call's tool, without its server's."""
        return ""

    def tool_output(self) -> str:
        return ""

    def is_final_stop(self) -> bool:
        """Whether the agent has finished, could write a file, and is not already going on because of a hook."""
        return False

    def is_attended(self) -> bool:
        """Whether a person, and no script, surely reads this turn's answer."""
        return False

    def token_price(self) -> float | None:
        """From a status line's payload: the session's dollars for each token of the kind that `spent_tokens` counts."""
        return None

    def failed_runs(self, limit: int) -> tuple[int, bool] | None:
        """From a status line's payload: how often hooks failed in the session, and whether that covers all of it.

        At most `limit` bytes are read.
        """
        return None

    @classmethod
    def label(cls) -> str:
        """Which of `LABELS` holds in this process."""
        return cls.LABELS[0]

    @staticmethod
    def spent_tokens(transcript: "Iterable[bytes]") -> int:
        return 0


def adapter_of(host: str) -> type[Adapter]:
    if host not in ADAPTERS:
        raise RefusedError("the hook's command names a host that this version of tt does not know")
    adapter: type[Adapter] = load(ADAPTERS[host])["ADAPTER"]  # type: ignore[assignment]
    return adapter


def load(module: str) -> dict[str, object]:
    """The names in a module of this package. `importlib` would take longer to load than the module."""
    return vars(__import__(module, globals(), level=1))


def labels(host: str) -> tuple[str, ...]:
    """Every label that a host's events can have."""
    return adapter_of(host).LABELS if host in ADAPTERS else (host,)
