"""For trying out other people's programs: somewhere to run them, and a way to end all that they start."""

import secrets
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
