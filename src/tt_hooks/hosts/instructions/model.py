"""What becomes of a file of instructions."""

from collections.abc import Callable, Collection, Mapping
from enum import Enum
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from tt_hooks.findings import Finding

Coverage = Callable[[Path], bool]
"""Whether instructions concern a file."""


class When(Enum):
    """Soonest first."""

    START = "start"
    TOUCH = "touch"
    NEVER = "never"

    @property
    def rank(self) -> int:
        return list(When).index(self)


class Load(NamedTuple):
    path: Path
    """As the host finds it, which may be a link."""
    when: When
    reason: str
    size: int
    covers: Coverage
    cut_at_line: int | None = None
    """The first line that does not arrive whole."""


class Given(NamedTuple):
    loads: list[Load]
    faults: list[Finding]
    """Only for text that was evidently meant to arrive."""


class View(NamedTuple):
    """What to take into account."""

    files: Collection[Path] = ()
    """The project's documents, among which nested instructions are looked for."""
    is_shared: bool = False
    """Whether only the repository counts, and nothing of this machine."""
    nested_by_tt: bool = False
    """Whether tt's hooks deliver the nested files that the host leaves out."""
    planned: Mapping[Path, bytes] = MappingProxyType({})
    """Content that is yet to be written, by real path."""


def everything(_file: Path) -> bool:
    return True


def below(folder: Path) -> Coverage:
    return lambda file: file.is_relative_to(folder)
