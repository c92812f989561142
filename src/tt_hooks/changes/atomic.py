"""Writes one file, so that a reader finds all of the old content or all of the new."""

import os
import shutil
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from tt_hooks.changes.plan import Content, Link
from tt_hooks.changes.privileges import hand_over
from tt_hooks.platform.windows import is_in_use

PRIVATE_FILE = 0o600
_PAUSES = (0.01, 0.05, 0.1, 0.2, 0.4, 0.8)


def write(path: Path, content: Content, mode: int | None, draft_name: str) -> None:
    """The caller names the draft, so that it can find one that a killed process left."""
    if content is None:
        _retry_if_in_use(lambda: path.unlink(missing_ok=True))
        return
    # Beside the target, since a file keeps the ACL of the folder in which it was made.
    draft = path.with_name(draft_name)
    existing = path.lstat() if path.is_file() and not path.is_symlink() else None
    if not existing or isinstance(content, Link):
        _replace(path, draft, content, mode, existing)
        return
    # A new file would part this one from its hard links.
    if existing.st_nlink <= 1:
        try:
            _replace(path, draft, content, mode, existing)
            return
        except OSError as error:
            if not is_in_use(error):
                raise
    path.write_bytes(content)
    path.chmod(mode or existing.st_mode)


def _replace(path: Path, draft: Path, content: bytes | Link, mode: int | None, existing: os.stat_result | None) -> None:
    try:
        if isinstance(content, Link):
            draft.symlink_to(content.target)
        else:
            _write_draft(draft, content, mode, existing)
        if not existing:
            hand_over(draft)
        _retry_if_in_use(lambda: os.replace(draft, path))
    except OSError as error:
        error.filename, error.filename2 = str(path), None
        raise
    finally:
        with suppress(OSError):
            draft.unlink()


def _write_draft(draft: Path, content: bytes, mode: int | None, existing: os.stat_result | None) -> None:
    first_mode = 0o666 if mode is None else PRIVATE_FILE
    with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, first_mode)) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    if existing and (existing.st_uid, existing.st_gid) != (draft.stat().st_uid, draft.stat().st_gid):
        with suppress(PermissionError):
            shutil.chown(draft, existing.st_uid, existing.st_gid)
    if mode is not None:
        draft.chmod(mode)


def _retry_if_in_use(action: Callable[[], None]) -> None:
    """Hooks, hosts and virus scanners hold a file for a moment only."""
    for pause in _PAUSES:
        try:
            return action()
        except OSError as error:
            if not is_in_use(error):
                raise
            time.sleep(pause)
    return action()


def missing_folders(path: Path) -> list[Path]:
    """Outermost first."""
    return [folder for folder in reversed(path.parents) if not os.path.lexists(folder)]


def remove_empty_folders(folders: Iterable[Path]) -> None:
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):
            folder.rmdir()
