"""What a hook's command starts, and which tool brought it.

This goes by the command's words, so that a hook keeps its name and owner once its files are gone.
"""

import os
import re
from collections.abc import Mapping
from itertools import chain, dropwhile, takewhile
from pathlib import Path
from typing import NamedTuple

from tt_hooks.environment import Environment
from tt_hooks.hosts.model import RegisteredHook

_MOST_CHARACTERS = 4000
_WORD = re.compile(r"""(?:"[^"]*"|'[^']*'|[<>]&|[^\s"';|&()])+|[;|&\n]+""")
_REDIRECTION = re.compile(r"\d?[<>]")
_SCRIPT = re.compile(r"[^*]*[^/*]\.(sh|bash|zsh|py|[cm]?[jt]s|rb|pl|php|ps1|cmd|bat|lua|go)", re.IGNORECASE)
_SUBCOMMAND = re.compile(r"[A-Za-z][\w:-]{0,29}")
_ASSIGNMENT = re.compile(r"\w+=.*", re.DOTALL)
_INLINE_CODE = ("-c", "-lc", "-e", "-p", "--eval", "-Command")
_SHELLS = ("sh", "bash", "zsh", "dash")
_INTERPRETER = re.compile(r"(ba|z|da)?sh|python[\d.]*|py|node|deno|bun|tsx|ruby|perl|php|pwsh|powershell|cmd")
_PREFIXES = ("env", "exec", "nohup", "then", "else", "do", "{", "!", "time")
_PREPARATIONS = ("cd", "[", "[[", "test", "if", "fi", "}", "command", "which", "export", "set", "exit", "true", ":")
_PACKAGE_RUNNERS = (("npx",), ("bunx",), ("pnpx",), ("uvx",), ("pnpm", "dlx"), ("yarn", "dlx"), ("pipx", "run"))
_TAKES_TEXT = ("echo", "printf", "say", "notify-send", "logger", "cat", "touch", "jq", "grep")
_GENERAL_PROGRAMS = (*_TAKES_TEXT, "git", "make", "just", "npm", "pnpm", "yarn", "uv", "cargo", "go", "docker", "curl")
_MANY_EVENTS = 3
_PACKAGE_FOLDER = re.compile(
    r".*(?:node_modules/(?:\.bin/)?|(?:site|dist)-packages/|pipx/venvs/|uv/tools/)((?:@[\w.-]+/)?\w[\w.-]*)"
)
_HOME = re.compile(r"(?:~|\$HOME|\$\{HOME\}|%USERPROFILE%|\$env:USERPROFILE)(?=/)")
_TOOL_FOLDER = re.compile(r"/\.(?:config/|local/share/|local/lib/)?(\w[\w.-]*)/")
_SHARED_FOLDERS = frozenset(
    ("local", "config", "cache", "bin", "hooks", "scripts", "dotfiles", "agents", "venv", "virtualenvs", "git")
) | {"nvm", "pyenv", "rbenv", "asdf", "mise", "volta", "fnm", "cargo", "bun", "deno", "npm", "npm-global", "pnpm"}
_ENTRY_POINT = re.compile(rb"#![^\n]*python.*?^from (\w+)[\w.]* import .*sys\.exit\(", re.DOTALL | re.MULTILINE)


class Start(NamedTuple):
    """The script, package or program that does a hook's work."""

    word: str
    subcommands: tuple[str, ...] = ()
    package: str | None = None


def start_of(hook: RegisteredHook) -> Start | None:
    if not hook.command:
        return None
    commands = [[hook.command, *hook.args]] if hook.args is not None else _commands(hook.command)
    first = next((words[0] for words in commands if words), "")
    return _start(commands) or (Start(first) if first.isalpha() else None)


def package_of(start: Start, environment: Environment, host_folders: list[Path]) -> str | None:
    """An npm or Python package, or a tool that has a folder of its own in the home."""
    if start.package:
        return start.package
    if start.word in _GENERAL_PROGRAMS or _INTERPRETER.fullmatch(start.word):
        return None
    if "/" not in start.word:
        program = environment.platform.find_program(start.word, environment.variables)
        return _installed_by(program) if program else None
    if found := _PACKAGE_FOLDER.match(start.word):
        return found[1].removesuffix(".py")
    home = environment.home.as_posix()
    path = _HOME.sub(lambda _: home, start.word, count=1)
    is_the_hosts = any(Path(path).is_relative_to(folder) for folder in host_folders)
    found = _TOOL_FOLDER.match(path, len(home)) if path.startswith(home) and not is_the_hosts else None
    return found[1] if found and found[1] not in _SHARED_FOLDERS else None


def hook_programs(starts: Mapping[RegisteredHook, Start]) -> dict[str, str]:
    """The names of programs that were made for hooks: they are told of a hook or its event, or serve many events."""
    events: dict[str, set[str]] = {}
    made_for_hooks = set()
    for hook, start in starts.items():
        told = hook.text[:_MOST_CHARACTERS].partition(start.word)[2].lower().replace("-", "").replace("_", "").split()
        if not {"hook", "hooks", hook.event.lower()}.isdisjoint(told):
            made_for_hooks.add(start.word)
        if start.subcommands or not told:
            events.setdefault(start.word, set()).add(hook.event)
    made_for_hooks.update(word for word, served in events.items() if len(served) >= _MANY_EVENTS)
    names = {word: word.rpartition("/")[2] for word in made_for_hooks if not _SCRIPT.fullmatch(word)}
    return {
        word: name
        for word, name in names.items()
        if re.fullmatch(r"\w[\w.-]*", name) and name not in _GENERAL_PROGRAMS and not _INTERPRETER.fullmatch(name)
    }


def _installed_by(program: Path) -> str | None:
    if found := _PACKAGE_FOLDER.match(Path(os.path.realpath(program)).as_posix()):
        return found[1]
    try:
        with program.open("rb") as file:
            entry_point = _ENTRY_POINT.match(file.read(512))
    except OSError:
        return None
    return entry_point[1].decode() if entry_point else None


def _commands(text: str) -> list[list[str]]:
    commands: list[list[str]] = [[]]
    for word in _WORD.findall(text[:_MOST_CHARACTERS]):
        if word[0] in ";|&\n":
            commands.append([])
        elif not _REDIRECTION.match(word):
            commands[-1].append(re.sub(r""""([^"]*)"|'([^']*)'""", r"\1\2", word))
    return commands


def _start(commands: list[list[str]]) -> Start | None:
    """A script says more than a package, and a package more than the first program."""
    starts = [start for words in commands if (start := _start_of_one(words))]
    scripts = (start for start in starts if _SCRIPT.fullmatch(start.word))
    packages = (start for start in starts if start.package)
    workers = (start for start in starts if start.word not in _TAKES_TEXT)
    return next(chain(scripts, packages, workers, starts), None)


def _start_of_one(written: list[str]) -> Start | None:
    words = list(dropwhile(lambda word: word in _PREFIXES or _ASSIGNMENT.fullmatch(word), written))
    if not words or words[0] in _PREPARATIONS:
        return None
    paths = [word.replace("\\", "/") for word in words]
    program = paths[0].rpartition("/")[2].removesuffix(".exe")
    if program in _TAKES_TEXT:
        return Start(program)
    for runner in _PACKAGE_RUNNERS:
        operands = [word for word in paths[len(runner) :] if not word.startswith("-")]
        if (program, *words[1 : len(runner)]) == runner and operands and not any(map(_SCRIPT.fullmatch, operands[:2])):
            package = re.split(r"(?<=.)[@=\[]", operands[0])[0]
            return Start(package, _subcommands(operands[1:]), package)
    for at, word in enumerate(paths):
        rest = words[at + 1 :]
        if _SCRIPT.fullmatch(word):
            return Start(word, _subcommands(rest))
        if word == "-m" and rest and program.startswith(("py", "uv")):
            return Start(rest[0].replace(".", "-"), _subcommands(rest[1:]), rest[0].partition(".")[0])
        if word in _INLINE_CODE and rest and _INTERPRETER.fullmatch(program):
            return _start(_commands(rest[0])) if program in _SHELLS else Start(program)
    if _INTERPRETER.fullmatch(program) and len(paths) > 1 and "/" in paths[1]:
        return Start(paths[1], _subcommands(words[2:]))
    return Start(paths[0], _subcommands(words[1:]))


def _subcommands(words: list[str]) -> tuple[str, ...]:
    return tuple(takewhile(_SUBCOMMAND.fullmatch, words[:2]))
