"""Keeps the current folder, which may be a stranger's repository, out of the search for programs that tt starts."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

# Unless this is set, Windows and cmd look in the current folder first, whatever PATH says.
_NOT_IN_CURRENT_FOLDER = "NODEFAULTCURRENTDIRECTORYINEXEPATH"


def absolute_folders(variables: Mapping[str, str]) -> list[str]:
    """PATH without its relative entries. An empty entry is one of them: it means the current folder."""
    entries = variables.get("PATH", os.defpath).split(os.pathsep)
    if os.name == "nt":
        entries = [entry.strip('"') for entry in entries]
    return [entry for entry in entries if os.path.isabs(entry)]


def for_child(variables: Mapping[str, str]) -> dict[str, str]:
    """The variables for a program of tt's choosing, which may look up others: a script its interpreter, say."""
    return {**variables, **_overrides(variables)}


@contextmanager
def absolute_only() -> Iterator[None]:
    """For libraries that find and start a program themselves, such as an editor or a browser."""
    overrides = _overrides(os.environ)
    before = {name: os.environ[name] for name in overrides if name in os.environ}
    os.environ.update(overrides)
    try:
        yield
    finally:
        for name in overrides:
            del os.environ[name]
        os.environ.update(before)


def _overrides(variables: Mapping[str, str]) -> dict[str, str]:
    overrides = {"PATH": os.pathsep.join(absolute_folders(variables)) or os.devnull}
    if os.name == "nt":
        overrides[_NOT_IN_CURRENT_FOLDER] = "1"
    return overrides
