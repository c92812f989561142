"""Whether hooks can write their journals, and whether any event has been lost."""

import os
import shutil
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta, timezone
from pathlib import Path

from tt_hooks.activity.adoption import likely_ours
from tt_hooks.activity.journals import Integrity, inspect, recent_failures
from tt_hooks.doctor.context import MachineContext
from tt_hooks.environment import Environment
from tt_hooks.findings import Finding, Fix, Id, Status

_ID = Id.STORAGE
_ALL_CLEAR = "The history is writable, and no hook reported a lost event."
_RECENT = timedelta(days=7)


def check(context: MachineContext) -> Iterator[Finding]:
    if not context.has_tt:
        return
    data = context.environment.data_folder
    integrity = inspect(data, context.environment.project)
    in_sandbox = any(host_context.in_sandbox for host_context in context.host_contexts)
    findings = [*_access(context.environment, integrity, in_sandbox), *_losses(data, integrity)]
    evidence = (f"{data}: {integrity.journals} journals for this project, {integrity.lines} recent lines read",)
    yield from findings or [Finding(_ID, Status.OK, _ALL_CLEAR, evidence=evidence)]
    yield from _left_behind(context.environment)


def _left_behind(environment: Environment) -> Iterator[Finding]:
    for found in likely_ours(environment):
        fix = Fix("If so, bring them along.", found.command)
        yield Finding(_ID, Status.INFO, found.message, fix, evidence=tuple(map(str, found.folders)))


def _access(environment: Environment, integrity: Integrity, in_sandbox: bool) -> Iterator[Finding]:
    data = environment.data_folder
    refused = [path for path in integrity.refused if path.is_symlink() or not in_sandbox]
    if in_sandbox:
        yield Finding(_ID, Status.SKIP, "Hooks run outside this sandbox, so whether they can write was not checked.")
    elif not os.path.isdir(data):
        yield Finding(_ID, Status.FAIL, "tt's data folder is gone.", Fix("Install again.", "tt install"), file=data)
    elif not environment.platform.can_write(data):
        refused.append(data)
    elif not shutil.disk_usage(data).free:
        yield Finding(_ID, Status.FAIL, "The disk is full, so events are lost.", Fix("Free some space."), file=data)
    for path in refused:
        fix = Fix("Remove the link; TT_HOME moves tt's folder." if path.is_symlink() else "Make it yours and writable.")
        yield Finding(_ID, Status.FAIL, "Hooks cannot write here, so events are lost.", fix, file=path)


def _losses(data: Path, integrity: Integrity) -> Iterator[Finding]:
    since = datetime.now(timezone.utc) - _RECENT
    if failures := [failure for failure in recent_failures(data) if failure.time > since]:
        causes = Counter(f"{failure.host}: {failure.reason}" for failure in failures)
        message = f"Events lost in the last {_RECENT.days} days: {len(failures)}. Mostly {causes.most_common(1)[0][0]}."
        evidence = tuple(f"{count} x {cause}" for cause, count in causes.most_common())
        yield Finding(_ID, Status.WARN, message, Fix("See every cause.", "tt doctor --verbose"), evidence=evidence)
    if integrity.last_unlogged and integrity.last_unlogged > since:
        when = f"{integrity.last_unlogged.astimezone():%Y-%m-%d %H:%M}"
        message = f"Events were lost, last at {when}. Hooks could not even log how many, as on a full disk."
        yield Finding(_ID, Status.WARN, message, Fix(f"Keep some space free. This shows for {_RECENT.days} days."))
    if integrity.torn:
        message = f"Damaged lines in this project's latest journals: {integrity.torn}. Each costs one event."
        yield Finding(_ID, Status.WARN, message, Fix("Readers skip them. If more appear, check the disk."))
    if integrity.newer_format:
        message = f"Lines that a newer tt wrote, and this one skips: {integrity.newer_format}."
        yield Finding(_ID, Status.WARN, message, Fix("Upgrade tt."))
