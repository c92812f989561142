"""Hooks that the host saw fail in real sessions."""

import time
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import TYPE_CHECKING

from tt_hooks.doctor.context import HostContext
from tt_hooks.doctor.recorded.recent import DAYS, Recent, recent_failures
from tt_hooks.findings import Finding, Fix, Id, Status
from tt_hooks.hosts.model import RegisteredHook
from tt_hooks.hosts.records import SessionRecords
from tt_hooks.manifests.labels import Origin
from tt_hooks.runtime.hook_runs import TIMED_OUT
from tt_hooks.wording import age, count, listed

if TYPE_CHECKING:
    from tt_hooks.doctor.recorded.attribution import Entry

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
    if hidden := [hook.name for hook in context.loaded_commands if _hides_failures(context, hook)]:
        message = (
            f"Real sessions were not checked for crashes of {listed(hidden)}. {title} would take a crash for a denial, "
            "so a declared guard does not report one."
        )
        yield context.finding(Id.FAILED_RECENTLY, Status.SKIP, message, Fix("Try them.", "tt doctor --run"))
    if records.unreadable:
        message = f"Some of {title}'s transcripts cannot be read, such as {min(records.unreadable)}."
        yield context.finding(Id.FAILED_RECENTLY, Status.SKIP, message, Fix("Check their owner and permissions."))
    elif recent.transcripts:
        looked = f"{count(recent.transcripts, 'transcript')}, {_reach(recent)}"
        message = f"Read {looked}." if found or hidden else f"No failure of today's hooks is recorded in {looked}."
        yield context.finding(Id.FAILED_RECENTLY, Status.INFO if recent.cut_at or hidden else Status.OK, message)


def _hides_failures(context: HostContext, hook: RegisteredHook) -> bool:
    answers = context.host.hook_format.answers.get(hook.event)
    if answers is None or not answers.denies_on_failure or answers.warning_status:
        return False
    return any(origin.label_of(hook) for origin in Origin)


def _reach(recent: Recent) -> str:
    if recent.cut_at is None:
        return f"going back {DAYS} days"
    return f"going back to {datetime.fromtimestamp(recent.cut_at):%Y-%m-%d %H:%M}; `tt log --failed` reads them all"


def _findings(context: HostContext, records: SessionRecords, recent: Recent) -> Iterator[Finding]:
    from tt_hooks.doctor.recorded.unresolved import unresolved_failures

    for hooks, entries in unresolved_failures(context, records, recent):
        yield _finding(context, hooks, entries)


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
