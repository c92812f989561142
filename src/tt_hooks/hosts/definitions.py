"""The personas and skills that a project and its user define."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from tt_hooks.environment import Environment
from tt_hooks.hosts import HOST_TYPES, all_hosts
from tt_hooks.hosts.claude.skills import markdown_below
from tt_hooks.hosts.model import InstructionFiles
from tt_hooks.runtime import system
from tt_hooks.runtime.definitions import SKILL_FILE, declared_name


class Definition(NamedTuple):
    """A persona or a skill."""

    name: str
    file: Path
    labels: tuple[str, ...]
    """The hosts that can use it, as events name them."""


def personas(environment: Environment) -> list[Definition]:
    """The project's and the user's. A file without front matter is not one, and of two namesakes the project's wins."""
    found = []
    for host in all_hosts(environment):
        folders = [host.folder / folder for folder in host.instructions.user_agent_folders]
        folders += [environment.root / folder for folder in host.instructions.agent_folders]
        named = {}
        for file in (file for folder in folders for file in markdown_below(folder)):
            if (name := declared_name(str(file))) is not None:
                named[name or file.stem] = file
        found += [Definition(name, file, host.labels) for name, file in named.items()]
    return sorted(found)


def project_skills(root: Path) -> list[Definition]:
    """The project's own skills and slash commands."""
    skills = []
    for folder, labels in _users_of(lambda files: files.skill_folders).items():
        for name in system.names_in(str(root / folder)):
            if os.path.isfile(file := root / folder / name / SKILL_FILE):
                skills.append(Definition(declared_name(str(file)) or name, file, labels))
    for folder, labels in _users_of(lambda files: files.command_folders).items():
        for file in markdown_below(root / folder):
            name = ":".join(file.relative_to(root / folder).with_suffix("").parts)
            skills.append(Definition(name, file, labels))
    return skills


def _users_of(folders_in: Callable[[InstructionFiles], tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
    """Each folder with the labels of all the hosts that read it."""
    labels: dict[str, tuple[str, ...]] = {}
    for host in sorted(HOST_TYPES, key=lambda host: host.name):
        for folder in folders_in(host.instructions):
            labels[folder] = (*labels.get(folder, ()), *host.labels)
    return labels


def belongs_to_skill(path: str) -> bool:
    return any(
        _is_below(path, (*host.instructions.skill_folders, *host.instructions.command_folders)) for host in HOST_TYPES
    )


def _is_below(path: str, folders: Iterable[str]) -> bool:
    return any(f"/{folder}/" in f"/{path}" for folder in folders)
