"""Failures that the user can act on. Any other exception is a bug in tt."""

from pathlib import Path


class TtError(Exception):
    """Ends a command with exit status 1 and a message instead of a traceback."""

    def __init__(self, reason: str, *, file: Path | None = None, line: int | None = None, hint: str = "") -> None:
        super().__init__(reason)
        self.reason = reason
        self.file = file
        self.line = line
        self.hint = hint

    def __str__(self) -> str:
        return f"{place(self.file, self.line)}: {self.reason}" if self.file else self.reason


def place(file: Path, line: int | None) -> str:
    return f"{file}:{line}" if line else str(file)
