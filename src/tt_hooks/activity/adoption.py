"""Finds the history and personal notes that a project left under its former path, and moves them to its new one."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tt_hooks.activity.folders import index_file, private_folder, report_file
from tt_hooks.activity.journals import journal_files, last_events
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.learnings.store import claim_personal_folder, make_personal_folder
from tt_hooks.runtime import health, journal, note_folders, paths, system
from tt_hooks.runtime.project import Project, key_of

_SAMPLED_JOURNALS = 5


class Stored(NamedTuple):
    """What the data folder holds under one name, and this project does not use."""

    name: str
    journals: list[Path]
    notes: list[Path]
    is_sure: bool = False
    """Whether it bears this very repository's mark."""

    @property
    def folders(self) -> list[Path]:
        return [files[0].parent for files in (self.journals, self.notes) if files]

    @property
    def contents(self) -> str:
        return f"journals: {len(self.journals):,}, personal notes: {len(self.notes):,}"

    @property
    def message(self) -> str:
        places = " and ".join(map(str, self.folders))
        return f"The files in {places} may be this project's, from before a move or a new clone ({self.contents})."

    @property
    def command(self) -> str:
        return f"tt adopt {self.name}"


def all_stored(environment: Environment) -> list[Stored]:
    found = (_stored(environment, name) for name in _names(environment.data_folder))
    return [stored for stored in found if stored.folders]


def likely_ours(environment: Environment) -> list[Stored]:
    data, project = environment.data_folder, environment.project
    ours, likely = set(health.origin_marks(project)), []
    for name in _names(data):
        marks = set(health.read_origin(str(data), name))
        record = _record(data, name)
        if record.get("created"):
            marks.add(f"{health.CREATED}{record['created']}")
        if name.startswith(project.key):
            likely.append(_stored(environment, name))
        elif _is_still_there(record) and not any(mark.startswith(health.IN_HOME) for mark in marks & ours):
            continue
        elif marks & ours:
            likely.append(_stored(environment, name, is_sure=True))
        elif not any(mark.startswith(health.CREATED) for mark in marks) and _may_have_moved(project, name):
            stored = _stored(environment, name)
            if _names_our_files(project, stored):
                likely.append(stored)
    return [stored for stored in likely if stored.folders]


def adopt(environment: Environment, stored: Stored) -> None:
    """Moves one file at a time, so a second run finishes an interrupted one. Trust stays behind."""
    try:
        _adopt(environment, stored)
    except OSError as error:
        raise TtError.from_os(error, "Once that is mended, run it again to move what is left.") from None


def _adopt(environment: Environment, stored: Stored) -> None:
    from tt_hooks.activity.index import discard

    data, name = environment.data_folder, stored.name
    if stored.journals:
        _move(stored.journals, private_folder(data, journal.FOLDER, environment.project.key))
        health.note_origin(str(data), environment.project)
        discard(index_file(data, name))
        report_file(data, name).unlink(missing_ok=True)
        (data / health.FOLDER / (name + health.ORIGIN_SUFFIX)).unlink(missing_ok=True)
        _remove(data / journal.FOLDER / name)
    if stored.notes and name == environment.project.key:
        claim_personal_folder(environment)
    elif stored.notes:
        _move(stored.notes, make_personal_folder(environment))
        _remove(stored.notes[0].parent)
        _remove(data / note_folders.REPOSITORIES / name, note_folders.OWNER)


def _names(data: Path) -> list[str]:
    tops = (data / journal.FOLDER, data / note_folders.REPOSITORIES)
    return sorted({name for top in tops for name in system.names_in(str(top)) if paths.is_safe_name(name)})


def _stored(environment: Environment, name: str, *, is_sure: bool = False) -> Stored:
    data, project = environment.data_folder, environment.project
    history, personal = data / journal.FOLDER / name, note_folders.personal(str(data), name)
    journals = [] if name == project.key else [history / file for file in journal_files(history)]
    is_left_out = note_folders.is_linked(personal) or personal in note_folders.of_user(str(data), project)
    notes = (
        [] if is_left_out else [Path(personal, file) for file in system.names_in(personal) if not file.startswith(".")]
    )
    return Stored(name, journals, notes, is_sure)


def _record(data: Path, name: str) -> dict[str, object]:
    owner = note_folders.read_record(str(data / note_folders.REPOSITORIES / name / note_folders.OWNER))
    return owner or note_folders.read_record(note_folders.init_record(str(data), name))


def _is_still_there(record: dict[str, object]) -> bool:
    path, created = record.get("repository"), record.get("created")
    if not isinstance(path, str) or not system.is_folder(path):
        return False
    return not created or created == Project(path).created()


def _may_have_moved(project: Project, name: str) -> bool:
    """Without a mark there is only the name: it is this folder's, or that of a neighbour that is gone."""
    label = name.rpartition("-")[0]
    neighbour = paths.join(paths.parent(project.path), label)
    if key_of(neighbour) == name:
        return not os.path.isdir(neighbour)
    return label == project.key.rpartition("-")[0]


def _names_our_files(project: Project, stored: Stored) -> bool:
    """Whether at least half of the files that its last journals name are here."""
    named = set()
    for file in stored.journals[-_SAMPLED_JOURNALS:]:
        with suppress(OSError):
            named |= {str(event["path"]) for event in last_events(file, file.stat().st_size) if "path" in event}
    return 2 * sum(system.exists(f"{project.root}/{path}") for path in named) >= len(named)


def _move(files: list[Path], folder: Path) -> None:
    for file in files:
        target, number = folder / file.name, 1
        # A session that went on after the move has a journal in both places.
        while os.path.lexists(target):
            number += 1
            target = folder / f"{file.stem}.{number}{file.suffix}"
        file.rename(target)


def _remove(folder: Path, *files: str) -> None:
    """Leaves the folder if it holds anything else."""
    with suppress(OSError):
        for name in files:
            (folder / name).unlink(missing_ok=True)
        folder.rmdir()
