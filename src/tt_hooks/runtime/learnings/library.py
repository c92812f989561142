"""Every note in some folders, and which of them still hold."""

from .. import system
from . import globs, touches
from .front_matter import NoteError
from .note import MAX_BYTES, Note, id_for, read_note

# A hook must get through all of them well within its timeout.
MAX_NOTES, MAX_TOTAL_BYTES = 5000, 8 << 20
MAX_NAMES, MAX_GLOB_CHARACTERS = 50_000, 250_000


class _Room:
    """What is left of each limit."""

    def __init__(self) -> None:
        self._notes, self._bytes = MAX_NOTES, MAX_TOTAL_BYTES
        self._names, self._glob_characters = MAX_NAMES, MAX_GLOB_CHARACTERS

    def take_file(self, size: int) -> None:
        if self._notes == 0 or self._bytes < 0:
            raise _FullError(f"{MAX_NOTES:,} notes or {MAX_TOTAL_BYTES >> 20} MiB")
        self._notes -= 1
        self._bytes -= size

    def take_names(self, note: Note) -> None:
        self._names -= len(note.replaces)
        for touch in note.touches:
            patterns = touches.patterns_of(touch)
            self._names -= len(patterns)
            if globs.is_glob(patterns[0]):
                self._glob_characters -= sum(map(len, patterns))
            if self._glob_characters < 0:
                raise _FullError(f"{MAX_GLOB_CHARACTERS:,} characters of globs in all notes")
        if self._names < 0:
            raise _FullError(f"{MAX_NAMES:,} names under `touches` and `replaces` in all notes")


class _FullError(Exception):
    """Its message names the limit."""


class Library:
    def __init__(self, folders: list[str]) -> None:
        self.notes: dict[str, Note] = {}
        self.problems: dict[str, NoteError] = {}
        """By path, the files that are not usable notes."""
        self._read(_note_files(folders))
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
        found, seen = [note], {note}
        for version in found:
            for later in self._corrections.get(version, ()):
                if later not in seen:
                    found.append(later)
                    seen.add(later)
        return found

    def named(self, name: str) -> Note | None:
        """The note with this id or file name. A note without an `id` also answers to the longer form of its own."""
        if note := self.notes.get(name) or self._names.get(name):
            return note
        note = self.notes.get(name[:-2])
        return note if note and id_for(note.name, 8) == name else None

    def _read(self, files: list[str]) -> None:
        room = _Room()
        for number, path in enumerate(files):
            try:
                room.take_file(min(system.os.lstat(path).st_size, MAX_BYTES))
                note = read_note(path)
                room.take_names(note)
                self._add(note)
            except _FullError as limit:
                rest = len(files) - number - 1
                self.problems[path] = NoteError(f"it and {rest:,} more are past the limit of {limit}")
                return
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


def _note_files(folders: list[str]) -> list[str]:
    """Newest first in each folder, since names start with the date."""
    return [
        f"{folder}/{name}"
        for folder in folders
        for name in reversed(system.names_in(folder))
        if name[-3:].lower() == ".md" and name[0] != "." and name.lower() != "readme.md"
    ]
