"""Where a checkout's notes lie. This is all that a hook loads of learnings in a repository that has none."""

from . import jsontext, paths, storage, system
from .project import Project

TEAM = ".tt/learnings"
TRAIL = ".trail/learnings"
DELIVERY = "delivery"
REPOSITORIES = "repositories"
"""Holds what is the user's own about each repository, and so outlives a purge."""
PERSONAL = "learnings"
OWNER = "owner.json"
"""Beside personal notes: the record of the repository that they were saved in."""
# git keeps no empty folder, and this one is how a teammate's tt knows that the repository is set up.
GITKEEP = ".gitkeep"

# git makes these with a repository, and seldom touches them all again.
_OLDEST_IN_GIT = ("description", "hooks", "info", "objects/info", "refs/tags", "refs", "config", "HEAD")
_INIT = "init.json"
_RECORD_FORMAT = 2
_MAX_RECORD_BYTES = 64 * 1024


def personal(data: str, key: str) -> str:
    return f"{data}/{REPOSITORIES}/{key}/{PERSONAL}"


def is_personal(data: str, path: str) -> bool:
    """Whether a note, or a folder of them, is the user's own."""
    return path.startswith(f"{data}/{REPOSITORIES}/")


def init_record(data: str, key: str) -> str:
    return f"{data}/{REPOSITORIES}/{key}/{_INIT}"


def ran_init(data: str, root: str, *, bind: bool = False) -> bool:
    """Whether the user ran `tt init` in this very repository, and not in another that was at its path.

    With `bind`, a record that counts only by its age is tied to the repository, since any `chmod` can change that age.
    """
    project = Project(root)
    file = init_record(data, project.key)
    if not system.is_file(file) or not _belongs(project, record := read_record(file), file):
        return False
    if bind and not record.get("created") and project.created():
        _bind(data, project, _INIT, record_of(project))
    return True


def of_team(root: str) -> list[str]:
    return [folder for name in (TEAM, TRAIL) if _is_usable(folder := f"{root}/{name}")]


def of_user(data: str, project: Project, *, bind: bool = False) -> list[str]:
    """`bind` is as for `ran_init`."""
    if not _is_usable(folder := personal(data, project.key)):
        return []
    file = f"{data}/{REPOSITORIES}/{project.key}/{OWNER}"
    owner = read_record(file)
    if owner.get("created"):
        return [folder] if _belongs(project, owner, file) else []
    stored = file if owner else folder
    is_same_folder = owner.get("inode") == _inode(project.root)
    if not project.is_repository:
        # The notes of a plain folder go by its path.
        has_new_mark = not is_same_folder
    elif _belongs(project, owner, stored) or (is_same_folder and _kept_its_files(project.root, stored)):
        has_new_mark = bool(project.created()) and (project.is_confirmed or bool(owner))
    else:
        return []
    if bind and has_new_mark:
        _bind(data, project, OWNER, owner_record_of(project))
    return [folder]


def record_of(project: Project, more: str = "") -> bytes:
    """What tells this repository from a later one at its path."""
    fields = f'"repository": {jsontext.encode_value(project.main)}, "created": "{project.created()}"'
    return f'{{"format": {_RECORD_FORMAT}, {fields}{more}}}\n'.encode()


def owner_record_of(project: Project) -> bytes:
    return record_of(project, "" if project.is_repository else f', "inode": "{_inode(project.root)}"')


def _bind(data: str, project: Project, name: str, record: bytes) -> None:
    try:
        storage.replace(record, data, REPOSITORIES, project.key, name)
    except OSError:
        pass  # The old record still counts, and the next event tries again.


def _inode(path: str) -> str:
    return str(system.state_of(path)[-1])


def read_record(file: str) -> dict[str, object]:
    record = jsontext.decode(system.read(file, _MAX_RECORD_BYTES))
    return record if isinstance(record, dict) else {}


def is_linked(folder: str) -> bool:
    """A cloned repository could point a link at any folder of the user's."""
    return system.is_link(folder) or system.is_link(folder.rpartition("/")[0])


def _is_usable(folder: str) -> bool:
    return system.is_folder(folder) and not is_linked(folder)


def _belongs(project: Project, record: dict[str, object], stored: str) -> bool:
    """Whether the file or folder `stored`, which `record` describes, was stored for this repository."""
    if not project.is_confirmed and record.get("repository", project.main) != project.main:
        return False
    if record.get("created"):
        return record["created"] == project.created()
    return _is_older(project, stored)


def _is_older(project: Project, stored: str) -> bool:
    """Whether the project was there before `stored` was last written. No archive can set a ctime."""
    witnesses = [f"{project.git_folder}/{name}" for name in _OLDEST_IN_GIT] if project.git_folder else []
    witnesses += [f"{project.root}/.git", f"{project.root}/{TEAM}/{GITKEEP}"]
    stored_at = _changed_at(stored)
    # A link could borrow the age of a neighbour's file.
    return any(0 < _changed_at(path) <= stored_at and paths.real(path) == path for path in witnesses)


def _kept_its_files(root: str, stored: str) -> bool:
    """Tells `git init` in a folder from a clone that took the folder's place, and with it perhaps its inode."""
    names, stored_at = set(system.names_in(root)) - {".git"}, _changed_at(stored)
    return not names or any(0 < _changed_at(f"{root}/{name}") <= stored_at for name in names)


def _changed_at(path: str) -> int:
    try:
        return system.os.lstat(path).st_ctime_ns
    except OSError:
        return 0
