"""Finds the project that a folder belongs to, without running git."""

from . import paths, system
from .system import os

PROJECT_FILE = "tt.toml"
MAX_RULE_FILE_BYTES = 64 * 1024

_MAX_CONFIG_BYTES = 64 * 1024


class Project:
    """A checkout of a git repository, or a plain folder. Paths are real and use forward slashes."""

    def __init__(self, root: str) -> None:
        named = _git_folder(root)
        self.root = root
        self.is_repository = named is not None
        self.git_folder, self.is_confirmed = _common_folder(root, named) if named else (None, True)
        """The git folder that all worktrees share, and whether it is known to be this checkout's."""
        common = self.git_folder or root
        # Without its `.git`, a repository keeps the history that it had as a plain folder.
        self.path = common.removesuffix("/.git") or "/"
        self.main = self.path if self.path != common else root
        self.key = key_of(self.path)

    def created(self) -> str:
        """When git made the repository, to the nanosecond, which tells it from any other. Empty if unknown.

        git writes `description` once. Its time survives a move, whereas an inode is lost in one and is soon reused.
        """
        if not self.git_folder or system.is_link(self.git_folder):
            return ""
        try:
            time = os.lstat(f"{self.git_folder}/description").st_mtime_ns
        except OSError:
            return ""
        # Whole seconds come from an archive or a coarse file system, and two repositories may share them.
        return str(time) if time % 1_000_000_000 else ""

    def __repr__(self) -> str:
        return f"Project({self.root!r})"


def find_project(folder: str) -> Project:
    """The nearest checkout that holds the folder, else the folder itself."""
    start = paths.real(full_path(folder))
    for candidate in paths.lineage(start):
        if _git_folder(candidate):
            return Project(candidate)
    return Project(start)


def full_path(path: str) -> str:
    """A path as seen from this process's folder, which may have been deleted."""
    try:
        here = os.getcwd()
    except OSError:
        here = "/"
    return paths.absolute(path, paths.absolute(here, "/"))


def locate(key: str, path: str, known: Project | None = None) -> tuple[str, str] | None:
    """The checkout of project `key` that holds an absolute path, and the path within it. None if there is none.

    `known` is a project that need not be read again.
    """
    path = paths.real(path)
    if ".git" in path.split("/"):
        return None
    for folder in paths.lineage(path):
        project = known if known and known.root == folder else Project(folder)
        if project.key == key:
            return folder, paths.composed(path[len(folder) :].lstrip("/")) or "."
    return None


def rule_file(root: str) -> bytes:
    """The content of a checkout's tt.toml if it may hold rules. Most have none, and need no parser loaded."""
    file = paths.join(root, PROJECT_FILE)
    content = system.read(file, MAX_RULE_FILE_BYTES + 1) if system.is_file(file) else b""
    bare = b"\n" + content.translate(None, b"\0 \t\"'\xef\xbb\xbf\xfe\xff")
    return content if b"\n[[rule]]" in bare or b"\nrule=[" in bare else b""


def key_of(path: str) -> str:
    """The name under which the history of the project at `path` is kept."""
    path = _comparable(path)
    return paths.safe_name(path.rpartition("/")[2], path)


def _git_folder(folder: str) -> str | None:
    marker = paths.join(folder, ".git")
    # Like git, pass over an empty `.git`. Codex's sandbox puts one in /tmp.
    if system.is_file(marker + "/HEAD"):
        return marker
    # A linked worktree or a submodule has a file that points to its git folder.
    pointer = _first_line(marker)
    if pointer.startswith("gitdir:"):
        return _resolved(pointer.removeprefix("gitdir:").strip(), folder)
    return None


def _common_folder(root: str, named: str) -> tuple[str | None, bool]:
    """Any download can name a neighbour's git folder, so one outside the checkout must name the checkout in turn."""
    if pointer := _first_line(named + "/commondir"):
        common = _resolved(pointer, named)
        is_listed = _is_same(paths.parent(named), common + "/worktrees")
        checkout = paths.parent(_resolved(_first_line(named + "/gitdir"), named))
        return (common if is_listed and _is_same(checkout, root) else None), True
    if paths.parent(named) == root:
        return named, True
    if worktree := _configured_worktree(named):
        return (named if _is_same(_resolved(worktree, named), root) else None), True
    if _is_same(named.rpartition("/")[2], ".git"):
        return None, True
    # `git init --separate-git-dir` leaves no way back.
    return named, False


def _configured_worktree(git_folder: str) -> str:
    """A submodule's `core.worktree`, which a sparse checkout moves to the second file."""
    for name in ("config", "config.worktree"):
        for line in system.read(f"{git_folder}/{name}", _MAX_CONFIG_BYTES).splitlines():
            key, _, value = line.partition(b"=")
            if key.strip() == b"worktree":
                return value.strip().strip(b'"').decode(errors="surrogateescape")
    return ""


def _resolved(pointer: str, folder: str) -> str:
    return paths.real(paths.absolute(pointer, folder))


def _is_same(one: str, other: str) -> bool:
    return _comparable(one) == _comparable(other)


def _comparable(path: str) -> str:
    return paths.composed(path.lower() if system.IGNORES_CASE else path)


def _first_line(path: str) -> str:
    return system.read(path, 4096).decode(errors="surrogateescape").partition("\n")[0].strip()
