"""Runs a child process within a bound on its time and output, and ends all that it started."""

import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from tt_hooks.platform.base import Platform

OUTPUT_LIMIT = 1 << 20
_FLUSH_SECONDS = 0.2


class Finished(NamedTuple):
    status: int | None
    """None when it ran out of time."""
    stdout: bytes
    stderr: bytes
    seconds: float


@contextmanager
def started(
    platform: Platform, invocation: Sequence[str] | str, variables: Mapping[str, str], cwd: Path | None = None
) -> Iterator["subprocess.Popen[bytes]"]:
    pipe = subprocess.PIPE
    options = platform.process_options()
    child = subprocess.Popen(
        invocation, bufsize=0, stdin=pipe, stdout=pipe, stderr=pipe, env=variables, cwd=cwd, **options
    )
    with child, platform.process_family(child.pid):
        yield child


@contextmanager
def _started_on_sockets(
    platform: Platform, invocation: Sequence[str] | str, variables: Mapping[str, str], cwd: Path | None
) -> Iterator["subprocess.Popen[bytes]"]:
    """As Node starts a child."""
    with ExitStack() as stack:
        import socket

        pairs = [socket.socketpair() for _ in range(3)]
        ours = [stack.enter_context(open(near.detach(), "r+b", buffering=0)) for near, _ in pairs]
        with pairs[0][1] as stdin, pairs[1][1] as stdout, pairs[2][1] as stderr:
            options = platform.process_options()
            options.update(stdin=stdin, stdout=stdout, stderr=stderr)
            child = subprocess.Popen(invocation, env=variables, cwd=cwd, **options)
        child.stdin, child.stdout, child.stderr = ours
        with child, platform.process_family(child.pid):
            yield child


def run_bounded(
    platform: Platform,
    invocation: Sequence[str] | str,
    *,
    variables: Mapping[str, str],
    timeout: float,
    cwd: Path | None = None,
    stdin: bytes = b"",
    waits_for_output: bool = True,
    output_limit: int = OUTPUT_LIMIT,
    uses_sockets: bool = False,
) -> Finished:
    """Raises OSError when the program cannot be started."""
    stdout, stderr = bytearray(), bytearray()
    start = time.monotonic()
    start_child = _started_on_sockets if uses_sockets and platform.is_posix else started
    with start_child(platform, invocation, variables, cwd) as child:
        _in_background(_feed, child.stdin, stdin)
        streams = ((child.stdout, stdout), (child.stderr, stderr))
        readers = [_in_background(_drain, pipe, kept, output_limit) for pipe, kept in streams]
        # Popen's own timeout polls, which would blur the measurement.
        _in_background(child.wait).join(timeout)
        status, seconds = child.returncode, time.monotonic() - start
        for reader in readers:
            reader.join(max(0.0, start + timeout - time.monotonic()) if waits_for_output else _FLUSH_SECONDS)
        return Finished(status, bytes(stdout), bytes(stderr), time.monotonic() - start if waits_for_output else seconds)


def _in_background(work: Callable[..., object], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread


def _feed(pipe: IO[bytes], data: bytes) -> None:
    with suppress(OSError, ValueError), pipe:
        while data:
            data = data[pipe.write(data) :]


def _drain(pipe: IO[bytes], kept: bytearray, limit: int) -> None:
    with suppress(OSError, ValueError):
        while chunk := pipe.read(65536):
            kept += chunk[: limit - len(kept)]
