"""Whether a tt command was stopped between two writes."""

from collections.abc import Iterator

from tt_hooks.changes import undo_log
from tt_hooks.environment import Environment
from tt_hooks.findings import Finding, Fix, Id, Status


def interrupted_run(environment: Environment) -> Iterator[Finding]:
    if undo_log.exists(data := environment.data_folder):
        message = "A tt command was stopped while it was changing files, or is changing them now."
        fix = Fix("Take its changes back, then run it again.", "tt doctor --fix")
        yield Finding(Id.STORAGE, Status.FAIL, message, fix, file=data / undo_log.FILE_NAME)
