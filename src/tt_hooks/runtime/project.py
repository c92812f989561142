"""Finds the project that a folder belongs to, without running git."""

from . import paths, system
from .system import os


class Project:
    """A checkout of a git repository, or a plain folder. Paths are real and use forward slashes."""

    def __init__(self, root: str, git_folder: str | None) -> None:
        self.root = root
        self.is_repository = git_folder is not None
        common = _common_folder(git_folder) if git_folder else root
        # Without its `.git`, a repository keeps the history that it had as a plain folder.
        identity = common.removesuffix("/.git") or "/"
        self.main = identity if identity != common and git_folder != common else root
        self.key = _key(identity)

    def __repr__(self) -> str:
        return f"Project({self.root!r})"


def find_project(folder: str) -> Project:
    """The nearest checkout that holds the folder, else the folder itself."""
    start = paths.real(full_path(folder))
    for candidate in paths.lineage(start):
        if git_folder := _git_folder(candidate):
            return Project(candidate, git_folder)
    return Project(start, None)


def full_path(path: str) -> str:
    """A path as seen from this process's folder, which may have been deleted."""
    try:
        here = os.getcwd()
    except OSError:
        here = "/"
    return paths.absolute(path, paths.absolute(here, "/"))


def locate(key: str, path: str) -> tuple[str, str] | None:
    """The checkout of project `key` that holds an absolute path, and the path within it. None if there is none."""
    path = paths.real(path)
    if ".git" in path.split("/"):
        return None
    for folder in paths.lineage(path):
        if Project(folder, _git_folder(folder)).key == key:
            return folder, paths.composed(path[len(folder) :].lstrip("/")) or "."
    return None


def _git_folder(folder: str) -> str | None:
    marker = paths.join(folder, ".git")
    # Like git, pass over an empty `.git`. Codex's sandbox puts one in /tmp.
    if system.is_file(marker + "/HEAD"):
        return marker
    # A linked worktree or a submodule has a file that points to its git folder.
    pointer = _first_line(marker)
    if pointer.startswith("gitdir:"):
        return paths.real(paths.absolute(pointer.removeprefix("gitdir:").strip(), folder))
    return None


def _common_folder(git_folder: str) -> str:
    if pointer := _first_line(git_folder + "/commondir"):
        return paths.real(paths.absolute(pointer, git_folder))
    return git_folder


def _first_line(path: str) -> str:
    return system.read(path, 4096).decode(errors="surrogateescape").partition("\n")[0].strip()


def _key(identity: str) -> str:
    identity = paths.composed(identity.lower() if system.IGNORES_CASE else identity)
    return paths.safe_name(identity.rpartition("/")[2], identity)
