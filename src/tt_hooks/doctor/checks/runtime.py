"""Whether the command that the host has registered really starts and answers."""

from collections.abc import Iterator

from tt_hooks.doctor.context import HostContext
from tt_hooks.findings import REINSTALL, Finding, Fix, Id, Status
from tt_hooks.hosts.model import RegisteredHook
from tt_hooks.installer import runtime_copy
from tt_hooks.manifests.own_hook import owner_of


def check(subject: HostContext) -> Iterator[Finding]:
    if not subject.own_hooks:
        yield subject.finding(Id.RUNTIME, Status.SKIP, "No tt hook is registered, so none was started.")
    for hook in {subject.answer(hook): hook for hook in reversed(subject.own_hooks)}.values():
        yield _verdict(subject, hook)
    for hook in subject.foreign_hooks:
        if owner_of(hook.handler):
            message = "This looks like tt's hook, but tt writes none here. It was not started."
            yield hook.finding(Id.RUNTIME, Status.WARN, message, Fix("Read it, and remove it unless you know it."))


def _verdict(subject: HostContext, hook: RegisteredHook) -> Finding:
    answer = subject.answer(hook)
    if answer is None:
        message = "This looks like tt's hook, but is not the command that tt writes here. It was not started."
        return hook.finding(Id.RUNTIME, Status.FAIL, message, REINSTALL)
    if answer.python is None:
        message = f"tt's hook does not answer, so nothing is recorded; nothing is blocked either: {answer.problem}."
        return hook.finding(Id.RUNTIME, Status.FAIL, message, REINSTALL)
    if not runtime_copy.is_current(subject.environment):
        message = "tt's hook answers, but its runtime comes from another version of tt or reads another config file."
        return hook.finding(Id.RUNTIME, Status.WARN, message, REINSTALL)
    evidence = (f"Python {answer.python} answered the probe in {answer.seconds * 1000:.0f} ms",)
    return hook.finding(Id.RUNTIME, Status.OK, "The registered command starts and answers.", evidence=evidence)
