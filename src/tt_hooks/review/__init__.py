"""`tt check --base`: what a branch changes for the agents, what it can affect, and who knows that code."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from tt_hooks.doctor.accepted.branch import since_base
from tt_hooks.doctor.accepted.comparing import Difference
from tt_hooks.doctor.inventory import unanalysed_files, unparseable_files
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.hosts.definitions import belongs_to_skill
from tt_hooks.hosts.instructions import instructions_among
from tt_hooks.learnings.changes import Changes
from tt_hooks.review.authors import Author, who_knows
from tt_hooks.review.declared import DeclaredCommands, declared_commands
from tt_hooks.review.dependents import Reach, reach_of

_Part = TypeVar("_Part")


@dataclass(frozen=True)
class Review:
    hooks: list[Difference] | None
    instructions: list[str]
    reach: Reach
    authors: list[Author] | None
    not_checked: dict[str, str]
    """The reason, for each part that is missing or incomplete."""
    declared: DeclaredCommands


def review_of(environment: Environment, changes: Changes) -> Review:
    not_checked: dict[str, str] = {}

    def attempt(name: str, part: Callable[[], _Part]) -> _Part | None:
        try:
            return part()
        except TtError as error:
            not_checked[name] = " ".join(filter(None, (str(error), error.hint)))
            return None

    hooks = attempt("hooks", lambda: since_base(environment, changes.start, ()))
    for context in hooks.contexts if hooks else ():
        for file in (*unparseable_files(context), *unanalysed_files(context)):
            not_checked["hooks"] = f"{file} could not be read in full. tt doctor says why."
    authors = attempt("authors", lambda: who_knows(environment, changes))
    loaded = instructions_among(environment, changes.files)
    instructions = [path for path in changes.files if path in loaded or belongs_to_skill(path)]
    reach = reach_of(environment, changes.files)
    declared = declared_commands(hooks.contexts) if hooks and hooks.differences else {}
    return Review(hooks.differences if hooks else None, instructions, reach, authors, not_checked, declared)
