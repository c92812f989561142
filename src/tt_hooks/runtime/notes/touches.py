"""Which notes concern a file. A note names files, folders or globs, each perhaps with a `#Symbol`."""

from .. import system
from .note import Note
from .table import Table


def place_of(touch: str) -> str:
    """Without the symbol. A folder may be called `C#`."""
    place, mark, symbol = touch.rpartition("#")
    return place if mark and symbol and "/" not in symbol else touch


def index(notes: list[Note]) -> dict[str, list[str]]:
    """Under each path, the notes that name it. A glob stands under the folder above its first wildcard."""
    rows: dict[str, list[str]] = {}
    for number, note in enumerate(notes):
        for place in map(_folded, map(place_of, note.touches)):
            if place.isprintable():
                fixed = place.partition("*")[0].rpartition("/")[0] if "*" in place else place
                rows.setdefault(f"/{fixed}", []).append(f"{number} {place if '*' in place else ''}")
    return rows


def concerning(table: Table, path: str) -> list[int]:
    """The notes' numbers, the most specific first."""
    names = _folded(path).split("/")
    rows = [row.partition(" ") for depth in range(len(names), -1, -1) for row in table["/" + "/".join(names[:depth])]]
    return [int(number) for number, _, glob in rows if not glob or covers(glob, path)]


def covers(place: str, path: str) -> bool:
    """As in .gitignore, `*` stays within a name, `**` spans folders, and `*.ext` holds at any depth."""
    names = _folded(path).split("/")
    steps = _folded(f"**/{place}" if "*" in place and "/" not in place else place).split("/")
    reached = {0}
    for step in steps:
        if step == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and _fits(step, names[at])}
        if not reached:
            return False
    return True


def _fits(step: str, name: str) -> bool:
    if "*" not in step:
        return step == name
    first, *middle, last = step.split("*")
    at = len(first)
    for piece in middle:
        if (at := name.find(piece, at)) < 0:
            return False
        at += len(piece)
    return name.startswith(first) and name[at:].endswith(last)


def _folded(path: str) -> str:
    return path.lower() if system.IGNORES_CASE else path
