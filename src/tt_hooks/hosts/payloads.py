"""Everything that a host may send to a hook, and what else a hook's script can count on."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum

OTHER_KEYS = "*"


class Field(Enum):
    TEXT = "any text, number or switch"
    ANY = "anything, with any keys"
    ABSENT = "never sent"


Shape = Mapping[str, "Shape"] | Field | str | bool
"""A payload, or a part of one. Text and switches stand for themselves, and OTHER_KEYS for every key not listed."""


def keys(names: str, kind: Field = Field.TEXT) -> dict[str, Shape]:
    return dict.fromkeys(names.split(), kind)


@dataclass(frozen=True, kw_only=True)
class ScriptRules:
    payload: Callable[[str, str], Mapping[str, Shape]]
    """For an event and a tool's name: every key that any version sends, however rarely."""
    event_key: str
    """The key of an answer that names the event, if there is one."""
    tool_key: str
    repeat_key: str
    """The switch that says that a hook has already kept the agent from stopping."""
    needs_path: tuple[str, ...] = ()
    """Those on which a hook must print a path."""
    missing_devices: tuple[str, ...] = ()
    answer_examples: Mapping[str, object] = field(default_factory=dict)
    """A valid value for each key of an answer that does not take just any text."""
    context_key: str
    """Where in an answer text for the model goes."""
    instead: Mapping[str, str] = field(default_factory=dict)
    """For keys that scripts often expect, what to do."""
