"""How well-known programs find, among their arguments, the next thing to start."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

from tt_hooks.doctor.analysis.commands.model import Word
from tt_hooks.runtime.shell.launchers import ALIASES, INTERPRETER, LAUNCHERS, SHELL, Usage

SCRIPT_NAME = re.compile(r".*\.(py|[cm]?[jt]s|[jt]sx|sh|bash|zsh|rb|pl|php|lua|ps1)", re.IGNORECASE)


@dataclass
class Reading:
    rest: Sequence[Word] = ()
    """The script or command, with its arguments."""
    options: list[str] = field(default_factory=list)
    inline: bool = False
    folder: Word | None = None
    sure: bool = True
    """False after an option that we do not know, whose value may have been taken for the script."""


@cache
def family(program: str) -> str:
    """`python` for /usr/bin/python3.12 and for py.exe."""
    name = re.split(r"[/\\]", program)[-1].lower().removesuffix(".exe").rstrip("0123456789.")
    return ALIASES.get(name, name)


def usage_of(program: str) -> Usage | None:
    return LAUNCHERS.get(family(program))


def script_among(arguments: Sequence[Word]) -> str | None:
    """An interpreter and its script, as in `python3 a.py`, that some other program is given."""
    interpreter = None
    for text in (part for word in arguments for part in word.text.split()):
        usage = usage_of(text)
        if usage and usage.role in (INTERPRETER, SHELL):
            interpreter = text
        elif interpreter and (SCRIPT_NAME.fullmatch(text) or "/" in text):
            return f"{interpreter} {text}"
        elif not text.startswith("-") and text != "run":
            interpreter = None
    return None


def read_arguments(program: str, usage: Usage, arguments: Sequence[Word]) -> Reading:
    if family(program) == "pwsh":
        return _read_powershell(arguments)
    reading = Reading(arguments)
    _take_options(usage, reading)
    if reading.rest and reading.rest[0].text in usage.subcommands.split():
        reading.rest = reading.rest[1:]
        _take_options(usage, reading)
        texts = [word.text for word in arguments]
        if usage.separator and usage.separator in texts:
            reading.rest = arguments[texts.index(usage.separator) + 1 :]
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
        value = Word(attached, word.known, word.unset, word.cwd_dependent)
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
