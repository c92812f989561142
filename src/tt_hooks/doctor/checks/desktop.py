"""Hooks that start from a terminal, but not from the host's desktop app."""

from collections.abc import Iterator
from dataclasses import replace

from tt_hooks.doctor.analysis.commands.model import Problem, Reach, Trace
from tt_hooks.doctor.context import HostContext
from tt_hooks.findings import Finding, Fix, Id, Status


def check(context: HostContext) -> Iterator[Finding]:
    path = context.host.distribution.desktop_path(context.environment)
    if path is None or "PATH" in context.loaded.variables:
        return
    analyser = context.analyser
    for hook in context.loaded_commands:
        here = analyser.analyse(hook)
        there = analyser.follow(hook, replace(here.launch, variables={**here.launch.variables, "PATH": path}))
        known = {problem.cause for problem in _absences(here.trace)}
        if problem := next((problem for problem in _absences(there) if problem.cause not in known), None):
            message = f"The desktop app may start this {hook.event} hook with only {path} as its PATH. {problem.cause}."
            is_optional = problem.tolerated or problem.reach >= Reach.FALLBACK
            fix = Fix("Give the program's full path, or set PATH in the command.")
            yield hook.finding(problem.id, Status.INFO if is_optional else Status.WARN, message, fix)


def _absences(trace: Trace) -> list[Problem]:
    return [problem for problem in trace.problems if problem.id == Id.PROGRAM_MISSING]
