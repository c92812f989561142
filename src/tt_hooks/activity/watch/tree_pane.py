"""The files, as a tree in which the latest reads and edits are highlighted."""

from bisect import bisect_right
from collections.abc import Iterator

from rich.text import Text

from tt_hooks.activity.stats import FileStats, UseStatus
from tt_hooks.activity.tally import share
from tt_hooks.activity.tree import Node, tree_of
from tt_hooks.activity.watch.state import Order, WatchState, folders_first
from tt_hooks.activity.watch.theme import AMBER, BLUE, GREEN, KIND_STYLES, RED, TEAL, Theme

_FLASH_SECONDS = 2
_COUNT_WIDTH = 6
_WIDE = 48
_HEAT_STYLES = (BLUE, TEAL, GREEN, AMBER, RED)
_UNUSED_LABELS = {
    UseStatus.UNUSED: "unread",
    UseStatus.ALWAYS_LOADED: "always loaded",
    UseStatus.CAPTURE_DISABLED: "not captured",
}


class TreePane:
    def __init__(self, state: WatchState, theme: Theme, width: int, now: float) -> None:
        self._state, self._theme, self._width, self._now = state, theme, width, now
        self._bar_width = 8 if width >= _WIDE else 4
        self._hottest = max((file.heat for file in state.files.values()), default=0)

    def heading(self) -> Text:
        rule = self._theme.glyphs.rule
        columns = Text(f"{'reads':>{_COUNT_WIDTH}}{'edits':>{_COUNT_WIDTH}} {'heat':<{self._bar_width}}", "dim")
        title = Text.assemble(("Files", "bold"), (f" by {self._state.order.value} ", "dim"))
        title.append(rule * (self._width - title.cell_len - columns.cell_len), "dim")
        return self._theme.line(title, self._width, columns)

    def lines(self, height: int) -> list[Text]:
        ranked = self._state.ranked()
        if not ranked:
            return [Text("Files appear as agents use them.", "dim")]
        if self._fitting(ranked, height) < len(ranked):
            height -= 1
        if self._state.scroll:
            # Only here is it known how far down the last screenful starts.
            self._state.scroll = min(self._state.scroll, len(ranked) - self._fitting(ranked[::-1], height))
            ranked = ranked[self._state.scroll :]
        shown = self._fitting(ranked, height)
        lines = [self._row(prefix, node) for prefix, node in self._rows(ranked[:shown])]
        if hidden := len(self._state.files) - shown:
            lines.append(Text(f"{self._theme.glyphs.ellipsis} {hidden:,} more", "dim"))
        return lines

    def _fitting(self, ranked: list[FileStats], height: int) -> int:
        """How many of the first files fit, with the folders that lead to them."""
        numbers = range(1, min(len(ranked), height) + 1)
        return bisect_right(numbers, height, key=lambda number: len(self._rows(ranked[:number])))

    def _rows(self, files: list[FileStats]) -> list[tuple[str, Node]]:
        if self._state.order is Order.NAME:
            files = sorted(files, key=folders_first)
        return [row for node in tree_of(files).children.values() for row in self._branch(node, "", "")]

    def _branch(self, node: Node, prefix: str, indent: str) -> Iterator[tuple[str, Node]]:
        yield prefix, node
        glyphs = self._theme.glyphs
        for number, child in enumerate(node.children.values(), 1):
            fork, below = (glyphs.last_branch, "  ") if number == len(node.children) else (glyphs.branch, glyphs.trunk)
            yield from self._branch(child, indent + fork, indent + below)

    def _row(self, prefix: str, node: Node) -> Text:
        theme = self._theme
        highlights = [highlight for file in node.files if (highlight := self._state.highlights.get(file.path))]
        kind, time = max(highlights, key=lambda highlight: highlight[1], default=("", 0))
        highlight_style = f"bold {KIND_STYLES[kind]}" if kind else ""
        if node.children:
            return theme.line(
                Text.assemble((prefix, "dim"), (theme.safe(node.name), highlight_style or "bold")), self._width
            )
        file = node.files[0]
        style = f"{highlight_style} reverse" if kind and self._now - time < _FLASH_SECONDS else highlight_style
        name = Text.assemble((prefix, "dim"), (theme.safe(node.name), style or ("" if file.last_used else "dim")))
        figures = self._figures(file)
        for word in (theme.glyphs.touched, kind) if kind else ():
            if name.cell_len + len(word) + figures.cell_len < self._width:
                name.append(f" {word}", KIND_STYLES[kind])
        return theme.line(name, self._width, figures)

    def _figures(self, file: FileStats) -> Text:
        if not file.last_used:
            return Text(f" {_UNUSED_LABELS.get(file.usage, '')}", "dim")
        glyphs, heat_share = self._theme.glyphs, share(file.heat, self._hottest)
        filled = max(round(heat_share * self._bar_width), int(file.reads > 0))
        return Text.assemble(
            f"{_short(file.reads):>{_COUNT_WIDTH}}{_short(file.edits):>{_COUNT_WIDTH}} ",
            (glyphs.hot * filled, _HEAT_STYLES[min(int(heat_share * len(_HEAT_STYLES)), len(_HEAT_STYLES) - 1)]),
            (glyphs.cold * (self._bar_width - filled), "dim"),
        )


def _short(number: int) -> str:
    return f"{number // 1000}k" if number >= 10_000 else str(number or "")
