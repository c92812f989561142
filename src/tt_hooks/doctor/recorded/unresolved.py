"""The recent failures of hooks that have not changed since."""

import os
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from tt_hooks.doctor.context import HostContext
from tt_hooks.doctor.recorded.attribution import Attribution, Entry
from tt_hooks.doctor.recorded.recent import DAYS, Recent
from tt_hooks.hosts.model import RegisteredHook
from tt_hooks.hosts.records import SessionRecords
from tt_hooks.runtime.hook_runs import TIMED_OUT
from tt_hooks.wording import DAY

_NOT_EXECUTABLE = 126


def unresolved_failures(
    context: HostContext, records: SessionRecords, recent: Recent
) -> Iterator[tuple[tuple[RegisteredHook, ...], list[Entry]]]:
    """By hook, or by the several hooks that a record fits."""
    since = time.time() - DAYS * DAY
    by_hooks: dict[tuple[RegisteredHook, ...], list[Entry]] = defaultdict(list)
    for entry in filter(None, map(Attribution(context, records).entry, recent.failures)):
        if entry.candidates and entry.time >= since:
            by_hooks[(entry.hook,) if entry.hook else entry.candidates].append(entry)
    for hooks, entries in by_hooks.items():
        changes = [_Changes(context, hook) for hook in hooks]
        if current := [entry for entry in entries if not any(change.came_after(entry) for change in changes)]:
            yield hooks, current


class _Changes:
    """When a hook and its scripts last changed."""

    def __init__(self, context: HostContext, hook: RegisteredHook) -> None:
        self._hook, self._is_own = hook, hook in context.own_hooks
        scripts = _files_behind(context, hook) if hook.command and not self._is_own else []
        self._scripts, self._definition = _statuses(scripts), _statuses([hook.source.path])

    def came_after(self, entry: Entry) -> bool:
        hook, run = self._hook, entry.run
        times = [status.st_mtime for status in self._scripts]
        if run.exit_code == _NOT_EXECUTABLE:
            times += (status.st_ctime for status in self._scripts)
        # A settings file changes for many reasons, so its time counts only where the record cannot show an edit.
        shows_command = run.command and run.command != hook.label
        if self._is_own or not shows_command or (run.outcome == TIMED_OUT and not run.timeout_ms):
            times += (status.st_mtime for status in self._definition)
        if run.timeout_ms and run.timeout_ms != round(hook.timeout * 1000):
            times += (status.st_mtime for status in self._definition)
        return any(changed > entry.time for changed in times)


def _files_behind(context: HostContext, hook: RegisteredHook) -> list[str]:
    from tt_hooks.doctor.analysis.scripts.hooks import ScriptReader

    return [*context.analyser.analyse(hook).trace.scripts, *ScriptReader(context).facts(hook).files]


def _statuses(files: Sequence[str | Path]) -> list[os.stat_result]:
    statuses = []
    for file in files:
        with suppress(OSError, ValueError):
            statuses.append(os.stat(file))
    return statuses
