"""Asks git which files it ignores."""

import tempfile
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from tt_hooks.errors import TtError
from tt_hooks.learnings.git import git
from tt_hooks.platform import Environment


def ignored(environment: Environment, top: Path, folder: Path, names: Collection[str]) -> set[str]:
    """Those of a folder's names that git ignores. Outside a repository, the .gitignore files from `top` down decide."""
    there = replace(environment, cwd=folder)
    if not there.project.is_repository:
        there = replace(environment, cwd=top)
    lists = (up / ".gitignore" for up in (folder, *folder.parents) if up.is_relative_to(there.root))
    rules = next((path for path in lists if path.is_file()), None)
    if not environment.platform.find_program("git", environment.variables):
        if rules:
            raise TtError("only git can tell which files it covers", file=rules, hint="Put git on PATH.")
        return set()
    # Without ./ git would take a name that starts with a colon for a pattern.
    paths = {f"./{(folder / name).relative_to(there.root).as_posix()}": name for name in names}
    question, stdin = ("check-ignore", "-z", "--stdin"), "\0".join(paths)
    answer = ""
    if there.project.is_repository:
        answer = git(there, *question, stdin=stdin)
    elif rules:
        with tempfile.TemporaryDirectory(prefix="tt-git-") as empty:
            git(there, "init", "--quiet", "--bare", empty)
            answer = git(there, f"--git-dir={empty}", "--work-tree=.", *question, stdin=stdin)
    return {paths[path] for path in answer.split("\0") if path in paths}
