"""Writing to a pipe that nobody reads, and telling a terminal from a pipe."""

import os
import select
import sys
import time
from typing import TextIO


def pause_while_read(seconds: float) -> None:
    """Raises BrokenPipeError if stdout's reader has gone. On Windows, only the next write finds that out."""
    if sys.platform != "win32":
        poller = select.poll()
        # Errors and hang-ups come unasked, but macOS watches nothing without a request. This one never comes true.
        poller.register(sys.stdout, select.POLLRDBAND)
        if any(state & (select.POLLERR | select.POLLHUP) for _, state in poller.poll(0)):
            raise BrokenPipeError
    time.sleep(seconds)


def open_without_waiting(name: str, flags: int) -> int:
    if sys.platform == "win32":
        return os.open(name, flags, 0o666)
    descriptor = os.open(name, flags | os.O_NONBLOCK, 0o666)
    os.set_blocking(descriptor, True)
    return descriptor


def is_terminal(stream: TextIO | None) -> bool:
    if stream is None or not stream.isatty():
        return False
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        # Windows calls every character device a terminal, NUL too. Only a console has a mode.
        handle, mode = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno())), ctypes.c_ulong()
        return bool(ctypes.WinDLL("kernel32").GetConsoleMode(handle, ctypes.byref(mode)))
    return True
