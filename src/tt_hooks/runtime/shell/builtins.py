"""A shell's own state, and the commands that change or print it."""

from .. import paths, system
from .effects import Effects, Result, Status
from .nodes import UNKNOWN, Node

_MAX_VALUE = 4096


class Shell:
    """What a subshell gets a copy of. A folder or a value that cannot be worked out holds `UNKNOWN`."""

    def __init__(self, folder: str, powershell: bool) -> None:
        self.folder = folder
        self.powershell = powershell
        self.variables: dict[str, str] = {}
        self.functions: dict[str, Node] = {}
        self.pushed: list[str] = []
        self.stops_on_error = False
        self.pipefail = False
        self.moves: list[Status] = []

    def copy(self) -> "Shell":
        twin = Shell(self.folder, self.powershell)
        twin.variables, twin.functions, twin.pushed = {**self.variables}, {**self.functions}, [*self.pushed]
        twin.stops_on_error, twin.pipefail = self.stops_on_error, self.pipefail
        return twin

    def get(self, name: str) -> str:
        if name == "PWD":
            return self.folder
        return self.variables.get(name, system.home() if name == "HOME" else UNKNOWN)

    def set(self, name: str, value: str) -> None:
        self.variables[name] = value if len(value) <= _MAX_VALUE else UNKNOWN

    def set_arguments(self, words: list[str]) -> None:
        for position in range(1, 10):
            self.set(str(position), words[position - 1] if position <= len(words) else UNKNOWN)
        self.set("@", "\n".join(words))


def run(name: str, words: list[str], shell: Shell, effects: Effects) -> Result | None:
    """Runs a built-in command. None means that there is no such command."""
    match name:
        case "true" | ":" | "false":
            return Result(name != "false", "")
        case "cd" | "pushd" | "popd":
            return Result(_change_folder(name, words, shell, effects), "")
        case "pwd":
            return Result(True, shell.folder)
        case "echo":
            return Result(True, " ".join([word for word in words if word not in ("-n", "-e")]) + "\n")
        case "printf":
            return Result(True, "\n".join(words[1:]) if words[:1] in (["%s\\n"], ["%s\n"], ["%s "]) else UNKNOWN)
        case "test" | "[":
            return Result(_test(words[:-1] if name == "[" else words, shell.folder, effects), "")
        case "export" | "local" | "declare" | "readonly" | "unset":
            for variable, equals, value in [word.partition("=") for word in words]:
                if equals or name == "unset":
                    shell.set(variable, value)
            return Result(True, "")
        case "set":
            _set_options(words, shell)
            return Result(True, "")
    return None


def _set_options(words: list[str], shell: Shell) -> None:
    for flags in [word for word in words if word.startswith(("-", "+")) and "e" in word]:
        shell.stops_on_error = flags.startswith("-")
    if "pipefail" in words[1:]:
        shell.pipefail = words[words.index("pipefail", 1) - 1].startswith("-")


def _change_folder(name: str, words: list[str], shell: Shell, effects: Effects) -> Status:
    operands = [word for word in words if word not in ("-L", "-P", "--")]
    if name == "popd":
        target = shell.pushed.pop() if shell.pushed else UNKNOWN
    else:
        target = operands[0] if operands else "~"
        target = shell.get({"-": "OLDPWD", "~": "HOME"}[target]) if target in ("-", "~") else target
    folder = paths.absolute(target, shell.folder)
    # Making it normal must not let `..` cancel a part that is not known.
    folder = paths.absolute(UNKNOWN, shell.folder) if UNKNOWN in folder else paths.normal(folder)
    status = system.is_folder(folder) or effects.missing(folder)
    shell.moves.append(status)
    if status is not False:
        if name == "pushd":
            shell.pushed.append(shell.folder)
        shell.set("OLDPWD", shell.folder)
        shell.folder = folder
    return status


def _test(words: list[str], folder: str, effects: Effects) -> Status:
    match words:
        case ["!", *rest]:
            status = _test(rest, folder, effects)
            return None if status is None else not status
        case ["-e" | "-f" | "-d" | "-r" | "-s", name]:
            # What exists now proves nothing, since the script may have made it after the test.
            path = paths.absolute(name, folder)
            return None if system.exists(path) else effects.missing(path)
    return None
