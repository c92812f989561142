"""All that tt prints passes through here, so that it is safe to paste and fits any console."""

import json
import os
import sys
from pathlib import Path
from typing import Any, TextIO

import click

from tt_hooks.cli.streams import write_line
from tt_hooks.cli.wrapping import Piece, room_on, shortened, wrapped
from tt_hooks.errors import TtError
from tt_hooks.findings import Status
from tt_hooks.platform import current_platform
from tt_hooks.platform.pipes import is_terminal
from tt_hooks.redaction import CommandLine, Verbatim, mask_secrets, printable, shorten_home

JSON_SCHEMA = 1

Styled = str | tuple[str, str]
"""Text, or text with a style: a colour, `bold` or `dim`."""

_MARKS = {
    Status.ERROR: ("‼", "E", "magenta"),
    Status.FAIL: ("✗", "x", "red"),
    Status.WARN: ("!", "!", "yellow"),
    Status.INFO: ("i", "i", "cyan"),
    Status.SKIP: ("–", "-", "dim"),
    Status.OK: ("✓", "+", "green"),
}


class Console:
    def __init__(self, as_json: bool = False) -> None:
        self.as_json = as_json
        self._home = home_folder()
        current_platform().prepare_console()

    @property
    def is_interactive(self) -> bool:
        return is_terminal(sys.stdin)

    def say(self, *parts: Styled, wrap: bool = True) -> None:
        """One line for people. Under --json it goes to stderr if someone is there to be asked, else nowhere."""
        if not self.as_json:
            self._print(sys.stdout, parts, wrap)
        elif self.is_interactive:
            self._print(sys.stderr, parts, wrap)

    def aside(self, *parts: Styled) -> None:
        self._print(sys.stderr, parts, wrap=True)

    def json(self, **document: Any) -> None:
        """The result of a command, printed only under --json."""
        if self.as_json:
            write_line(sys.stdout, json.dumps(self._safe_values({"schema": JSON_SCHEMA, **document}), indent=2))

    def error(self, error: TtError) -> None:
        self.aside(("error: ", "red"), str(error))
        if error.hint:
            self.aside(error.hint)
        self.json(ok=False, error={"message": error.reason, "file": error.file, "line": error.line, "hint": error.hint})

    def glyph(self, preferred: str, substitute: str) -> str:
        try:
            preferred.encode(sys.stdout.encoding or "ascii")
        except UnicodeEncodeError:
            return substitute
        return preferred

    def mark(self, status: Status) -> Styled:
        preferred, substitute, style = _MARKS[status]
        return self.glyph(preferred, substitute), style

    def ask(self, question: str) -> bool:
        sys.stdout.flush()
        return click.confirm(question, default=False, err=True)

    def require_consent(self, question: str, yes: bool) -> None:
        if not yes and not self.is_interactive:
            raise TtError("There is no terminal to ask on, so nothing was done.", hint="Pass --yes to go ahead.")
        if not yes and not self.ask(question):
            raise TtError("Declined, so nothing was done.")

    def safe(self, text: str) -> str:
        """Text as `say` would print it."""
        return printable(text, self._home)

    def cut(self, text: str, room: int) -> Verbatim:
        """Masked before it is cut, since half a secret is no longer recognised."""
        return Verbatim(shortened(self.safe(text), room))

    def _safe_values(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self._safe_values(member) for key, member in value.items()}
        if isinstance(value, list | tuple):
            return [self._safe_values(member) for member in value]
        if isinstance(value, Path):
            value = str(value)
        return mask_secrets(shorten_home(value, self._home)) if isinstance(value, str) else value

    def _print(self, stream: TextIO, parts: tuple[Styled, ...], wrap: bool) -> None:
        coloured = has_colour(stream)
        styled = ((part, "") if isinstance(part, str) else part for part in parts)
        pieces = [
            Piece(self.safe(text), style if coloured else "", isinstance(text, CommandLine | Verbatim))
            for text, style in styled
        ]
        for line in wrapped(pieces, room_on(stream) if wrap else None):
            write_line(stream, "".join(_styled(piece.text, piece.style) for piece in line))


def home_folder() -> Path | None:
    try:
        home = Path.home()
    except RuntimeError:
        return None
    return home if home.is_absolute() else None


def has_colour(stream: TextIO) -> bool:
    return is_terminal(stream) and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def _styled(text: str, style: str) -> str:
    if style in ("bold", "dim"):
        return click.style(text, bold=style == "bold" or None, dim=style == "dim" or None)
    return click.style(text, fg=style) if style else text
