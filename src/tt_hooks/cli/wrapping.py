"""Fits lines to the terminal."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TextIO

from tt_hooks.platform.pipes import is_terminal

_NARROWEST = 20
_ELLIPSIS = "..."
# What stands in quotes may be pasted, so it is one word.
_SPACE_OR_WORD = re.compile(r""" +|(?:`[^`]*`|"[^"]*"|[^ ])+""")
_MARGIN = re.compile(r" *(?:(?:->|[^\w\s]|[xiE]) +)?")


class Piece(NamedTuple):
    text: str
    style: str = ""
    is_whole: bool = False
    """Whether a line end inside it would spoil it, as it would a command."""


def room_on(stream: TextIO) -> int | None:
    """In cells. A pipe has no edge, unless COLUMNS gives it one."""
    asked = os.environ.get("COLUMNS", "")
    columns = int(asked) if re.fullmatch(r"[0-9]{1,5}", asked) else 0
    if not columns and is_terminal(stream):
        try:
            columns = os.get_terminal_size(stream.fileno()).columns
        except OSError:
            return None
    return max(columns, _NARROWEST) if columns else None


def width(text: str) -> int:
    """In cells. rich is slow to import, and most text does not need it."""
    if text.isascii() or all(" " <= character < "\u0300" or character in "‼✗–✓→" for character in text):
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def shortened(text: str, room: int) -> str:
    if width(text) <= room:
        return text
    start = text[: max(room - len(_ELLIPSIS), 0)]
    while start and width(start) > room - len(_ELLIPSIS):
        start = start[:-1]
    return start + _ELLIPSIS


def wrapped(pieces: Sequence[Piece], room: int | None) -> Iterator[Sequence[Piece]]:
    """Breaks at spaces only, and goes on below the first word after the line's indent and mark."""
    text = "".join(piece.text for piece in pieces)
    if room is None or width(text) <= room:
        yield pieces
        return
    start = _MARGIN.match(text)
    margin = min(start.end() if start else 0, room // 2)
    line: list[Piece] = []
    used = 0
    for spaces, word in _words(pieces):
        gap, length = spaces, sum(width(piece.text) for piece in word)
        if used > margin and used + gap + length > room:
            yield line
            line, used, gap = [], 0, margin
        line += [Piece(" " * gap), *word]
        used += gap + length
    yield line


def _words(pieces: Sequence[Piece]) -> Iterator[tuple[int, list[Piece]]]:
    """Each with the number of spaces before it. One word may span several styles."""
    gap = 0
    word: list[Piece] = []
    for piece in pieces:
        for text in [piece.text] if piece.is_whole else _SPACE_OR_WORD.findall(piece.text):
            if piece.is_whole or not text.startswith(" "):
                word.append(piece._replace(text=text))
                continue
            if word:
                yield gap, word
                gap, word = 0, []
            gap += len(text)
    if word:
        yield gap, word
