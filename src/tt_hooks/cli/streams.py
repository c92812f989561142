"""The standard streams: their encoding, a progress bar, and what happens when they cannot be written."""

import io
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TextIO

from tt_hooks.platform import current_platform

_QUIET_SECONDS = 0.5
_BAR_WIDTH = 20


def choose_encoding(ascii_only: bool) -> None:
    """Windows would give a pipe the ANSI code page, but agents and other programs read UTF-8."""
    prefers_utf8 = not current_platform().is_posix and not os.environ.get("PYTHONIOENCODING")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding
            if ascii_only:
                encoding = "ascii"
            elif prefers_utf8 and encoding != "ascii":
                encoding = "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def fill_closed_input() -> None:
    """A stream that the caller closed is None. It is read as an empty one."""
    if sys.stdin is None:
        sys.stdin = open(os.devnull)  # noqa: SIM115


@contextmanager
def writing_to(stream: TextIO) -> Iterator[None]:
    """Gives a failure the stream's name, where a file's would stand."""
    try:
        yield
    except OSError as error:
        error.filename = "standard error" if stream is sys.stderr else "standard output"
        raise


def write_line(stream: TextIO, line: str) -> None:
    with writing_to(stream):
        print(line, file=stream)


def flush() -> None:
    with writing_to(sys.stdout):
        sys.stdout.flush()


def abandon_broken() -> None:
    """Python would flush them again as it exits, complain, and change the exit status."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function of the amount done and the total. Quick work shows nothing; a pipe gets a line a tenth."""
    start, shown = time.monotonic(), -1
    if sys.stderr is None:
        yield lambda _done, _total: None
        return
    on_terminal = sys.stderr.isatty()

    def show(done: int, total: int) -> None:
        nonlocal shown
        percent = min(100, 100 * done // max(total, 1))
        step = percent if on_terminal else percent // 10
        if step > shown and time.monotonic() - start > _QUIET_SECONDS:
            shown = step
            bar = "#" * (percent * _BAR_WIDTH // 100)
            line = f"\r{label} [{bar:<{_BAR_WIDTH}}] {percent:3}%" if on_terminal else f"{label}: {percent}%\n"
            print(line, end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if on_terminal and shown >= 0:
            print("\r" + " " * (len(label) + _BAR_WIDTH + 8), end="\r", file=sys.stderr, flush=True)
