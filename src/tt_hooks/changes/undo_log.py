"""What a run is about to write, saved before it starts and deleted when it ends. It outlives a run that is killed."""

import base64
import json
import os
import stat
from dataclasses import dataclass, field
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from tt_hooks.changes.atomic import PRIVATE_FILE, missing_folders, write
from tt_hooks.changes.plan import Content, Link, Owner, Plan, content_of
from tt_hooks.errors import TtError

FORMAT = 1
FILE_NAME = "undo.json"
DRAFT_NAME = ".tt-undo"
BACKUPS = "backups"
INTERRUPTED = "An earlier tt command was stopped while it was changing files."
STILL_TO_UNDO = "Once that is mended, `tt doctor --fix` takes the unfinished changes back."


@dataclass(frozen=True)
class Step:
    path: Path
    """With every link on the way followed."""
    owner: Owner
    old: Content
    new: Content
    old_mode: int | None
    new_mode: int | None


@dataclass
class Reversal:
    plan: Plan = field(default_factory=Plan)
    left: list[Path] = field(default_factory=list)
    """Files in which someone else's later change cannot be told from tt's."""


@dataclass(frozen=True)
class UndoLog:
    data: Path
    name: str
    steps: list[Step]
    folders: list[Path]
    """Those that the run creates."""

    @classmethod
    def of(cls, plan: Plan, data: Path) -> "UndoLog":
        steps = []
        for change in plan.changes.values():
            old = content_of(change.target, Owner.TT) if os.path.islink(change.target) else change.old
            steps.append(Step(change.target, change.owner, old, change.new, mode_of(change.target), change.mode))
        folders = {folder for step in steps if step.new is not None for folder in missing_folders(step.path)}
        name = f"{datetime.now(timezone.utc):%Y%m%dT%H%M%S.%fZ}-{os.urandom(6).hex()}"
        return cls(data, name, steps, sorted(folders))

    @classmethod
    def load(cls, data: Path) -> "UndoLog | None":
        file = data / FILE_NAME
        if not exists(data):
            return None
        hint = f"Delete it, and run `tt doctor`. The files as they were before are in {data / BACKUPS}."
        try:
            stored = json.loads(file.read_bytes())
            if stored["format"] > FORMAT:
                raise TtError("a newer tt wrote it", file=file, hint="Upgrade tt.")
            if stored["data"] != os.path.realpath(data):
                raise TtError(f"it records unfinished changes made from {stored['data']}", file=file, hint=hint)
            steps = [_step_from(entry) for entry in stored["steps"]]
            return cls(data, stored["name"], steps, [Path(folder) for folder in stored["folders"]])
        except FileNotFoundError:
            return None
        except (OSError, ValueError, KeyError, TypeError, RecursionError):
            raise TtError("it records unfinished changes, but cannot be read", file=file, hint=hint) from None

    @property
    def backup(self) -> Path:
        return self.data / BACKUPS / self.name

    @property
    def draft_name(self) -> str:
        return f".tt-{self.name[-12:]}"

    def save(self) -> None:
        stored = {
            "format": FORMAT,
            "data": os.path.realpath(self.data),
            "name": self.name,
            "folders": [str(folder) for folder in self.folders],
            "steps": [_step_as_json(step) for step in self.steps],
        }
        (self.data / DRAFT_NAME).unlink(missing_ok=True)
        write(self.data / FILE_NAME, json.dumps(stored).encode(), PRIVATE_FILE, DRAFT_NAME)

    def discard(self) -> None:
        write(self.data / FILE_NAME, None, None, DRAFT_NAME)

    def remove_drafts(self) -> None:
        for folder in {self.backup.parent, self.backup, *(step.path.parent for step in self.steps)}:
            if os.path.lexists(draft := folder / self.draft_name):
                draft.unlink()

    def reversal(self) -> Reversal:
        """From the files as they are now, so it serves however far the run, or an earlier undo, has come."""
        reversal = Reversal()
        for step in reversed(self.steps):
            try:
                is_whole = _plan_reversal(reversal.plan, step)
            except TtError:
                is_whole = False
            if not is_whole:
                reversal.left.append(step.path)
        return reversal

    def why_left(self, path: Path) -> str:
        backup = f" Earlier versions are in {self.backup}." if os.path.isdir(self.backup) else ""
        return f"{path} was changed by someone else meanwhile, and may still hold tt's change.{backup}"


def exists(data: Path) -> bool:
    return os.path.lexists(data / FILE_NAME)


def mode_of(path: Path) -> int | None:
    """None for all but a regular file."""
    return stat.S_IMODE(path.stat().st_mode) if os.path.isfile(path) and not os.path.islink(path) else None


def _plan_reversal(plan: Plan, step: Step) -> bool:
    """Whether that takes out all of the step."""
    if Path(os.path.realpath(step.path.parent)) != step.path.parent:
        return False
    owner = step.owner
    if owner is Owner.USER and os.path.islink(step.path):
        owner = Owner.TT  # The link itself is what stands here, and is not followed.
    current, mode_now = plan.rely_on(step.path, owner), mode_of(step.path)
    mode = None
    if mode_now != step.old_mode and mode_now in (None, step.new_mode):
        mode = step.old_mode
    if current in (step.old, step.new) or _is_ours(step, current):
        plan.put(step.path, step.old, owner, mode)
        return True
    if isinstance(current, bytes) and isinstance(step.new, bytes) and not isinstance(step.old, Link):
        from tt_hooks.changes.reverting import reverted

        content, is_whole = reverted(step.path, step.old or b"", step.new, current)
        plan.put(step.path, content, owner, mode)
        return is_whole
    return False


def _is_ours(step: Step, current: Content) -> bool:
    """In tt's own folder, or the start of a write in place that was cut short."""
    if step.owner is Owner.PRIVATE:
        return True
    if not isinstance(current, bytes) or (current and step.path.stat().st_nlink == 1):
        return False
    return any(isinstance(whole, bytes) and whole.startswith(current) for whole in (step.old, step.new))


def _step_as_json(step: Step) -> dict[str, Any]:
    contents = {"old": _content_as_json(step.old), "new": _content_as_json(step.new)}
    return {"path": str(step.path), "owner": step.owner.value, **contents, "modes": [step.old_mode, step.new_mode]}


def _step_from(entry: Any) -> Step:
    old, new = _content_from(entry["old"]), _content_from(entry["new"])
    return Step(Path(entry["path"]), Owner(entry["owner"]), old, new, *entry["modes"])


def _content_as_json(content: Content) -> dict[str, str] | None:
    if isinstance(content, Link):
        return {"link": str(content.target)}
    return None if content is None else {"base64": base64.b64encode(content).decode()}


def _content_from(entry: Any) -> Content:
    if entry is None:
        return None
    return Link(Path(entry["link"])) if "link" in entry else base64.b64decode(entry["base64"], validate=True)
