"""Tables that give up their lesser columns on a narrow terminal."""

import sys
from collections.abc import Sequence
from typing import NamedTuple

from tt_hooks.cli.console import Console, Styled
from tt_hooks.cli.wrapping import room_on, shortened, width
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
    longest: int | None = None
    """Where its cells are cut. In the last column they are cut at the terminal's edge too."""


def show_table(
    console: Console,
    columns: Sequence[Column],
    rows: Sequence[Sequence[Styled]],
    *,
    indent: str = _GAP,
    heading_style: str = "dim",
) -> None:
    """No cell is cut unless its column asks, so that a line can be pasted. A cell's style replaces its column's."""
    if any(column.heading for column in columns):
        rows = [[(column.heading, heading_style) for column in columns], *rows]
    table = [[_cell(console, cell, column) for cell, column in zip(row, columns, strict=True)] for row in rows]
    widths = [max(width(text) for text, _ in cells) for cells in zip(*table, strict=True)]
    widths[-1] = min(widths[-1], _ROOM_FOR_LAST)
    room = room_on(sys.stdout) or sys.maxsize
    shown = _fitting(columns, widths, room)
    room_for_last = room - len(indent) - sum(widths[at] + len(_GAP) for at in shown[:-1])
    for row in table:
        last = max((at for at in shown if row[at][0]), default=-1)
        parts: list[Styled] = []
        for at in (at for at in shown if at <= last):
            text, style = row[at]
            if at == shown[-1] and columns[at].longest:
                text = shortened(text, room_for_last)
            padding = " " * (widths[at] - width(text))
            if columns[at].align == ">":
                text = padding + text
            elif at != last:
                text += padding
            parts += [_GAP if parts else indent, (Verbatim(text), style)]
        console.say(*parts, wrap=False)


def _cell(console: Console, cell: Styled, column: Column) -> tuple[str, str]:
    text, style = (cell, column.style) if isinstance(cell, str) else cell
    return console.cut(text, column.longest) if column.longest else console.safe(text), style


def _fitting(columns: Sequence[Column], widths: Sequence[int], room: int) -> list[int]:
    shown = list(range(len(columns)))
    for at in sorted(shown, key=lambda at: -columns[at].drop_order):
        if columns[at].drop_order and sum(len(_GAP) + widths[each] for each in shown) > room:
            shown.remove(at)
    return shown
