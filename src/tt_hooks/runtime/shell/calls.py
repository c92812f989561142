"""Whether a call is the command that a rule asks for."""

from .launchers import ALIASES, INTERPRETER, LAUNCHERS, SHELL, WRAPPER, Usage
from .programs import Arguments
from .walker import program_name

_ONLY_DESCRIBE = "--help --version --dry-run --collect-only --co --list --listTests"
# Elsewhere these may mean something else: `pytest -n 4` runs the tests.
_ONLY_DESCRIBE_IN = {
    "pytest": "-h -V -VV --fixtures --funcargs --fixtures-per-test --markers --collectonly --setup-only --setup-plan "
    "--cache-show",
    "make": "-h -v -n -q -t --just-print --recon --question --touch",
    "cargo": "-h -V --no-run",
    "go": "-h -n -c -list",
    "npm": "-h -v",
    "pnpm": "-h",
    "yarn": "-h",
    "just": "-h -V -n -l -s --show",
    "jest": "-h -v --showConfig --clearCache",
    "vitest": "-h -v",
    "unittest": "-h",
    "tox": "-h -l -a --notest --listenvs --showconfig",
    "nox": "-h -l --list-sessions --install-only",
    "mypy": "-h -V",
    "ruff": "-h -V --show-files --show-settings",
    "gradle": "-h -v -m",
    "gradlew": "-h -v -m",
    "mvn": "-h -v -DskipTests -Dmaven.test.skip",
    "dotnet": "-h -t --list-tests",
    "ctest": "-h -N --show-only",
}
_MAKE_VALUED = "-C -f -I -o -W --directory --file --makefile --include-dir"
_SCRIPT_RUNNERS = ("npm", "pnpm", "yarn")
_QUIET = ("-s", "--silent", "-q", "--quiet")
# `coverage run` takes a module or a script, as Python does.
_COVERAGE = Usage(
    INTERPRETER,
    "--source --include --omit --rcfile --data-file --context --concurrency",
    subcommands="run",
    needs_subcommand=True,
)


def comparable(words: list[str]) -> list[str]:
    """The same for each spelling of a command."""
    name = program_name(words[0])
    unversioned = name.rstrip("0123456789.")
    unversioned = ALIASES.get(unversioned, unversioned)
    given = [word.removeprefix("./") for word in words[1:]]
    if name in _SCRIPT_RUNNERS:
        given = _from_script_name(name, given)
    return [unversioned if unversioned in LAUNCHERS else name, *given]


def is_call_of(call: list[str], command: list[str]) -> bool:
    """Both are `comparable`. An option that only describes the work counts where the command has it too."""
    name = command[0]
    if call[0] != name:
        return False
    describing = f"{_ONLY_DESCRIBE} {_ONLY_DESCRIBE_IN.get(name, '')}".split()
    if name == "make":
        return _is_make_call(Arguments(call[1:], _MAKE_VALUED), Arguments(command[1:], _MAKE_VALUED), describing)
    added = (word.partition("=") for word in call[len(command) :])
    only_describes = any(option in describing and value != "false" for option, _, value in added)
    return call[: len(command)] == command and not only_describes


def launched_by(name: str, given: list[str]) -> list[str]:
    """The command that a runner or an interpreter starts, as in `uv run pytest` and `python -m pytest`."""
    usage = _COVERAGE if name == "coverage" else LAUNCHERS.get(name)
    if not usage or usage.role == WRAPPER:
        return []
    valued = f"{usage.valued} {usage.moves}"
    arguments = Arguments(given, valued, leading_only=True)
    if arguments.operands[:1] and arguments.operands[0] in usage.subcommands.split():
        arguments = Arguments(arguments.operands[1:], valued, leading_only=True)
    elif usage.needs_subcommand:
        return []
    if arguments.has("--help --version"):
        return []
    if arguments.has("-m --module"):
        return arguments.operands
    only_checks = arguments.has("-n" if usage.role == SHELL else "-c --check") and usage.role in (SHELL, INTERPRETER)
    return [] if only_checks or arguments.has(usage.inline) else arguments.operands


def _from_script_name(name: str, given: list[str]) -> list[str]:
    """`npm run -s test` and `npm t` are `npm test`."""
    words = [word for word in given if word not in _QUIET]
    if words[:1] == ["t"] and name != "yarn":
        return ["test", *words[1:]]
    if words[:1] not in (["run"], ["run-script"]) or len(words) < 2:
        return words
    # `npm run ci` starts a script, and `npm ci` does not. The others take any script's name alone.
    if name == "npm" and words[1] not in ("test", "start", "stop", "restart"):
        return ["run", *words[1:]]
    return words[1:]


def _is_make_call(call: Arguments, command: Arguments, describing: list[str]) -> bool:
    """Options, variables and targets stand in any order."""
    added = call.options.keys() - command.options.keys()
    # With `-i` it succeeds whatever the recipe does, and the others choose another Makefile.
    if added.intersection([*describing, "-i", "--ignore-errors", "-C", "--directory", "-f", "--file", "--makefile"]):
        return False
    return command.options.items() <= call.options.items() and set(command.operands) <= set(call.operands)
