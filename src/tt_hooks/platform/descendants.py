"""Follows a child's descendants while it runs, since one that has detached itself cannot be traced afterwards."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

_POLL_SECONDS = 0.02


@contextmanager
def descendants_ended(pid: int) -> Iterator[None]:
    """Misses a process whose parent starts it and exits between two looks."""
    family: set[psutil.Process] = set()
    with suppress(psutil.Error):
        family.add(psutil.Process(pid))
    is_over = threading.Event()

    def follow() -> None:
        seen: set[int] = set()
        while not is_over.wait(_POLL_SECONDS):
            seen = _add_newcomers(family, seen)
        _add_newcomers(family, seen)

    follower = threading.Thread(target=follow, daemon=True)
    follower.start()
    try:
        yield
    finally:
        is_over.set()
        follower.join()
        # psutil makes sure that the id has not passed to another process.
        for process in family:
            with suppress(psutil.Error):
                process.kill()


def _add_newcomers(family: set[psutil.Process], seen: set[int]) -> set[int]:
    """Returns the ids of all processes, so that the next look can pass over them."""
    present = set(psutil.pids())
    for pid in sorted(present - seen):
        with suppress(psutil.Error):
            if (process := psutil.Process(pid)).parent() in family:
                family.add(process)
    return present
