"""Whether tt's own hooks start and are trusted, and whether what came with them is still there."""

import os
import platform
import sys
from collections.abc import Iterator

from tt_hooks.doctor.context import HostContext, MachineContext
from tt_hooks.findings import REINSTALL, Finding, Fix, Id, Status
from tt_hooks.hosts.model import RegisteredHook
from tt_hooks.installer import ownership, runtime_copy
from tt_hooks.installer.runtime_copy import installed_interpreters
from tt_hooks.manifests.own_hook import is_tt

_DISTRUST_CAUSES = {
    Id.HOOK_MODIFIED: "another definition was reviewed at its position",
    Id.TRUST_SHIFTED: "an entry above it came or went since it was reviewed",
}


def check_runtime(context: HostContext) -> Iterator[Finding]:
    """Whether the command that the host has registered really starts and answers."""
    if not context.own_hooks:
        yield context.finding(Id.RUNTIME, Status.SKIP, "No tt hook is registered, so none was started.")
    for hook in {context.answer(hook): hook for hook in reversed(context.own_hooks)}.values():
        yield _probe_finding(context, hook)
    for hook in context.foreign_hooks:
        if is_tt(hook):
            message = "This looks like tt's hook, but tt writes none here. It was not started."
            yield hook.finding(Id.RUNTIME, Status.WARN, message, Fix("Read it, and remove it unless you know it."))


def _probe_finding(context: HostContext, hook: RegisteredHook) -> Finding:
    answer = context.answer(hook)
    if answer is None:
        message = "This looks like tt's hook, but is not the command that tt writes here. It was not started."
        return hook.finding(Id.RUNTIME, Status.FAIL, message, REINSTALL)
    if answer.python is None:
        message = f"tt's hook does not answer, so nothing is recorded; nothing is blocked either: {answer.problem}."
        return hook.finding(Id.RUNTIME, Status.FAIL, message, REINSTALL)
    if not runtime_copy.is_current(context.environment):
        message = "tt's hook answers, but its runtime comes from another version of tt or reads another config file."
        return hook.finding(Id.RUNTIME, Status.WARN, message, REINSTALL)
    evidence = (f"Python {answer.python} answered the probe in {answer.seconds * 1000:.0f} ms",)
    return hook.finding(Id.RUNTIME, Status.OK, "The registered command starts and answers.", evidence=evidence)


def check_trust(context: HostContext) -> Iterator[Finding]:
    """Whether the host has tt's hooks on record as reviewed, each by its own hash."""
    host, store = context.host, context.host.trust
    if store is None:
        return
    loaded = [hook for hook in context.own_hooks if not hook.dropped_by]
    if not loaded:
        yield context.finding(Id.TRUST, Status.SKIP, "None of tt's hooks is loaded, so trust was not checked.")
    elif all(hook.active for hook in loaded):
        hashes = (f"{hook.event} {' '.join(store.record_of(hook).values())}" for hook in loaded)
        yield context.finding(Id.TRUST, Status.OK, f"All {len(loaded)} are trusted, each by its hash.", None, *hashes)
    for hook in loaded:
        if hook.distrusted_by:
            cause = _DISTRUST_CAUSES.get(hook.distrusted_by, "it was never reviewed")
            fix = Fix(f"{store.how_to_review} Or, in your own terminal:", "tt install --trust")
            yield hook.finding(
                Id.TRUST, Status.FAIL, f"{host.title} silently skips tt's {hook.event} hook: {cause}.", fix
            )


def check_skill(context: HostContext) -> Iterator[Finding]:
    """Whether the skill through which an agent runs tt is still there."""
    if not any(ownership.bears_our_mark(target.skill_file) for target in ownership.all_targets(context.host)):
        message = f"tt's skill is missing, so {context.host.skill_prefix}tt does not run it."
        yield context.finding(Id.SKILL, Status.WARN, message, REINSTALL)


def check_python(context: MachineContext) -> Iterator[Finding]:
    """Whether the interpreter that hooks run on is still there."""
    evidence: tuple[str, ...] = (f"tt itself runs on Python {platform.python_version()} at {sys.executable}",)
    installed = [
        host_context
        for host_context in context.host_contexts
        if host_context.has_tt and not host_context.other_data_folder
    ]
    if not installed:
        return
    named = installed_interpreters(context.environment, installed[0].receipt)
    answers = (host_context.answer(hook) for host_context in installed for hook in host_context.own_hooks)
    versions = sorted({answer.python for answer in answers if answer and answer.python})
    if named and not os.path.exists(named[0]):
        message = f"The Python that hooks run on, {named[0]}, is gone."
        yield Finding(Id.PYTHON, Status.FAIL, message, REINSTALL, evidence=evidence)
    elif versions:
        evidence += tuple(f"hooks run on {path}" for path in named[:1])
        yield Finding(Id.PYTHON, Status.OK, f"Hooks run on Python {' and '.join(versions)}.", evidence=evidence)
    else:
        yield Finding(Id.PYTHON, Status.SKIP, "No hook answered, so its Python was not checked.", evidence=evidence)
