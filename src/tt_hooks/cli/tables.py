"""Tables that give up their lesser columns on a narrow terminal."""

import shutil
import sys
from collections.abc import Sequence
from typing import NamedTuple

from tt_hooks.cli.console import Console, Styled
from tt_hooks.redaction import Verbatim

_GAP = "  "
# The last column often holds paths, and one long path should not cost every row its figures.
_ROOM_FOR_LAST = 20


class Column(NamedTuple):
    heading: str = ""
    align: str = "<"
    style: str = ""
    drop_order: int = 0
    """The higher, the sooner it goes where there is no room. Zero stays."""


def show_table(
    console: Console,
    columns: Sequence[Column],
    rows: Sequence[Sequence[Styled]],
    *,
    indent: str = _GAP,
    heading_style: str = "dim",
) -> None:
    """No cell is ever cut, so that a line can be searched and pasted. A cell's own style replaces its column's."""
    if any(column.heading for column in columns):
        rows = [[(column.heading, heading_style) for column in columns], *rows]
    table = [[_cell(console, cell, column) for cell, column in zip(row, columns, strict=True)] for row in rows]
    widths = [max(_width(text) for text, _ in cells) for cells in zip(*table, strict=True)]
    widths[-1] = min(widths[-1], _ROOM_FOR_LAST)
    shown = _fitting(columns, widths)
    for row in table:
        last = max((at for at in shown if row[at][0]), default=-1)
        parts: list[Styled] = []
        for at in (at for at in shown if at <= last):
            text, style = row[at]
            padding = " " * (widths[at] - _width(text))
            if columns[at].align == ">":
                text = padding + text
            elif at != last:
                text += padding
            parts += [_GAP if parts else indent, (Verbatim(text), style)]
        console.say(*parts)


def _cell(console: Console, cell: Styled, column: Column) -> tuple[str, str]:
    text, style = (cell, column.style) if isinstance(cell, str) else cell
    return console.safe(text), style


def _width(text: str) -> int:
    """In terminal cells. rich is slow to import, and ASCII does not need it."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _fitting(columns: Sequence[Column], widths: Sequence[int]) -> list[int]:
    shown = list(range(len(columns)))
    room = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    for at in sorted(shown, key=lambda at: -columns[at].drop_order):
        if columns[at].drop_order and sum(len(_GAP) + widths[each] for each in shown) > room:
            shown.remove(at)
    return shown
