"""Failures that the user can act on. Any exception that `explained` does not know is a bug in tt."""

import errno
import os
from pathlib import Path

_HINTS = {
    errno.EACCES: "Check its owner and permissions, and those of the folders above it.",
    errno.EPERM: "Check its owner and permissions.",
    errno.ELOOP: "A link on this path leads back to itself. Correct or remove it.",
    errno.ENOSPC: "Free some space.",
    errno.ENOTDIR: "A file stands where this path needs a folder.",
}


class TtError(Exception):
    """Ends a command with exit status 1 and a message instead of a traceback."""

    def __init__(self, reason: str, *, file: Path | None = None, line: int | None = None, hint: str = "") -> None:
        super().__init__(reason)
        self.reason = reason
        self.file = file
        self.line = line
        self.hint = hint

    @staticmethod
    def from_os(error: OSError, hint: str) -> "TtError":
        return TtError(error.strerror or str(error), file=Path(error.filename) if error.filename else None, hint=hint)

    def __str__(self) -> str:
        return f"{place(self.file, self.line)}: {self.reason}" if self.file else self.reason


def place(file: Path, line: int | None) -> str:
    return f"{file}:{line}" if line else str(file)


def explained(error: BaseException) -> TtError | None:
    """What the user's files or system did wrong, in their words; None for a bug in tt."""
    if isinstance(error, TtError):
        return error
    # Before Python 3.13, Path.resolve hides a loop of links in a RuntimeError.
    if isinstance(error, RuntimeError) and str(error).startswith("Symlink loop") and error.__context__:
        error = error.__context__
    if isinstance(error, UnicodeEncodeError) and error.reason == "surrogates not allowed":
        excerpt = error.object[: error.end].splitlines()[-1].strip()
        hint = "Rename the file or folder, or correct the argument or variable."
        return TtError(f"A name is not UTF-8, so it cannot be stored: {excerpt}", hint=hint)
    if isinstance(error, OSError):
        name = error.filename2 or error.filename
        file = Path(os.fsdecode(name)) if isinstance(name, str | bytes | os.PathLike) else None
        return TtError(error.strerror or str(error), file=file, hint=_HINTS.get(error.errno or 0, ""))
    return None
