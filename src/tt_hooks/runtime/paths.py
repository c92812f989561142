"""Paths as strings, with forward slashes on every system."""

import sys

from . import system
from .system import os

_MAX_LINKS = 40
# Any large prime serves: the remainder of a long number is a hash that needs no import and never changes.
_PRIME = 0x9E3779B97F4A7C55
_SAFE = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_")


def absolute(path: str, folder: str) -> str:
    """`path` as seen from the absolute `folder`. Dots are left in, since their meaning depends on links."""
    if not system.WINDOWS:
        return path if path.startswith("/") else join(folder, path)
    path = _from_windows(path)
    if _anchor(path):
        return path
    return _anchor(folder) + path[1:] if path.startswith("/") else join(folder, path)


def join(folder: str, name: str) -> str:
    return folder + name if folder.endswith("/") else f"{folder}/{name}"


def normal(path: str) -> str:
    """An absolute path without `.`, `..` and doubled slashes, by its text alone."""
    anchor = _anchor(path)
    names: list[str] = []
    for name in path[len(anchor) :].split("/"):
        if name == "..":
            del names[-1:]
        elif name not in ("", "."):
            names.append(name)
    return anchor + "/".join(names)


def parent(path: str) -> str:
    """The folder above a normal path. The top is its own parent."""
    return max(path.rpartition("/")[0], _anchor(path), key=len)


def lineage(path: str) -> list[str]:
    """A normal path and every folder above it, nearest first."""
    found = [path]
    while (path := parent(path)) != found[-1]:
        found.append(path)
    return found


if sys.platform == "win32":
    from nt import _getfinalpathname  # type: ignore[attr-defined]

    def real(path: str) -> str:
        """An absolute path with its links followed and its names spelt as on disk. It need not exist."""
        path = normal(path)
        for existing in lineage(path):
            try:
                final = _getfinalpathname(existing)
            except (OSError, ValueError):
                continue
            return normal(join(_from_windows(final), path[len(existing) :]))
        return path

else:

    def real(path: str) -> str:
        """An absolute path with its links followed. It need not exist."""
        resolved, links = "", 0
        pending = path.split("/")[::-1]
        while pending:
            name = pending.pop()
            if name == "..":
                resolved = resolved.rpartition("/")[0]
            elif name not in ("", "."):
                step = f"{resolved}/{name}"
                if links < _MAX_LINKS and system.is_link(step):
                    target = os.readlink(step)
                    pending += target.split("/")[::-1]
                    step = "" if target.startswith("/") else resolved
                    links += 1
                resolved = step
        return resolved or "/"


def composed(text: str) -> str:
    """Text in Unicode's form NFC. macOS hands out the same name in either form."""
    if text.isascii():
        return text
    import unicodedata

    return unicodedata.normalize("NFC", text)


def is_safe_name(text: str) -> bool:
    return _SAFE.issuperset(text)


def safe_name(label: str, identity: str) -> str:
    """A file name that any system accepts: what is harmless in `label`, then a hash of `identity`."""
    if not is_safe_name(label):
        label = "".join(filter(is_safe_name, label[:100]))
    digest = int.from_bytes(identity.encode(errors="surrogatepass"), "big") % _PRIME
    return f"{label[:40]}-{digest:016x}".lstrip("-")


def _anchor(path: str) -> str:
    """How an absolute path starts: `/`, or on Windows `C:/` or `//server/share/`."""
    if not system.WINDOWS:
        return "/"
    if path.startswith("//"):
        return "/".join(path.split("/")[:4]) + "/"
    return path[:3] if path[1:3] == ":/" else ""


def _from_windows(path: str) -> str:
    path = path.replace("\\", "/").replace("//?/UNC/", "//", 1).removeprefix("//?/")
    # Git Bash and Cygwin spell drives as folders.
    mounted = path.removeprefix("/cygdrive")
    if mounted[:1] == "/" and mounted[1:2].isalpha() and mounted[2:3] in ("", "/"):
        path = f"{mounted[1]}:/{mounted[3:]}"
    return path[0].upper() + path[1:] if path[1:3] == ":/" else path
