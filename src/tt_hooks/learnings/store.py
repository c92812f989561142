"""The notes that one user has in one checkout."""

import os
from pathlib import Path

from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.runtime import note_folders, storage, system
from tt_hooks.runtime.learnings.library import Library
from tt_hooks.runtime.project import Project


def library_of(environment: Environment) -> Library:
    project = environment.project
    return Library(note_folders.of_user(str(environment.data_folder), project) + note_folders.of_team(project.root))


def problems_in(environment: Environment, library: Library) -> list[TtError]:
    """Whatever looks like a note, or a folder of them, and is not used."""
    folders = (environment.root / name for name in (note_folders.TEAM, note_folders.TRAIL))
    linked = [folder for folder in folders if folder.is_dir() and note_folders.is_linked(folder.as_posix())]
    inner = (Path(folder).glob("[!.]*/*.md") for folder in note_folders.of_team(environment.project.root))
    nested = sorted({file.parent for files in inner for file in files})
    return [
        *(TtError("it is a subfolder, and tt reads no notes in those", file=folder) for folder in nested),
        *(TtError("it lies behind a link, and tt follows none to a note", file=folder) for folder in linked),
        *(TtError(str(error), file=Path(path), line=error.line) for path, error in library.problems.items()),
    ]


def team_folder(environment: Environment) -> Path:
    """The folder to write the team's notes to, which need not exist yet."""
    if not environment.project.is_repository and environment.root == environment.home.resolve():
        raise TtError("This is your home folder, not a project.", hint="Run this in the project that it is meant for.")
    folder = environment.root / note_folders.TEAM
    if note_folders.is_linked(folder.as_posix()):
        hint = "Put a real folder in its place."
        raise TtError("it lies behind a link, and tt writes through none here", file=folder, hint=hint)
    return folder


def is_set_up(environment: Environment) -> bool:
    """Whether anyone on the team has run `tt init`."""
    return os.path.lexists(environment.root / note_folders.TEAM / note_folders.GITKEEP)


def init_record(environment: Environment) -> Path:
    return Path(note_folders.init_record(str(environment.data_folder), environment.project.key))


def ran_init(environment: Environment) -> bool:
    return note_folders.ran_init(str(environment.data_folder), environment.project.root)


def bind_records(environment: Environment) -> None:
    """Ties what an older tt stored for this project to its repository. For commands that write."""
    _bind(str(environment.data_folder), environment.project)


def bind_all_records(environment: Environment) -> None:
    """The same, also for every other repository in which `tt init` was run."""
    data = str(environment.data_folder)
    bind_records(environment)
    for key in system.names_in(f"{data}/{note_folders.REPOSITORIES}"):
        root = note_folders.read_record(note_folders.init_record(data, key)).get("repository")
        if isinstance(root, str) and system.is_folder(root):
            _bind(data, Project(root))


def _bind(data: str, project: Project) -> None:
    note_folders.ran_init(data, project.root, bind=True)
    note_folders.of_user(data, project, bind=True)


def personal_folder(environment: Environment) -> Path:
    return Path(note_folders.personal(str(environment.data_folder), environment.project.key))


def make_personal_folder(environment: Environment) -> Path:
    """Sets aside any notes that an earlier repository at this path left, for `tt adopt`. Raises OSError."""
    data, project, folder = str(environment.data_folder), environment.project, personal_folder(environment)
    owner = folder.with_name(note_folders.OWNER)
    is_ours = bool(note_folders.of_user(data, project))
    if not is_ours and folder.is_dir() and not note_folders.is_linked(folder.as_posix()):
        aside = folder.parent.with_name(f"{project.key}-{os.urandom(3).hex()}")
        aside.mkdir(system.PRIVATE_FOLDER)
        folder.rename(aside / folder.name)
        if owner.exists():
            owner.rename(aside / owner.name)
    if not is_ours or not note_folders.read_record(str(owner)).get("created"):
        claim_personal_folder(environment)
    return folder


def claim_personal_folder(environment: Environment) -> None:
    """Makes the personal notes under this project's key its own. Raises OSError."""
    data, folder = str(environment.data_folder), personal_folder(environment)
    storage.replace(
        note_folders.owner_record_of(environment.project),
        data,
        note_folders.REPOSITORIES,
        environment.project.key,
        note_folders.OWNER,
    )
    folder.mkdir(system.PRIVATE_FOLDER, exist_ok=True)
