"""Hooks that go wrong on Windows: here, or for a teammate who clones the repository."""

from collections.abc import Iterator
from dataclasses import replace

from tt_hooks.doctor.analysis.commands.analyser import analyser_of, blocked_by_failure, loaded_commands
from tt_hooks.doctor.analysis.commands.windows import windows_command, windows_problems
from tt_hooks.doctor.context import HostContext
from tt_hooks.findings import Finding, Id, Status
from tt_hooks.hosts.limits import SIMPLIFY
from tt_hooks.hosts.model import RegisteredHook
from tt_hooks.platform.quoting import is_hidden_from_powershell

_DEPEND_ON_THE_MACHINE = (Id.WINDOWS_STORE_PYTHON, Id.WINDOWS_WSL_BASH)


def check(subject: HostContext) -> Iterator[Finding]:
    if not subject.environment.platform.is_posix:
        for hook in loaded_commands(subject):
            yield from findings_on_windows(subject, hook)
        return
    for hook in subject.foreign_hooks:
        # The teammate may trust a project that this user, or a CI job, does not.
        if hook.command and hook.source.from_project and hook.dropped_by in (None, Id.PROJECT_UNTRUSTED):
            findings = findings_on_windows(subject, hook, Status.INFO)
            if findings and analyser_of(subject).system.tracks(hook.source.path):
                yield from findings


def findings_on_windows(subject: HostContext, hook: RegisteredHook, status: Status | None = None) -> list[Finding]:
    """How one command hook would fare on Windows. Without `status`, each is as grave as it is there."""
    deadline = analyser_of(subject).deadline
    if deadline.has_passed:
        message = f"This {hook.event} hook was not checked for Windows: {deadline.reason}."
        return [hook.finding(Id.NOT_ANALYSED, Status.SKIP, message, SIMPLIFY)]
    findings = []
    for problem in windows_problems(subject, hook):
        is_guess = problem.id in _DEPEND_ON_THE_MACHINE and subject.environment.platform.is_posix
        effect = "may not run" if is_guess else "does not run" if problem.stops else "silently lets things through"
        message = f"On Windows this {hook.event} hook {effect}. {problem.cause}."
        if problem.stops and (blocked := _blocked_here(subject, hook)):
            message += f" It fails {blocked}."
        gravity = status or (Status.FAIL if problem.stops else Status.WARN)
        found = hook.finding(problem.id, gravity, message, problem.fix)
        findings.append(replace(found, hook=windows_command(subject.host, hook) or found.hook))
    return findings


def _blocked_here(subject: HostContext, hook: RegisteredHook) -> str | None:
    if subject.environment.platform.is_posix or is_hidden_from_powershell(hook.command or ""):
        return None
    return blocked_by_failure(subject, hook)
