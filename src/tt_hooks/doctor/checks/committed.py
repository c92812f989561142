"""Whether a fresh clone gets the scripts of the hooks that it gets."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tt_hooks import git
from tt_hooks.doctor.analysis.hook_files import files_behind
from tt_hooks.doctor.context import HostContext
from tt_hooks.findings import Finding, Fix, Id, Status
from tt_hooks.hosts.model import RegisteredHook

# Each teammate installs these.
_DEPENDENCIES = {"node_modules", ".venv", "venv", "site-packages"}
_PLAIN_FILE = "100644"


def check(context: HostContext) -> Iterator[Finding]:
    system, root = context.analyser.system, context.environment.root
    hooks = [hook for hook in context.foreign_hooks if hook.active and hook.command and system.tracks(hook.source.path)]
    for hook, files in files_behind(context, hooks).items():
        for file in files:
            if file.is_relative_to(root) and file.is_file() and _DEPENDENCIES.isdisjoint(file.relative_to(root).parts):
                yield from _in_a_clone(context, hook, file)


def _in_a_clone(context: HostContext, hook: RegisteredHook, file: Path) -> Iterator[Finding]:
    if not context.analyser.system.tracks(file):
        message = f"Git does not track {file}, so in a fresh clone this {hook.event} hook lacks it."
        yield hook.finding(Id.SCRIPT_MISSING, Status.WARN, message, Fix("Commit it, unless every clone builds it."))
    elif str(file) in context.analyser.analyse(hook).trace.shebangs:
        there = replace(context.environment, cwd=file.parent)
        if git.answer(there, "ls-files", "--stage", "--", f":(literal){file}").startswith(_PLAIN_FILE):
            message = f"Git has {file} without its run bit, so in a fresh clone this {hook.event} hook cannot start it."
            yield hook.finding(Id.SCRIPT_NOT_EXECUTABLE, Status.FAIL, message, Fix("Use `git add --chmod=+x` on it."))
