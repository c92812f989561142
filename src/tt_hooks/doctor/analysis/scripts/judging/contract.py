"""What one host sends and obeys for one event and matcher, and a way in which a script breaks with it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tt_hooks.findings import Id, Status
from tt_hooks.hosts.payloads import Shape

from ..values import Place


class Answer(NamedTuple):
    """What the host makes of what a hook printed."""

    refuses: bool = False
    defect: str | None = None


@dataclass(frozen=True)
class Contract:
    payloads: Sequence[Mapping[str, Shape]]
    """One for each tool, or other subject, that the matcher lets through."""
    read_answer: Callable[[str], Answer]
    host: str = "the host"
    """Its name in messages."""
    blocking_status: int | None = None
    """None where the event cannot be blocked."""
    needs_reason: bool = False
    """Whether that status blocks only with something on stderr."""
    reads_after_failure: bool = True
    """Whether an answer counts although the status is not 0."""
    any_failure_blocks: bool = False
    is_guard: bool = False
    """Whether a refusal keeps something from happening."""
    is_async: bool = False
    hears_plain_text: bool = False
    takes_context: bool = False
    """Whether some answer would reach the model."""
    needs_path: bool = False
    tool_key: str | None = None
    is_tool: Callable[[str], bool] = lambda name: True
    """Whether the host has a tool of this name, under any matcher."""
    aliases: Mapping[str, str] = field(default_factory=dict)
    """Names that a matcher takes for a tool, and the name that its payload has."""
    repeat_key: str | None = None
    """The switch that says that a refusal has already made the agent go on."""
    other_payloads: Sequence[Mapping[str, Shape]] = ()
    """Those of the other hooks that run the same script, whose keys it may read with good reason."""
    is_expected: Callable[[str], bool] = lambda name: False
    """Whether scripts take this variable for one that a host sets."""
    is_set_elsewhere: Callable[[str], bool] = lambda name: False
    """Whether another host or event does set it, so that a script which tests it may mean to go without."""
    missing_devices: Collection[str] = ()
    event_key: str | None = None
    """The key of an answer that repeats the event's name."""
    examples: Mapping[str, object] = field(default_factory=dict)
    """A valid value for each key of an answer that does not take just any text."""


class Fault(NamedTuple):
    id: Id
    status: Status
    at: Place
    cause: str
    """What follows "This hook", without a full stop."""
    advice: str = ""
    subject: str = ""
    """The key, variable or program that it is about."""
