"""Hooks that are not as the user accepted them."""

import os
from collections.abc import Iterator
from pathlib import Path

from tt_hooks.changes.sealed import ACCEPTED
from tt_hooks.doctor.context import HostContext
from tt_hooks.errors import TtError
from tt_hooks.findings import Finding, Fix, Id, Status

_REVIEW = Fix("Read what changed, then run `tt hooks accept` if you meant it.", "tt hooks diff")


def check(context: HostContext) -> Iterator[Finding]:
    data_folder, host = context.environment.data_folder, context.host.name
    if not os.path.lexists(data_folder / ACCEPTED):
        return
    from tt_hooks.doctor.accepted import record

    try:
        differences = record.differences(context, record.load(data_folder) or [])
    except TtError as error:
        message = f"Hooks were not compared with the accepted ones: {error.reason.rstrip('.')}."
        yield Finding(Id.HOOK_CHANGED, Status.WARN, message, Fix(error.hint), host, error.file, error.line)
        return
    for difference in differences:
        hook = difference.hook
        what = "has changed" if difference.kind == "changed" else f"is {difference.kind}"
        subject = "A script of this" if difference.scripts else "This"
        yield Finding(
            Id.HOOK_CHANGED,
            Status.WARN,
            f"{subject} {hook.event} hook {what} since `tt hooks accept`.",
            _REVIEW,
            host,
            Path(hook.file),
            hook.line if difference.after else None,
            evidence=tuple(difference.details()),
            hook=hook.command,
            name=hook.name,
            owner=hook.owner,
        )
