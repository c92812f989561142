"""The skills, slash commands and agents that may carry hooks of their own, which count only while they are in use."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from tt_hooks.documents import DocumentError, dig
from tt_hooks.documents.front_matter import read_key
from tt_hooks.hosts.model import Plugin, Renamed

SKILL_FILE = "SKILL.md"
_BUILT_IN_AGENTS = ("general-purpose", "Explore", "Plan")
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


def renamed_agents(plugins: Iterable[Plugin], own_folders: Iterable[Path]) -> dict[str, Renamed]:
    """The agents that only plugins have, by their bare names."""
    taken = {*_BUILT_IN_AGENTS, *(name for folder in own_folders for name in _agents_in(folder))}
    renamed = {}
    for plugin in plugins:
        for name in _agents_in(plugin.root) - taken:
            actual = f"{plugin.id.partition('@')[0]}:{name}"
            renamed[name] = Renamed(actual, f"a plugin's agent `{name}` is called `{actual}`", f"Match `{actual}`.")
    return renamed


def _agents_in(folder: Path) -> set[str]:
    names = set()
    for file in markdown_below(folder / "agents"):
        with suppress(DocumentError):
            document = read_key(file, "name")
            names.add(str(dig(document and document.data, "name") or file.stem))
    return names


def markdown_below(folder: Path) -> Iterator[Path]:
    return iter(_search(folder)[0])


def _search(folder: Path) -> tuple[list[Path], bool]:
    walked = sorted(islice(os.walk(folder), _MOST_FOLDERS + 1))
    files = [Path(parent, name) for parent, _, names in walked for name in sorted(names) if name.endswith(".md")]
    return files, len(walked) <= _MOST_FOLDERS
