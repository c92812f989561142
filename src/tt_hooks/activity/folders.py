"""The private folders in which readers keep their own files."""

import errno
from pathlib import Path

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
        folder = refuse_link(folder / name)
        folder.mkdir(mode=system.PRIVATE_FOLDER, exist_ok=True)
    return folder


def private_file(data: Path, name: str) -> Path:
    """A file in the index folder, made empty if it is missing. Raises OSError."""
    path = refuse_link(private_folder(data, INDEX) / name)
    if not path.exists():
        path.touch(0o600)
    return path


def refuse_link(path: Path) -> Path:
    if system.is_link(str(path)):
        raise OSError(errno.ELOOP, "a symlink or junction stands in tt's data folder", str(path))
    return path
