"""The watch view's glyphs and colours."""

from dataclasses import astuple, dataclass

from rich.cells import cell_len
from rich.text import Text

from tt_hooks.findings import Status
from tt_hooks.redaction import printable

# Middle tones, which can be read on light and on dark. The terminal's own yellow and cyan vanish on white.
BLUE, TEAL, GREEN, AMBER, RED, VIOLET = (f"color({number})" for number in (33, 37, 35, 172, 203, 135))

KIND_STYLES = {
    "read": BLUE,
    "edit": AMBER,
    "search": TEAL,
    "skill": VIOLET,
    "agent": VIOLET,
    "learning": GREEN,
    "note": GREEN,
    "ask": GREEN,
    "prompt": "bold",
}
OUTCOME_STYLES = {"pass": GREEN, "fail": f"bold {RED}"}
STATUS_STYLES = {Status.OK: GREEN, Status.WARN: AMBER, Status.FAIL: RED}


@dataclass(frozen=True)
class Glyphs:
    branch: str = "├ "
    last_branch: str = "└ "
    trunk: str = "│ "
    rule: str = "─"
    hot: str = "━"
    cold: str = "─"
    touched: str = "●"
    separator: str = "·"
    ellipsis: str = "…"
    arrows: str = "↑↓"
    ok: str = "✓"
    fail: str = "✗"

    def mark(self, status: Status) -> str:
        return {Status.OK: self.ok, Status.FAIL: self.fail}.get(status, "!")


_ASCII = Glyphs("|-", "`-", "| ", "-", "#", ".", "*", "|", "~", "j/k", "+", "x")


class Theme:
    def __init__(self, encoding: str) -> None:
        self._encoding = encoding
        fancy = "".join(astuple(Glyphs()))
        self.glyphs = Glyphs() if self._encodable(fancy) == fancy else _ASCII

    def safe(self, text: str) -> str:
        """Someone else's text, as it will appear, so that its width is known."""
        return self._encodable(printable(text))

    def shorten_path(self, text: str, width: int) -> str:
        """As much of the end of a path as fits."""
        if cell_len(text) <= width:
            return text
        text = text[-width:] if width > 0 else ""
        while text and cell_len(text) >= width:
            text = text[1:]
        return self.glyphs.ellipsis + text

    def line(self, left: Text, width: int, right: Text | None = None) -> Text:
        """Exactly `width` cells. The left part gives way."""
        right = right or Text()
        room = max(width - right.cell_len, 1)
        left = left.copy()
        if left.cell_len > room:
            left.truncate(room - 1, overflow="crop")
            left.append(self.glyphs.ellipsis, "dim")
        line = Text.assemble(left, " " * (room - left.cell_len), right)
        line.truncate(width, overflow="crop")
        return line

    def _encodable(self, text: str) -> str:
        return text.encode(self._encoding, "backslashreplace").decode(self._encoding)
