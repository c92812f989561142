"""Keeps what a host's files say about trust until one of them changes, since they can be very large."""

from .. import jsontext, note_folders, paths, storage, system
from ..payload import Payload

FORMAT = 1
FOLDER = "trust"

_MAX_BYTES = 200


class TrustCache:
    """One host's answer for one checkout. It holds only while the files and the folders asked about are the same."""

    def __init__(self, data: str, host: str, root: str, files: list[str], folders: list[str]) -> None:
        self._data, self._names = data, (note_folders.DELIVERY, FOLDER, paths.safe_name(host, root))
        question = repr((folders, [(file, system.state_of(file, follow_links=True)) for file in files]))
        self._stamp = f"{FORMAT} {paths.safe_name('', question)}"
        stored = Payload(jsontext.decode(system.read("/".join((data, *self._names)), _MAX_BYTES)))
        self.is_current = stored.text("stamp") == self._stamp
        self.is_trusted = stored.has("trusted")
        self._folders = paths.safe_name("", repr((folders, files)))
        self.was_refused = stored.text("folders") == self._folders and not self.is_trusted
        """Whether the last answer about these folders was no, even if the files have changed since."""
        self.offset = int(stored.number("offset"))
        """Where in the host's file the answer stood, even if that has changed since."""

    def store(self, is_trusted: bool, offset: int = 0) -> None:
        self.is_trusted = is_trusted
        record = jsontext.encode(
            {"stamp": self._stamp, "folders": self._folders, "trusted": int(is_trusted), "offset": offset}
        )
        try:
            storage.replace(record.encode(), self._data, *self._names)
        except OSError:
            pass  # The next event asks the host's files again.
