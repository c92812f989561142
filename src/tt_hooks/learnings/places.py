"""The paths that notes name, and whether the checkout has them."""

import os
from collections.abc import Iterable

from tt_hooks.errors import TtError
from tt_hooks.learnings.changes import all_files
from tt_hooks.platform import Environment
from tt_hooks.runtime.notes.note import Note, without_lines
from tt_hooks.runtime.notes.touches import covers, place_of
from tt_hooks.runtime.project import locate


def path_in_project(environment: Environment, touch: str) -> str:
    """A path from the current folder, or failing that from the top, as the project's notes spell it."""
    touch = without_lines(touch)
    place = place_of(touch)
    spelt = os.path.expanduser(place.replace("\\", "/"))
    here, top = environment.cwd / spelt, environment.root / spelt
    is_from_top = not os.path.exists(here) and (
        os.path.exists(top) or (os.path.isdir(top.parent) and not os.path.isdir(here.parent))
    )
    found = touch.isprintable() and locate(environment.project.key, (top if is_from_top else here).as_posix())
    if not found or found[1] == ".":
        hint = "For a note on all of it, use --standing."
        raise TtError(f"{touch} is not a file or a folder inside the project at {environment.root}.", hint=hint)
    return found[1] + touch.removeprefix(place)


def missing(environment: Environment, notes: Iterable[Note]) -> list[tuple[Note, str]]:
    """Each path that does not exist and each glob that matches no file. Only git's files are matched to globs."""
    named = dict.fromkeys((note, place_of(touch)) for note in notes for touch in note.touches)
    places = {place for _, place in named}
    globs = {place for place in places if "*" in place}
    absent = {place for place in places - globs if not os.path.lexists(environment.root / place)}
    if globs and environment.project.is_repository:
        files = all_files(environment)
        absent |= {glob for glob in globs if not any(covers(glob, file) for file in files)}
    return [(note, place) for note, place in named if place in absent]
