"""Hooks that go wrong on Windows: here, or for a teammate who clones the repository."""

from collections.abc import Iterator

from tt_hooks.doctor.analysis.verdicts import findings_on_windows
from tt_hooks.doctor.context import HostContext
from tt_hooks.findings import Finding, Id, Status


def check(context: HostContext) -> Iterator[Finding]:
    if not context.environment.platform.is_posix:
        for hook in context.loaded_commands:
            yield from findings_on_windows(context, hook)
        return
    for hook in context.foreign_hooks:
        # The teammate may trust a project that this user, or a CI job, does not.
        if hook.command and hook.source.from_project and hook.dropped_by in (None, Id.PROJECT_UNTRUSTED):
            findings = findings_on_windows(context, hook, Status.INFO)
            if findings and context.analyser.system.tracks(hook.source.path):
                yield from findings
