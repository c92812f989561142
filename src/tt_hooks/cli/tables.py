"""Tables that give up their lesser columns on a narrow terminal."""

import shutil
import sys
from collections.abc import Sequence
from typing import NamedTuple

from tt_hooks.cli.console import Console

_GAP = "  "
# The last column often holds paths, and one long path should not cost every row its figures.
_ROOM_FOR_LAST = 20


class Column(NamedTuple):
    heading: str = ""
    align: str = "<"
    style: str = ""
    spare: int = 0
    """The higher, the sooner it goes where there is no room. Zero stays."""


def show_table(console: Console, columns: Sequence[Column], rows: Sequence[Sequence[str]]) -> None:
    headings = [column.heading for column in columns]
    table = [headings, *rows] if any(headings) else rows
    widths = [max(map(len, cells)) for cells in zip(*table, strict=True)]
    widths[-1] = min(widths[-1], _ROOM_FOR_LAST)
    shown = _fitting(columns, widths)
    for row in table:
        cells = [f"{_GAP}{row[at]:{columns[at].align}{widths[at]}}" for at in shown]
        while cells and cells[-1].isspace():
            cells.pop()
        cells[-1:] = map(str.rstrip, cells[-1:])
        styles = ("dim" if row is headings else columns[at].style for at in shown)
        console.say(*zip(cells, styles, strict=False))


def _fitting(columns: Sequence[Column], widths: Sequence[int]) -> list[int]:
    shown = list(range(len(columns)))
    room = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    for at in sorted(shown, key=lambda at: -columns[at].spare):
        if columns[at].spare and sum(len(_GAP) + widths[each] for each in shown) > room:
            shown.remove(at)
    return shown
