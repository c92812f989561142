"""A hook that tt writes."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Command:
    """One piece of work, spelled for each way in which a host can start it."""

    posix: str
    windows: str
    """For PowerShell. tt's own is valid in cmd as well, which a host uses where it finds no PowerShell."""
    argv: tuple[str, ...] | None = None
    """For hosts with exec form; None where the work needs a shell."""


@dataclass(frozen=True)
class Hook:
    name: str
    """With the event, this identifies the hook from one install to the next."""
    event: str
    matcher: str | None
    command: Command
    timeout: int
    is_labelled: bool = False
    """Whether the entry carries the name, for a command whose text does not give it away."""
    guest_command: Command | None = None
    """For the other agent that loads the host's file."""
    first_form: "Hook | None" = None
    """As tt's first release wrote it."""
