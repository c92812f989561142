"""Writes private files below tt's data folder, safely beside other writers and never through a link."""

import sys
import time

from . import system
from .system import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

_FLAGS = os.O_RDWR | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0) | system.RAW
_LOCK_PATIENCE = 0.5  # seconds; Codex gives SessionEnd one


class RefusedError(OSError):
    """Something that tt will not use. The message is fixed text, safe to keep."""


class LockedFile:
    """The file `data/names...`, created with its folders if need be, and locked for a `with` block."""

    def __init__(self, data: str, *names: str, append: bool = True) -> None:
        path = _unlinked(data, names)
        flags = _FLAGS | (os.O_APPEND if append else 0)
        try:
            self._descriptor = os.open(path, flags, 0o600)
        except FileNotFoundError:
            _make_folder(path.rpartition("/")[0])
            self._descriptor = os.open(path, flags, 0o600)
        if os.fstat(self._descriptor).st_mode & system.TYPE_BITS != system.FILE:
            os.close(self._descriptor)
            raise RefusedError("a special file stands in tt's data folder")

    def __enter__(self) -> "LockedFile":
        # A stuck holder must not stall the agent. Going on without the lock risks less than dropping the event.
        deadline = time.monotonic() + _LOCK_PATIENCE
        while not (locked := _lock(self._descriptor, True)) and time.monotonic() < deadline:
            time.sleep(0.001)
        self._locked = locked
        return self

    def __exit__(self, *_: object) -> None:
        if self._locked:
            _lock(self._descriptor, False)
        os.close(self._descriptor)

    def size(self) -> int:
        return os.fstat(self._descriptor).st_size

    def tail(self, length: int) -> bytes:
        os.lseek(self._descriptor, max(0, self.size() - length), 0)
        return os.read(self._descriptor, length)

    def clear(self) -> None:
        os.ftruncate(self._descriptor, 0)

    def write(self, content: str | bytes) -> None:
        remaining = content.encode() if isinstance(content, str) else content
        while remaining:
            remaining = remaining[os.write(self._descriptor, remaining) :]

    def add_lines(self, lines: list[str]) -> None:
        """Appends whole lines, first ending one that a crash or a full disk left unfinished."""
        start = "" if self.tail(1) in (b"", b"\n") else "\n"
        self.write(start + "\n".join(lines) + "\n")


class Replacement:
    """A new file for a `with` block, which takes the place of `path` once it is complete. Raises OSError."""

    def __init__(self, path: str, mode: int = 0o600) -> None:
        self._path, self._mode = path, mode
        self._draft = f"{path[: _last_separator(path) + 1]}.{os.urandom(8).hex()}.draft"

    def __enter__(self) -> "BinaryIO":
        try:
            self._file = open(self._draft, "xb", opener=lambda name, flags: os.open(name, flags, self._mode))
        except OSError as error:
            raise self._about_path(error) from None
        return self._file

    def __exit__(self, _kind: object, failure: BaseException | None, _traceback: object) -> None:
        try:
            self._file.close()
            if failure is None:
                os.replace(self._draft, self._path)
        except OSError as error:
            failure = failure or error
        finally:
            if system.exists(self._draft):
                os.unlink(self._draft)
        if isinstance(failure, OSError):
            raise self._about_path(failure) from None

    def _about_path(self, error: OSError) -> OSError:
        return OSError(error.errno, error.strerror, self._path)


def replace(content: bytes, data: str, *names: str) -> None:
    """Writes the file `data/names...` so that a reader finds all of the old content or all of the new."""
    folder = _unlinked(data, names[:-1])
    if not system.is_folder(folder):
        _make_folder(folder)
    with Replacement(f"{folder}/{names[-1]}") as file:
        file.write(content)


def timestamp(nanoseconds: int | None = None) -> str:
    """A time, by default the present, in UTC and to the millisecond. Such texts sort by time."""
    seconds, milliseconds = divmod((nanoseconds or time.time_ns()) // 1_000_000, 1000)
    year, month, day, hour, minute, second = time.gmtime(seconds)[:6]
    return f"{year}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}.{milliseconds:03}Z"


def _unlinked(data: str, names: tuple[str, ...]) -> str:
    path = data
    for name in names:
        path = f"{path}/{name}"
        if system.is_link(path):
            raise RefusedError("a symlink or junction stands in tt's data folder")
    return path


def _last_separator(path: str) -> int:
    return max(path.rfind("/"), path.rfind("\\") if system.WINDOWS else -1)


def _make_folder(path: str) -> None:
    above = path[: max(_last_separator(path), 0)]
    if above and not system.is_folder(above):
        _make_folder(above)
    try:
        os.mkdir(path, system.PRIVATE_FOLDER)
    except FileExistsError:
        pass


def _lock(descriptor: int, take: bool) -> bool:
    """Takes or releases the lock without waiting. False means that someone else holds it."""
    if sys.platform == "win32":
        import msvcrt

        # Appending is not atomic here, and a lock keeps readers out, so it covers one byte far past the end.
        os.lseek(descriptor, 0x7FFFFFFE, 0)
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK if take else msvcrt.LK_UNLCK, 1)
        except OSError:
            return False
        finally:
            os.lseek(descriptor, 0, 0)
    else:
        try:
            os.lockf(descriptor, os.F_TLOCK if take else os.F_ULOCK, 0)
        except OSError as error:
            # Some network file systems have no locks at all, and waiting would not help.
            return not isinstance(error, (BlockingIOError, PermissionError))
    return True
