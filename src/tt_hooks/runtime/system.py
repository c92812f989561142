"""The operating system, reached without the cost of importing `os`."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING or "os" in sys.modules:
    import os as os
elif sys.platform == "win32":
    import nt as os
else:
    import posix as os

WINDOWS = sys.platform == "win32"
IGNORES_CASE = sys.platform in ("win32", "darwin")

# Windows translates line ends unless told otherwise; elsewhere, opening a named pipe would wait for a writer.
RAW = getattr(os, "O_BINARY", 0) | getattr(os, "O_NONBLOCK", 0)

# Given 0o700, Python on Windows replaces the inherited ACL with one for the owner. In an elevated terminal that is
# the Administrators group, which shuts out the user's ordinary sessions. A profile is private already.
PRIVATE_FOLDER = 0o777 if WINDOWS else 0o700

TYPE_BITS, FILE, FOLDER, _SYMLINK = 0o170000, 0o100000, 0o040000, 0o120000
# Set for symlinks and junctions, which lead elsewhere, but not for a cloud drive's placeholders, which do not.
_REPARSE_NAME_SURROGATE = 0x20000000


def variable(name: str) -> str:
    """An environment variable, or an empty string."""
    environment: dict[object, object] = os.environ  # type: ignore[assignment]
    # The built-in module keeps bytes on POSIX, where `os` keeps text.
    in_bytes = os.__name__ == "posix"
    value = environment.get(name.encode() if in_bytes else name, "")
    return value.decode(errors="surrogateescape") if isinstance(value, bytes) else str(value)


def home() -> str:
    return variable("USERPROFILE" if WINDOWS else "HOME")


def is_file(path: str) -> bool:
    return _type_of(path) == FILE


def is_folder(path: str) -> bool:
    return _type_of(path) == FOLDER


def exists(path: str) -> bool:
    return bool(_type_of(path))


def is_link(path: str) -> bool:
    """Whether the last part of the path is a symlink or a junction."""
    try:
        status = os.lstat(path)
    except (OSError, ValueError):
        return False
    tag = getattr(status, "st_reparse_tag", 0)
    return status.st_mode & TYPE_BITS == _SYMLINK or bool(tag & _REPARSE_NAME_SURROGATE)


def state_of(path: str, *, follow_links: bool = False) -> tuple[int, ...]:
    """Numbers that change whenever the file does."""
    try:
        status = os.stat(path, follow_symlinks=follow_links)
    except (OSError, ValueError):
        return (0,)
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def names_in(folder: str) -> list[str]:
    """The sorted names in a folder; none if it cannot be listed."""
    try:
        return sorted(os.listdir(folder))
    except (OSError, ValueError):
        return []


def read(path: str, limit: int, *, from_end: bool = False) -> bytes:
    """The start of a file, or its end; nothing if it cannot be read."""
    try:
        descriptor = os.open(path, os.O_RDONLY | RAW)
        try:
            size = os.fstat(descriptor).st_size
            if from_end and size > limit:
                os.lseek(descriptor, size - limit, 0)
            return os.read(descriptor, min(size, limit))
        finally:
            os.close(descriptor)
    except (OSError, ValueError):
        return b""


def say(line: str) -> None:
    """Writes to standard output at once, since a hook exits without flushing."""
    remaining = line.encode() + b"\n"
    while remaining:
        remaining = remaining[os.write(1, remaining) :]


def _type_of(path: str) -> int:
    try:
        return os.stat(path).st_mode & TYPE_BITS
    except (OSError, ValueError):
        return 0
