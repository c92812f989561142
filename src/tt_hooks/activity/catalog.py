"""What a project offers its agents: docs, personas, skills and learnings."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from tt_hooks import git
from tt_hooks.activity.tally import storable
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.hosts import instructions
from tt_hooks.hosts.instructions import Definition
from tt_hooks.learnings import titles
from tt_hooks.runtime.paths import composed

DOC_SUFFIXES = (".md", ".mdx", ".markdown", ".rst", ".adoc")

_NOT_DOCS = frozenset({".git", ".tt", ".trail", ".trigger-tree", ".venv", "node_modules", "site-packages"})
_MOST_FOLDERS_WALKED = 20_000


@dataclass(frozen=True)
class ProjectCatalog:
    docs: frozenset[str] = frozenset()
    always_loaded: frozenset[str] = frozenset()
    personas: list[Definition] = field(default_factory=list)
    skills: list[Definition] = field(default_factory=list)
    learnings: dict[str, str] = field(default_factory=dict)
    """Titles, by id."""


def read_catalog(environment: Environment) -> ProjectCatalog:
    root, personas = environment.root, instructions.personas(environment)
    listed = _listed_by_git(environment)
    paths = [path for path in (_walked(root) if listed is None else listed) if _may_be_doc(path)]
    persona_paths = {one.file.relative_to(root).as_posix() for one in personas if one.file.is_relative_to(root)}
    # A read is recorded under a link's target, so the link itself would look unread for ever.
    docs = (path for path in paths if path not in persona_paths and _is_plain_file(f"{root}/{path}"))
    return ProjectCatalog(
        frozenset(map(_as_recorded, docs)),
        frozenset(map(_as_recorded, instructions.always_loaded(root, paths))),
        personas,
        instructions.project_skills(root),
        titles(root),
    )


def _listed_by_git(environment: Environment) -> list[str] | None:
    """The files that are tracked, or new and not ignored. None where git cannot tell."""
    if not environment.project.is_repository:
        return None
    docs = (f":(icase)*{suffix}" for suffix in DOC_SUFFIXES)
    try:
        return git.names(environment, "ls-files", "--cached", "--others", "--exclude-standard", "--", *docs)
    except TtError:
        return None


def _walked(root: Path) -> Iterator[str]:
    for parent, folders, names in islice(os.walk(root), _MOST_FOLDERS_WALKED):
        folders[:] = sorted(set(folders) - _NOT_DOCS)
        prefix = Path(parent).relative_to(root)
        yield from ((prefix / name).as_posix() for name in names if name.lower().endswith(DOC_SUFFIXES))


def _may_be_doc(path: str) -> bool:
    return _NOT_DOCS.isdisjoint(path.split("/")) and not instructions.belongs_to_skill(path)


def _is_plain_file(path: str) -> bool:
    return os.path.isfile(path) and not os.path.islink(path)


def _as_recorded(path: str) -> str:
    return storable(composed(path))
