"""How well-known programs find, among their arguments, the next thing to start."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache

from tt_hooks.doctor.commands.model import Word

SCRIPT_NAME = re.compile(r".*\.(py|[cm]?[jt]s|[jt]sx|sh|bash|zsh|rb|pl|php|lua|ps1)", re.IGNORECASE)


class Role(Enum):
    WRAPPER = auto()
    """Starts the rest of its arguments as a command."""
    RUNNER = auto()
    """The same, but it brings programs of its own, and may take a script."""
    INTERPRETER = auto()
    SHELL = auto()


@dataclass(frozen=True)
class Usage:
    """Options and subcommands are separated by spaces."""

    role: Role
    valued: str = ""
    """Options that take a value."""
    inline: str = ""
    """Options after which no script is named."""
    moves: str = ""
    """Options whose value is the folder to work in."""
    subcommands: str = ""
    needs_subcommand: bool = False
    leading_operands: int = 0
    missing_status: int = 1
    """Its exit status when the script is not there."""
    implied_suffixes: tuple[str, ...] = ()


@dataclass
class Reading:
    rest: Sequence[Word] = ()
    """The script or command, with its arguments."""
    options: list[str] = field(default_factory=list)
    inline: bool = False
    folder: Word | None = None
    sure: bool = True
    """False after an option that we do not know, whose value may have been taken for the script."""


_NODE = Usage(
    Role.INTERPRETER,
    valued="-r --require --import --loader --experimental-loader --env-file -C --conditions --tsconfig -P --project",
    inline="-e --eval -p --print --run --test -v --version",
    implied_suffixes=(".js", ".json", ".node", ".ts"),
)
_SHELL = Usage(Role.SHELL, valued="-o +o -O +O --rcfile --init-file", inline="-c -s", missing_status=127)
_UV_VALUED = (
    "--with -w --with-editable --with-requirements --python -p --project --package --extra --group --only-group "
    "--no-group --env-file --from --index --index-url --extra-index-url --cache-dir --config-file --color"
)
_PACKAGE_RUNNER = Usage(Role.RUNNER, valued="-p --package --prefix --cache --registry", inline="-c --call")
_USAGES = {
    "env": Usage(Role.WRAPPER, valued="-u --unset -P", moves="-C --chdir"),
    "nohup": Usage(Role.WRAPPER),
    "setsid": Usage(Role.WRAPPER),
    "nice": Usage(Role.WRAPPER, valued="-n --adjustment"),
    "stdbuf": Usage(Role.WRAPPER, valued="-i -o -e"),
    "timeout": Usage(Role.WRAPPER, valued="-s --signal -k --kill-after", leading_operands=1),
    "flock": Usage(Role.WRAPPER, valued="-w --wait --timeout -E --conflict-exit-code", leading_operands=1),
    "xargs": Usage(Role.WRAPPER, valued="-I -J -n -P -L -d -s -E -a"),
    "uv": Usage(Role.RUNNER, _UV_VALUED, "-m --module", "--directory", "run", needs_subcommand=True, missing_status=2),
    "uvx": Usage(Role.RUNNER, _UV_VALUED, moves="--directory"),
    "poetry": Usage(Role.RUNNER, "-P --project", moves="-C --directory", subcommands="run", needs_subcommand=True),
    "pipenv": Usage(Role.RUNNER, subcommands="run", needs_subcommand=True),
    "npx": _PACKAGE_RUNNER,
    "bunx": _PACKAGE_RUNNER,
    "pnpm": Usage(Role.RUNNER, "--package", "-c -r --filter -F", "-C --dir", "exec dlx", needs_subcommand=True),
    "python": Usage(Role.INTERPRETER, valued="-W -X", inline="-c -m -V --version", missing_status=2),
    "node": _NODE,
    "tsx": _NODE,
    "ts-node": _NODE,
    "bun": Usage(Role.INTERPRETER, "-r --preload --env-file", "-e --eval -p --print", "--cwd", "run"),
    "deno": Usage(Role.INTERPRETER, "-c --config --import-map --lock", subcommands="run"),
    "ruby": Usage(Role.INTERPRETER, valued="-I -r -E", inline="-e -S", moves="-C"),
    "perl": Usage(Role.INTERPRETER, valued="-I", inline="-e -E -S", missing_status=2),
    "php": Usage(Role.INTERPRETER, valued="-d -c", inline="-r"),
    "pwsh": Usage(Role.INTERPRETER, missing_status=64),
    "sh": _SHELL,
    "dash": _SHELL,
    "bash": _SHELL,
    "zsh": _SHELL,
}
_ALIASES = {"py": "python", "pypy": "python", "nodejs": "node", "powershell": "pwsh", "gtimeout": "timeout"}


@cache
def family(program: str) -> str:
    """`python` for /usr/bin/python3.12 and for py.exe."""
    name = re.sub(r"[\d.]*(\.exe)?$", "", re.split(r"[/\\]", program)[-1].lower())
    return _ALIASES.get(name, name)


def usage_of(program: str) -> Usage | None:
    return _USAGES.get(family(program))


def read_arguments(program: str, usage: Usage, arguments: Sequence[Word]) -> Reading:
    if family(program) == "pwsh":
        return _read_powershell(arguments)
    reading = Reading(arguments)
    _take_options(usage, reading)
    if reading.rest and reading.rest[0].text in usage.subcommands.split():
        reading.rest = reading.rest[1:]
        _take_options(usage, reading)
    elif usage.needs_subcommand:
        reading.rest = ()
    reading.rest = reading.rest[usage.leading_operands :]
    return reading


def _take_options(usage: Usage, reading: Reading) -> None:
    while reading.rest and reading.rest[0].text.startswith(("-", "+")):
        word, reading.rest = reading.rest[0], reading.rest[1:]
        if word.text == "--":
            return
        name, equals, attached = word.text.partition("=")
        spelt = [name] if name.startswith("--") else [name[0] + letter for letter in name[1:]]
        reading.options += spelt
        reading.inline |= name == "-" or any(option in usage.inline.split() for option in spelt)
        takers = [option for option in spelt if option in f"{usage.valued} {usage.moves}".split()]
        value = Word(attached, word.known, word.unset, word.floating)
        if takers and takers[0] == spelt[-1] and not equals and reading.rest:
            value, reading.rest = reading.rest[0], reading.rest[1:]
        elif name.startswith("--") and not equals:
            reading.sure = False
        if name in usage.moves.split():
            reading.folder = value


def _read_powershell(arguments: Sequence[Word]) -> Reading:
    for index, word in enumerate(arguments):
        option = word.text.lower()
        if option in ("-c", "-command", "-e", "-ec", "-encodedcommand", "-wd", "-workingdirectory"):
            break
        if option in ("-f", "-file"):
            return Reading(arguments[index + 1 :])
        if option.endswith(".ps1"):
            return Reading(arguments[index:])
    return Reading(inline=True)
