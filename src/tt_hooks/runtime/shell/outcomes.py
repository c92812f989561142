"""Tells from a script's exit status how one command in it ended.

The script is followed on an assumption about that command. If it must fail whenever the command does, then its success
proves the command's. A pipe or an `|| true` breaks that link, and the outcome is unknown.
"""

from .. import paths
from . import MAX_LENGTH, grammar
from .builtins import Shell
from .calls import comparable, is_call_of, launched_by
from .effects import Effects, Input, Result, Status
from .nodes import UNKNOWN, UNMARK, Chain, Command
from .walker import Walker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

PASS, FAIL, UNSURE = "pass", "fail", "unknown"


def plain_words(text: str) -> list[str]:
    """The words of one command without operators, variables or redirections. Empty for any other text."""
    try:
        script = grammar.parse(text)
    except RecursionError:
        return []
    if not isinstance(script, Chain) or len(script.links) != 1:
        return []
    command = script.links[0][1]
    if not isinstance(command, Command) or command.assignments:
        return []
    if not all(isinstance(part, str) for word in command.words for part in word):
        return []
    return ["".join(map(str, word)).translate(UNMARK) for word in command.words]


class Script:
    """A shell call that has ended with `outcome`. `is_inside` tells whether a folder belongs to the project."""

    def __init__(
        self, text: str, folder: str, outcome: str, powershell: bool, is_inside: "Callable[[str], bool]"
    ) -> None:
        self.text, self.folder, self.outcome = text, paths.normal(folder), outcome
        self.powershell, self.is_inside = powershell, is_inside
        self._lowered = text.lower()

    def outcome_of(self, commands: list[list[str]]) -> str | None:
        """How it went for the calls that start with the words of one of these commands. None if there was none."""
        wanted = [words for words in map(comparable, commands) if words[0] in self._lowered]
        if not wanted:
            return None
        if len(self.text) > MAX_LENGTH:
            return UNSURE
        failing = _Trial(self, wanted, False)
        status = failing.follow(self.text)
        if failing.is_in_doubt or failing.gave_up:
            return UNSURE
        if not failing.has_run:
            return None
        passing = _Trial(self, wanted, True)
        could_succeed = passing.follow(self.text)
        if self.outcome == PASS and status is False and not passing.is_in_doubt:
            return PASS
        if self.outcome == FAIL and could_succeed and passing.has_run and not passing.may_fail_later:
            return FAIL
        return UNSURE


class _NoFacts(Effects):
    def missing(self, path: str) -> Status:
        """The hook runs afterwards, and not always where the script began, so a missing file proves nothing."""
        return None


class _Trial(Walker):
    """Follows a script as if each wanted command ended with the `assumed` status."""

    def __init__(self, script: Script, wanted: list[list[str]], assumed: bool) -> None:
        super().__init__(Shell(script.folder, script.powershell), _NoFacts(""))
        self._script, self._wanted, self._assumed = script, wanted, assumed
        self.has_run = self.is_in_doubt = self.may_fail_later = self._may_have_left = False

    def _call(self, words: list[str], stdin: Input | None) -> Result:
        self._effects.spend(len(words) + len(self._wanted))
        # Claude Code runs a script where `set -e` has no effect, so nothing is concluded from it.
        self._shell.stops_on_error = False
        call = comparable(words)
        if words[0] not in self._shell.functions:
            if any(is_call_of(call, command) for command in self._wanted):
                return self._wanted_call()
            if launched := launched_by(call[0], words[1:]):
                return self._call(launched, stdin)
        self._note_doubts(call)
        result = super()._call(words, stdin)
        self._shell.stops_on_error = False
        if self._assumed and result.status is None:
            # What came before must have let the command start. What came after may be what failed.
            self.may_fail_later |= self.has_run
            return Result(True, result.output)
        return result

    def _wanted_call(self) -> Result:
        folder = self._shell.folder
        self.is_in_doubt |= self._may_have_left or not (UNKNOWN in folder or self._script.is_inside(folder))
        self.has_run = True
        return Result(self._assumed)

    def _note_doubts(self, call: list[str]) -> None:
        name = call[0]
        if name in ("exit", "return"):
            self._may_have_left |= len(call) == 1 or call[1] == "0" or not call[1].isdigit()
        elif name == "trap":
            self._may_have_left |= any("exit" in word for word in call[1:2])
        elif name in ("apply_patch", "applypatch"):
            self.is_in_doubt |= self.has_run
        elif UNKNOWN in name:
            self.is_in_doubt |= any(command[0] in call for command in self._wanted)
