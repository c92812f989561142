"""What a finished hook left behind, and what its host makes of that, in terms that do not depend on the host."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple


class Answer(NamedTuple):
    status: int | None = 0
    """None when it ran out of time."""
    stdout: str = ""
    stderr: str = ""


class Decision(Enum):
    """The strongest first. On a stop, to block is to make the agent go on."""

    BLOCK = "block"
    ASK = "ask"
    ALLOW = "allow"


@dataclass(frozen=True)
class Outcome:
    decision: Decision = Decision.ALLOW
    reason: str = ""
    """What the host passes on with a block or a question."""
    context: str = ""
    """What else reaches the model."""
    error: str | None = None
    """How it failed: its exit status, or that it ran out of time."""
    invalid_because: str | None = None
    """Why the host rejects or ignores what it printed."""
    not_obeyed: str | None = None
    """Why something that is evidently a refusal stops nothing."""
    over_limit: str | None = None
    """By how much its context is over the cap."""
    blocks_by_failing: bool = False
    """Whether it is the failure that blocks, and not anything that the hook chose."""
    ends_turn: bool = False
    """Whether it ends the turn, although only once the action is done."""
    approves: bool = False
    """Whether it grants permission, so that the user is not asked."""

    @property
    def block_reason(self) -> str | None:
        return self.reason if self.decision is Decision.BLOCK else None


def strongest(outcomes: Iterable[Outcome]) -> Decision:
    decisions = {outcome.decision for outcome in outcomes}
    return next((decision for decision in Decision if decision in decisions), Decision.ALLOW)


def failure(answer: Answer) -> str | None:
    if answer.status is None:
        return "it ran out of time"
    if answer.status < 0:
        return f"it was ended by signal {-answer.status}"
    return f"it exited with status {answer.status}" if answer.status else None
