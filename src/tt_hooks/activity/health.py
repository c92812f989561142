"""The doctor's verdict on each host, in the shape in which the watch view and the report are handed it."""

from dataclasses import dataclass

from tt_hooks.findings import Finding, Status


@dataclass(frozen=True)
class Health:
    title: str
    labels: tuple[str, ...]
    """The `host` values of its events. Empty for what concerns the whole machine."""
    status: Status
    verdict: str
    problems: tuple[Finding, ...] = ()
    """Worst first."""
