"""Hooks that go wrong on Windows: here, or for a teammate who clones the repository."""

from collections.abc import Iterator

from tt_hooks.doctor.analysis.verdicts import windows_findings
from tt_hooks.doctor.context import HostContext
from tt_hooks.findings import Finding


def check(context: HostContext) -> Iterator[Finding]:
    for hook in context.foreign_hooks:
        if hook.command:
            yield from windows_findings(context, hook)
