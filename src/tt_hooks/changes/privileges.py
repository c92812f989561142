"""Keeps root from leaving its files in someone else's folders."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from tt_hooks.environment import Environment
from tt_hooks.errors import TtError


def refuse_root_in_another_home(environment: Environment) -> None:
    """`sudo -E`, and plain sudo on macOS, keep HOME. What tt writes is private, so its user could not read it."""
    if os.path.isdir(environment.home) and (owner := _other_owner(environment.home)):
        raise TtError(
            f"tt is running as root, but the home folder belongs to user {owner}, who could not use what root writes.",
            hint="Nothing was changed. Run it without sudo, or set HOME to root's own folder, as `sudo -H` does.",
        )
    refuse_root_at(environment.data_folder)


def refuse_root_at(path: Path) -> None:
    """Where the owner could run tt instead. A container's root may write to a mounted checkout: see `hand_over`."""
    real = Path(os.path.realpath(path))
    if (owner := _other_owner(real)) and (os.environ.get("SUDO_UID") == str(owner) or _is_in_home_of(owner, real)):
        reason = f"tt is running as root, but this belongs to user {owner}"
        raise TtError(reason, file=path, hint="Nothing was changed. Run it as that user, without sudo.")


def hand_over(*new_paths: Path) -> None:
    """Gives what root has just made to the owner of the folder that it is in. Outer folders come first."""
    for path in new_paths:
        if sys.platform != "win32" and _other_owner(path.parent):
            # Some mounts have one fixed owner, and some containers know no other user.
            with suppress(OSError):
                folder = path.parent.stat()
                os.lchown(path, folder.st_uid, folder.st_gid)


def _other_owner(path: Path) -> int | None:
    """For root, the other user who owns this path, or the nearest folder above it that exists."""
    if sys.platform == "win32" or os.geteuid() != 0:
        return None
    existing = next(place for place in (path, *path.parents) if os.path.exists(place))
    return existing.stat().st_uid or None


def _is_in_home_of(user: int, path: Path) -> bool:
    if sys.platform != "win32":
        import pwd

        with suppress(KeyError):
            home = Path(os.path.realpath(pwd.getpwuid(user).pw_dir))
            # Service accounts often have / for a home.
            return home != home.parent and path.is_relative_to(home)
    return False
