"""Keeps root from leaving its files in someone else's home."""

import os
import sys

from tt_hooks.environment import Environment
from tt_hooks.errors import TtError


def refuse_root_in_another_home(environment: Environment) -> None:
    """`sudo -E`, and plain sudo on macOS, keep HOME. What tt writes is private, so its user could not read it."""
    if sys.platform == "win32" or os.geteuid() != 0:
        return
    if os.path.isdir(environment.home) and (owner := environment.home.stat().st_uid):
        raise TtError(
            f"tt is running as root, but the home folder belongs to user {owner}, who could not use what root writes.",
            hint="Nothing was changed. Run it without sudo, or set HOME to root's own folder, as `sudo -H` does.",
        )
