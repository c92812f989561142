"""For trying out other people's programs: somewhere to run them, and a way to end all that they start."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil


def empty_repository(folder: Path) -> Path:
    """As a repository of its own, a folder takes no settings from those above it."""
    for name in ("objects", "refs"):
        (folder / ".git" / name).mkdir(parents=True)
    (folder / ".git" / "HEAD").write_bytes(b"ref: refs/heads/main\n")
    return folder


@contextmanager
def kill_descendants(variable: str) -> Iterator[dict[str, str]]:
    """Yields a variable that marks a child and its heirs, since a daemon leaves its process group."""
    token, earlier = secrets.token_hex(8), set(psutil.process_iter())
    try:
        yield {variable: token}
    finally:
        while marked := [each for each in set(psutil.process_iter()) - earlier if _value_in(each, variable) == token]:
            for process in marked:
                with suppress(psutil.Error):
                    process.kill()
            earlier.update(marked)
            psutil.wait_procs(marked, timeout=1)


def _value_in(process: psutil.Process, variable: str) -> str | None:
    try:
        return process.environ().get(variable)
    except (psutil.Error, OSError):
        return None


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
