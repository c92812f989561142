"""Decides where a fault in a command has one safe answer."""

import os
import re
from dataclasses import replace
from functools import cache
from itertools import islice

from tt_hooks.doctor.analysis.commands.analyser import CommandAnalyser
from tt_hooks.doctor.analysis.commands.model import Problem, Reach, Trace
from tt_hooks.doctor.analysis.commands.places import pinned_folder
from tt_hooks.doctor.analysis.commands.system import System
from tt_hooks.doctor.analysis.verdicts import blocked_by_failure, is_guard
from tt_hooks.doctor.context import HostContext
from tt_hooks.findings import Fix, Id, SimpleRepair
from tt_hooks.hosts.model import RegisteredHook
from tt_hooks.platform.shells import Dialect

_MOST_PATHS_TO_QUOTE = 8
_MOST_NEIGHBOURS = 100
_SAME_INSIDE_QUOTES = re.compile(r"(~/)?([^\"'\\`*?\[~]+)")
_BUILT = re.compile(r"[/\\](node_modules|dist|build|target|out|\.?venv)[/\\]")
_MOUNTED = re.compile(r"/(mnt|media|run/media|net|nfs|Volumes)/|\\\\|[D-Zd-z]:")


def best_fix(context: HostContext, hook: RegisteredHook, problem: Problem) -> Fix:
    analyser = context.analyser
    if problem.id == Id.PATH_UNQUOTED and (quoted := _quoted(analyser, hook)):
        # An edit would switch a guard that still starts off until its next review.
        costs_trust = context.host.trust and hook.active and not problem.stops and is_guard(context, hook)
        repair = None if costs_trust else context.host.hook_format.set_command(hook, quoted)
        return Fix(f"Put the path in double quotes: {quoted}", repair=repair)
    if problem.id == Id.SCRIPT_MISSING and problem.path:
        if similar := _similar_file(analyser.system, problem.path):
            return Fix(f"If it is now {similar}, correct the path.")
        if _is_dead(analyser, hook, problem.path) and not is_written_to_refuse(context, hook):
            return Fix("Restore it, correct the path, or remove the hook.", repair=SimpleRepair.REMOVE_HOOK)
    return problem.fix


def is_written_to_refuse(context: HostContext, hook: RegisteredHook) -> bool:
    """Whether it is written to refuse when its script is gone, so that removing it would let everything through."""
    trace = context.analyser.analyse(hook).trace
    may_refuse = any(status in (2, None) for status in trace.chosen_exits)
    has_answer = any(problem.outputs for problem in trace.problems)
    return bool(blocked_by_failure(context, hook) or (is_guard(context, hook) and (may_refuse or has_answer)))


def _quoted(analyser: CommandAnalyser, hook: RegisteredHook) -> str | None:
    """Works on the command as written, where a host's placeholders read like the variables that it also sets."""
    launch, command = analyser.analyse(hook).launch, hook.command or ""
    if not launch.shell.dialect.is_posix or launch.args is not None:
        return None
    splitting = launch.shell if launch.shell.dialect is Dialect.DASH else replace(launch.shell, dialect=Dialect.BASH)
    for _ in range(_MOST_PATHS_TO_QUOTE):
        cuts = _cuts(analyser.follow(hook, replace(launch, command=command, shell=splitting)))
        if not cuts:
            is_repaired = command != hook.command and not _cuts(analyser.follow_instead(hook, command))
            return command if is_repaired and not analyser.deadline.has_passed else None
        start, end = cuts[0].span or (0, 0)
        source = command.encode(errors="surrogatepass")
        before, word, after = (
            part.decode(errors="replace") for part in (source[:start], source[start:end], source[end:])
        )
        parts = _SAME_INSIDE_QUOTES.fullmatch(word)
        if not parts or before + word + after != command:
            return None
        command = f'{before}{parts[1] or ""}"{parts[2]}"{after}'
    return None


def _cuts(trace: Trace) -> list[Problem]:
    return [problem for problem in trace.problems if problem.id == Id.PATH_UNQUOTED]


def _similar_file(system: System, path: str) -> str | None:
    """A file that the missing one may have been renamed or moved to."""
    folder, name = os.path.split(path)
    pairs = _letter_pairs(name)
    for other in islice(system.listing(folder), _MOST_NEIGHBOURS):
        others = _letter_pairs(other)
        is_alike = pairs <= others or 4 * len(pairs & others) >= len(pairs) + len(others)
        if is_alike and system.is_file(os.path.join(folder, other)):
            return os.path.join(folder, other)
    parent = os.path.dirname(folder)
    nearby = [parent, *system.subfolders(folder)[:_MOST_NEIGHBOURS], *system.subfolders(parent)[:_MOST_NEIGHBOURS]]
    return next((os.path.join(place, name) for place in nearby if name in system.listing(place)), None)


@cache
def _letter_pairs(name: str) -> frozenset[str]:
    """Two names are alike when they share half of these."""
    stem = f" {os.path.splitext(name)[0].lower()} "
    return frozenset(stem[index : index + 2] for index in range(len(stem) - 1))


def _is_dead(analyser: CommandAnalyser, hook: RegisteredHook, path: str) -> bool:
    """Whether the script is the hook's only work, and is gone for every project and person that the hook serves."""
    trace, system = analyser.analyse(hook).trace, analyser.system
    [problem, *others] = trace.problems
    if others or trace.calls or trace.unknowns or problem.tolerated or problem.reach is not Reach.CERTAIN:
        return False
    if _BUILT.search(path) or is_mounted(path) or pinned_folder(path) or hook.source.plugin:
        return False
    # A committed hook is the team's, and its script may only be missing from this checkout.
    if hook.source.from_project and system.tracks(hook.source.path):
        return False
    environment = system.environment
    is_in_project = path.startswith(system.root + os.sep) and environment.root != environment.home
    return not is_in_project or (hook.source.from_project and environment.folders_from_root == [environment.root])


def is_mounted(path: str) -> bool:
    """Whether it lies on a drive that may only be disconnected."""
    return bool(_MOUNTED.match(path))
