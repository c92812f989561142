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


def check(subject: HostContext) -> Iterator[Finding]:
    host, own = subject.host, subject.own_hooks
    routes = [route for route in host.routes if route.event in host.events]
    loaded = [hook for hook in own if not hook.dropped_by]
    findings = list(_dropped(subject))
    if gaps := [gap for route in routes if (gap := _gap(subject, route, own))]:
        message = f"{host.title} has no tt hook for {', '.join(gaps)}, so that goes unrecorded."
        findings.append(subject.finding(Id.ROUTES, Status.FAIL, message, REINSTALL))
    running = [hook.event for hook in loaded if not hook.merged_into]
    if doubled := [route.event for route in routes if running.count(route.event) > 1]:
        message = f"{host.title} has more than one tt hook for {', '.join(doubled)}, so that is recorded twice."
        findings.append(subject.finding(Id.ROUTES, Status.WARN, message, REINSTALL))
    if not findings:
        evidence = (f"{hook.event} {hook.matcher or ''}".rstrip() for hook in loaded)
        message = f"All {len(routes)} of tt's hooks are registered."
        findings.append(subject.finding(Id.ROUTES, Status.OK, message, None, *evidence))
    file, line = (own[0].source.path, own[0].line) if own else (_expected_file(subject), None)
    yield from (replace(finding, file=file, line=line) for finding in findings)


def _dropped(subject: HostContext) -> Iterator[Finding]:
    for reason in dict.fromkeys(hook.dropped_by for hook in subject.own_hooks if hook.dropped_by):
        events = ", ".join(hook.event for hook in subject.own_hooks if hook.dropped_by == reason)
        is_own_file = all(hook.source.plugin for hook in subject.own_hooks)
        is_damage = reason in (Id.ENTRY_IGNORED, Id.FILE_NOT_READ) or (is_own_file and reason.startswith("config-"))
        fix = REINSTALL if is_damage else Fix(f"See the {reason} finding.")
        status = Status.WARN if reason == Id.HOOKS_DISABLED else Status.FAIL
        yield subject.finding(Id.ROUTES, status, f"{subject.host.title} does not load tt's hooks for {events}.", fix)


def _gap(subject: HostContext, route: RecordedEvent, own: list[RegisteredHook]) -> str | None:
    hooks = [hook for hook in own if hook.event == route.event]
    if not hooks:
        return route.event
    subjects = subject.host.events[route.event].subjects
    needed = () if subjects is None else route.tools or subjects or ("any name",)
    missed = [name for name in needed if not any(_hears(subject, hook, name) for hook in hooks)]
    return f"{route.event} ({', '.join(missed)})" if missed else None


def _hears(subject: HostContext, hook: RegisteredHook, name: str) -> bool:
    try:
        return "if" not in hook.handler and subject.host.matchers.matches(hook.matcher, name)
    except MatcherError:
        return False


def _expected_file(subject: HostContext) -> Path:
    with suppress(TtError):
        return subject.host.choose_target(ownership.NAMES[0]).hooks_file
    return subject.host.folder
