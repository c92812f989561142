"""The private folders in which readers keep their own files."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from tt_hooks.runtime import system

INDEX = "index"
"""Holds only what can be made again: indexes, reports and locks."""


def index_file(data: Path, key: str) -> Path:
    return data / INDEX / f"{key}.sqlite"


def report_file(data: Path, key: str) -> Path:
    return data / INDEX / f"{key}.html"


def private_folder(data: Path, *names: str) -> Path:
    """The folder `data/names...`, made if need be. Raises OSError, also where a link stands in the way."""
    data.mkdir(mode=system.PRIVATE_FOLDER, parents=True, exist_ok=True)
    folder = data
    for name in names:
        folder = unlinked(folder / name)
        folder.mkdir(mode=system.PRIVATE_FOLDER, exist_ok=True)
    return folder


def private_file(data: Path, name: str) -> Path:
    """A file in the index folder, made empty if it is missing. Raises OSError."""
    path = unlinked(private_folder(data, INDEX) / name)
    if not path.exists():
        path.touch(0o600)
    return path


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A private file that takes the place of `path` once it is complete. Raises OSError."""
    draft = path.with_name(f".{os.urandom(8).hex()}.draft")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            yield file
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def unlinked(path: Path) -> Path:
    if system.is_link(str(path)):
        raise OSError(errno.ELOOP, "a symlink or junction stands in tt's data folder", str(path))
    return path
