"""Notes that one person's agent saves and everyone's agents get. What a hook needs of them is in `runtime.notes`."""

from pathlib import Path

from tt_hooks.runtime import shelves
from tt_hooks.runtime.notes.library import Library


def titles(root: Path) -> dict[str, str]:
    """The titles of a checkout's active notes, by id."""
    return {note.id: note.title for note in Library(shelves.of_team(root.as_posix())).active}
