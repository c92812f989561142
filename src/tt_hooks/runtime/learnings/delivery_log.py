"""What one session has been given. The session's agent and each of its subagents is a reader with its own context."""

from .. import journal, jsontext, note_folders, system
from ..jsontext import Fields
from ..storage import LockedFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .note import Note

FORMAT = 1
FOLDER = "sessions"
UNKNOWN_READER = "?"

_MAX_BYTES = 4 * 1024 * 1024


class Delivered:
    """A delivery log's lines, added up."""

    def __init__(self, lines: bytes) -> None:
        self.savings: dict[str, int | None] = {}
        """By id, each note that has reached the session. None where its cost is not known."""
        self.written: set[str] = set()
        self.nudged = False
        self._known: dict[str, set[str]] = {}
        for line in lines.splitlines():
            record = jsontext.decode(line)
            if isinstance(record, dict) and record.get("v") == FORMAT:
                self._enter(record)

    def known_to(self, reader: str) -> set[str]:
        """What is in this reader's context now."""
        return self._known.setdefault(reader, set())

    @property
    def saved_tokens(self) -> int | None:
        known = [saving for saving in self.savings.values() if saving is not None]
        return None if self.savings and not known else sum(known)

    def _enter(self, record: Fields) -> None:
        kind, name, known = record.get("kind"), str(record.get("name")), self.known_to(str(record.get("reader")))
        if kind == "forgot":
            known.clear()
        elif kind == "nudged":
            self.nudged = True
        else:
            known.add(name)
        if kind == "wrote":
            self.written.add(name)
        elif kind == "given":
            saved = record.get("saved")
            self.savings.setdefault(name, int(saved) if isinstance(saved, (int, float)) else None)


class DeliveryLog(Delivered):
    """Locked for a `with` block, so that of several parallel hooks only one gives a note. Raises OSError."""

    def __init__(self, data: str, session: str, reader: str) -> None:
        self._file = LockedFile(data, note_folders.DELIVERY, FOLDER, _file_name(session))
        self._reader = reader

    def __enter__(self) -> "DeliveryLog":
        super().__init__(self._file.__enter__().tail(min(self._file.size(), _MAX_BYTES)))
        return self

    def __exit__(self, *_: object) -> None:
        self._file.__exit__()

    @property
    def known(self) -> set[str]:
        return self.known_to(self._reader)

    def add(self, kind: str, **details: str | int) -> None:
        record: Fields = {"v": FORMAT, "kind": kind, "reader": self._reader, **details}
        self._file.add_lines([jsontext.encode(record)])
        self._enter(record)

    def give(self, notes: "list[Note]", route: str) -> list[Fields]:
        """Returns a journal event for each note that reaches the session for the first time."""
        events: list[Fields] = []
        for note in notes:
            if note.id not in self.savings:
                events.append({"kind": "learning", "name": note.id, "via": route})
            # The session that found something out has paid for it.
            if note.saving is None or note.id in self.written:
                self.add("given", name=note.id)
            else:
                self.add("given", name=note.id, saved=note.saving)
        return events


def delivered_to(data: str, session: str) -> Delivered:
    return Delivered(system.read(f"{data}/{note_folders.DELIVERY}/{FOLDER}/{_file_name(session)}", _MAX_BYTES))


def _file_name(session: str) -> str:
    return journal.file_name("session", session)
