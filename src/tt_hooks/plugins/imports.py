"""Finds the files that a script loads by a path of its own, without running it."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from tt_hooks.documents.imports import NODE_SUFFIXES, node_candidates, node_imports, python_imports

SHELL_SUFFIXES = (".sh", ".bash", ".zsh")
# As in: . "$(dirname "$0")/lib.sh"
_SHELL_SOURCE = re.compile(r"""^[ \t]*(?:\.|source)[ \t]+"?\$(?:\(.*\)|\{.*\}|\w+)"?/([\w./-]+)""", re.MULTILINE)


def imported_by(file: Path, content: bytes, search: Path) -> list[Path]:
    """Files and folders that exist. `search` is the folder of the script that was started, where Python looks."""
    text = content.decode(errors="replace")
    if file.suffix == ".py":
        candidates = list(_python(file, content, search))
    elif file.suffix in NODE_SUFFIXES:
        relative = (path for path in node_imports(content, file.suffix) if path.startswith(("./", "../")))
        candidates = [file.parent / name for path in relative for name in node_candidates(path)]
    elif file.suffix in SHELL_SUFFIXES:
        candidates = [file.parent / path for path in _SHELL_SOURCE.findall(text)]
    else:
        return []
    return [Path(os.path.normpath(path)) for path in candidates if os.path.exists(path)]


def _python(file: Path, content: bytes, search: Path) -> Iterator[Path]:
    for level, parts in python_imports(content):
        folder = Path(os.path.normpath(file.joinpath(*[".."] * level))) if level else search
        for part in parts:
            yield folder / f"{part}.py"
            folder /= part
            yield folder / "__init__.py"
