"""Timeouts that are in the wrong unit, or longer than the host allows."""

from collections.abc import Iterator

from tt_hooks.doctor.analysis.verdicts import is_guard
from tt_hooks.doctor.context import HostContext
from tt_hooks.findings import Finding, Fix, Id, Status
from tt_hooks.hosts.base import Host
from tt_hooks.hosts.formats import MILLISECONDS, SECONDS
from tt_hooks.hosts.model import RegisteredHook


def check(context: HostContext) -> Iterator[Finding]:
    host = context.host
    for hook in context.foreign_hooks:
        asked = hook.asked_timeout
        if asked is None:
            continue
        if asked == 0:
            yield _zero(host, hook)
        if hook.dropped_by:
            continue
        if _is_meant_as_milliseconds(host, asked):
            yield _wrong_unit(host, hook, asked, is_guard(context, hook))
        if _is_meant_as_seconds(host, asked):
            yield _too_short(host, hook, asked)
        if asked > hook.timeout:
            yield _capped(host, hook, asked)


def _is_meant_as_milliseconds(host: Host, asked: float) -> bool:
    """A long wait that is meant in seconds, such as 1800, 3600 or 86400, is round in minutes instead."""
    return host.hook_format.timeout_unit is SECONDS and 1000 <= asked <= 3_600_000 and asked % 500 == 0


def _is_meant_as_seconds(host: Host, asked: float) -> bool:
    """Half a second can be meant. 600 is the ten minutes that other hosts allow."""
    return host.hook_format.timeout_unit is MILLISECONDS and (0 < asked <= 0.3 or asked == 0.6)


def _too_short(host: Host, hook: RegisteredHook, asked: float) -> Finding:
    written = round(asked * 1000, 3)
    message = (
        f"{host.title} reads this {hook.event} hook's timeout of {written:g} as milliseconds, not seconds, "
        "so it may end the hook before it has answered."
    )
    fix = Fix(f"Write {written * 1000:.0f}.", repair=host.hook_format.set_timeout(hook, written))
    return hook.finding(Id.TIMEOUT_IMPLAUSIBLE, Status.WARN, message, fix)


def _zero(host: Host, hook: RegisteredHook) -> Finding:
    effect = f"ends it after {hook.timeout:g} s" if hook.timeout else "does not load it"
    message = f"A timeout of 0 does not lift the limit on this {hook.event} hook: {host.title} {effect}."
    fix = Fix(f"Give it in {host.hook_format.timeout_unit.name}, or remove it.")
    return hook.finding(Id.TIMEOUT_IMPLAUSIBLE, Status.WARN, message, fix)


def _wrong_unit(host: Host, hook: RegisteredHook, asked: float, guards: bool) -> Finding:
    message = f"{host.title} reads this {hook.event} hook's timeout of {asked:.0f} as seconds, not milliseconds"
    if hook.timeout == asked:
        message += f", so it would wait {asked / 60:.0f} minutes for a stuck hook"
    if guards:
        fix = Fix("Give it in seconds, well above its slowest run: a hook that runs out of time cannot decide.")
    else:
        seconds = min(asked / 1000, hook.timeout)
        fix = Fix(f"Write {seconds:g}.", repair=host.hook_format.set_timeout(hook, seconds))
    return hook.finding(Id.TIMEOUT_IMPLAUSIBLE, Status.WARN, f"{message}.", fix)


def _capped(host: Host, hook: RegisteredHook, asked: float) -> Finding:
    message = f"{host.title} ends this {hook.event} hook after {hook.timeout:g} s, although it asks for {asked}."
    most = hook.timeout * host.hook_format.timeout_unit.per_second
    repair = None if _is_meant_as_milliseconds(host, asked) else host.hook_format.set_timeout(hook, hook.timeout)
    fix = Fix(f"Ask for {most:g} at most, and hand longer work to a background process.", repair=repair)
    return hook.finding(Id.TIMEOUT_CAPPED, Status.WARN, message, fix)
