"""What passes between a host and a hook: payloads in, and an answer that the host reads by its own rules."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from packaging.version import Version

from tt_hooks.hosts.actions import Action, ToolCall
from tt_hooks.hosts.answers import Answer, Decision, Outcome, strongest
from tt_hooks.hosts.model import RegisteredHook

Payload = Mapping[str, Any]


class SampleSession(NamedTuple):
    """The made-up session that sample payloads describe."""

    session: str
    cwd: Path
    transcript: Path
    """In a folder that is removed afterwards."""
    file: Path
    text: str
    """What the user, the files and the tools say."""


class HookIO(Protocol):
    """A host subclasses this. What has a body here is optional."""

    tools: tuple[str, ...]
    """Those for which there are samples, the commonest first."""
    agent_type: str
    """A kind of subagent to name in samples."""
    waits_for_output: bool
    """Whether a child that keeps the hook's output open holds up the host."""
    blocks_without_reason: bool
    """Whether exit status 2 blocks even with nothing on stderr."""
    reads_failed_hooks: bool
    """Whether it acts on the output of a hook that exits with another error."""
    runs_in_untrusted_folders: bool
    """Whether the user's own hooks run in a folder that they have not trusted."""
    payload_ending: bytes = b""
    uses_sockets: bool = False
    """Whether a hook's standard streams are sockets, which cannot be opened again by name."""

    def judge(self, hook: RegisteredHook, answer: Answer, version: Version, fails_closed: bool = False) -> Outcome:
        """What the host does with one hook's answer. `fails_closed` is that of its `Launch`."""

    def decide(self, outcomes: Sequence[Outcome]) -> Decision:
        """What it does with those of all the hooks of one event."""
        return strongest(outcomes)

    def heard(self, event: str, outcomes: list[Outcome]) -> list[Outcome]:
        """What is left of each outcome, given in running order, once it has joined them."""
        return outcomes

    def respelt(self, event: str, payload: Payload) -> dict[str, Payload]:
        """Other names under which hooks get the same event, each with its payload."""
        return {}

    def payload(
        self, event: str, subject: str, sample: SampleSession, call: ToolCall | None = None
    ) -> dict[str, Any] | None:
        """`subject` is what the matcher was tried on. None where there is no `call` and no harmless sample."""

    def calls(self, action: Action, sample: SampleSession) -> list[ToolCall]:
        """Each way in which its agent can run a command, edit, read or call an MCP tool, the likeliest first."""

    def describes(self, payload: Payload) -> tuple[str, str]:
        """The event of a payload and the subject for matchers, each empty where it has none."""

    def continued(self, payload: dict[str, Any]) -> dict[str, Any]:
        """The payload of the next stop, after a hook has made the agent go on."""

    def transcript(self, sample: SampleSession) -> list[dict[str, Any]]:
        """The records of a session with one prompt and one reply."""
        return []

    def meets_condition(self, hook: RegisteredHook, payload: Payload, sample: SampleSession) -> bool:
        return True

    def payload_caveat(self, payload: Payload, script: str) -> str | None:
        """What a script with this text evidently looks for in the payload, and will not find."""
        return None

    def read(self, hook: RegisteredHook, stdout: str, version: Version) -> Outcome:
        """What it does with a hook that prints this and exits 0."""
        return self.judge(hook, Answer(0, stdout), version)
