"""Notes that one person's agent saves and everyone's agents get. What a hook needs is in `runtime.learnings`."""

from pathlib import Path

from tt_hooks.runtime import note_folders
from tt_hooks.runtime.learnings.library import Library


def titles(root: Path) -> dict[str, str]:
    """The titles of a checkout's active notes, by id."""
    return {note.id: note.title for note in Library(note_folders.of_team(root.as_posix())).active}
