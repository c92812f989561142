"""Runs a child process within a bound on its time and output, and ends all that it started."""

import subprocess
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from tt_hooks.platform.base import Platform

OUTPUT_LIMIT = 1 << 20


@dataclass(frozen=True)
class Finished:
    status: int | None
    """None when it ran out of time."""
    stdout: bytes
    stderr: bytes
    seconds: float
    """Until its output closed, which a child left in the background can delay."""
    seconds_to_exit: float


@contextmanager
def started(
    platform: Platform, invocation: Sequence[str] | str, variables: Mapping[str, str], cwd: Path | None = None
) -> Iterator["subprocess.Popen[bytes]"]:
    pipe = subprocess.PIPE
    options = platform.process_options()
    with subprocess.Popen(
        invocation, bufsize=0, stdin=pipe, stdout=pipe, stderr=pipe, env=variables, cwd=cwd, **options
    ) as child:
        try:
            yield child
        finally:
            platform.end_process_family(child.pid)


def run_bounded(
    platform: Platform,
    invocation: Sequence[str] | str,
    *,
    variables: Mapping[str, str],
    timeout: float,
    cwd: Path | None = None,
    stdin: bytes = b"",
) -> Finished:
    """Raises OSError when the program cannot be started."""
    stdout, stderr, exited = bytearray(), bytearray(), list[float]()
    start = time.monotonic()
    with started(platform, invocation, variables, cwd) as child:

        def wait() -> None:
            child.wait()
            exited.append(time.monotonic() - start)

        threading.Thread(target=_feed, args=(child.stdin, stdin), daemon=True).start()
        watchers = [
            threading.Thread(target=wait, daemon=True),
            threading.Thread(target=_drain, args=(child.stdout, stdout), daemon=True),
            threading.Thread(target=_drain, args=(child.stderr, stderr), daemon=True),
        ]
        for watcher in watchers:
            watcher.start()
        for watcher in watchers:
            watcher.join(max(0.0, start + timeout - time.monotonic()))
        seconds = time.monotonic() - start
        return Finished(child.returncode, bytes(stdout), bytes(stderr), seconds, exited[0] if exited else seconds)


def _feed(pipe: IO[bytes], data: bytes) -> None:
    with suppress(OSError, ValueError), pipe:
        while data:
            data = data[pipe.write(data) :]


def _drain(pipe: IO[bytes], kept: bytearray) -> None:
    with suppress(OSError, ValueError):
        while chunk := pipe.read(65536):
            kept += chunk[: OUTPUT_LIMIT - len(kept)]
