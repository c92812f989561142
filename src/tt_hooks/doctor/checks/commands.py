"""Can each hook's command start, and will it go on starting?"""

from collections.abc import Iterator
from pathlib import Path

from tt_hooks.doctor.analysis.commands.analyser import analyser_of, blocked_by_failure, loaded_commands
from tt_hooks.doctor.analysis.commands.model import Problem, Reach, Trace
from tt_hooks.doctor.analysis.commands.places import personal_home, pinned_folder, with_slashes
from tt_hooks.doctor.analysis.commands.repairs import best_fix
from tt_hooks.doctor.analysis.commands.variables import is_expected_from_host, unset_variable
from tt_hooks.doctor.analysis.commands.windows import windows_problems
from tt_hooks.doctor.context import HostContext
from tt_hooks.findings import Finding, Fix, Id, Status
from tt_hooks.hosts.model import RegisteredHook
from tt_hooks.manifests.labels import Origin

_MOST_FINDINGS = 10
_ABSENCES = (Id.SCRIPT_MISSING, Id.PROGRAM_MISSING)
_WRONG_PLACES = (Id.VARIABLE_UNSET, Id.PATH_RELATIVE)


def check(subject: HostContext) -> Iterator[Finding]:
    analyser = analyser_of(subject)
    for hook in loaded_commands(subject):
        yield from _absent_from_plugin(subject, hook)
        if _stopped_by_windows(subject, hook):
            continue
        analysis = analyser.analyse(hook)
        trace = analysis.trace
        verdicts = list(_verdicts(subject, hook, trace))
        if len(verdicts) > _MOST_FINDINGS:
            verdicts.sort(key=lambda verdict: list(Status).index(verdict[1]))
        for problem, status, effect in verdicts[:_MOST_FINDINGS]:
            yield hook.finding(problem.id, status, f"{problem.cause}. {effect}", best_fix(subject, hook, problem))
        yield from _pinned(subject, hook, trace)
        yield from _personal(subject, hook, trace)
        is_judged = not analysis.launch.shell.dialect.is_posix and _is_declared(hook)
        if trace.unknowns and not is_judged and not any(status is Status.FAIL for _, status, _ in verdicts):
            message = f"This {hook.event} hook's command was not analysed in full: {trace.unknowns[0]}."
            fix = Fix("Try it with a harmless event.", "tt doctor --run")
            yield hook.finding(Id.COMMAND_NOT_ANALYSED, Status.SKIP, message, fix)


def can_start(subject: HostContext, hook: RegisteredHook) -> bool | None:
    """None when the command was not analysed. A hook that only skips its missing script does start."""
    if not hook.command:
        return None
    trace = analyser_of(subject).analyse(hook).trace
    has_failure = any(status is Status.FAIL for _, status, _ in _verdicts(subject, hook, trace))
    if has_failure or _stopped_by_windows(subject, hook):
        return False
    return None if trace.unknowns else True


def _stopped_by_windows(subject: HostContext, hook: RegisteredHook) -> bool:
    """The Windows check names these causes; what follows from them is not worth a second finding."""
    return not subject.environment.platform.is_posix and any(each.stops for each in windows_problems(subject, hook))


def _absent_from_plugin(subject: HostContext, hook: RegisteredHook) -> Iterator[Finding]:
    """On Windows little of a command is followed, but its POSIX form still shows which scripts a plugin must carry."""
    analyser, plugin = analyser_of(subject), hook.source.plugin
    here = analyser.analyse(hook)
    if not plugin or analyser.system.is_posix or here.launch.args is not None or here.launch.shell.dialect.is_posix:
        return
    known = set() if _stopped_by_windows(subject, hook) else {problem.path for problem in here.trace.problems}
    for problem, status, effect in _verdicts(subject, hook, analyser.follow_in_bash(hook)):
        path = problem.path if problem.id == Id.SCRIPT_MISSING else None
        if path and path not in known and Path(path).is_relative_to(plugin.root):
            yield hook.finding(problem.id, status, f"{problem.cause}. {effect}", problem.fix)


def _verdicts(subject: HostContext, hook: RegisteredHook, trace: Trace) -> Iterator[tuple[Problem, Status, str]]:
    named: set[object] = set()
    problems = [*trace.problems, *_empty_variable(trace)]
    for problem in sorted(problems, key=lambda problem: (problem.reach, not problem.stops)):
        # One mistake, such as a folder with a space, often shows in several places.
        fault = (problem.id, problem.path if problem.id.startswith("script-") else None)
        verdict = _verdict(subject, hook, trace, problem)
        if verdict and fault not in named and (fault, verdict[0]) not in named:
            named.add((fault, Status.INFO) if verdict[0] is Status.INFO else fault)
            yield problem, *verdict


def _verdict(subject: HostContext, hook: RegisteredHook, trace: Trace, problem: Problem) -> tuple[Status, str] | None:
    this = f"This {hook.event} hook"
    if problem.reach is Reach.GUARDED:
        return _behind_a_guard(hook, trace, problem)
    if not problem.stops:
        if problem.id == Id.PATH_RELATIVE:
            return Status.WARN, f"{this} fails once the agent starts in, or moves to, another folder."
        if problem.harmless:
            return Status.INFO, f"{this} starts, but that part has another effect than meant."
        return Status.WARN, f"{this} starts, but silently goes wrong."
    if blocked := _blocking(subject, hook, trace, problem):
        return Status.FAIL, f"{this} {blocked}."
    is_for_some_systems = trace.asks_for_system and problem.reach is Reach.CONDITIONAL
    is_optional = problem.tolerated or problem.reach is Reach.FALLBACK or is_for_some_systems
    if is_optional and (problem.id in _ABSENCES or (trace.does_work and problem.id in _WRONG_PLACES)):
        return Status.INFO, f"{this} allows for that, and silently goes without it."
    if problem.reach is not Reach.CERTAIN:
        return Status.WARN, f"{this} fails whenever it gets that far, and nothing is blocked."
    return Status.FAIL, f"{this} {'silently ' * (not trace.status)}fails to do its work; nothing is blocked."


def _is_declared(hook: RegisteredHook) -> bool:
    """The check of declared hooks speaks for what their guards cover, and for their PowerShell form."""
    return any(origin.claims(hook) for origin in Origin)


def _behind_a_guard(hook: RegisteredHook, trace: Trace, problem: Problem) -> tuple[Status, str] | None:
    if _is_declared(hook):
        return None
    effect = f"A guard covers it, so this {hook.event} hook silently skips that step."
    if problem.id in _ABSENCES:
        return Status.INFO, effect
    if trace.does_work or not problem.stops or problem.path in trace.expected_unset:
        return None
    is_own_switch = problem.id == Id.VARIABLE_UNSET and problem.path and not is_expected_from_host(problem.path)
    return Status.INFO if is_own_switch else Status.WARN, effect


def _blocking(subject: HostContext, hook: RegisteredHook, trace: Trace, problem: Problem) -> str | None:
    rules = subject.host.events.get(hook.event)
    if problem.tolerated or hook.handler.get("async") or not (rules and rules.exit_2):
        return None
    if trace.status and (blocked := blocked_by_failure(subject, hook)):
        return f"fails {blocked}"
    if trace.status != 2 or rules.needs_json:
        return None
    if problem.muted and not subject.host.io.blocks_without_reason:
        return None
    return f"exits 2, so {rules.exit_2}{'' if problem.reach is Reach.CERTAIN else ' once it gets that far'}"


def _empty_variable(trace: Trace) -> list[Problem]:
    """Only names expected from the host count: the rest may be optional, or set in the terminal that starts it."""
    if any(problem.id == Id.VARIABLE_UNSET for problem in trace.problems):
        return []
    allowed = trace.expected_unset | trace.probed_unset if trace.does_work else trace.expected_unset
    names = [name for name in trace.unset if is_expected_from_host(name) and name not in allowed]
    return [unset_variable(name, stops=False) for name in names[:1]]


def _pinned(subject: HostContext, hook: RegisteredHook, trace: Trace) -> Iterator[Finding]:
    written, real_path = _as_written(hook), analyser_of(subject).system.real_path
    folders = [folder for folder in map(pinned_folder, trace.paths) if folder and folder in written]
    # An installed program's first line is rewritten by the upgrade that moves its interpreter.
    own = (script for script in trace.scripts if script in trace.shebangs and not pinned_folder(real_path(script)))
    folders += filter(None, (pinned_folder(trace.shebangs[script]) for script in own))
    if folders:
        message = f"An upgrade or a cache sweep deletes {folders[0].lstrip('/')}; this {hook.event} hook then fails."
        fix = Fix("Call the program by name, or by a path that has no version in it.")
        yield hook.finding(Id.PATH_VERSION_PINNED, Status.WARN, message, fix)


def _personal(subject: HostContext, hook: RegisteredHook, trace: Trace) -> Iterator[Finding]:
    if not hook.source.from_project:
        return
    written = _as_written(hook)
    homes = (personal_home(path, subject.environment.home) for path in trace.paths)
    if any(home and home in written for home in homes) and analyser_of(subject).system.tracks(hook.source.path):
        message = f"Git tracks this file, but its {hook.event} hook names one person's home, so it fails for the rest."
        fix = Fix('Start the path from the project or from "$HOME", or move the hook to a file that is not committed.')
        yield hook.finding(Id.PATH_NOT_PORTABLE, Status.WARN, message, fix)


def _as_written(hook: RegisteredHook) -> str:
    """Without the values of variables, which the host or the shell keeps up to date."""
    return with_slashes(" ".join([hook.command or "", *(hook.args or ())]).replace("\\ ", " "))
