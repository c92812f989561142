"""Finds the files that a command names, and says why one cannot be used."""

import os
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tt_hooks.doctor.analysis.commands.budget import Budget
from tt_hooks.doctor.analysis.commands.model import UNKNOWN, Problem, State, Trace, Word, joined, record
from tt_hooks.doctor.analysis.commands.programs import SCRIPT_NAME
from tt_hooks.doctor.analysis.commands.system import System
from tt_hooks.doctor.analysis.commands.variables import unset_variable
from tt_hooks.findings import Fix, Id, MakeExecutable, UnixLineEnds

WORDS_IN_A_PATH = 8
_ON_A_DRIVE = re.compile(r"[A-Za-z]:[\w/\\]")
_UNEXPANDED = re.compile(r"^~(?=[/\\]|$)|\$\{?[A-Za-z_][\w:]*\}?|\$\(.*\)|%\w+%")


@dataclass(frozen=True)
class HookPaths:
    bases: tuple[str, ...]
    """Folders that the author of a relative path may have had in mind."""
    base_spelling: str
    """How this hook can name the folder that it belongs to."""
    data_folder: Path | None
    """A plugin fills this from its own hooks, so what is absent now may be there when it is needed."""


@dataclass
class Files:
    system: System
    trace: Trace
    paths: HookPaths
    budget: Budget
    made_executable: Path | None = None

    def locate(self, word: Word, state: State) -> Word:
        """The absolute path that a word names."""
        self.budget.spend(0)
        text = word.text
        if not self.system.is_posix and state.dialect and text.startswith("/"):
            # Git Bash has its own root, in which only the drives are ours to see.
            text, is_on_drive = re.subn(r"^/([A-Za-z])/", r"\1:/", text)
            if not is_on_drive:
                return UNKNOWN
        if os.path.isabs(text) or not text:
            return Word(text, word.known, word.unset, word.cwd_dependent)
        return joined([state.cwd, Word(text.removeprefix("./"), word.known, word.unset)], os.sep)

    def touch(self, words: Sequence[Word], state: State) -> None:
        state.touched |= {self.locate(word, state).text for word in words}

    def find_program(self, name: str, state: State) -> str | None:
        search = state.lookup("PATH") or Word(os.defpath)
        if "PATH" not in state.assigned:
            return self.system.which(name, search.text)
        folders = (os.path.join(state.cwd.text, os.path.expanduser(part)) for part in search.text.split(os.pathsep))
        return self.system.which(name, os.pathsep.join(folders))

    def sees_every_program(self, state: State) -> bool:
        in_git_bash = not self.system.is_posix and state.dialect is not None
        return not (state.opaque or state.files_changed or in_git_bash) and (state.lookup("PATH") or Word("")).known

    def require(self, words: Sequence[Word], state: State, kind: str, suffixes: Sequence[str] = ()) -> Word | None:
        """The script, program or folder that the first word names; None, with the cause on record, if it is absent."""
        word, place = words[0], self.locate(words[0], state)
        self.trace.paths.append(word.text)
        if not place.known:
            self.trace.unknowns.append(f"the path {word.text} is known only when the hook runs")
            return UNKNOWN
        found = next((place.text + end for end in ("", *suffixes) if self.system.exists(place.text + end)), None)
        if not (found and kind == "folder" and not word.cut_from) and self.report_split(words, state):
            return None
        if found and word.text:
            if place.cwd_dependent and state.cwd.unset:
                self.report_unset(state.cwd, state, stops=False)
            elif place.cwd_dependent and kind != "folder":
                self._relative(word, state, f"works only while the session is in {self.system.cwd}", False)
            return Word(found, cwd_dependent=place.cwd_dependent)
        is_own_data = self.paths.data_folder and Path(place.text).is_relative_to(self.paths.data_folder)
        if (is_own_data or state.may_have_changed(place.text)) and not place.unset:
            self.trace.unknowns.append(f"an earlier step may create {word.text}")
            return UNKNOWN
        self._explain_absence(word, place, state, kind)
        return None

    def report_split(self, words: Sequence[Word], state: State, stops: bool = True) -> bool:
        """Whether the first word is only the start of a path with a space in it."""
        first = words[0]
        if state.dialect is None or not first.known or not (first.cut_from or "/" in first.text):
            return False
        if not first.cut_from and (len(words) == 1 or self.system.is_file(self.locate(first, state).text)):
            return False
        for count in range(2, min(len(words), WORDS_IN_A_PATH) + 1):
            whole = joined(words[:count], " ")
            place = self.locate(whole, state).text
            through_a_space = os.path.dirname(place) if "/" in words[count - 1].text else ""
            if whole.known and (self.system.exists(place) or self.system.is_folder(through_a_space)):
                return self._split(whole.text, (first.span[0], words[count - 1].span[1]), state, stops)
        cut = first.cut_from
        if cut and self.system.exists(_up_to_the_space(cut[max(cut.find("/"), 0) :])):
            return self._split(cut, first.span, state, stops)
        return False

    def report_unset(self, word: Word, state: State, stops: bool = True) -> None:
        record(self.trace, state, unset_variable(word.unset[0], stops))

    def check_argument(self, words: Sequence[Word], state: State) -> None:
        """The first word is some program's to interpret, so only a path that was mangled on its way is a fault."""
        word = words[0]
        if not (word.cut_from or os.path.isabs(word.text)) or self.report_split(words, state, stops=False):
            return
        if word.unset and not self.trace.expected_unset.intersection(word.unset):
            top = os.sep + word.text.lstrip("/").partition("/")[0]
            if not self.system.exists(top):
                self.report_unset(word, state, stops=False)

    def is_runnable(self, path: str, state: State) -> bool:
        if self.system.is_folder(path):
            problem = Problem(Id.PROGRAM_MISSING, f"{path} is a folder, not a program", Fix("Name the program in it."))
        elif Path(os.path.normpath(path)) == self.made_executable:
            return True
        elif self.system.is_posix and not self.system.is_executable(path) and not state.may_have_changed(path):
            fix = Fix("Give it the run bit.", f"chmod +x {shlex.quote(path)}", MakeExecutable(Path(path)))
            problem = Problem(Id.SCRIPT_NOT_EXECUTABLE, f"{path} is not executable", fix, path=path)
        else:
            return True
        record(self.trace, state, problem)
        return False

    def report_crlf(self, path: str, state: State) -> None:
        fix = Fix("Save it with LF line ends; `eol=lf` in .gitattributes keeps them.", repair=UnixLineEnds(Path(path)))
        record(self.trace, state, Problem(Id.SCRIPT_CRLF, f"{path} has Windows line ends", fix, path=path))

    def _explain_absence(self, word: Word, place: Word, state: State, kind: str) -> None:
        if place.unset:
            self.report_unset(place, state)
        elif literal := _UNEXPANDED.search(word.text):
            if state.dialect is None:
                why, text = (
                    "no shell reads a program and its list of arguments",
                    "Write the path out in full.",
                )
            else:
                why, text = "the shell takes it literally here", 'Write variables as "$NAME", and ~ as "$HOME".'
            record(self.trace, state, Problem(Id.VARIABLE_UNSET, f"{literal[0]} is not expanded: {why}", Fix(text)))
        elif self.system.is_posix and _ON_A_DRIVE.match(word.text):
            fix = Fix(f"Start the path with {self.paths.base_spelling}.")
            cause = f"{word.text} is a path on Windows, which this system does not have"
            record(
                self.trace, state, Problem(Id.PROGRAM_MISSING if kind == "program" else Id.SCRIPT_MISSING, cause, fix)
            )
        elif self.trace.lacks_repository and word.cwd_dependent and word.text.startswith("/"):
            cause = f"{self.system.cwd} is in no git repository, so `git rev-parse` leaves only the path {word.text}"
            fix = Fix("Work in a clone of the repository, or make this folder one.", "git init")
            record(self.trace, state, Problem(Id.SCRIPT_MISSING, cause, fix))
        elif place.cwd_dependent and (base := self._base_holding(place.text)):
            self._relative(word, state, f"is in {base}, but the hook runs in {self.system.cwd}", True)
        elif original := self.system.in_main_checkout(place.text):
            # Without a path, so that no repair removes a hook that works in the main checkout.
            cause = f"The {kind} {os.path.normpath(place.text)} is in the main checkout, but not in this worktree"
            fix = Fix(f"Commit {original} to this branch, or build or copy it here.")
            record(self.trace, state, Problem(Id.SCRIPT_MISSING, cause, fix))
        else:
            path = os.path.normpath(place.text)
            is_program = kind == "program" and not SCRIPT_NAME.fullmatch(path)
            problem = Problem(
                Id.PROGRAM_MISSING if is_program else Id.SCRIPT_MISSING,
                f"The {'script' if kind == 'program' and not is_program else kind} {path} does not exist",
                Fix("Restore it, or correct the path."),
                path=None if place.cwd_dependent or kind == "folder" else path,
            )
            record(self.trace, state, problem)

    def _base_holding(self, path: str) -> str | None:
        relative = path.removeprefix(self.system.cwd + os.sep)
        return next((base for base in self.paths.bases if self.system.exists(os.path.join(base, relative))), None)

    def _relative(self, word: Word, state: State, trouble: str, stops: bool) -> None:
        fix = Fix(f"Start the path with {self.paths.base_spelling}.")
        record(self.trace, state, Problem(Id.PATH_RELATIVE, f"The relative path {word.text} {trouble}", fix, stops))

    def _split(self, path: str, span: tuple[int, int], state: State, stops: bool) -> bool:
        self.trace.paths.append(path)
        cause, fix = f"The shell cuts {path} at its space", Fix("Put the path in double quotes.")
        record(self.trace, state, Problem(Id.PATH_UNQUOTED, cause, fix, stops, path, span))
        return True


def _up_to_the_space(path: str) -> str:
    """The path as far as the end of the first name that has a space in it."""
    return re.sub(r"(\s[^/]*)/.*", r"\1", path, flags=re.DOTALL)
