"""Follows a script as a shell would. Where it cannot tell whether a command ran, it takes it that it did."""

from .. import paths, system
from . import builtins, grammar, programs
from .builtins import Shell
from .effects import Effects, Input, Result, Status
from .nodes import (
    MARK,
    MARKS,
    UNKNOWN,
    UNMARK,
    Branch,
    Chain,
    Command,
    Function,
    Loop,
    Node,
    Pipeline,
    Redirected,
    Variable,
    Word,
)
from .programs import Arguments

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .launchers import Usage

_WINDOWS_SHELLS = ("pwsh", "powershell", "cmd")


class _Jump(Exception):  # noqa: N818
    """`exit`, `return`, `break` or `continue`."""

    def __init__(self, keyword: str, status: Status) -> None:
        self.keyword, self.status = keyword, status


def program_name(word: str) -> str:
    return word.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")


class Walker:
    def __init__(self, shell: Shell, effects: Effects) -> None:
        self._shell = shell
        self._effects = effects
        self.gave_up = False

    def follow(self, text: str) -> Status:
        """Collects the script's effects, as far as the limits on depth and work allow."""
        try:
            return self._run(self._parse(text, self._shell.powershell), None).status
        except _Jump as jump:
            return jump.status
        except (OverflowError, RecursionError):
            self.gave_up = True
            return None

    def _parse(self, text: str, in_powershell: bool) -> Node:
        self._effects.spend(len(text) // 20)
        if not in_powershell:
            return grammar.parse(text)
        from . import powershell

        return powershell.parse(text)

    def _run(self, node: Node, stdin: Input | None) -> Result:
        self._effects.spend(1)
        match node:
            case Command():
                return self._command(node, stdin)
            case Chain():
                return self._chain(node, stdin)
            case Pipeline():
                return self._pipeline(node, stdin)
            case Redirected():
                return self._redirected(node, stdin)
            case Branch():
                return self._branch(node, stdin)
            case Loop():
                return self._loop(node, stdin)
            case Function():
                self._shell.functions[node.name] = node.body
                return Result(True, "")

    def _pipeline(self, pipeline: Pipeline, stdin: Input | None) -> Result:
        statuses = []
        for stage in pipeline.stages:
            result = self._subshell(stage, stdin)
            stdin = Input(result.output)
            statuses.append(result.status)
        if self._shell.pipefail and not all(statuses):
            return Result(False if False in statuses else None, result.output)
        return result

    def _subshell(self, node: Node, stdin: Input | None, shell: Shell | None = None) -> Result:
        outer = self._shell
        self._effects.spend((len(outer.variables) + len(outer.functions)) // 50)
        self._shell = shell or outer.copy()
        try:
            return self._run(node, stdin)
        except _Jump as jump:
            return Result(jump.status)
        finally:
            self._shell = outer

    def _perhaps(self, node: Node, stdin: Input | None) -> Result:
        """Follows a node that may not have run, so an `exit` in it ends nothing else."""
        try:
            return self._run(node, stdin)
        except _Jump:
            return Result()

    def _chain(self, chain: Chain, stdin: Input | None) -> Result:
        status: Status = True
        outputs = []
        of_statements = all(operator == ";" for operator, _ in chain.links)
        for operator, node in chain.links:
            needed = operator == "&&"
            if operator == ";" or status is needed:
                result = self._run(node, stdin)
                status = result.status
                outputs.append(result.output)
            elif status is None:
                status = (not needed) if self._perhaps(node, stdin).status is (not needed) else None
                outputs.append(UNKNOWN)
            # `set -e` spares the members of an `&&` or `||` list.
            if status is False and self._shell.stops_on_error and of_statements and isinstance(node, Command):
                raise _Jump("exit", False)
        self._effects.spend(sum(map(len, outputs)) // 100)
        return Result(status, "".join(outputs))

    def _branch(self, branch: Branch, stdin: Input | None) -> Result:
        stops_on_error, self._shell.stops_on_error = self._shell.stops_on_error, False
        status = self._run(branch.condition, stdin).status
        self._shell.stops_on_error = stops_on_error
        if status is not None:
            return self._run(branch.then if status else branch.otherwise, stdin)
        # Either arm may have run, so neither sees the other's `cd`. The first is taken as the likelier.
        self._subshell(branch.otherwise, stdin)
        self._perhaps(branch.then, stdin)
        return Result()

    def _loop(self, loop: Loop, stdin: Input | None) -> Result:
        for value in self._expand(loop.values):
            self._shell.set(loop.name, value)
            try:
                self._run(loop.body, stdin)
            except _Jump as jump:
                if jump.keyword == "break":
                    break
                if jump.keyword != "continue":
                    raise
        return Result()

    def _redirected(self, node: Redirected, stdin: Input | None) -> Result:
        diverted = False
        for redirection in node.redirections:
            text = self._text(redirection.word)
            if redirection.operator == "<":
                path = paths.absolute(text, self._shell.folder)
                if not (system.exists(path) or text == "/dev/null") and self._effects.missing(path) is False:
                    return Result(False, "")
                stdin = Input(file=path)
            elif redirection.operator.startswith("<<"):
                stdin = Input(text)
            diverted |= redirection.operator.removeprefix("1").startswith((">", "&>"))
        result = self._run(node.body, stdin)
        return Result(result.status, "") if diverted else result

    def _command(self, command: Command, stdin: Input | None) -> Result:
        words = self._expand(command.words)
        for name, word in command.assignments:
            value = self._text(word)
            if not words:
                self._shell.set(name, value)
        if words:
            return self._call(words, stdin)
        # `$(<file)` is short for `$(cat file)`.
        if not command.assignments:
            self._effects.read([], self._shell.folder, stdin)
        return Result()

    def _call(self, words: list[str], stdin: Input | None) -> Result:
        self._effects.spend(len(words))
        shell, arguments = self._shell, words[1:]
        name = program_name(words[0])
        if words[0] in shell.functions:
            return self._function(shell.functions[words[0]], arguments, stdin)
        if name in ("exit", "return", "break", "continue"):
            raise _Jump(name, arguments == ["0"] if arguments and arguments[0].isdigit() else None)
        if name == "eval":
            return self._run(self._parse(" ".join(arguments), False), stdin)
        # Most commands only look at files, and those need not load the table of launchers.
        if not programs.is_file_tool(name) and (result := self._launcher(name, arguments, stdin)):
            return result
        if name in _WINDOWS_SHELLS:
            return self._windows_shell(arguments)
        if shell.powershell or name in ("get-content", "select-string"):
            from . import cmdlets

            if result := cmdlets.run(name, arguments, shell, self._effects):
                return result
        if name in ("read", "mapfile", "readarray"):
            shell.variables.update(dict.fromkeys(arguments, UNKNOWN))
        result = builtins.run(name, arguments, shell, self._effects)
        return result or programs.run(name, arguments, shell.folder, stdin, self._effects)

    def _launcher(self, name: str, arguments: list[str], stdin: Input | None) -> Result | None:
        from .launchers import LAUNCHERS, SHELL, WRAPPER

        usage = LAUNCHERS.get(name)
        if usage and usage.role == WRAPPER:
            return self._wrapper(name, usage, arguments, stdin)
        if usage and usage.role == SHELL:
            return self._posix_shell(Arguments(arguments, usage.valued, leading_only=True), stdin)
        return None

    def _function(self, body: Node, arguments: list[str], stdin: Input | None) -> Result:
        self._shell.set_arguments(arguments)
        try:
            return self._run(body, stdin)
        except _Jump as jump:
            if jump.keyword == "exit":
                raise
            return Result(jump.status)
        finally:
            self._shell.set_arguments([UNKNOWN])

    def _wrapper(self, name: str, usage: "Usage", given: list[str], stdin: Input | None) -> Result:
        arguments = Arguments(given, f"{usage.valued} {usage.moves}", leading_only=True)
        words, options = arguments.operands[usage.leading_operands :], arguments.options
        while name in ("env", "sudo") and words and "=" in words[0]:
            del words[0]
        if not words or (name == "command" and arguments.has(usage.inline)):
            return Result()
        if name in ("command", "builtin"):
            return self._call(words, stdin)
        shell = self._shell.copy()
        folder = next((options[option] for option in usage.moves.split() if option in options), None)
        shell.folder = paths.absolute(folder, shell.folder) if folder else shell.folder
        calls = [words]
        if name == "xargs":
            items = stdin.text.split() if stdin and not arguments.has("-a --arg-file") else [UNKNOWN]
            slot, stdin = options.get("-I"), None
            self._effects.spend(len(items) * sum(map(len, words)) // 20)
            calls = [[word.replace(slot, item) for word in words] for item in items] if slot else [words + items]
        result = self._subshell(Chain([(";", Command([[word] for word in call])) for call in calls]), stdin, shell)
        if name == "exec":
            raise _Jump("exit", result.status)
        return result

    def _posix_shell(self, arguments: Arguments, stdin: Input | None) -> Result:
        shell = Shell(self._shell.folder, powershell=False)
        shell.stops_on_error = arguments.has("-e")
        shell.pipefail = arguments.options.get("-o") == "pipefail"
        if arguments.has("-n"):
            return Result()
        if arguments.has("-c") and arguments.operands:
            shell.set_arguments(arguments.operands[2:])
            return self._subshell(self._parse(arguments.operands[0], False), stdin, shell)
        if stdin and (arguments.has("-s") or not arguments.operands):
            return self._subshell(self._parse(stdin.text, False), None, shell)
        return Result()

    def _windows_shell(self, words: list[str]) -> Result:
        # What cmd does to files can be read as PowerShell: `type`, `cd` and `&&` mean the same in both.
        for at, word in enumerate(words, 1):
            if word.lower() in ("-command", "-c", "/c"):
                script = self._parse(" ".join(words[at:]), True)
                return self._subshell(script, None, Shell(self._shell.folder, powershell=True))
        return Result()

    def _expand(self, words: list[Word]) -> list[str]:
        """The arguments that words become, after substitution, splitting and globbing."""
        expanded = []
        for field in [field for word in words for field in self._fields(word)]:
            if field.isascii() or set(MARKS).isdisjoint(field):
                expanded.append(field)
            else:
                from .patterns import expand

                expanded += expand(field, self._shell.folder, self._effects)
        return expanded

    def _fields(self, word: Word) -> list[str]:
        fields, may_vanish = [""], True
        for part in word:
            value = self._text([part]) if not isinstance(part, str) else part
            if isinstance(part, Variable) and part.name == "@":
                first, *rest = value.split("\n")
            elif isinstance(part, str) or part.quoted:
                first, rest, may_vanish = value, [], False
            else:
                first, *rest = value.translate(MARK).split() or [""]
            fields[-1] += first
            fields += rest
        return [] if may_vanish and fields == [""] else fields

    def _text(self, word: Word) -> str:
        """A word as one string, as in an assignment."""
        values = []
        for part in word:
            if isinstance(part, str):
                values.append(part.translate(UNMARK))
            elif isinstance(part, Variable):
                values.append(self._shell.get(part.name))
            else:
                values.append(self._subshell(part.script, None).output.rstrip("\n"))
            self._effects.spend(len(values[-1]) // 100)
        return "".join(values)
