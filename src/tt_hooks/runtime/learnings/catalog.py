"""A checkout's active notes as two cached tables, one of files and one of terms, so that a hook opens few notes."""

import time

from .. import note_folders, paths, storage, system
from . import touches
from .table import Table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .note import Note

FORMAT = 1
FOLDER = "catalogs"

_STANDING = "standing"
_MATCHING_SECONDS = 0.5
_MAX_BYTES = 256 * 1024 * 1024


class Entry:
    def __init__(self, id: str, path: str) -> None:
        self.id, self.path = id, path

    def read(self) -> "Note | None":
        """The note as it is now, unless it has been withdrawn since the tables were made."""
        from .note import read_note

        try:
            note = read_note(self.path)
        except ValueError:
            return None
        note.id = self.id
        return note if note.status == "active" else None


class Catalog:
    def __init__(self, data: str, root: str, folders: list[str], *, thorough: bool) -> None:
        """A look at the folders shows notes that came or went. Only a `thorough` one shows those edited in place."""
        self._data, self._folders = data, folders
        # A host that trusts the checkout and one that does not have different folders, and each keeps its tables.
        self._name = paths.safe_name(root.rpartition("/")[2], repr((root, folders)))
        self._notes: list[Note] | None = None
        # The installed runtime's folder is named after its contents, so a new way to index makes new tables.
        state = (Catalog.__init__.__code__.co_filename, [(folder, system.state_of(folder)) for folder in folders])
        glance = f"{FORMAT} {paths.safe_name('', repr(state))} "
        self._stamp, files = self._load("files", glance + self._fingerprint() if thorough else glance)
        if files is None:
            self._stamp = glance + self._fingerprint()
            files = self._save("files", self._files_table())
        self._files = files

    def standing(self) -> list[Entry]:
        return self._entries([int(number) for number in self._files[_STANDING]])

    def named(self, ids: list[str]) -> list[Entry]:
        return self._entries([int(number) for id in ids for number in self._files[f"={id}"]])

    def concerning(self, files: list[str]) -> list[Entry]:
        numbers: dict[int, None] = {}
        deadline = time.monotonic() + _MATCHING_SECONDS
        try:
            for file in files:
                numbers |= dict.fromkeys(touches.concerning(self._files, file, deadline))
        except touches.OutOfTimeError:
            pass  # The agent is waiting, and gets the notes on the files so far.
        return self._entries(list(numbers))

    def matching(self, prompt: str) -> list[Entry]:
        from . import ranking

        terms = self._load("terms", self._stamp)[1] or self._save("terms", ranking.index(self._active()))
        return self._entries([match.number for match in ranking.sure(ranking.rank(terms, prompt))])

    def _entries(self, numbers: list[int]) -> list[Entry]:
        rows = [self._files[f"#{number}"] for number in dict.fromkeys(numbers)]
        return [Entry(id, f"{self._folders[int(folder)]}/{name}") for id, folder, name in rows]

    def _active(self) -> "list[Note]":
        if self._notes is None:
            from .library import Library

            self._notes = Library(self._folders).active
        return self._notes

    def _files_table(self) -> Table:
        rows = touches.index(self._active())
        for number, note in enumerate(self._active()):
            rows[f"#{number}"] = [note.id, str(self._folders.index(note.path.rpartition("/")[0])), note.name]
            rows[f"={note.id}"] = [str(number)]
            if note.standing:
                rows.setdefault(_STANDING, []).append(str(number))
        return Table.of(rows)

    def _fingerprint(self) -> str:
        # A hash of numbers, unlike one of text, is the same in every process. A rename changes the folder's own state.
        files = [f"{folder}/{name}" for folder in self._folders for name in system.names_in(folder)]
        return f"{hash(tuple(map(system.state_of, files)))}."

    def _load(self, kind: str, stamp: str) -> tuple[str, Table | None]:
        """A table with its whole stamp, if that starts as given."""
        path = f"{self._data}/{note_folders.DELIVERY}/{FOLDER}/{self._name}.{kind}"
        data = system.read(path, _MAX_BYTES)
        found, _, length = data[: data.find(b"\n")].decode(errors="replace").rpartition(" ")
        start = len(found) + len(length) + 1
        is_current = found.startswith(stamp) and length == str(len(data) - start)
        return found, Table(data, start) if is_current else None

    def _save(self, kind: str, table: Table) -> Table:
        content = f"{self._stamp} {len(table.data)}".encode() + table.data
        try:
            storage.replace(content, self._data, note_folders.DELIVERY, FOLDER, f"{self._name}.{kind}")
        except OSError:
            pass  # On Windows, another hook may be reading the old one. The next event tries again.
        return table
