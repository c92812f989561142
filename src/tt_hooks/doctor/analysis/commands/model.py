"""What is known while a command is followed, and what is learnt from following it."""

import os
from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from tt_hooks.doctor.analysis.commands.budget import LENGTH_LIMIT, OverBudgetError
from tt_hooks.findings import Fix, Id
from tt_hooks.platform.shells import Dialect

Exit = int | None
"""A command's exit status; None where only running it would tell."""
Span = tuple[int, int]

_ONLY_TALKS = ("echo", "printf", "cat")


class Word(NamedTuple):
    """A value after expansion. Where it is not known, `text` keeps the spelling of the unknown part."""

    text: str
    known: bool = True
    unset: tuple[str, ...] = ()
    """Variables that went into it empty, or that nothing expanded."""
    cwd_dependent: bool = False
    """Whether it changes with the folder that the session is in."""
    cut_from: str | None = None
    """The whole value, where the shell split it and this is the first field."""
    span: Span = (0, 0)
    vanished: bool = False
    """Set where the shell passes no argument at all."""


UNKNOWN = Word("", known=False)


def joined(words: Iterable[Word], separator: str = "") -> Word:
    parts = list(words)
    if sum(len(word.text) for word in parts) > LENGTH_LIMIT:
        raise OverBudgetError(f"a value in it grows past {LENGTH_LIMIT:,} characters")
    return Word(
        separator.join(word.text for word in parts),
        all(word.known for word in parts),
        tuple(dict.fromkeys(name for word in parts for name in word.unset)),
        any(word.cwd_dependent for word in parts),
    )


class Reach(IntEnum):
    """How surely the shell gets to a command."""

    CERTAIN = 0
    CONDITIONAL = 1
    FALLBACK = 2
    """Only if something before it fails."""
    GUARDED = 3
    """Never, since a test for a file or a program says no."""


@dataclass
class Problem:
    id: Id
    cause: str
    """A sentence without its full stop."""
    fix: Fix
    stops: bool = True
    """False where the command starts all the same."""
    path: str | None = None
    """The file, or the variable, that it is about."""
    span: Span | None = None
    reach: Reach = Reach.CERTAIN
    tolerated: bool = False
    """Whether the command goes on to something else, or to success, when this fails."""
    muted: bool = False
    """Whether its error message is thrown away."""
    harmless: bool = False
    depends_on_machine: bool = False
    """Whether only some Windows machines have this fault."""
    outputs: list[str] = field(default_factory=list)
    """What the shell itself prints whenever it meets this, for each branch around it."""


@dataclass(frozen=True)
class Call:
    """One piece of work, with the wrappers and interpreters around it taken off."""

    target: str
    arguments: tuple[str, ...] = ()
    folder: str | None = None
    """None for the session's own folder or the project's root."""
    reach: Reach = Reach.CERTAIN


@dataclass
class Trace:
    problems: list[Problem] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    settings: list[str] = field(default_factory=list)
    """Variables given to the calls, and files that their output goes to."""
    scripts: list[str] = field(default_factory=list)
    shebangs: dict[str, str] = field(default_factory=dict)
    """The interpreter that each directly started script names."""
    paths: list[str] = field(default_factory=list)
    """Every value that the command treats as a path."""
    unquoted: list[tuple[str, str]] = field(default_factory=list)
    """Each path that was expanded outside quotes, and the word that it went into."""
    unknowns: list[str] = field(default_factory=list)
    """Why parts of it could not be judged."""
    unset: list[str] = field(default_factory=list)
    expected_unset: set[str] = field(default_factory=set)
    """Variables that the command itself checks for emptiness."""
    probed_unset: set[str] = field(default_factory=set)
    """Unset variables in paths that it tests before use."""
    asks_for_system: bool = False
    probe_failed: bool = False
    lacks_repository: bool = False
    """Whether it asked git for the project's root outside any repository."""
    branches: bool = False
    """Whether what it does depends on a test that only a real event would settle."""
    chosen_exits: list[Exit] = field(default_factory=list)
    """Each status that it may get to set by itself, as opposed to passing on a program's."""
    status: Exit = None

    @property
    def does_work(self) -> bool:
        return any(os.path.basename(call.target) not in _ONLY_TALKS for call in self.calls)


@dataclass
class State:
    """The shell at one point in the command."""

    dialect: Dialect | None
    """None where the host starts the program itself."""
    inherited: Mapping[str, str]
    cwd: Word
    assigned: dict[str, Word | None] = field(default_factory=dict)
    functions: frozenset[str] = frozenset()
    reach: Reach = Reach.CERTAIN
    opaque: bool = False
    """Whether code that we have not read may have set variables, PATH among them."""
    files_changed: bool = False
    """Whether an earlier step, such as a build, may have made any file."""
    touched: frozenset[str] = frozenset()
    """Paths that earlier steps make or change by name."""
    errexit: bool = False
    muted: bool = False
    exited: bool = False
    depth: int = 0
    bash3: Path | None = None
    """The shell, where it is macOS's old bash."""

    def fork(self) -> "State":
        twin = copy(self)
        twin.assigned = dict(self.assigned)
        return twin

    def lookup(self, name: str) -> Word | None:
        if name in self.assigned:
            return self.assigned[name]
        if name == "PWD":
            return self.cwd
        return Word(self.inherited[name]) if name in self.inherited else None

    def absorb(self, branch: "State") -> None:
        """Forgets whatever a branch that may or may not have run has changed."""
        if branch.exited:
            self.reach = max(self.reach, Reach.CONDITIONAL)
            return
        for name, value in branch.assigned.items():
            if value != self.lookup(name):
                self.assigned[name] = UNKNOWN
        if branch.cwd != self.cwd:
            self.cwd = UNKNOWN
        self.functions |= branch.functions
        self.opaque |= branch.opaque
        self.share_files(branch)

    def share_files(self, child: "State") -> None:
        self.files_changed |= child.files_changed
        self.touched |= child.touched

    def may_have_changed(self, path: str) -> bool:
        return self.files_changed or any(f"{made}/".startswith(f"{path}/") for made in self.touched)


def record(trace: Trace, state: State, problem: Problem) -> None:
    problem.reach, problem.muted = state.reach, state.muted
    if state.depth:
        problem.span = None
    trace.problems.append(problem)
