"""Shows on stderr how far long work has come. Quick work shows nothing."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_QUIET_SECONDS = 0.5
_BAR_WIDTH = 20


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function of the amount done and the total. Without a terminal, it prints a line for each tenth."""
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
