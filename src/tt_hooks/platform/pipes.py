"""Tells a command that prints for ever when nobody is reading any more."""

import select
import sys
import time


def pause_while_read(seconds: float) -> None:
    """Raises BrokenPipeError if stdout's reader has gone. On Windows, only the next write finds that out."""
    if sys.platform != "win32":
        poller = select.poll()
        # Errors and hang-ups come unasked, but macOS watches nothing without a request. This one never comes true.
        poller.register(sys.stdout, select.POLLRDBAND)
        if any(state & (select.POLLERR | select.POLLHUP) for _, state in poller.poll(0)):
            raise BrokenPipeError
    time.sleep(seconds)
