"""Opens the watch view beside the agent, once. A running view holds a lock, by which it is known to be there."""

import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from filelock import FileLock

from tt_hooks.activity.folders import private_file
from tt_hooks.activity.watch.launchers import Job, Launcher, launchers
from tt_hooks.environment import Environment
from tt_hooks.platform import search_path

_START_SECONDS = 15
_UNCONFIRMED_START_SECONDS = 2
_POLL_SECONDS = 0.05
# Longer than another process holds the lock when it only looks.
_CLAIM_SECONDS = 0.2


class WindowStatus(Enum):
    OPENED = "opened"
    ALREADY_OPEN = "already-open"
    UNCONFIRMED = "unconfirmed"
    NO_TERMINAL = "no-terminal"


@dataclass(frozen=True)
class WindowResult:
    status: WindowStatus
    terminal: str | None = None
    failed: tuple[str, ...] = ()


@contextmanager
def view_lock(data: Path, name: str) -> Iterator[bool]:
    """Lets others know that this view is open, and yields whether another is. It never creates tt's data folder."""
    with ExitStack() as stack:
        yield data.is_dir() and _try_lock(stack, data, f"{name}.watch", _CLAIM_SECONDS) is False


def open_window(environment: Environment, job: Job, name: str) -> WindowResult:
    data, available = environment.data_folder, launchers(environment, job)
    with ExitStack() as stack:
        if available:
            # Of two calls at once, the second waits here until the first one's view is up.
            _try_lock(stack, data, f"{name}.opening", 2 * _START_SECONDS)
        if data.is_dir() and _is_open(data, name):
            return WindowResult(WindowStatus.ALREADY_OPEN)
        for number, launcher in enumerate(available):
            if status := _launch(environment, launcher, name):
                return WindowResult(status, launcher.name, tuple(failed.name for failed in available[:number]))
    return WindowResult(WindowStatus.NO_TERMINAL, None, tuple(failed.name for failed in available))


def _launch(environment: Environment, launcher: Launcher, name: str) -> WindowStatus | None:
    """None if the launcher fails. Some end as soon as the window is open, and some only when it closes."""
    data, silent = environment.data_folder, subprocess.DEVNULL
    deadline = time.monotonic() + (_UNCONFIRMED_START_SECONDS if _is_open(data, name) is None else _START_SECONDS)
    try:
        child = subprocess.Popen(
            launcher.invocation,
            cwd=environment.cwd,
            env={**search_path.for_child(environment.variables), **launcher.variables},
            stdin=silent,
            stdout=silent,
            stderr=silent,
            **environment.platform.process_options(),
        )
    except OSError:
        return None
    while time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
        if _is_open(data, name):
            return WindowStatus.OPENED
        if child.poll():
            return None
    return WindowStatus.UNCONFIRMED


def _is_open(data: Path, name: str) -> bool | None:
    """None where that cannot be told, as in a sandbox with a read-only home."""
    with ExitStack() as stack:
        is_free = _try_lock(stack, data, f"{name}.watch", 0)
    return None if is_free is None else not is_free


def _try_lock(stack: ExitStack, data: Path, name: str, timeout: float) -> bool | None:
    """Whether the lock was taken. None if it cannot be."""
    with suppress(OSError, NotImplementedError):
        try:
            stack.enter_context(FileLock(private_file(data, name), timeout=timeout, mode=0o600))
        except TimeoutError:
            return False
        return True
    return None
