"""The files that a host loads by itself, where no hook sees it: standing instructions, personas and skills."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from tt_hooks.documents.front_matter import front_matter_of
from tt_hooks.environment import Environment
from tt_hooks.hosts.claude import ClaudeCode
from tt_hooks.hosts.claude.skills import markdown_below
from tt_hooks.hosts.codex import Codex
from tt_hooks.runtime import system
from tt_hooks.runtime.text import decode

_MAX_BYTES = 64 * 1024
_IMPORTING_NAMES = ("CLAUDE.md", "CLAUDE.local.md")
_STANDING_NAMES = (*_IMPORTING_NAMES, "AGENTS.md", "AGENTS.override.md")
_IMPORT_HOPS = 4
_RULES = ".claude/rules"
_COMMANDS = ".claude/commands"
_SKILLS = {".claude/skills": ClaudeCode.labels, ".agents/skills": Codex.labels, ".codex/skills": Codex.labels}

_NAME = re.compile(r"^name[ \t]*:(.*)", re.MULTILINE)
_INERT = re.compile(r"```.*?(?:```|\Z)|~~~.*?(?:~~~|\Z)|<!--.*?(?:-->|\Z)|`[^`\n]*`", re.DOTALL)
_IMPORT = re.compile(r"(?<![^\s*])@((?:\\ |[^\s#*])+)")


class Definition(NamedTuple):
    """A persona or a skill."""

    name: str
    file: Path
    labels: tuple[str, ...]
    """The hosts that can use it, as events name them."""


def personas(environment: Environment) -> list[Definition]:
    """The project's and the user's. A file without front matter is not one, and of two namesakes the project's wins."""
    folders = (ClaudeCode(environment).folder / "agents", environment.root / ".claude" / "agents")
    files = (file for folder in folders for file in markdown_below(folder))
    named = {name: file for file in files if (name := _declared_name(file, file.stem))}
    return [Definition(name, file, ClaudeCode.labels) for name, file in sorted(named.items())]


def project_skills(root: Path) -> list[Definition]:
    """The project's own skills and slash commands."""
    skills = [
        Definition(_declared_name(file, folder) or folder, file, labels)
        for shelf, labels in _SKILLS.items()
        for folder in system.names_in(str(root / shelf))
        if os.path.isfile(file := root / shelf / folder / "SKILL.md")
    ]
    for file in markdown_below(root / _COMMANDS):
        name = ":".join(file.relative_to(root / _COMMANDS).with_suffix("").parts)
        skills.append(Definition(name, file, ClaudeCode.labels))
    return skills


def belongs_to_skill(path: str) -> bool:
    return any(f"/{folder}/" in f"/{path}" for folder in (*_SKILLS, _COMMANDS))


def always_loaded(root: Path, paths: Iterable[str]) -> set[str]:
    """Those of a project's paths that reach the model unasked, with the files that they import or link to."""
    loaded = {path for path in paths if path.rpartition("/")[2] in _STANDING_NAMES or f"/{_RULES}/" in f"/{path}"}
    # Git seldom lists CLAUDE.local.md, since it is meant to be ignored.
    starts = {*loaded, *_STANDING_NAMES, ".claude/CLAUDE.md"}
    pending = [(root / path, _IMPORT_HOPS if _follows_imports(path) else 0) for path in starts]
    seen = set()
    while pending:
        file, hops = pending.pop()
        real = Path(os.path.realpath(file))
        if (real, hops) not in seen and real.is_relative_to(root) and os.path.isfile(real):
            seen.add((real, hops))
            loaded.add(real.relative_to(root).as_posix())
            pending += ((file.parent / name, hops - 1) for name in (imports_in(_text(real)) if hops else ()))
    return loaded


def _follows_imports(path: str) -> bool:
    return path.rpartition("/")[2] in _IMPORTING_NAMES or f"/{_RULES}/" in f"/{path}"


def imports_in(text: str) -> set[str]:
    """The paths that a file's `@` imports may mean. Those in code or in a comment load nothing."""
    names = (name.replace("\\ ", " ") for name in _IMPORT.findall(_INERT.sub("", text)) if name.isprintable())
    return {spelling for name in names for spelling in (name, name.rstrip(".,;:!?)"))}


def _declared_name(file: Path, default: str) -> str | None:
    """None for a file without front matter."""
    if (front_matter := front_matter_of(file)) is None:
        return None
    declared = _NAME.search(front_matter)
    return (declared and declared[1].partition(" #")[0].strip("\"' \t")) or default


def _text(file: Path) -> str:
    return decode(system.read(str(file), _MAX_BYTES))[0].replace("\r\n", "\n")
