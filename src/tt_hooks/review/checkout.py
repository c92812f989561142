"""The files among which imports are resolved. Nothing else is opened, whatever a file names."""

import os
import stat
import time
from collections.abc import Iterable
from pathlib import Path

from tt_hooks.runtime import system

FILE_LIMIT, TOTAL_LIMIT = 1 << 20, 256 << 20
SECONDS = 60


class Checkout:
    def __init__(self, root: Path, present: list[str], changed: Iterable[str]) -> None:
        self.present = present
        self.files = {*present, *changed}
        self.not_read: set[str] = set()
        self._root, self._room = str(root), TOTAL_LIMIT
        self._deadline = time.monotonic() + SECONDS

    def read(self, path: str) -> bytes:
        """Empty for a link, and for a file that is gone or goes into `not_read`."""
        file = os.path.join(self._root, path)
        try:
            status = os.lstat(file)
            if not stat.S_ISREG(status.st_mode):
                return b""
            if status.st_size <= min(FILE_LIMIT, self._room) and time.monotonic() < self._deadline:
                self._room -= status.st_size
                content = system.read(file, status.st_size)
                if content or not status.st_size:
                    return content
        except FileNotFoundError:
            return b""
        except OSError:
            pass
        self.not_read.add(path)
        return b""
