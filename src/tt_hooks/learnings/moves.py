"""Where a path went, by git's detection of renames."""

import os
from contextlib import suppress

from tt_hooks import git
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.runtime.learnings import globs

_MOST_SEARCHES = 20
_SEARCH_SECONDS = 1


class Moves:
    def __init__(self, environment: Environment) -> None:
        self._environment = environment
        self._renames: dict[tuple[str, ...], dict[str, str]] = {}
        self._searches_left = _MOST_SEARCHES

    def new_path(self, place: str) -> str | None:
        """Of a file or a folder that is gone, or of a glob whose folder is."""
        is_glob = globs.is_glob(place) and not self._step(place)
        old = (globs.fixed_folder(place) if is_glob else place).rstrip("/")
        path, seen = old, set()
        while path and path not in seen:
            seen.add(path)
            path = self._step(path)
            if path and os.path.lexists(self._environment.root / path):
                return path + place.removeprefix(old)
        return None

    def _step(self, path: str) -> str:
        """By the uncommitted change, or else by the last commit that took the path away."""
        with suppress(TtError):
            if moved := _destination(path, self._renamed("HEAD")):
                return moved
            if self._searches_left:
                self._searches_left -= 1
                question = ("-1", "--format=%H", "--no-renames", "--diff-filter=D", "--", f":(literal){path}")
                if commit := git.output(self._environment, "log", *question, timeout=_SEARCH_SECONDS).strip():
                    return _destination(path, self._renamed(f"{commit}^", commit))
        return ""

    def _renamed(self, *commits: str) -> dict[str, str]:
        if commits not in self._renames:
            question = ("--name-status", "--find-renames", "--diff-filter=R", *commits, "--")
            fields = git.names(self._environment, "diff", *question)
            self._renames[commits] = dict(zip(fields[1::3], fields[2::3], strict=True))
        return self._renames[commits]


def _destination(path: str, renames: dict[str, str]) -> str:
    """A folder has one only if its files all went the same way."""
    if path in renames:
        return renames[path]
    inside = {old.removeprefix(path): new for old, new in renames.items() if old.startswith(f"{path}/")}
    folders = {new.removesuffix(rest) for rest, new in inside.items() if new.endswith(rest)}
    return folders.pop() if len(folders) == 1 else ""
