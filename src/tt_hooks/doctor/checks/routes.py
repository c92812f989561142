"""Whether what the host has registered covers every event and tool that tt records."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tt_hooks.doctor.context import HostContext
from tt_hooks.errors import TtError
from tt_hooks.findings import REINSTALL, Finding, Fix, Id, Status
from tt_hooks.hosts.matching import MatcherError
from tt_hooks.hosts.model import RecordedEvent, RegisteredHook
from tt_hooks.installer import ownership


def check(context: HostContext) -> Iterator[Finding]:
    host, own = context.host, context.own_hooks
    recorded = [each for each in host.recorded_events if each.event in host.events]
    loaded = [hook for hook in own if not hook.dropped_by]
    findings = list(_dropped(context))
    if gaps := [gap for wanted in recorded if (gap := _gap(context, wanted, own))]:
        message = f"{host.title} has no tt hook for {', '.join(gaps)}, so that goes unrecorded."
        findings.append(context.finding(Id.ROUTES, Status.FAIL, message, REINSTALL))
    running = [hook.event for hook in loaded if not hook.merged_into]
    if doubled := [wanted.event for wanted in recorded if running.count(wanted.event) > 1]:
        message = f"{host.title} has more than one tt hook for {', '.join(doubled)}, so that is recorded twice."
        findings.append(context.finding(Id.ROUTES, Status.WARN, message, REINSTALL))
    if not findings:
        evidence = (f"{hook.event} {hook.matcher or ''}".rstrip() for hook in loaded)
        message = f"All {len(recorded)} of tt's hooks are registered."
        findings.append(context.finding(Id.ROUTES, Status.OK, message, None, *evidence))
    file, line = (own[0].source.path, own[0].line) if own else (_expected_file(context), None)
    yield from (replace(finding, file=file, line=line) for finding in findings)


def _dropped(context: HostContext) -> Iterator[Finding]:
    for reason in dict.fromkeys(hook.dropped_by for hook in context.own_hooks if hook.dropped_by):
        events = ", ".join(hook.event for hook in context.own_hooks if hook.dropped_by == reason)
        is_own_file = all(hook.source.plugin for hook in context.own_hooks)
        is_damage = reason in (Id.ENTRY_IGNORED, Id.FILE_NOT_READ) or (
            is_own_file and reason in (Id.CONFIG_UNPARSEABLE, Id.CONFIG_REJECTED)
        )
        fix = REINSTALL if is_damage else Fix(f"See the {reason} finding.")
        status = Status.WARN if reason == Id.HOOKS_DISABLED else Status.FAIL
        yield context.finding(Id.ROUTES, status, f"{context.host.title} does not load tt's hooks for {events}.", fix)


def _gap(context: HostContext, wanted: RecordedEvent, own: list[RegisteredHook]) -> str | None:
    hooks = [hook for hook in own if hook.event == wanted.event]
    if not hooks:
        return wanted.event
    values = context.host.events[wanted.event].subjects
    needed = () if values is None else wanted.tools or values or ("any name",)
    missed = [name for name in needed if not any(_hears(context, hook, name) for hook in hooks)]
    return f"{wanted.event} ({', '.join(missed)})" if missed else None


def _hears(context: HostContext, hook: RegisteredHook, name: str) -> bool:
    try:
        return hook.condition is None and context.host.matchers_on(hook.event).matches(hook.matcher, name)
    except MatcherError:
        return False


def _expected_file(context: HostContext) -> Path:
    with suppress(TtError):
        return context.host.choose_target(ownership.NAMES[0]).hooks_file
    return context.host.folder
