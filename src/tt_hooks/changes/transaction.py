"""The one path by which tt writes people's files: locked, backed up, atomic, and undone on any failure."""

import os
import shutil
import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

from tt_hooks.changes import undo_log
from tt_hooks.changes.atomic import PRIVATE_FILE, missing_folders, remove_empty_folders, write
from tt_hooks.changes.plan import Change, Owner, Plan, content_of, target_of
from tt_hooks.changes.privileges import hand_over, refuse_root_at
from tt_hooks.changes.undo_log import BACKUPS, UndoLog
from tt_hooks.errors import TtError
from tt_hooks.platform.windows import is_in_use
from tt_hooks.runtime.system import PRIVATE_FOLDER, is_link

LOCK = "install.lock"
BACKUPS_KEPT = 10
_LOCK_SECONDS = 60
_UNCHANGED = "Nothing was changed."


class StalePlanError(TtError):
    def __init__(self, file: Path) -> None:
        super().__init__("another program changed it just now", file=file, hint=f"{_UNCHANGED} Try again.")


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
        refuse_root_at(change.target.parent)
        if change.owner is Owner.USER and change.old is not None and is_read_only(change.path):
            raise TtError("it is read-only", file=change.path, line=1, hint=f"Make it writable. {_UNCHANGED}")


@contextmanager
def applied(plan: Plan, data: Path) -> Iterator[None]:
    """Makes the changes, and takes them all back if that or the body fails. Call it under `locked`."""
    if undo_log.exists(data):
        raise TtError(undo_log.INTERRUPTED, hint=f"{_UNCHANGED} Run `tt doctor --fix` first.")
    check_writable(plan)
    if changed := plan.outdated():
        raise StalePlanError(changed)
    if not plan:
        yield
        return
    _refuse_own_links(plan, data)
    log, begun = UndoLog.of(plan, data), 0
    with interruptible():
        try:
            with _write_errors_explained(data):
                log.save()
                _back_up(plan, log)
                for change in plan.changes.values():
                    _require_unchanged(change)
                    begun += 1
                    _apply(change, log)
            yield
        except BaseException as error:
            _roll_back(replace(log, steps=log.steps[:begun]), error)
            raise
    for folder in (*plan.obsolete_folders, *sorted((data / BACKUPS).glob("2*"))[:-BACKUPS_KEPT]):
        shutil.rmtree(folder, ignore_errors=True)
    remove_empty_folders(plan.spare_folders)
    with _write_errors_explained(data, outcome=undo_log.STILL_TO_UNDO):
        log.discard()


def undo(log: UndoLog, reversal: undo_log.Reversal) -> None:
    """Takes back a run that did not end. It can itself be cut short and repeated. Call it under `locked`."""
    if changed := reversal.plan.outdated():
        raise StalePlanError(changed)
    with _write_errors_explained(log.data, outcome=undo_log.STILL_TO_UNDO):
        log.remove_drafts()
        for change in reversal.plan.changes.values():
            _require_unchanged(change)
            _apply(change, log)
        remove_empty_folders(log.folders)
        if not reversal.left:
            shutil.rmtree(log.backup, ignore_errors=True)
        log.discard()


def _roll_back(log: UndoLog, cause: BaseException) -> None:
    reversal = log.reversal()
    undo(log, reversal)
    if reversal.left and isinstance(cause, TtError | KeyboardInterrupt):
        raise TtError(str(cause) or "Interrupted.", hint=" ".join(map(log.why_left, reversal.left))) from cause


@contextmanager
def _write_errors_explained(data: Path, outcome: str = _UNCHANGED) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        file = Path(error.filename2 or error.filename or data)
        hint = f"If a program has it open, close that. {outcome}" if is_in_use(error) else outcome
        raise TtError(f"it cannot be written ({error.strerror})", file=file, hint=hint) from None


def _refuse_own_links(plan: Plan, data: Path) -> None:
    private = (change.path for change in plan.changes.values() if change.owner is Owner.PRIVATE)
    folders = {folder for path in private for folder in path.parents if data in folder.parents}
    if _originals(plan):
        folders.add(data / BACKUPS)
    for folder in sorted(folders):
        if is_link(str(folder)):
            raise TtError("it is a link, and tt follows none in its own folder", file=folder, hint="Remove the link.")


def _require_unchanged(change: Change) -> None:
    is_redirected = target_of(change.path, change.new, change.owner) != change.target
    if is_redirected or content_of(change.path, change.owner) != change.old:
        raise StalePlanError(change.path)


def _apply(change: Change, log: UndoLog) -> None:
    is_private = change.owner is Owner.PRIVATE
    if change.new is not None:
        for folder in missing_folders(change.path):
            folder.mkdir(PRIVATE_FOLDER if is_private else 0o777)
            hand_over(folder)
    mode = PRIVATE_FILE if is_private else change.mode or undo_log.mode_of(change.target)
    write(change.target, change.new, mode, log.draft_name)


def _originals(plan: Plan) -> dict[Path, bytes]:
    return {change.path: change.old for change in plan.visible if isinstance(change.old, bytes)}


def _back_up(plan: Plan, log: UndoLog) -> None:
    if not (originals := _originals(plan)):
        return
    log.backup.parent.mkdir(PRIVATE_FOLDER, exist_ok=True)
    # A home folder may itself be a repository of dotfiles.
    write(log.backup.with_name(".gitignore"), b"*\n", PRIVATE_FILE, log.draft_name)
    log.backup.mkdir(PRIVATE_FOLDER)
    for number, (path, content) in enumerate(originals.items(), 1):
        write(log.backup / f"{number}-{path.parent.name}-{path.name}", content, PRIVATE_FILE, log.draft_name)


@contextmanager
def interruptible() -> Iterator[None]:
    """Treats a request to terminate, and a terminal that closes, like Ctrl-C, so that they too roll back."""

    def interrupt(*_: object) -> NoReturn:
        raise KeyboardInterrupt

    with ExitStack() as restore:
        for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):
            number = getattr(signal, name, None)
            # nohup has asked for a hangup to be ignored.
            if number and signal.getsignal(number) != signal.SIG_IGN:
                restore.callback(signal.signal, number, signal.signal(number, interrupt))
        yield
