"""Keeps what a host's files say about trust until one of them changes, since they can be very large."""

from .. import paths, shelves, storage, system

FORMAT = 1
FOLDER = "trust"

_MAX_BYTES = 200


class TrustCache:
    """One host's answer for one checkout. It holds only while the files and the folders asked about are the same."""

    def __init__(self, data: str, host: str, root: str, files: list[str], folders: list[str]) -> None:
        self._data, self._names = data, (shelves.DELIVERY, FOLDER, paths.safe_name(host, root))
        question = repr((folders, [(file, system.state_of(file, follow_links=True)) for file in files]))
        self._stamp = f"{FORMAT} {paths.safe_name('', question)}"
        stored = system.read("/".join((data, *self._names)), _MAX_BYTES).decode(errors="replace")
        stamp, _, self.answer = stored.partition("\n")
        self.is_current = stamp == self._stamp

    def store(self, answer: str) -> None:
        self.answer = answer
        try:
            storage.replace(f"{self._stamp}\n{answer}".encode(), self._data, *self._names)
        except OSError:
            pass  # The next event asks the host's files again.
