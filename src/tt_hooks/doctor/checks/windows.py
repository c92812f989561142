"""Hooks that go wrong on Windows: here, or for a teammate who clones the repository."""

from collections.abc import Iterator

from tt_hooks.doctor.commands.analysis import analyst_of, blocked_by_failure, loaded_commands
from tt_hooks.doctor.commands.windows import windows_problems
from tt_hooks.doctor.subject import Subject
from tt_hooks.findings import Finding, Status
from tt_hooks.hosts.model import RegisteredHook
from tt_hooks.platform.quoting import is_hidden_from_powershell


def check(subject: Subject) -> Iterator[Finding]:
    for hook in loaded_commands(subject):
        if not subject.environment.platform.is_posix:
            yield from findings_on_windows(subject, hook)
        elif hook.source.from_project:
            findings = findings_on_windows(subject, hook, Status.INFO)
            if findings and analyst_of(subject).system.tracks(hook.source.path):
                yield from findings


def findings_on_windows(subject: Subject, hook: RegisteredHook, status: Status | None = None) -> list[Finding]:
    """How one command hook would fare on Windows. Without `status`, each is as grave as it is there."""
    findings = []
    for problem in windows_problems(subject, hook):
        effect = "does not run" if problem.stops else "silently lets things through"
        message = f"On Windows this {hook.event} hook {effect}. {problem.cause}."
        if problem.stops and (blocked := _blocked_here(subject, hook)):
            message += f" It fails {blocked}."
        gravity = status or (Status.FAIL if problem.stops else Status.WARN)
        findings.append(hook.finding(problem.id, gravity, message, problem.fix))
    return findings


def _blocked_here(subject: Subject, hook: RegisteredHook) -> str | None:
    if subject.environment.platform.is_posix or is_hidden_from_powershell(hook.command or ""):
        return None
    return blocked_by_failure(subject, hook)
