"""When this host last ran one of tt's hooks. No other host's events vouch for it."""

from collections.abc import Iterator
from datetime import datetime, timezone

from tt_hooks.activity.journals import last_fired
from tt_hooks.doctor.context import HostContext
from tt_hooks.findings import Finding, Fix, Id, Status

_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60))


def check(subject: HostContext) -> Iterator[Finding]:
    host, times = subject.host, last_fired(subject.environment.data_folder)
    if own := {label: times[label] for label in host.labels if label in times}:
        message = "Last recorded: " + ", ".join(f"{label} {ago(time)}" for label, time in own.items()) + "."
        evidence = (f"{label} {time.isoformat(timespec='seconds')}" for label, time in own.items())
        yield subject.finding(Id.LAST_FIRED, Status.OK, message, None, *evidence)
    else:
        others = f" Only {' and '.join(sorted(times))} did." if times else ""
        fix = Fix(f"Send a prompt in a new {host.title} session. Or prove it without an account:", "tt smoke")
        yield subject.finding(Id.LAST_FIRED, Status.WARN, f"{host.title} has never recorded an event.{others}", fix)


def ago(time: datetime) -> str:
    seconds = (datetime.now(timezone.utc) - time).total_seconds()
    for unit, length in _UNITS:
        if (number := int(seconds // length)) >= 1:
            return f"{number} {unit}{'s' * (number > 1)} ago"
    return "just now"
