"""Finds the files that a script loads by a path of its own, without running it."""

import ast
import os
import re
import warnings
from collections.abc import Iterator
from pathlib import Path

_NODE_SUFFIXES = (".js", ".mjs", ".cjs", ".ts", ".mts", ".cts")
_NODE_IMPORT = re.compile(r"""\b(?:require|import|from)\s*\(?\s*["'](\.\.?/[^"'\n]+)["']""")
SHELL_SUFFIXES = (".sh", ".bash", ".zsh")
# As in: . "$(dirname "$0")/lib.sh"
_SHELL_SOURCE = re.compile(r"""^[ \t]*(?:\.|source)[ \t]+"?\$(?:\(.*\)|\{.*\}|\w+)"?/([\w./-]+)""", re.MULTILINE)


def imported_by(file: Path, content: bytes, search: Path) -> list[Path]:
    """Files and folders that exist. `search` is the folder of the script that was started, where Python looks."""
    text = content.decode(errors="replace")
    if file.suffix == ".py":
        candidates = list(_python(file, content, search))
    elif file.suffix in _NODE_SUFFIXES:
        endings = ("", ".json", "/index.js", *_NODE_SUFFIXES)
        candidates = [file.parent / (path + ending) for path in _NODE_IMPORT.findall(text) for ending in endings]
    elif file.suffix in SHELL_SUFFIXES:
        candidates = [file.parent / path for path in _SHELL_SOURCE.findall(text)]
    else:
        return []
    return [Path(os.path.normpath(path)) for path in candidates if os.path.exists(path)]


def _python(file: Path, content: bytes, search: Path) -> Iterator[Path]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(content)
    except (SyntaxError, ValueError, RecursionError):
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield from _modules(search, alias.name)
        elif isinstance(node, ast.ImportFrom):
            start = file.joinpath(*[".."] * node.level) if node.level else search
            for alias in node.names:
                yield from _modules(Path(os.path.normpath(start)), f"{node.module or ''}.{alias.name}")


def _modules(folder: Path, name: str) -> Iterator[Path]:
    for part in filter(None, name.split(".")):
        yield folder / f"{part}.py"
        folder /= part
        yield folder / "__init__.py"
