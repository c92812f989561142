"""Every note on some shelves, and which of them still hold."""

from .. import system
from .front_matter import NoteError
from .note import MAX_BYTES, Note, id_for, read_note

# A hook must get through all of them well within its timeout.
MAX_NOTES, MAX_TOTAL_BYTES = 5000, 8 << 20


class Library:
    def __init__(self, shelves: list[str]) -> None:
        self.notes: dict[str, Note] = {}
        self.problems: dict[str, NoteError] = {}
        """By path, the files that are not usable notes."""
        self._read(_note_files(shelves))
        self._names = {name: note for note in self.notes.values() for name in (note.name, note.name[:-3])}
        self._corrections: dict[Note, list[Note]] = {}
        for note in self.notes.values():
            for old in map(self.named, note.replaces):
                if old and old is not note and note.status != "held":
                    self._corrections.setdefault(old, []).append(note)
        self.active = [note for note in self.notes.values() if self.is_active(note)]

    def is_active(self, note: Note) -> bool:
        return note.status == "active" and note not in self._corrections

    def versions(self, note: Note) -> list[Note]:
        """The note, those that replace it, those that replace them, and so on."""
        found = [note]
        for version in found:
            found += [later for later in self._corrections.get(version, ()) if later not in found]
        return found

    def named(self, name: str) -> Note | None:
        """The note with this id or file name. A note without an `id` also answers to the longer form of its own."""
        if note := self.notes.get(name) or self._names.get(name):
            return note
        note = self.notes.get(name[:-2])
        return note if note and id_for(note.name, 8) == name else None

    def _read(self, files: list[str]) -> None:
        room = MAX_TOTAL_BYTES
        for number, path in enumerate(files):
            if number == MAX_NOTES or room < 0:
                limit = f"{MAX_NOTES:,} notes or {MAX_TOTAL_BYTES >> 20} MiB"
                self.problems[path] = NoteError(
                    f"it and {len(files) - number - 1:,} more are past the limit of {limit}"
                )
                return
            try:
                room -= min(system.os.lstat(path).st_size, MAX_BYTES)
                self._add(read_note(path))
            except NoteError as error:
                self.problems[path] = error
            except OSError:
                pass  # A checkout has just removed it.

    def _add(self, note: Note) -> None:
        if twin := self.notes.get(note.id):
            if (twin.title, twin.body) == (note.title, note.body):
                return
            # People start a note by copying another, id and all. The id stays with the file that it was made for.
            copy = twin if id_for(note.name, 8) == note.id != id_for(twin.name, 8) else note
            copy.id = id_for(f"copy-{copy.name}", 8)
            self.notes[copy.id] = copy
        self.notes[note.id] = note


def _note_files(shelves: list[str]) -> list[str]:
    """Newest first on each shelf, since names start with the date."""
    return [
        f"{shelf}/{name}"
        for shelf in shelves
        for name in reversed(system.names_in(shelf))
        if name[-3:].lower() == ".md" and name[0] != "." and name.lower() != "readme.md"
    ]
