"""The paths that notes name, and whether the checkout has them."""

import os
import time
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.learnings.changes import all_files
from tt_hooks.runtime.learnings import globs, touches
from tt_hooks.runtime.learnings.note import Note, without_lines
from tt_hooks.runtime.learnings.touches import place_of
from tt_hooks.runtime.project import locate

MATCHING_SECONDS = 5


def path_in_project(environment: Environment, touch: str) -> str:
    """A path from the current folder, or failing that from the top, as the project's notes spell it."""
    touch = without_lines(touch)
    place = place_of(touch)
    spelt = os.path.expanduser(place.replace("\\", "/"))
    here, top = environment.cwd / spelt, environment.root / spelt
    exists = os.path.exists(here) or os.path.exists(top)
    if not exists and (syntax := globs.unsupported(spelt)):
        hint = "Use *, **, ?, [a-z] and {a,b}, or give --touches several times."
        raise TtError(f"{touch} has {syntax}, which tt does not match files with.", hint=hint)
    folder = globs.fixed_folder(spelt)
    is_from_top = not os.path.exists(here) and (
        os.path.exists(top)
        or (os.path.isdir(environment.root / folder) and not os.path.isdir(environment.cwd / folder))
    )
    found = touch.isprintable() and locate(environment.project.key, (top if is_from_top else here).as_posix())
    if not found or found[1] == ".":
        hint = "For a note on all of it, use --standing."
        raise TtError(f"{touch} is not a file or a folder inside the project at {environment.root}.", hint=hint)
    return found[1] + touch.removeprefix(place)


def missing(environment: Environment, notes: Iterable[Note]) -> list[tuple[Note, str]]:
    """Each path that does not exist and each glob that matches no file. Only git's files are matched to globs."""
    named = dict.fromkeys((note, place_of(touch)) for note in notes for touch in note.touches)
    absent = {place for _, place in named if not os.path.lexists(environment.root / place)}
    patterns = set(filter(globs.is_glob, absent))
    absent -= patterns
    if patterns and environment.project.is_repository:
        files = sorted(map(touches.folded, all_files(environment)))
        with matching_deadline() as deadline:
            absent |= {glob for glob in patterns if not _matches_any(glob, files, deadline)}
    return [(note, place) for note, place in named if place in absent]


@contextmanager
def matching_deadline() -> Iterator[float]:
    """For `touches.concerning`. Past it the command stops, since a part of the answer would pass for all of it."""
    try:
        yield time.monotonic() + MATCHING_SECONDS
    except touches.OutOfTimeError:
        reason = f"The notes' globs could not be compared with the files in {MATCHING_SECONDS} seconds."
        raise TtError(reason, hint="Start each glob with a folder, and remove those that match no file.") from None


def _matches_any(glob: str, sorted_files: list[str], deadline: float) -> bool:
    for pattern in touches.patterns_of(glob):
        touches.keep_to(deadline)
        folder, literal = globs.fixed_folder(pattern), globs.literal_part(pattern)
        first, last = bisect_left(sorted_files, folder), bisect_left(sorted_files, folder + "\U0010ffff")
        if any(touches.covers(pattern, file, deadline) for file in sorted_files[first:last] if literal in file):
            return True
    return False
