"""The one path by which tt writes people's files: locked, backed up, atomic, and undone on any failure."""

import os
import shutil
import signal
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime, timezone
from pathlib import Path
from typing import NoReturn

from tt_hooks.errors import TtError
from tt_hooks.installer.plan import Change, Content, Link, Owner, Plan, content_of
from tt_hooks.runtime.system import PRIVATE_FOLDER, is_link

BACKUPS = "backups"
LOCK = "install.lock"
BACKUPS_KEPT = 10
_LOCK_SECONDS = 60
_UNCHANGED = "Nothing was changed."
# Windows will not replace or delete a file that is open. It says "access denied" or "sharing violation".
_IN_USE = (5, 32)
_PAUSES = (0.01, 0.05, 0.1, 0.2, 0.4, 0.8)


@contextmanager
def locked(data: Path) -> Iterator[None]:
    import filelock

    with ExitStack() as stack:
        try:
            data.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
            stack.enter_context(filelock.FileLock(data / LOCK, timeout=_LOCK_SECONDS, mode=0o600))
        except filelock.Timeout:
            raise TtError("Another tt is changing files.", hint="Try again when it has finished.") from None
        except OSError as error:
            hint = "Run this outside any sandbox, or point TT_HOME at a folder that you can write."
            raise TtError(f"tt cannot write to its data folder ({error.strerror})", file=data, hint=hint) from None
        yield


def is_read_only(path: Path) -> bool:
    """Replacing a file would get around its mode, and root ignores the mode, but read-only means hands off."""
    return not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK))


def check_writable(plan: Plan) -> None:
    for change in plan.changes.values():
        if change.owner is Owner.USER and change.old is not None and is_read_only(change.path):
            raise TtError("it is read-only", file=change.path, line=1, hint=f"Make it writable. {_UNCHANGED}")


@contextmanager
def applied(plan: Plan, data: Path) -> Iterator[None]:
    """Makes the changes, and takes them all back if that or the body fails. Call it under `locked`."""
    check_writable(plan)
    with interruptible(), ExitStack() as undo:
        try:
            _back_up(plan, data / BACKUPS)
            for change in plan.changes.values():
                _apply(change, data, undo)
        except OSError as error:
            file = Path(error.filename2 or error.filename or data)
            hint = f"If a program has it open, close that. {_UNCHANGED}" if _is_in_use(error) else _UNCHANGED
            raise TtError(f"it cannot be written ({error.strerror})", file=file, hint=hint) from None
        yield
        undo.pop_all()
    for folder in plan.obsolete_folders:
        shutil.rmtree(folder, ignore_errors=True)
    for folder in sorted(plan.spare_folders, reverse=True):
        _quietly_remove(folder)


def missing_folders(path: Path) -> list[Path]:
    """Outermost first."""
    return [folder for folder in reversed(path.parents) if not os.path.lexists(folder)]


def _apply(change: Change, data: Path, undo: ExitStack) -> None:
    if content_of(change.path, change.owner) != change.old:
        raise TtError("another program changed it just now", file=change.path, hint=f"{_UNCHANGED} Try again.")
    is_private = change.owner is Owner.PRIVATE
    if is_private and (
        link := next((up for up in change.path.parents if data in up.parents and is_link(str(up))), None)
    ):
        raise TtError("it is a link, and tt follows none in its own folder", file=link, hint="Remove the link.")
    for folder in missing_folders(change.path):
        undo.callback(_quietly_remove, folder)
        folder.mkdir(PRIVATE_FOLDER if is_private else 0o777)
    path = change.path.resolve() if change.owner is Owner.USER and change.new is not None else change.path
    old_mode = stat.S_IMODE(path.stat().st_mode) if isinstance(change.old, bytes) else None
    undo.callback(_restore, path, change, old_mode)
    _write(path, change.new, 0o600 if is_private else change.mode or old_mode)


def _restore(path: Path, change: Change, mode: int | None) -> None:
    if content_of(path, change.owner) != change.old or change.mode:
        _write(path, change.old, mode)


def _write(path: Path, content: Content, mode: int | None) -> None:
    if content is None:
        _patiently(lambda: path.unlink(missing_ok=True))
        return
    existing = path.lstat() if path.is_file() and not path.is_symlink() else None
    if not existing or isinstance(content, Link):
        _replace(path, content, mode, existing)
        return
    # A new file would part this one from its hard links.
    if existing.st_nlink <= 1:
        try:
            _replace(path, content, mode, existing)
            return
        except OSError as error:
            if not _is_in_use(error):
                raise
    path.write_bytes(content)
    path.chmod(mode or existing.st_mode)


def _replace(path: Path, content: bytes | Link, mode: int | None, existing: os.stat_result | None) -> None:
    # Beside the target, since a file keeps the ACL of the folder in which it was made.
    draft = path.with_name(f".tt-{_random_name()}")
    try:
        if isinstance(content, Link):
            draft.symlink_to(content.target)
        else:
            _write_draft(draft, content, mode, existing)
        _patiently(lambda: os.replace(draft, path))
    except OSError as error:
        error.filename, error.filename2 = str(path), None
        raise
    finally:
        with suppress(OSError):
            draft.unlink()


def _write_draft(draft: Path, content: bytes, mode: int | None, existing: os.stat_result | None) -> None:
    first_mode = 0o666 if mode is None else 0o600
    with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, first_mode)) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    if existing and (existing.st_uid, existing.st_gid) != (draft.stat().st_uid, draft.stat().st_gid):
        with suppress(PermissionError):
            shutil.chown(draft, existing.st_uid, existing.st_gid)
    if mode is not None:
        draft.chmod(mode)


def _patiently(action: Callable[[], None]) -> None:
    """Hooks, hosts and virus scanners hold a file for a moment only."""
    for pause in _PAUSES:
        try:
            return action()
        except OSError as error:
            if not _is_in_use(error):
                raise
            time.sleep(pause)
    return action()


def _is_in_use(error: OSError) -> bool:
    return getattr(error, "winerror", None) in _IN_USE


def _random_name() -> str:
    return os.urandom(6).hex()


def _back_up(plan: Plan, backups: Path) -> None:
    originals = {change.path: change.old for change in plan.visible if isinstance(change.old, bytes)}
    if not originals:
        return
    if is_link(str(backups)):
        raise TtError("it is a link, and tt follows none in its own folder", file=backups, hint="Remove the link.")
    backups.mkdir(PRIVATE_FOLDER, exist_ok=True)
    # A home folder may itself be a repository of dotfiles.
    _write(backups / ".gitignore", b"*\n", 0o600)
    folder = backups / f"{datetime.now(timezone.utc):%Y%m%dT%H%M%S.%fZ}-{_random_name()}"
    folder.mkdir(PRIVATE_FOLDER)
    for number, (path, content) in enumerate(originals.items(), 1):
        _write(folder / f"{number}-{path.parent.name}-{path.name}", content, 0o600)
    for stale in sorted(backups.glob("2*"))[:-BACKUPS_KEPT]:
        shutil.rmtree(stale, ignore_errors=True)


def _quietly_remove(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


@contextmanager
def interruptible() -> Iterator[None]:
    """Treats a request to terminate like Ctrl-C, so that it too rolls back."""

    def interrupt(*_: object) -> NoReturn:
        raise KeyboardInterrupt

    previous = signal.signal(signal.SIGTERM, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)
