"""The skills, slash commands and agents that may carry hooks of their own, which count only while they are in use."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

SKILL_FILE = "SKILL.md"
# A link can put the whole disk below a folder.
_MOST_FOLDERS = 2_000
TOO_MANY_FOLDERS = f"it holds more than {_MOST_FOLDERS:,} folders"


def skills_in(folder: Path) -> Iterator[tuple[Path, str]]:
    """Each file with what people call it. `folder` is a .claude folder or a plugin's root."""
    for file in sorted(folder.glob(f"skills/*/{SKILL_FILE}")):
        yield file, f"skill {file.parent.name}"


def commands_and_agents_in(folder: Path) -> Iterator[tuple[Path, str]]:
    """A folder that is too large to search comes itself, with TOO_MANY_FOLDERS for a name."""
    for kind in ("command", "agent"):
        below = folder / f"{kind}s"
        files, is_complete = _search(below)
        yield from ((file, f"{kind} {file.stem}") for file in files)
        if not is_complete:
            yield below, TOO_MANY_FOLDERS


def markdown_below(folder: Path) -> Iterator[Path]:
    return iter(_search(folder)[0])


def _search(folder: Path) -> tuple[list[Path], bool]:
    walked = sorted(islice(os.walk(folder), _MOST_FOLDERS + 1))
    files = [Path(parent, name) for parent, _, names in walked for name in sorted(names) if name.endswith(".md")]
    return files, len(walked) <= _MOST_FOLDERS
