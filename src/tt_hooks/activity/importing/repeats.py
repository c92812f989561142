"""Recognises lines that a history holds twice, as after a file was copied or a hook fired again."""

import sqlite3


class Repeats:
    """Keeps hashes, so no prompt text reaches the disk, and keeps them by session, so that lookups stay close."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._file = database, 0
        database.execute("CREATE TABLE met (session, text, file, PRIMARY KEY (session, text)) WITHOUT ROWID")

    def start_file(self) -> None:
        self._file += 1

    def met_before(self, session: str, text: str) -> bool:
        return self._earlier_file(session, text) is not None

    def met_in_another_file(self, session: str, text: str) -> bool:
        return self._earlier_file(session, text) not in (None, self._file)

    def _earlier_file(self, session: str, text: str) -> int | None:
        key = (hash(session), hash(text))
        if self._database.execute("INSERT OR IGNORE INTO met VALUES (?, ?, ?)", (*key, self._file)).rowcount:
            return None
        return int(self._database.execute("SELECT file FROM met WHERE session = ? AND text = ?", key).fetchone()[0])
