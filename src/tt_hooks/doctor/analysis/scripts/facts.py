"""What is given before a script is read, and what reading it finds. Each fact has its place and its conditions."""

import sys
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from .values import Constant, Place, Read, Relation, Value, When

Stream = Literal["stdout", "stderr"]


class Setting(NamedTuple):
    """Where the hook starts."""

    folder: str
    variables: Mapping[str, str]
    is_installed: Callable[[str], bool]
    """Whether a program of this bare name is on the hook's PATH."""
    varying: Collection[str] = ()
    """Variables that are set, to a value that is not known."""
    sh_is_dash: bool = False
    passes_argument: bool = False
    """Whether to suppose that a script without arguments is given the payload as one."""
    platform: str = sys.platform
    steps: int = 60_000
    """How much work to do before giving up."""


def with_every_program(setting: Setting) -> Setting:
    return setting._replace(is_installed=lambda name: True)


class Comparison(NamedTuple):
    """A payload key is held against a literal."""

    path: tuple[str, ...]
    relation: Relation
    pattern: Constant
    at: Place
    when: When
    printed_as: str | None = None
    """Set where a shell compares it, as in `Read`."""


class Start(NamedTuple):
    program: str
    is_missing: bool
    is_probe: bool
    """Whether the script only asks if the program is there."""
    is_tested: bool
    """Whether a shell goes on to something else if it fails."""
    at: Place
    when: When


class FileAccess(NamedTuple):
    path: str | None
    """None where it is computed."""
    mode: Literal["read", "write", "append"]
    at: Place
    when: When


@dataclass(eq=False)
class Output:
    stream: Stream
    text: Value
    at: Place
    when: When


class Ending(NamedTuple):
    """One way out of the hook."""

    status: int | None
    at: Place | None
    """None where the script did not choose the status: it ran to its end, or crashed."""
    when: When
    outputs: tuple[Output, ...]
    """All that may have been printed on the way, in order."""


class Gap(NamedTuple):
    """Something that could not be followed."""

    reason: str
    at: Place
    when: When = ()
    takes_payload: bool = False
    hides_code: bool = False
    """Whether a part of the script itself was skipped, which might do anything."""
    may_crash: bool = False


@dataclass
class Facts:
    files: list[str] = field(default_factory=list)
    keys: list[Read] = field(default_factory=list)
    supplied: set[tuple[str, ...]] = field(default_factory=set)
    """Keys that the script puts into the payload itself."""
    variables: list[Read] = field(default_factory=list)
    comparisons: list[Comparison] = field(default_factory=list)
    starts: list[Start] = field(default_factory=list)
    accesses: list[FileAccess] = field(default_factory=list)
    outputs: list[Output] = field(default_factory=list)
    exits: list[tuple[int, Place, When]] = field(default_factory=list)
    """Each status that some process chooses, whether or not the hook ends with it."""
    endings: list[Ending] = field(default_factory=list)
    calls: list[When] = field(default_factory=list)
    """The conditions of every call and command, to tell how much of the script hangs on one."""
    gaps: list[Gap] = field(default_factory=list)
    second_reads: list[tuple[Place, When]] = field(default_factory=list)
    """Where it parses stdin after something else has used that up."""
    bashisms: list[tuple[str, Place, When]] = field(default_factory=list)
    may_want_argument: bool = False
    is_cut_short: bool = False
    """Whether reading stopped at a limit, so that the other facts prove nothing."""
