"""What a declared hook runs: its `script` or `run`, and its `args`."""

import posixpath
import re
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from tt_hooks.documents.tables import ConfigTable
from tt_hooks.runtime.shell.launchers import INTERPRETER, LAUNCHERS, SHELL, Usage

PYTHON = ("python3", "-X", "utf8")
"""Hosts send UTF-8, which Python on Windows would otherwise read in the local code page."""
NODE = ("node",)
HERE = "{here}"
"""In an argument, the folder of the file that declares the hook."""

_RUNNERS = {
    ".py": PYTHON,
    **dict.fromkeys((".js", ".mjs", ".cjs"), NODE),
    # dash exits 2 on bash's syntax, which would block.
    **dict.fromkeys((".sh", ".bash"), ("bash",)),
    ".zsh": ("zsh",),
    ".ps1": ("pwsh", "-NoProfile", "-ExecutionPolicy", "Bypass", "-File"),
}
_CODE_FOLLOWS = re.compile(r"-[a-z]{0,3}c|-Command|--eval")
_PATH = re.compile(r"(?!-)[\w ~./\\-]+")
_SCRIPT = re.compile(_PATH.pattern + r"\.(py|[mc]?[jt]s|(ba|z)?sh|ps1|rb|pl|php|lua)", re.IGNORECASE)
_PRELOADS = ("-r", "--require", "--import", "--loader")
_ANCHORED = re.compile(rf"([\w-]+=)?{re.escape(HERE)}(?:[/\\](.*))?", re.DOTALL)


class Program(NamedTuple):
    runner: tuple[str, ...]
    script: str | None
    args: tuple[str, ...]


def anchored(word: str) -> tuple[str, str] | None:
    """For a word such as --config={here}/a.toml, what stands before the path, and the path."""
    found = _ANCHORED.fullmatch(word)
    return (found[1] or "", found[2] or ".") if found else None


def inner_path(table: ConfigTable, key: str, written: str) -> str:
    path = posixpath.normpath(written.replace("\\", "/"))
    if PureWindowsPath(path).anchor or path.split("/")[0] in ("..", "~"):
        hint = f"Give a path inside the folder of {table.document.path.name}, relative to it."
        raise table.mistake(key, f"`{written}` lies outside the project, so other machines would not have it", hint)
    return path


def program_in(table: ConfigTable, is_shared: bool) -> Program:
    script, run = table.text("script", "hooks/guard.py"), table.texts("run", '"ruff", "format"')
    if bool(script) == bool(run):
        hint = 'Give one: script = "hooks/guard.py", or run = ["ruff", "format"].'
        raise table.mistake(
            "run", f"this hook has {'both `script` and' if run else 'neither `script` nor'} `run`", hint
        )
    args = _words(table, "args", table.texts("args", '"--strict"', may_be_empty=True), is_shared)
    if script:
        path = _path(table, "script", script, is_shared)
        return Program(_RUNNERS.get(posixpath.splitext(path)[1].lower(), ()), path, args)
    *folders, program = parts = re.split(r"[/\\]", run[0])
    if not program or re.search(r"^-|[\s*?\[]", parts[0]):
        raise table.mistake("run", f"`{run[0]}` is not a program", 'Quote each word alone: run = ["ruff", "format"].')
    words = [*_words(table, "run", run, is_shared), *args]
    index = _script_index(words, len(run))
    path = _path(table, "run" if index < len(run) else "args", words[index], is_shared) if index else ""
    if folders and not PureWindowsPath(run[0]).anchor:
        if index:
            words[index] = f"{HERE}/{path}"
        return Program((), _path(table, "run", run[0], is_shared), tuple(words[1:]))
    if not index:
        return Program(run[:1], None, tuple(words[1:]))
    runner = tuple(words[:index])
    return Program(PYTHON if runner == PYTHON[:1] else runner, path, tuple(words[index + 1 :]))


def _script_index(words: list[str], run_length: int) -> int:
    """Where an interpreter's script stands, else 0. Given one that is missing, Python and sh exit 2, which blocks."""
    usages = [_usage(word) for word in words[:run_length]]
    if usages[0] is None:
        return 0
    interpreters = {index for index, usage in enumerate(usages) if usage and _is_plain_interpreter(usage)}
    takes_script = usages[0].role == INTERPRETER or usages[0] is LAUNCHERS["uv"]
    start = 0 if takes_script else min(interpreters, default=run_length)
    # Of `args`, only the first can be the script, and only where `run` names no module or package in its place.
    takes_arg = all(word == "run" or word.startswith("-") for word in words[start + 1 : run_length])
    for index, word in enumerate(words[: run_length + takes_arg]):
        if index <= start or words[index - 1] in _PRELOADS:
            continue
        if _CODE_FOLLOWS.fullmatch(word):
            break
        path = word.removeprefix(f"{HERE}/")
        if _SCRIPT.fullmatch(path) or (index - 1 in interpreters and "/" in word and _PATH.fullmatch(path)):
            return index
    return 0


def _usage(program: str) -> Usage | None:
    name = re.split(r"[/\\]", program)[-1].removesuffix(".exe")
    usage = LAUNCHERS.get("python" if re.fullmatch(r"python[\d.]*|py", name) else name)
    return usage if usage and usage.declarable else None


def _is_plain_interpreter(usage: Usage) -> bool:
    return usage.role in (INTERPRETER, SHELL) and not usage.subcommands


def _words(table: ConfigTable, key: str, written: tuple[str, ...], is_shared: bool) -> tuple[str, ...]:
    words = []
    for index, word in enumerate(written):
        if found := anchored(word):
            words.append(f"{found[0]}{HERE}/{_path(table, key, found[1], is_shared)}")
        elif f"{HERE}/" in word:
            hint = f'Give the path as an argument of its own, as in "{HERE}/a.toml" or "--config={HERE}/a.toml".'
            raise table.mistake(key, f"`{HERE}` would not be filled in within `{word}`", hint, index)
        else:
            words.append(word)
    return tuple(words)


def _path(table: ConfigTable, key: str, written: str, is_shared: bool) -> str:
    if not written.isprintable():
        raise table.mistake(key, f"{written!r} holds a control character", "Write the path with forward slashes.")
    if "$" in written:
        hint = f"Give the path from the folder of {table.document.path.name}; tt finds that folder on each host."
        raise table.mistake(key, f"`{written}` holds a variable, which nothing would expand", hint)
    written = written.removeprefix(f"{HERE}/")
    if is_shared:
        return inner_path(table, key, written)
    path = written.replace("\\", "/")
    return (Path.home() / path[2:] if path.startswith("~/") else Path(path)).as_posix()
