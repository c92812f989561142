"""Timeouts that are in the wrong unit, or longer than the host allows."""

from collections.abc import Iterator

from tt_hooks.doctor.analysis.verdicts import is_guard
from tt_hooks.doctor.context import HostContext
from tt_hooks.findings import Finding, Fix, Id, SetValue, Status
from tt_hooks.hosts.model import RegisteredHook


def check(context: HostContext) -> Iterator[Finding]:
    title = context.host.title
    for hook in context.foreign_hooks:
        given = hook.handler.get("timeout")
        if type(given) not in (int, float) or given is None:
            continue
        if given == 0:
            effect = f"ends it after {hook.timeout:g} s" if hook.timeout else "does not load it"
            message = f"A timeout of 0 does not lift the limit on this {hook.event} hook: {title} {effect}."
            yield hook.finding(Id.TIMEOUT_IMPLAUSIBLE, Status.WARN, message, Fix("Give it in seconds, or remove it."))
        if hook.dropped_by:
            continue
        if _is_in_milliseconds(given):
            yield _wrong_unit(hook, title, given, is_guard(context, hook))
        if given > hook.timeout:
            yield _capped(hook, title, given)


def _is_in_milliseconds(timeout: float) -> bool:
    """A long wait that is meant in seconds, such as 1800, 3600 or 86400, is round in minutes instead."""
    return 1000 <= timeout <= 3_600_000 and timeout % 500 == 0


def _wrong_unit(hook: RegisteredHook, title: str, given: float, guards: bool) -> Finding:
    message = f"{title} reads this {hook.event} hook's timeout of {given:.0f} as seconds, not milliseconds"
    if hook.timeout == given:
        message += f", so it would wait {given / 60:.0f} minutes for a stuck hook"
    seconds = min(given / 1000, hook.timeout)
    fix = _set_timeout(hook, seconds, f"Write {seconds:g}.")
    if guards:
        fix = Fix("Give it in seconds, well above its slowest run: a hook that runs out of time cannot decide.")
    return hook.finding(Id.TIMEOUT_IMPLAUSIBLE, Status.WARN, f"{message}.", fix)


def _capped(hook: RegisteredHook, title: str, given: float) -> Finding:
    message = f"{title} ends this {hook.event} hook after {hook.timeout:g} s, although it asks for {given}."
    advice = f"Ask for {hook.timeout:g} at most, and hand longer work to a background process."
    fix = Fix(advice) if _is_in_milliseconds(given) else _set_timeout(hook, hook.timeout, advice)
    return hook.finding(Id.TIMEOUT_CAPPED, Status.WARN, message, fix)


def _set_timeout(hook: RegisteredHook, seconds: float, advice: str) -> Fix:
    """Only whole seconds are safe on every host."""
    return Fix(advice, repair=SetValue((*hook.keys, "timeout"), int(seconds)) if seconds == int(seconds) else None)
