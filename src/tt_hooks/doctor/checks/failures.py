"""Hooks that the host saw fail in real sessions."""

import os
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from tt_hooks.doctor.context import HostContext
from tt_hooks.doctor.recorded.recent import DAYS, Recent, recent_failures
from tt_hooks.findings import Finding, Fix, Id, Status
from tt_hooks.hosts.model import RegisteredHook
from tt_hooks.hosts.records import SessionRecords
from tt_hooks.runtime.hook_runs import TIMED_OUT
from tt_hooks.wording import DAY, age, count, listed

if TYPE_CHECKING:
    from tt_hooks.doctor.recorded.attribution import Entry

_NOT_EXECUTABLE = 126
_CANDIDATES_NAMED = 5


def check(context: HostContext) -> Iterator[Finding]:
    title = context.host.title
    records = context.host.records() if context.loaded.hooks else None
    if records is None or not records.keeps_failures:
        if context.foreign_hooks:
            message = f"{title} keeps no record of hooks that fail, so its real sessions were not checked."
            yield context.finding(Id.FAILED_RECENTLY, Status.SKIP, message)
        return
    recent = recent_failures(records)
    found = list(_findings(context, records, recent)) if recent.failures else []
    yield from found
    if records.unreadable:
        message = f"Some of {title}'s transcripts cannot be read, such as {min(records.unreadable)}."
        yield context.finding(Id.FAILED_RECENTLY, Status.SKIP, message, Fix("Check their owner and permissions."))
    elif recent.transcripts:
        looked = f"{count(recent.transcripts, 'transcript')}, {_reach(recent)}"
        message = f"Read {looked}." if found else f"No failure of today's hooks is recorded in {looked}."
        yield context.finding(Id.FAILED_RECENTLY, Status.INFO if recent.cut_at else Status.OK, message)


def _reach(recent: Recent) -> str:
    if recent.cut_at is None:
        return f"going back {DAYS} days"
    return f"going back to {datetime.fromtimestamp(recent.cut_at):%Y-%m-%d %H:%M}; `tt log --failed` reads them all"


def _findings(context: HostContext, records: SessionRecords, recent: Recent) -> Iterator[Finding]:
    from tt_hooks.doctor.recorded.attribution import Attribution

    since = time.time() - DAYS * DAY
    by_hooks: dict[tuple[RegisteredHook, ...], list[Entry]] = defaultdict(list)
    for entry in filter(None, map(Attribution(context, records).entry, recent.failures)):
        if entry.candidates and entry.time >= since:
            by_hooks[(entry.hook,) if entry.hook else entry.candidates].append(entry)
    for hooks, entries in by_hooks.items():
        changes = [_Changes(context, hook) for hook in hooks]
        if current := [entry for entry in entries if not any(change.came_after(entry) for change in changes)]:
            yield _finding(context, hooks, current)


class _Changes:
    """When a hook and its scripts last changed."""

    def __init__(self, context: HostContext, hook: RegisteredHook) -> None:
        self._hook, self._is_own = hook, hook in context.own_hooks
        scripts = _files_behind(context, hook) if hook.command and not self._is_own else []
        self._scripts, self._definition = _statuses(scripts), _statuses([hook.source.path])

    def came_after(self, entry: "Entry") -> bool:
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


def _finding(context: HostContext, hooks: Sequence[RegisteredHook], entries: Sequence["Entry"]) -> Finding:
    from tt_hooks.doctor.recorded.wording import gist

    last = max(entries, key=lambda entry: entry.time)
    timeouts = sum(entry.run.outcome == TIMED_OUT for entry in entries)
    verb = "timed out" if timeouts == len(entries) else "failed or timed out" if timeouts else "failed"
    often = "once" if len(entries) == 1 else f"{len(entries):,} times"
    when = age(last.time, time.time(), in_words=True)
    status = f", with exit status {last.run.exit_code}" if last.run.exit_code else ""
    facts = f"{verb} {often} in real sessions, {'' if len(entries) == 1 else 'last '}{when}{status}."
    if last.run.message:
        facts += f" It said: {gist(last.run)}"
    elif last.run.timeout_ms:
        facts += f" {gist(last.run)}"
    if last.run.outcome == TIMED_OUT:
        advice = "Make it faster, or raise its timeout."
    else:
        advice = "Correct the cause. This is reported until the hook or its script changes."
    hook = hooks[0]
    if len(hooks) == 1:
        message, fix = f"This {hook.event} hook {facts}", Fix(advice, f"tt log --failed --hook {hook.name}")
        return hook.finding(Id.FAILED_RECENTLY, Status.WARN, message, fix, (f"It {facts}",))
    names = [each.name for each in hooks[:_CANDIDATES_NAMED]]
    if len(hooks) > len(names):
        names.append(f"{len(hooks) - len(names):,} more")
    fix = Fix(f"{context.host.title} does not say which of {listed(names)} it was. Try them.", "tt doctor --run")
    return context.finding(Id.FAILED_RECENTLY, Status.WARN, f"A {hook.event} hook {facts}", fix)
