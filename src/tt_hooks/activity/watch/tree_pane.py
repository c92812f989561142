"""The files, as a tree that lights up."""

from bisect import bisect_right
from collections.abc import Iterator

from rich.text import Text

from tt_hooks.activity.evidence import Usage
from tt_hooks.activity.heat import share
from tt_hooks.activity.stats import FileStats
from tt_hooks.activity.tree import Node, tree_of
from tt_hooks.activity.watch.state import Order, WatchState, folders_first
from tt_hooks.activity.watch.theme import AMBER, BLUE, GREEN, KIND_STYLES, RED, TEAL, Theme

_FLASH_SECONDS = 2
_COUNT_WIDTH = 6
_ROOMY = 48
_HEAT_STYLES = (BLUE, TEAL, GREEN, AMBER, RED)
_IDLE_WORDS = {Usage.UNUSED: "unread", Usage.ALWAYS_LOADED: "always loaded", Usage.CAPTURE_DISABLED: "not captured"}


class TreePane:
    def __init__(self, board: WatchState, look: Theme, width: int, now: float) -> None:
        self._board, self._look, self._width, self._now = board, look, width, now
        self._bar_width = 8 if width >= _ROOMY else 4
        self._hottest = max((file.heat for file in board.files.values()), default=0)

    def heading(self) -> Text:
        rule = self._look.glyphs.rule
        columns = Text(f"{'reads':>{_COUNT_WIDTH}}{'edits':>{_COUNT_WIDTH}} {'heat':<{self._bar_width}}", "dim")
        title = Text.assemble(("Files", "bold"), (f" by {self._board.order.value} ", "dim"))
        title.append(rule * (self._width - title.cell_len - columns.cell_len), "dim")
        return self._look.line(title, self._width, columns)

    def lines(self, height: int) -> list[Text]:
        ranked = self._board.ranked()
        if not ranked:
            return [Text("Files appear as agents use them.", "dim")]
        if self._fitting(ranked, height) < len(ranked):
            height -= 1
        if self._board.scroll:
            # Only here is it known how far down the last screenful starts.
            self._board.scroll = min(self._board.scroll, len(ranked) - self._fitting(ranked[::-1], height))
            ranked = ranked[self._board.scroll :]
        shown = self._fitting(ranked, height)
        lines = [self._row(stem, node) for stem, node in self._rows(ranked[:shown])]
        if hidden := len(self._board.files) - shown:
            lines.append(Text(f"{self._look.glyphs.ellipsis} {hidden:,} more", "dim"))
        return lines

    def _fitting(self, ranked: list[FileStats], height: int) -> int:
        """How many of the first files fit, with the folders that lead to them."""
        numbers = range(1, min(len(ranked), height) + 1)
        return bisect_right(numbers, height, key=lambda number: len(self._rows(ranked[:number])))

    def _rows(self, files: list[FileStats]) -> list[tuple[str, Node]]:
        if self._board.order is Order.NAME:
            files = sorted(files, key=folders_first)
        return [row for node in tree_of(files).children.values() for row in self._branch(node, "", "")]

    def _branch(self, node: Node, stem: str, indent: str) -> Iterator[tuple[str, Node]]:
        yield stem, node
        glyphs = self._look.glyphs
        for number, child in enumerate(node.children.values(), 1):
            fork, below = (glyphs.last_branch, "  ") if number == len(node.children) else (glyphs.branch, glyphs.trunk)
            yield from self._branch(child, indent + fork, indent + below)

    def _row(self, stem: str, node: Node) -> Text:
        look = self._look
        touches = [touch for file in node.files if (touch := self._board.touches.get(file.path))]
        kind, time = max(touches, key=lambda touch: touch[1], default=("", 0))
        glow = f"bold {KIND_STYLES[kind]}" if kind else ""
        if node.children:
            return look.line(Text.assemble((stem, "dim"), (look.safe(node.name), glow or "bold")), self._width)
        file = node.files[0]
        style = f"{glow} reverse" if kind and self._now - time < _FLASH_SECONDS else glow
        name = Text.assemble((stem, "dim"), (look.safe(node.name), style or ("" if file.last_used else "dim")))
        figures = self._figures(file)
        for word in (look.glyphs.touched, kind) if kind else ():
            if name.cell_len + len(word) + figures.cell_len < self._width:
                name.append(f" {word}", KIND_STYLES[kind])
        return look.line(name, self._width, figures)

    def _figures(self, file: FileStats) -> Text:
        if not file.last_used:
            return Text(f" {_IDLE_WORDS.get(file.usage, '')}", "dim")
        glyphs, warmth = self._look.glyphs, share(file.heat, self._hottest)
        filled = max(round(warmth * self._bar_width), int(file.reads > 0))
        return Text.assemble(
            f"{_short(file.reads):>{_COUNT_WIDTH}}{_short(file.edits):>{_COUNT_WIDTH}} ",
            (glyphs.hot * filled, _HEAT_STYLES[min(int(warmth * len(_HEAT_STYLES)), len(_HEAT_STYLES) - 1)]),
            (glyphs.cold * (self._bar_width - filled), "dim"),
        )


def _short(number: int) -> str:
    return f"{number // 1000}k" if number >= 10_000 else str(number or "")
