"""Facts about this machine, each looked up at most once in a run."""

import os
import stat
import subprocess
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

from tt_hooks import git
from tt_hooks.environment import Environment

_READ_LIMIT = 1 << 16
_HEADS_KEPT = 256
_PATIENCE = 5


class System:
    def __init__(self, environment: Environment) -> None:
        self.environment = environment
        self.is_posix = environment.platform.is_posix
        self.root, self.cwd = str(environment.root), str(environment.cwd)
        self.mode = cache(_mode)
        self.head = lru_cache(_HEADS_KEPT)(self._head)
        self.real_path: Callable[[str], str] = cache(self._real_path)
        self.listing = cache(_listing)
        self.subfolders = cache(self._subfolders)
        self.which = cache(self._which)
        self.checkout_of = cache(self._checkout_of)
        self.tracks = cache(self._tracks)
        self.complaint = cache(self._complaint)

    def exists(self, path: str) -> bool:
        return self.mode(path) is not None

    def is_file(self, path: str) -> bool:
        return stat.S_ISREG(self.mode(path) or 0)

    def is_folder(self, path: str) -> bool:
        return stat.S_ISDIR(self.mode(path) or 0)

    def is_executable(self, path: str) -> bool:
        return self.exists(path) and os.access(path, os.X_OK)

    def in_main_checkout(self, path: str) -> str | None:
        """In a linked worktree, the main checkout's copy of one of its paths."""
        main, place = self.environment.project.main, Path(os.path.normpath(path))
        if Path(main) == Path(self.root) or not place.is_relative_to(self.root):
            return None
        original = str(main / place.relative_to(self.root))
        return original if self.exists(original) else None

    def _head(self, path: str) -> bytes:
        if not self.is_file(path):
            return b""
        try:
            with open(path, "rb", buffering=0) as file:
                # A file in /proc has no size, and reading it can block.
                return file.read(min(_READ_LIMIT, os.fstat(file.fileno()).st_size))
        except OSError:
            return b""

    def _real_path(self, path: str) -> str:
        """Scripts share folders, so each folder is resolved once."""
        folder, name = os.path.split(path)
        if name in ("", ".", "..") or not folder or os.path.islink(path):
            return os.path.realpath(path) if self.exists(path) else path
        return os.path.join(self.real_path(folder), name)

    def _subfolders(self, folder: str) -> list[str]:
        return [path for name in self.listing(folder) if self.is_folder(path := os.path.join(folder, name))]

    def _which(self, name: str, search_path: str) -> str | None:
        found = self.environment.platform.find_as_shell_would(name, search_path)
        return str(found) if found else None

    def _checkout_of(self, folder: str) -> str | None:
        start = Path(self.real_path(folder))
        return next((str(place) for place in (start, *start.parents) if self.exists(str(place / ".git"))), None)

    def _tracks(self, file: Path) -> bool:
        there = replace(self.environment, cwd=file.parent)
        if not there.project.is_repository:
            return False
        name = Path(self.real_path(str(file.parent)), file.name).relative_to(there.root).as_posix()
        return bool(git.answer(there, "ls-files", "--", f":(literal){name}"))

    def _complaint(self, shell: str, *arguments: str) -> str | None:
        """What a shell says when it refuses these arguments: empty if it takes them, None if it cannot be asked."""
        needed = {name: value for name, value in self.environment.variables.items() if name == "SYSTEMROOT"}
        done = _ask([shell, *arguments], needed)
        if done is None:
            return None
        return (done.stderr.decode(errors="replace").strip() or "syntax error") if done.returncode else ""


def _ask(arguments: list[str], variables: Mapping[str, str]) -> "subprocess.CompletedProcess[bytes] | None":
    try:
        return subprocess.run(
            arguments, stdin=subprocess.DEVNULL, capture_output=True, env=variables, timeout=_PATIENCE
        )
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return None


def _mode(path: str) -> int | None:
    try:
        return os.stat(path).st_mode
    except (OSError, ValueError):
        return None


def _listing(folder: str) -> Collection[str]:
    try:
        return dict.fromkeys(sorted(os.listdir(folder)))
    except (OSError, ValueError):
        return ()
