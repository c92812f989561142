"""Finds what installers leave in well-known places."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from tt_hooks.platform import Environment


def existing(environment: Environment, patterns: Iterable[str]) -> Iterator[Path]:
    """A pattern starts with `/`, `~/` or `$NAME/`, and may hold `*`. Of one pattern's matches the newest is first."""
    for pattern in patterns:
        start, _, rest = pattern.partition("/")
        base = {"": "/", "~": str(environment.home)}.get(start) or environment.variables.get(start[1:], "")
        if os.path.isabs(base):
            with suppress(OSError):
                yield from sorted(Path(base).glob(rest), key=os.path.getmtime, reverse=True)
