"""Which notes concern a file. A note names files, folders or globs, each perhaps with a `#Symbol`."""

import time

from .. import system
from . import globs
from .table import Table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .note import Note


class OutOfTimeError(Exception):
    """There are more globs and files than can be compared by the deadline."""


def place_of(touch: str) -> str:
    """Without the symbol. A folder may be called `C#`."""
    place, mark, symbol = touch.rpartition("#")
    return place if mark and symbol and "/" not in symbol else touch


def patterns_of(touch: str) -> list[str]:
    """The paths, and the globs without a choice in braces, that a touch stands for."""
    return globs.alternatives(folded(place_of(touch)))


def index(notes: "list[Note]") -> dict[str, list[str]]:
    """Under each path, the notes that name it. A glob stands under the folder above its first wildcard."""
    rows: dict[str, list[str]] = {}
    for number, note in enumerate(notes):
        for pattern in dict.fromkeys([pattern for touch in note.touches for pattern in patterns_of(touch)]):
            if not pattern or not pattern.isprintable():
                continue
            if globs.is_glob(pattern):
                rows.setdefault(f"/{globs.fixed_folder(pattern)}", []).append(f"{number} {pattern}")
            else:
                rows.setdefault(f"/{pattern.rstrip('/')}", []).append(f"{number} ")
    return rows


def concerning(table: Table, path: str, deadline: float = float("inf")) -> list[int]:
    """The notes' numbers, the most specific first. Raises OutOfTimeError past the deadline, a `time.monotonic()`."""
    path = folded(path)
    names = path.split("/")
    keep_to(deadline)
    rows = [row.partition(" ") for depth in range(len(names), -1, -1) for row in table["/" + "/".join(names[:depth])]]
    return [int(number) for number, _, glob in rows if not glob or covers(glob, path, deadline)]


def covers(pattern: str, folded_path: str, deadline: float) -> bool:
    keep_to(deadline)
    return len(pattern) <= globs.MAX_LENGTH and globs.covers(pattern, folded_path)


def folded(path: str) -> str:
    return path.lower() if system.IGNORES_CASE else path


def keep_to(deadline: float) -> None:
    if time.monotonic() > deadline:
        raise OutOfTimeError
