"""The commands whose result can be worked out: the shell's own, and a few that only compute a path."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile

from tt_hooks.doctor.analysis.commands import bash3, dash
from tt_hooks.doctor.analysis.commands.conditions import evaluate
from tt_hooks.doctor.analysis.commands.model import UNKNOWN, Exit, Reach, State, Word, joined, record
from tt_hooks.doctor.analysis.commands.resolver import NOT_FOUND, ProgramResolver
from tt_hooks.doctor.analysis.commands.words import NAME
from tt_hooks.platform.shells import Dialect
from tt_hooks.runtime.shell.launchers import SHELL, Usage

_UNMODELLED = re.compile(
    "alias|bg|break|builtin|caller|compgen|continue|declare|disown|fg|getopts|jobs|kill|let|local|noglob|popd|print"
    "|readonly|return|setopt|shift|shopt|times|typeset|ulimit|umask|unalias|wait"
)
_NOTHING = Word("")


@dataclass(frozen=True)
class Result:
    status: Exit
    output: Word = _NOTHING


@dataclass
class Builtins:
    resolver: ProgramResolver
    state: State
    previous: Exit

    def run(self, words: Sequence[Word]) -> Result:
        name, arguments = words[0].text, words[1:]
        if name in self.state.functions:
            self.state.opaque = True
            return Result(None, UNKNOWN)
        if self.state.dialect is Dialect.DASH and name in dash.MISSING_BUILTINS:
            problem = dash.nonfatal_bashism(name, harmless=True) if name == "disown" else dash.bashism(name)
            record(self.resolver.files.trace, self.state, problem)
            self.state.opaque = True
            return Result(NOT_FOUND)
        if self.state.bash3 and name in bash3.MISSING_BUILTINS:
            record(self.resolver.files.trace, self.state, bash3.lacks(name, self.state.bash3))
            self.state.opaque = True
            return Result(NOT_FOUND)
        if _UNMODELLED.fullmatch(name):
            return Result(None)
        if (builtin := _BUILTINS.get(name)) and (result := builtin(self, arguments)):
            return result
        if [word.text for word in arguments] == ["--version"]:
            return replace(self._find(words[:1]), output=UNKNOWN)
        status = self.resolver.start(words, self.state)
        return Result(status, UNKNOWN)

    def _cd(self, arguments: Sequence[Word]) -> Result:
        files, state = self.resolver.files, self.state
        operands = [word for word in arguments if word.text not in ("-P", "-L", "--")]
        target = operands[0] if operands else Word("", vanished=True)
        if target.vanished:
            operands, target = [], joined([target, state.lookup("HOME") or UNKNOWN])
        if not target.known or target.text == "-":
            state.cwd = UNKNOWN
            return Result(None)
        if not target.text:
            state.cwd = state.cwd._replace(unset=target.unset)
            return Result(0)
        folder = files.require(operands or [target], state, "folder")
        if folder is None:
            state.cwd = UNKNOWN
            return Result(2 if state.dialect is Dialect.DASH else 1)
        state.cwd = folder._replace(text=os.path.normpath(folder.text), unset=target.unset)
        return Result(0 if folder.known else None)

    def _exit(self, arguments: Sequence[Word]) -> Result:
        self.state.exited = True
        code = arguments[0].text if arguments else "$?"
        if code == "$?":
            return Result(self.previous)
        status = int(code) % 256 if re.fullmatch("[0-9]{1,3}", code) else None
        self._choose_exit(status)
        return Result(status)

    def _trap(self, arguments: Sequence[Word]) -> Result:
        """Its code is not followed, and may set any status."""
        self._choose_exit(None)
        return Result(None)

    def _choose_exit(self, status: Exit) -> None:
        if self.state.reach is not Reach.GUARDED:
            self.resolver.files.trace.chosen_exits.append(status)

    def _exec(self, arguments: Sequence[Word]) -> Result:
        if not arguments:
            return Result(0)
        status = None if arguments[0].text.startswith("-") else self.resolver.start(arguments, self.state)
        self.state.exited = True
        return Result(status, UNKNOWN)

    def _source(self, arguments: Sequence[Word]) -> Result:
        status = None
        if arguments and (
            "/" in arguments[0].text or not self.resolver.files.find_program(arguments[0].text, self.state)
        ):
            is_dash = self.state.dialect is Dialect.DASH
            is_fatal = is_dash or self.state.bash3 == bash3.SH
            status = self.resolver.run_script(arguments, self.state, Usage(SHELL, missing_status=2 if is_dash else 1))
            self.state.exited |= is_fatal and status is not None
        self.state.opaque |= status is None
        return Result(status, UNKNOWN)

    def _eval(self, arguments: Sequence[Word]) -> Result:
        self.resolver.files.trace.unknowns.append("it builds code for `eval`")
        self.state.opaque, self.state.files_changed = True, True
        return Result(None, UNKNOWN)

    def _read(self, arguments: Sequence[Word]) -> Result:
        self.state.assigned |= {word.text: UNKNOWN for word in arguments if NAME.fullmatch(word.text)}
        return Result(None)

    def _set(self, arguments: Sequence[Word]) -> Result:
        files, texts = self.resolver.files, [word.text for word in arguments]
        # Newer versions of dash have it.
        is_doubtful = self.state.dialect is Dialect.DASH and "pipefail" in texts
        if is_doubtful and files.system.complaint("/bin/dash", "-c", "set -o pipefail"):
            record(files.trace, self.state, dash.bashism("set -o pipefail"))
            self.state.exited = True
            return Result(2)
        for text in texts:
            if re.fullmatch(r"[-+][a-z]*e[a-z]*", text):
                self.state.errexit = text[0] == "-"
        return Result(0)

    def _command(self, arguments: Sequence[Word]) -> Result:
        if arguments and arguments[0].text.startswith("-"):
            return self._find(arguments)
        return self.run(arguments) if arguments else Result(0)

    def _find(self, arguments: Sequence[Word]) -> Result:
        files, names = self.resolver.files, [word for word in arguments if not word.text.startswith("-")]
        if len(names) != 1 or not names[0].known or names[0].text in self.state.functions:
            return Result(None, UNKNOWN)
        if found := files.find_program(names[0].text, self.state):
            return Result(0, Word(found))
        files.trace.probe_failed = True
        return Result(1, Word(""))

    def _test(self, arguments: Sequence[Word]) -> Result:
        return Result(evaluate(arguments, self.resolver.files, self.state))

    def _echo(self, arguments: Sequence[Word]) -> Result:
        self.resolver.record_call("echo", arguments, self.state)
        text = joined(dropwhile(lambda word: word.text.startswith("-"), arguments), " ")
        has_options = bool(arguments) and arguments[0].text.startswith("-")
        return Result(0, Word(text.text, known=False) if has_options else text)

    def _printf(self, arguments: Sequence[Word]) -> Result:
        self.resolver.record_call("printf", arguments, self.state)
        if arguments and arguments[0].text == "-v":
            return self._read(arguments[1:2])
        if len(arguments) == 2 and arguments[0].text in ("%s", "%s\\n"):
            return Result(0, arguments[1])
        return Result(0, Word(arguments[0].text.removesuffix("\\n"), known=False) if arguments else UNKNOWN)

    def _git(self, arguments: Sequence[Word]) -> Result | None:
        files, folder = self.resolver.files, self.state.cwd
        if len(arguments) > 2 and arguments[0].text == "-C":
            folder, arguments = files.locate(arguments[1], self.state) if arguments[1].text else folder, arguments[2:]
        question = [word.text for word in arguments if word.text != "--path-format=absolute"]
        if question[:1] != ["rev-parse"] or not folder.known or not files.find_program("git", self.state):
            return None
        checkout = files.system.checkout_of(folder.text)
        if checkout is None:
            files.trace.probe_failed = files.trace.lacks_repository = True
            return Result(128, Word("", cwd_dependent=True))
        if question[1:] == ["--show-toplevel"]:
            return Result(0, Word(checkout))
        is_plain = files.system.is_folder(own := os.path.join(checkout, ".git"))
        if is_plain and question[1:] in (["--git-dir"], ["--git-common-dir"], ["--absolute-git-dir"]):
            return Result(0, Word(own))
        return Result(None, UNKNOWN)

    def _dirname(self, arguments: Sequence[Word]) -> Result:
        if len(arguments) != 1 or not arguments[0].known:
            return Result(0, UNKNOWN)
        return Result(0, arguments[0]._replace(text=os.path.dirname(arguments[0].text.rstrip("/")) or "."))

    def _uname(self, arguments: Sequence[Word]) -> Result:
        name = self.resolver.files.system.environment.platform.kernel_name
        return Result(0, Word(name) if name and all(word.text == "-s" for word in arguments) else UNKNOWN)


_BUILTINS: dict[str, Callable[[Builtins, Sequence[Word]], Result | None]] = {
    ":": lambda *_: Result(0),
    "true": lambda *_: Result(0),
    "false": lambda *_: Result(1),
    "pwd": lambda builtins, _: Result(0, builtins.state.cwd),
    "[": lambda builtins, arguments: builtins._test(arguments[:-1]),
    "test": Builtins._test,
    "cd": Builtins._cd,
    "pushd": Builtins._cd,
    "exit": Builtins._exit,
    "trap": Builtins._trap,
    "exec": Builtins._exec,
    ".": Builtins._source,
    "source": Builtins._source,
    "eval": Builtins._eval,
    "read": Builtins._read,
    "mapfile": Builtins._read,
    "readarray": Builtins._read,
    "set": Builtins._set,
    "command": Builtins._command,
    "time": Builtins._command,
    "type": Builtins._find,
    "hash": Builtins._find,
    "which": Builtins._find,
    "echo": Builtins._echo,
    "printf": Builtins._printf,
    "git": Builtins._git,
    "dirname": Builtins._dirname,
    "uname": Builtins._uname,
}
