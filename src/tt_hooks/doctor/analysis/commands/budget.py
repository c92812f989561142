"""Ends the analysis of a command that grows as it is followed, as `a=$a$a` does."""

from dataclasses import dataclass

from tt_hooks.hosts.limits import Deadline

LENGTH_LIMIT = 20_000
MOST_WORDS = 2_000
_FOR_ONE_COMMAND = 100_000
_FOR_ALL_COMMANDS = 10_000_000


class OverBudgetError(Exception):
    """Its text says why the command was not analysed."""


@dataclass
class Budget:
    """Counts the characters that expansions and nested shells add, for one host."""

    deadline: Deadline
    _total: int = 0
    _current: int = 0

    def start_command(self) -> None:
        self._current = 0
        self.spend(0)

    def spend(self, characters: int) -> None:
        self._current += characters
        self._total += characters
        if self._current > _FOR_ONE_COMMAND:
            raise OverBudgetError(f"it expands to more than {_FOR_ONE_COMMAND:,} characters")
        if characters and self._total > _FOR_ALL_COMMANDS:
            raise OverBudgetError(f"this host's commands expand to more than {_FOR_ALL_COMMANDS:,} characters")
        if self.deadline.has_passed:
            raise OverBudgetError(self.deadline.reason)
