"""What passes between a host and a hook: payloads in, and output that the host reads by its own rules."""

from pathlib import Path
from typing import Any, NamedTuple, Protocol

from packaging.version import Version

from tt_hooks.hosts.model import RegisteredHook


class SampleSession(NamedTuple):
    """The made-up session that sample payloads describe."""

    session: str
    cwd: Path
    transcript: Path
    file: Path
    text: str
    """What the user, the files and the tools say."""


class ParsedOutput(NamedTuple):
    """What the host makes of a hook's output."""

    block_reason: str | None = None
    """The hook's reason for blocking, denying or asking to continue."""
    invalid_because: str | None = None
    """Why the host rejects or ignores the output."""
    over_limit: str | None = None
    """By how much its context is over the cap."""


class HookIO(Protocol):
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

    def payload(self, event: str, subject: str, sample: SampleSession) -> dict[str, Any] | None:
        """`subject` is what the matcher was tried on. None where no harmless sample exists."""

    def continued(self, payload: dict[str, Any]) -> dict[str, Any]:
        """The payload of the next stop, after a hook has made the agent go on."""

    def read(self, hook: RegisteredHook, stdout: str, version: Version) -> ParsedOutput: ...
