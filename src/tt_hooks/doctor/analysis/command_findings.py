"""The findings about one command: whether it starts, and whether it will for others and after an upgrade."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tt_hooks.doctor.analysis.commands.model import Trace
from tt_hooks.doctor.analysis.commands.places import personal_home, pinned_folder, with_slashes
from tt_hooks.doctor.analysis.commands.repairs import best_fix
from tt_hooks.doctor.analysis.verdicts import consequences, is_declared, noun_for, stopped_by_windows
from tt_hooks.doctor.context import HostContext
from tt_hooks.findings import Finding, Fix, Id, Status
from tt_hooks.hosts.model import RegisteredHook
from tt_hooks.hosts.other_commands import OtherCommand

_MOST_FINDINGS = 10


def findings_about(context: HostContext, hook: RegisteredHook) -> Iterator[Finding]:
    yield from _absent_from_plugin(context, hook)
    if stopped_by_windows(context, hook):
        return
    analysis = context.analyser.analyse(hook)
    trace, is_hook = analysis.trace, not isinstance(hook, OtherCommand)
    faults = list(consequences(context, hook, trace))
    if len(faults) > _MOST_FINDINGS:
        faults.sort(key=lambda fault: fault.status.rank)
    for fault in faults[:_MOST_FINDINGS]:
        fix = best_fix(context, hook, fault.problem) if is_hook else fault.problem.fix
        yield replace(hook.finding(fault.problem.id, fault.status, fault.message, fix), blocks=fault.blocks)
    yield from _pinned(context, hook, trace)
    yield from _personal(context, hook, trace)
    yield from _unquoted_for_others(context, hook, trace)
    is_checked_as_declared = not analysis.launch.shell.dialect.is_posix and is_declared(hook)
    if trace.unknowns and not is_checked_as_declared and not any(fault.status is Status.FAIL for fault in faults):
        message = f"This {noun_for(hook)}'s command was not analysed in full: {trace.unknowns[0]}."
        fix = Fix("Try it with a harmless event.", "tt doctor --run") if is_hook else Fix("Try it by hand.")
        yield hook.finding(Id.COMMAND_NOT_ANALYSED, Status.SKIP, message, fix)


def _absent_from_plugin(context: HostContext, hook: RegisteredHook) -> Iterator[Finding]:
    """On Windows little of a command is followed, but its POSIX form still shows which scripts a plugin must carry."""
    analyser, plugin = context.analyser, hook.source.plugin
    here = analyser.analyse(hook)
    if not plugin or analyser.system.is_posix or here.launch.args is not None or here.launch.shell.dialect.is_posix:
        return
    known = set() if stopped_by_windows(context, hook) else {problem.path for problem in here.trace.problems}
    for fault in consequences(context, hook, analyser.follow_in_bash(hook)):
        problem = fault.problem
        path = problem.path if problem.id == Id.SCRIPT_MISSING else None
        if path and path not in known and Path(path).is_relative_to(plugin.root):
            yield hook.finding(problem.id, fault.status, fault.message, problem.fix)


def _pinned(context: HostContext, hook: RegisteredHook, trace: Trace) -> Iterator[Finding]:
    written, real_path = _as_written(hook), context.analyser.system.real_path
    folders = [folder for folder in map(pinned_folder, trace.paths) if folder and folder in written]
    # An installed program's first line is rewritten by the upgrade that moves its interpreter.
    own = (script for script in trace.scripts if script in trace.shebangs and not pinned_folder(real_path(script)))
    folders += filter(None, (pinned_folder(trace.shebangs[script]) for script in own))
    if folders:
        message = f"An upgrade or a cache sweep deletes {folders[0].lstrip('/')}; this {noun_for(hook)} then fails."
        fix = Fix("Call the program by name, or by a path that has no version in it.")
        yield hook.finding(Id.PATH_VERSION_PINNED, Status.WARN, message, fix)


def _personal(context: HostContext, hook: RegisteredHook, trace: Trace) -> Iterator[Finding]:
    if not hook.source.from_project:
        return
    written = _as_written(hook)
    homes = (personal_home(path, context.environment.home) for path in trace.paths)
    if any(home and home in written for home in homes) and context.analyser.system.tracks(hook.source.path):
        message = f"Git tracks this file, but its {noun_for(hook)} names one person's home, so it fails for the rest."
        fix = Fix('Start the path from the project or from "$HOME", or move the hook to a file that is not committed.')
        yield hook.finding(Id.PATH_NOT_PORTABLE, Status.WARN, message, fix)


def _unquoted_for_others(context: HostContext, hook: RegisteredHook, trace: Trace) -> Iterator[Finding]:
    if not hook.source.from_project or any(problem.id == Id.PATH_UNQUOTED for problem in trace.problems):
        return
    system = context.analyser.system
    at_risk = (path for value, path in trace.unquoted if Path(value).is_relative_to(system.root))
    if not set(trace.paths).isdisjoint(at_risk) and system.tracks(hook.source.path):
        message = (
            f"This {noun_for(hook)} leaves the project's folder unquoted, "
            "so it fails for anyone whose checkout has a space in its path."
        )
        yield hook.finding(Id.PATH_UNQUOTED, Status.INFO, message, Fix("Put the path in double quotes."))


def _as_written(hook: RegisteredHook) -> str:
    """Without the values of variables, which the host or the shell keeps up to date."""
    return with_slashes(" ".join([hook.command or "", *(hook.args or ())]).replace("\\ ", " "))
