"""Plays one scripted turn on a real host in a scratch project, and clears up after it."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from tt_hooks.activity.journals import read_events
from tt_hooks.changes.plan import Owner, Plan
from tt_hooks.changes.transaction import applied, interruptible, locked
from tt_hooks.documents import DocumentError, read_bytes
from tt_hooks.environment import Environment
from tt_hooks.hosts.base import Host
from tt_hooks.hosts.fake_model import Edit, HttpError, Read, Say
from tt_hooks.hosts.model import LoadedHooks
from tt_hooks.hosts.smoke import SmokeDriver
from tt_hooks.platform.processes import run_bounded
from tt_hooks.platform.scratch import empty_repository, kill_descendants
from tt_hooks.runtime import journal

MARKER = "TT_SMOKE"
"""Set for the host and all that it starts, to a value of this one turn."""

TIMEOUT = 120
FILE = "notes.md"
_BEFORE, _AFTER = "tt smoke has yet to edit this line.", "tt smoke has edited this line."
_PROMPT = f"This is tt smoke. Read {FILE}, edit it and stop."
# A Stop hook may fairly ask for one more answer. The error ends the turn if it asks again.
_STEPS = (Read(FILE), Edit(FILE, _BEFORE, _AFTER), Say("Done."), Say("Done."), HttpError(400))
_REQUESTS_UNTIL_STOP = 3


@dataclass(frozen=True)
class TurnResult:
    """What one turn showed."""

    exit_status: int | None
    """None when it ran out of time."""
    complaint: str
    requests: int
    read_output: str | None
    edit_output: str | None
    edited: bool
    recorded: frozenset[str]
    """The kinds of the events that tt's hooks recorded."""
    loaded: LoadedHooks
    """The hooks as the host met them there."""

    @property
    def model_read_the_file(self) -> bool:
        return _BEFORE in (self.read_output or "")

    @property
    def continuations(self) -> int:
        """How often the model was asked again after its last word; below zero if it never got that far."""
        return self.requests - _REQUESTS_UNTIL_STOP


def run_turn(environment: Environment, host: Host, smoke_driver: SmokeDriver, binary: Path) -> TurnResult:
    """Raises TtError where the host must not be started, and OSError where it cannot be."""
    with interruptible(), _scratch_project(environment) as scratch:
        project = scratch.cwd
        model = smoke_driver.model(_STEPS, project)
        with model.serving() as url:
            host_command = smoke_driver.host_command(binary, url, project)
            loaded = host.at(replace(scratch, variables=host_command.variables)).load()
            with _traces_removed(host, smoke_driver, environment.data_folder), kill_descendants(MARKER) as mark:
                finished = run_bounded(
                    environment.platform,
                    host_command.command,
                    variables=host_command.variables | mark,
                    timeout=TIMEOUT,
                    cwd=project,
                    stdin=_PROMPT.encode(),
                )
        read_output, edit_output, *_ = (*model.outputs, None, None)
        events = [event for event in read_events(scratch.data_folder, scratch.project) if event["host"] in host.labels]
        return TurnResult(
            exit_status=finished.status,
            complaint=smoke_driver.complaint(
                *(raw.decode(errors="replace") for raw in (finished.stdout, finished.stderr))
            ),
            requests=len(model.requests),
            read_output=read_output,
            edit_output=edit_output,
            edited=_AFTER.encode() in (read_bytes(project / FILE) or b""),
            recorded=frozenset(event["kind"] for event in events if event.get("path", FILE) == FILE),
            loaded=loaded,
        )


@contextmanager
def _scratch_project(environment: Environment) -> Iterator[Environment]:
    with tempfile.TemporaryDirectory(prefix="tt-smoke-", ignore_cleanup_errors=True) as folder:
        project = empty_repository(Path(folder).resolve())
        (project / FILE).write_bytes(f"{_BEFORE}\n".encode())
        scratch = replace(environment, cwd=project)
        history = environment.data_folder / journal.FOLDER / scratch.project.key
        try:
            yield scratch
        finally:
            shutil.rmtree(history, ignore_errors=True)


@contextmanager
def _traces_removed(host: Host, smoke_driver: SmokeDriver, data: Path) -> Iterator[None]:
    before = _contents(smoke_driver.rewritten_files)
    try:
        yield
    finally:
        for folder in smoke_driver.session_folders:
            shutil.rmtree(folder, ignore_errors=True)
        plan = Plan()
        for file in before.keys() & _contents(before).keys():
            plan.put(file, before[file], Owner.USER)
        # With another session running, a change may be that session's, and must not be lost.
        if plan and not host.running_sessions():
            with locked(data), applied(plan, data):
                pass


def _contents(files: Iterable[Path]) -> dict[Path, bytes | None]:
    """Leaves out a file that is too large for tt to write."""
    contents = {}
    for file in files:
        with suppress(DocumentError):
            contents[file] = read_bytes(file)
    return contents
