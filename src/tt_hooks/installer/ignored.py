"""Asks git which files it ignores."""

import tempfile
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from tt_hooks import git
from tt_hooks.errors import TtError
from tt_hooks.platform import Environment


def ignored(environment: Environment, top: Path, folder: Path, names: Collection[str]) -> set[str]:
    """Those of a folder's names that git ignores. Outside a repository, the .gitignore files from `top` down decide."""
    there = replace(environment, cwd=folder)
    if not there.project.is_repository:
        there = replace(environment, cwd=top)
    lists = (up / ".gitignore" for up in (folder, *folder.parents) if up.is_relative_to(there.root))
    rules = next((path for path in lists if path.is_file()), None)
    if not (there.project.is_repository or rules):
        return set()
    # Without ./ git would take a name that starts with a colon for a pattern.
    paths = {f"./{(folder / name).relative_to(there.root).as_posix()}": name for name in names}
    try:
        answer = _check_ignore(there, "\0".join(paths))
    except git.GitMissingError:
        if rules:
            raise TtError("only git can tell which files it covers", file=rules, hint="Put git on PATH.") from None
        return set()
    return {paths[path] for path in answer.split("\0") if path in paths}


def _check_ignore(environment: Environment, paths: str) -> str:
    question = ("check-ignore", "-z", "--stdin")
    if environment.project.is_repository:
        return git.output(environment, *question, stdin=paths)
    with tempfile.TemporaryDirectory(prefix="tt-git-") as empty:
        git.output(environment, "init", "--quiet", "--bare", empty)
        return git.output(environment, *question, stdin=paths, git_folder=Path(empty))
