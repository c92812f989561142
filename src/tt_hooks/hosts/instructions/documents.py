"""The documents of a project."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from tt_hooks import git
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError

DOC_SUFFIXES = (".md", ".mdx", ".markdown", ".rst", ".adoc")

_NOT_DOCS = frozenset({".git", ".tt", ".trail", ".trigger-tree", ".venv", "node_modules", "site-packages"})
_MOST_FOLDERS_WALKED = 20_000


def documents_in(environment: Environment) -> list[str]:
    """By their paths from the root."""
    listed = _listed_by_git(environment)
    paths = _walked(environment.root) if listed is None else listed
    return [path for path in paths if _NOT_DOCS.isdisjoint(path.split("/"))]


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
