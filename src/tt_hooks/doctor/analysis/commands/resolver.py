"""Follows one program from its name, through wrappers and interpreters, to the work that it does."""

import os
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tt_hooks.doctor.analysis.commands.budget import MOST_WORDS, OverBudgetError
from tt_hooks.doctor.analysis.commands.files import WORDS_IN_A_PATH, Files
from tt_hooks.doctor.analysis.commands.model import UNKNOWN, Call, Exit, Problem, Reach, State, Word, record
from tt_hooks.doctor.analysis.commands.programs import (
    SCRIPT_NAME,
    Reading,
    family,
    read_arguments,
    script_among,
    usage_of,
)
from tt_hooks.findings import Fix, Id
from tt_hooks.platform.shells import Dialect, Shell
from tt_hooks.runtime.shell.launchers import RUNNER, SHELL, WRAPPER, Usage

NOT_FOUND, NOT_RUNNABLE = 127, 126
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)
_SHELL_SHEBANG = re.compile(rb"#!.*[/ ](ba|da|z)?sh\b")
_CODE_ENDING_IN_CR = re.compile(rb"^(?![ \t]*#).*\r$", re.MULTILINE)
_MAKES_FILES = re.compile(
    r"(cp|mv|ln|install|tar|unzip|wget|make|tsc|gcc|cc) .*|curl .*(-\w*[oO]|--output)\b.*", re.DOTALL
)
_NOT_SHELL = (".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl")
_TOUCHES_FILES = ("chmod", "mkdir", "touch", "tee")
_MAKING_ARGUMENTS = frozenset({"install", "ci", "build", "sync", "venv", "clone", "pull", "checkout", "submodule"})
_TAKES_PATTERNS = frozenset({"grep", "egrep", "rg", "sed", "awk", "jq"})


@dataclass
class ProgramResolver:
    files: Files
    run_nested: Callable[[str, Shell, State], Exit]

    def start(self, words: Sequence[Word], state: State, provided: bool = False) -> Exit:
        """`provided` is for a program that a runner fetches, or finds in an environment of its own."""
        if len(words) > MOST_WORDS:
            raise OverBudgetError(f"it gives a program more than {MOST_WORDS:,} arguments")
        name = words[0]
        path = self._resolve(words, state, provided)
        if path is None or (path.known and self._is_stub(path.text, state)):
            return NOT_FOUND
        usage = usage_of(name.text)
        if path.known and (usage is None or _is_path(name.text)):
            if not self.files.is_runnable(path.text, state):
                return NOT_RUNNABLE
            if not self._shebang_holds(path.text, state):
                return NOT_FOUND
        if usage:
            return self._follow(words, usage, state)
        if path.known and _is_path(name.text):
            self.files.trace.scripts.append(path.text)
        return self._hand_over(self.files.system.real_path(path.text) if path.known else name.text, words[1:], state)

    def _hand_over(self, target: str, arguments: Sequence[Word], state: State) -> Exit:
        """A call to a program that may start another, in a way that tt does not know."""
        name = os.path.basename(target)
        if name not in _TAKES_PATTERNS and (started := script_among(arguments)):
            self.files.trace.unknowns.append(f"tt does not know whether or where {name} starts `{started}`")
        return self.call(target, arguments, state)

    def call(self, target: str, arguments: Sequence[Word], state: State) -> Exit:
        trace, texts = self.files.trace, tuple(word.text for word in arguments)
        name = os.path.basename(target)
        if name not in _TAKES_PATTERNS:
            trace.paths += texts
            for index in range(len(arguments)):
                self.files.check_argument(arguments[index : index + WORDS_IN_A_PATH], state)
        if name in _TOUCHES_FILES:
            self.files.touch(arguments, state)
        state.files_changed |= bool(
            _MAKES_FILES.fullmatch(f"{name} {' '.join(texts)}")
            or _MAKING_ARGUMENTS.intersection(texts[:3])
            or (name == "chmod" and ("-R" in texts or not all(word.known for word in arguments)))
        )
        self.record_call(target, arguments, state)
        return None

    def record_call(self, target: str, arguments: Sequence[Word], state: State) -> None:
        if state.reach is not Reach.GUARDED:
            usual = (self.files.system.cwd, self.files.system.root, os.path.dirname(target))
            folder = None if state.cwd.text in usual else state.cwd.text
            self.files.trace.calls.append(Call(target, tuple(word.text for word in arguments), folder, state.reach))

    def run_script(self, words: Sequence[Word], state: State, usage: Usage) -> Exit:
        path = self.files.require(words, state, "script", usage.implied_suffixes)
        if path is None:
            return usage.missing_status
        if not path.known:
            return self.call(words[0].text, words[1:], state)
        self.files.trace.scripts.append(path.text)
        if usage.role == SHELL:
            self._check_line_ends(path.text, state)
        return self._hand_over(self.files.system.real_path(path.text), words[1:], state)

    def _resolve(self, words: Sequence[Word], state: State, provided: bool) -> Word | None:
        name, files = words[0], self.files
        if not name.known:
            files.trace.unknowns.append(f"the program {name.text} is known only when the hook runs")
            return UNKNOWN
        if provided and not name.text.startswith((".", "/")):
            return UNKNOWN
        if " " in name.text and self._holds_arguments(name, state):
            return None
        if _is_path(name.text) or (name.unset and not name.text):
            return files.require(words, state, "program", () if files.system.is_posix else (".exe", ".cmd", ".bat"))
        if found := files.find_program(name.text, state):
            return Word(found)
        if not files.sees_every_program(state):
            files.trace.unknowns.append(f"{name.text} is not on PATH, but the hook may have another PATH by then")
            return UNKNOWN
        if name.unset:
            files.report_unset(name, state)
        else:
            self._missing(f"The program {name.text} is not on PATH", "Install it, or give its full path.", state)
        return None

    def _holds_arguments(self, name: Word, state: State) -> bool:
        first = name.text.split(" ")[0]
        if self.files.system.exists(self.files.locate(name, state).text) or not first:
            return False
        if not self.files.find_program(first, state):
            return False
        advice = "Move the arguments into `args`." if state.dialect is None else "Quote each word on its own."
        self._missing(f"The whole of `{name.text}` is taken as the name of a program", advice, state)
        return True

    def _follow(self, words: Sequence[Word], usage: Usage, state: State) -> Exit:
        program = family(words[0].text)
        reading = read_arguments(program, usage, words[1:])
        if usage.role == SHELL and "-c" in reading.options and reading.rest:
            return self._nested_shell(words[0], reading, state)
        if reading.inline or not reading.rest:
            step = self._hand_over if usage.role in (WRAPPER, RUNNER) else self.call
            return step(program, words[1:], state)
        for index, word in enumerate(words[1 : -len(reading.rest)], 1):
            if self.files.report_split(words[index:], state) or word.cut_from:
                return usage.missing_status
        inner = state.fork()
        if reading.folder:
            inner.cwd = self.files.locate(reading.folder, state)
        elif usage.own_folder:
            inner.cwd = UNKNOWN
        status = self._operand(words, usage, reading, inner)
        state.share_files(inner)
        return status

    def _operand(self, words: Sequence[Word], usage: Usage, reading: Reading, state: State) -> Exit:
        program, operand = family(words[0].text), reading.rest[0]
        if usage.role == WRAPPER:
            return self._wrapped(program, usage, reading, state)
        is_named_script = _names_a_script(operand)
        if usage.role == RUNNER and not (is_named_script and program == "uv"):
            if usage_of(operand.text) or is_named_script:
                return self.start(reading.rest, state, provided=True)
        elif is_named_script or (reading.sure and not usage.subcommands):
            if usage.role == SHELL:
                if not _is_path(operand.text) and self.files.find_program(operand.text, state):
                    return self.call(program, words[1:], state)
                shell = self._shell(words[0], state)
                if shell and shell.dialect is Dialect.DASH:
                    usage = Usage(SHELL, missing_status=2)
            return self.run_script(reading.rest, state, usage)
        return self._hand_over(program, words[1:], state)

    def _wrapped(self, program: str, usage: Usage, reading: Reading, state: State) -> Exit:
        rest = _env_split(reading.rest) if program == "env" and "-S" in reading.options else reading.rest
        while program in ("env", "sudo") and rest and (assignment := _ASSIGNMENT.fullmatch(rest[0].text)):
            if rest[0].cut_from and self.files.report_split(rest, state):
                return NOT_FOUND
            state.assigned[assignment[1]] = Word(assignment[2], rest[0].known)
            self.files.trace.settings.append(rest[0].text)
            self.files.trace.paths.append(assignment[2])
            rest = rest[1:]
        if not rest or not reading.sure or rest[0].text.startswith("-"):
            return self._hand_over(program, reading.rest, state)
        if program == "sudo":
            return self._as_another_user(rest, state)
        if program == "xargs":
            self.files.trace.branches = True
            state.reach = max(state.reach, Reach.CONDITIONAL)
            self.start([word._replace(known=word.known and "{}" not in word.text) for word in rest], state)
            return None
        return self.start(rest, state, provided=usage.own_path)

    def _as_another_user(self, words: Sequence[Word], state: State) -> Exit:
        """Only a file that is plainly absent counts: that user may see and run what this one cannot."""
        trace, before = self.files.trace, len(self.files.trace.problems)
        trace.unknowns.append("sudo may ask for a password, and has a PATH of its own")
        status = self.start(words, state, provided=True)
        if all(_is_absent(problem.path) for problem in trace.problems[before:]):
            return status
        del trace.problems[before:]
        return None

    def _nested_shell(self, name: Word, reading: Reading, state: State) -> Exit:
        code, *arguments = reading.rest
        shell = self._shell(name, state)
        if shell is None:
            self.files.trace.unknowns.append(f"tt does not follow the text given to {name.text}")
            return self.call(family(name.text), reading.rest, state)
        if not code.known:
            self.files.trace.unknowns.append(f"the text given to {name.text} is known only when the hook runs")
            return self.call(family(name.text), reading.rest, state)
        inner = state.fork()
        inner.assigned |= {str(position): word for position, word in enumerate(arguments)}
        inner.opaque |= bool({"-l", "--login", "-i"}.intersection(reading.options))
        inner.errexit = "-e" in reading.options
        before = len(self.files.trace.problems)
        status = self.run_nested(code.text, shell, inner)
        if code.unset and any(problem.id.endswith("-missing") for problem in self.files.trace.problems[before:]):
            del self.files.trace.problems[before:]
            self.files.report_unset(code, state)
        return status

    def _shell(self, name: Word, state: State) -> Shell | None:
        """The system's shell of this name: the one that the hook names could be anybody's program."""
        environment, program = self.files.system.environment, family(name.text)
        if program == "sh":
            return environment.platform.script_shell(environment.variables)
        if program not in ("dash", "bash", "zsh"):
            return None
        own, system = f"/bin/{program}", self.files.system
        found = self.files.find_program(name.text, state)
        is_own = found is not None and system.real_path(found) == system.real_path(own)
        return Shell(Path(own), Dialect(program), stands_in=not is_own)

    def _shebang_holds(self, path: str, state: State) -> bool:
        system = self.files.system
        line = system.head(path).partition(b"\n")[0]
        if not system.environment.platform.reads_shebangs or b"\0" in line:
            return True
        if not line.startswith(b"#!"):
            if line.startswith(BOM_UTF8 + b"#!") and not _SHELL_SHEBANG.search(line):
                self._missing(f"A byte order mark hides the first line of {path}", "Save it without one.", state)
                return False
            if line and path.endswith(_NOT_SHELL):
                advice = "Add one, or name the interpreter in the command."
                self._missing(f"{path} has no #! line, so it is taken for a shell script", advice, state)
                return False
            self._check_line_ends(path, state)
            return True
        if line.endswith(b"\r") and b" -S" not in line:
            self.files.report_crlf(path, state)
            return False
        interpreter, *arguments = os.fsdecode(line[2:]).split() or ["/bin/sh"]
        self.files.trace.shebangs[path] = interpreter
        if not system.exists(os.path.join(state.cwd.text, interpreter)):
            return self._bad_shebang(path, f"{interpreter}, which does not exist", state)
        if self._is_stub(interpreter, state):
            return False
        if _SHELL_SHEBANG.match(line):
            self._check_line_ends(path, state)
        return family(interpreter) != "env" or self._env_finds(arguments, path, state)

    def _env_finds(self, arguments: Sequence[str], path: str, state: State) -> bool:
        is_one_word = self.files.system.environment.platform.pick(linux=True, macos=False, windows=False)
        if is_one_word and len(arguments) > 1 and arguments[0][0] != "-":
            return self._bad_shebang(path, f"`{' '.join(arguments)}`, which `env` takes as one name without -S", state)
        rest = arguments[1:] if arguments[:1] == ["-S"] else arguments
        program = next((word for word in rest if "=" not in word), "")
        if not re.fullmatch(r"\w[\w.+-]*", program) or not self.files.sees_every_program(state):
            return True
        if found := self.files.find_program(program, state):
            return not self._is_stub(found, state)
        return self._bad_shebang(path, f"{program}, which is not on PATH", state)

    def _is_stub(self, program: str, state: State) -> bool:
        environment = self.files.system.environment
        if needed := environment.platform.missing_behind(Path(program), environment.variables):
            advice = f"Install {needed}, or give the full path of a real {os.path.basename(program)}."
            self._missing(f"{program} is only a stub until {needed} are installed", advice, state)
        return bool(needed)

    def _bad_shebang(self, path: str, names: str, state: State) -> bool:
        advice = "Install that interpreter, or correct the script's first line."
        self._missing(f"The first line of {path} names {names}", advice, state)
        return False

    def _check_line_ends(self, path: str, state: State) -> None:
        # Git Bash drops carriage returns itself, and a lone one is more likely data in a string.
        head = self.files.system.head(path)
        is_mostly_crlf = 2 * head.count(b"\r\n") >= head.count(b"\n")
        if self.files.system.is_posix and is_mostly_crlf and _CODE_ENDING_IN_CR.search(head):
            self.files.report_crlf(path, state)

    def _missing(self, cause: str, advice: str, state: State) -> None:
        record(self.files.trace, state, Problem(Id.PROGRAM_MISSING, cause, Fix(advice)))


def _env_split(words: Sequence[Word]) -> list[Word]:
    if re.search(r"[\"'$\\]", words[0].text):
        return [words[0]._replace(known=False)]
    return [*(words[0]._replace(text=text) for text in words[0].text.split()), *words[1:]]


def _is_absent(path: str | None) -> bool:
    try:
        os.stat(path or os.curdir)
    except (OSError, ValueError) as error:
        return isinstance(error, FileNotFoundError)
    return False


def _is_path(name: str) -> bool:
    return "/" in name or os.sep in name


def _names_a_script(word: Word) -> bool:
    """As against a package, a URL or a task."""
    text = word.cut_from or word.text
    is_remote = re.match(r"[a-z]{2,}:|@", text)
    return not is_remote and bool(SCRIPT_NAME.fullmatch(text) or text.startswith(("/", "./", "../")))
