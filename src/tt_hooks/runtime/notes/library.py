"""Every note on some shelves, and which of them still hold."""

from .. import system
from .front_matter import NoteError
from .note import Note, id_for, read_note

MAX_NOTES = 10_000


class Library:
    def __init__(self, shelves: list[str]) -> None:
        self.notes: dict[str, Note] = {}
        self.problems: dict[str, NoteError] = {}
        """By path, the files that are not usable notes."""
        files = note_files(shelves)
        for path in files[:MAX_NOTES]:
            try:
                self._add(read_note(path))
            except NoteError as error:
                self.problems[path] = error
        if left := files[MAX_NOTES:]:
            self.problems[left[0]] = NoteError(f"it and {len(left) - 1} more are past the limit of {MAX_NOTES:,} notes")
        self._names = {name: note for note in self.notes.values() for name in (note.name, note.name[:-3])}
        replaced = {
            old.id
            for note in self.notes.values()
            if note.status != "held"
            for name in note.replaces
            if (old := self.named(name)) and old is not note
        }
        self.active = [note for note in self.notes.values() if note.status == "active" and note.id not in replaced]

    def named(self, name: str) -> Note | None:
        """The note with this id or file name. A note without an `id` also answers to the longer form of its own."""
        if note := self.notes.get(name) or self._names.get(name):
            return note
        note = self.notes.get(name[:-2])
        return note if note and id_for(note.name, 8) == name else None

    def _add(self, note: Note) -> None:
        if twin := self.notes.get(note.id):
            if (twin.title, twin.body) == (note.title, note.body):
                return
            # People start a note by copying another, id and all.
            note.id = id_for(note.path.rpartition("/.")[2], 8)
        self.notes[note.id] = note


def note_files(shelves: list[str]) -> list[str]:
    """Newest first on each shelf, since names start with the date."""
    return [
        f"{shelf}/{name}"
        for shelf in shelves
        for name in reversed(system.names_in(shelf))
        if name[-3:].lower() == ".md" and name[0] != "." and name != "README.md"
    ]
