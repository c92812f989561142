"""Reads single key presses from the terminal."""

import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

UP, DOWN, ESCAPE, HANG_UP = "up", "down", "escape", "hang-up"

Keys = Callable[[float], list[str]]
"""Waits at most so many seconds, and returns what was pressed."""


@contextmanager
def keyboard() -> Iterator[Keys]:
    """While this is open, keys come at once and are not echoed. Without a terminal, none ever come."""
    if sys.stdin is None or not sys.stdin.isatty():
        yield _nothing
    else:
        with _unbuffered():
            yield _pressed


def _nothing(seconds: float) -> list[str]:
    time.sleep(seconds)
    return []


if sys.platform == "win32":
    import msvcrt
    from contextlib import nullcontext as _unbuffered

    _POLL_SECONDS = 0.05

    def _pressed(seconds: float) -> list[str]:
        deadline = time.monotonic() + seconds
        while not msvcrt.kbhit():
            if time.monotonic() >= deadline:
                return []
            time.sleep(_POLL_SECONDS)
        if (key := msvcrt.getwch()) in "\0\xe0":
            return [{"H": UP, "P": DOWN}.get(msvcrt.getwch(), "")]
        return [ESCAPE if key == "\x1b" else key]

else:
    import select
    import termios
    import tty

    _KEY = re.compile(r"\x1b[\[O][0-9;]*.|.", re.DOTALL)
    _NAMES = {"\x1b[A": UP, "\x1bOA": UP, "\x1b[B": DOWN, "\x1bOB": DOWN, "\x1b": ESCAPE}

    @contextmanager
    def _unbuffered() -> Iterator[None]:
        before = termios.tcgetattr(sys.stdin)
        try:
            tty.setcbreak(sys.stdin)
            # Ctrl-Z would hand the shell a terminal that still shows our screen.
            mode = termios.tcgetattr(sys.stdin)
            mode[tty.CC][termios.VSUSP] = os.fpathconf(sys.stdin.fileno(), "PC_VDISABLE")
            termios.tcsetattr(sys.stdin, termios.TCSANOW, mode)
            yield
        finally:
            with suppress(termios.error):
                termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, before)

    def _pressed(seconds: float) -> list[str]:
        if not select.select([sys.stdin], [], [], seconds)[0]:
            return []
        with suppress(OSError):
            if typed := os.read(sys.stdin.fileno(), 1024):
                return [_NAMES.get(key, key) for key in _KEY.findall(typed.decode(errors="replace"))]
        return [HANG_UP]
