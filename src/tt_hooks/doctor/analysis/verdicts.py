"""What the faults in a hook's command mean for the user, on this host and this event."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from tt_hooks.doctor.analysis.commands.model import Problem, Reach, Trace
from tt_hooks.doctor.analysis.commands.variables import is_expected_from_host, unset_variable
from tt_hooks.doctor.analysis.commands.windows import windows_command, windows_problems
from tt_hooks.doctor.context import HostContext
from tt_hooks.findings import Finding, Id, Status
from tt_hooks.hosts.answers import Answer, Decision
from tt_hooks.hosts.base import Host
from tt_hooks.hosts.limits import SIMPLIFY
from tt_hooks.hosts.model import RegisteredHook, Role
from tt_hooks.hosts.other_commands import OtherCommand
from tt_hooks.manifests.labels import Origin
from tt_hooks.platform.shells import is_hidden_from_powershell

_ABSENCES = (Id.SCRIPT_MISSING, Id.PROGRAM_MISSING)
_ABOUT_A_SCRIPT = (Id.SCRIPT_MISSING, Id.SCRIPT_NOT_EXECUTABLE, Id.SCRIPT_CRLF)
_WRONG_FILES = (Id.SCRIPT_MISSING, Id.PATH_RELATIVE)
_WRONG_PLACES = (Id.VARIABLE_UNSET, Id.PATH_RELATIVE)


class Consequence(NamedTuple):
    problem: Problem
    status: Status
    effect: str
    blocks: bool = False

    @property
    def message(self) -> str:
        return f"{self.problem.cause}. {self.effect}"


def noun_for(hook: RegisteredHook) -> str:
    return hook.purpose.value if isinstance(hook, OtherCommand) else f"{hook.event} hook"


def is_guard(context: HostContext, hook: RegisteredHook) -> bool:
    """Whether a prompt or a tool call waits for this hook, which may refuse it."""
    rules = context.host.events.get(hook.event)
    if hook.is_async or not (rules and rules.exit_2):
        return False
    return hook.role not in (Role.STOP, Role.SUBAGENT_STOP)


def blocked_by_failure(context: HostContext, hook: RegisteredHook) -> str | None:
    """Why and what any failure of this hook blocks, where exit 2 is not the only one that does."""
    rules = context.host.events.get(hook.event)
    if hook.is_async or not (rules and rules.exit_2):
        return None
    if rules.fails_closed:
        return f"on {context.host.title}, where any failure counts as a refusal, so {rules.exit_2}"
    if hook.fails_closed:
        return f"with `{context.host.hook_format.fields.on_failure}` set to `block`, so {rules.exit_2}"
    if context.analyser.analyse(hook).launch.fails_closed:
        return f"on a machine without Git Bash, where any failure counts as a refusal, so {rules.exit_2}"
    return None


def can_start(context: HostContext, hook: RegisteredHook) -> bool | None:
    """None when the command was not analysed. A hook that only skips its missing script does start."""
    if not hook.command:
        return None
    trace = context.analyser.analyse(hook).trace
    has_failure = any(each.status is Status.FAIL for each in consequences(context, hook, trace))
    if has_failure or stopped_by_windows(context, hook):
        return False
    return None if trace.unknowns else True


def stopped_by_windows(context: HostContext, hook: RegisteredHook) -> bool:
    """The Windows check names these causes; what follows from them is not worth a second finding."""
    return not context.environment.platform.is_posix and any(each.stops for each in windows_problems(context, hook))


def consequences(context: HostContext, hook: RegisteredHook, trace: Trace) -> Iterator[Consequence]:
    named: set[object] = set()
    problems = [*trace.problems, *_empty_variable(trace)]
    for problem in sorted(problems, key=lambda problem: (problem.reach, not problem.stops)):
        # One mistake, such as a folder with a space, often shows in several places.
        fault = (problem.id, problem.path if problem.id in _ABOUT_A_SCRIPT else None)
        refusal = _refusal(context, hook, trace, problem)
        verdict = (
            (Status.FAIL, f"This {noun_for(hook)} {refusal}.") if refusal else _verdict(context, hook, trace, problem)
        )
        if verdict and fault not in named and (fault, verdict[0]) not in named:
            named.add((fault, Status.INFO) if verdict[0] is Status.INFO else fault)
            status, effect = verdict
            if status is Status.INFO and _is_not_shipped(context, hook, problem):
                status = Status.WARN
            yield Consequence(problem, status, effect, blocks=bool(refusal))


def _is_not_shipped(context: HostContext, hook: RegisteredHook, problem: Problem) -> bool:
    """A guard excuses a script that a user may lack, but not one that a plugin should carry."""
    plugin = hook.source.plugin
    if not (context.is_uninstalled_plugin and plugin and problem.id == Id.SCRIPT_MISSING and problem.path):
        return False
    return Path(problem.path).is_relative_to(plugin.root)


def _refusal(context: HostContext, hook: RegisteredHook, trace: Trace, problem: Problem) -> str | None:
    """How the fault comes to block the user, if it does."""
    if written := _written_refusal(context, hook, trace, problem):
        return written
    return _blocking(context, hook, trace, problem) if problem.stops and problem.reach is not Reach.GUARDED else None


def _verdict(context: HostContext, hook: RegisteredHook, trace: Trace, problem: Problem) -> tuple[Status, str] | None:
    this = f"This {noun_for(hook)}"
    if problem.reach is Reach.GUARDED:
        return _behind_a_guard(hook, trace, problem)
    if not problem.stops:
        if problem.id == Id.PATH_RELATIVE:
            fails = "silently skips it" if problem.tolerated else "fails"
            return Status.WARN, f"{this} {fails} once the agent starts in, or moves to, another folder."
        if problem.harmless:
            return Status.INFO, f"{this} starts, but that part has another effect than meant."
        return Status.WARN, f"{this} starts, but silently goes wrong."
    is_for_some_systems = trace.asks_for_system and problem.reach is Reach.CONDITIONAL
    is_optional = problem.tolerated or problem.reach is Reach.FALLBACK or is_for_some_systems
    if is_optional and (problem.id in _ABSENCES or (trace.does_work and problem.id in _WRONG_PLACES)):
        return Status.INFO, f"{this} allows for that, and silently goes without it."
    is_tool_guard = is_guard(context, hook) and hook.role in (Role.BEFORE_TOOL, Role.PERMISSION)
    cost = ", so any call that it should refuse goes through" if is_tool_guard else ""
    if problem.reach is not Reach.CERTAIN:
        return Status.WARN, f"{this} fails whenever it gets that far{cost}."
    fails = "fails" if trace.status and not isinstance(hook, OtherCommand) else "silently fails"
    return Status.FAIL, f"{this} {fails} to do its work{cost}."


def is_declared(hook: RegisteredHook) -> bool:
    """The check of declared hooks speaks for what their guards cover, and for their PowerShell form."""
    return any(origin.claims(hook) for origin in Origin)


def _behind_a_guard(hook: RegisteredHook, trace: Trace, problem: Problem) -> tuple[Status, str] | None:
    if is_declared(hook):
        return None
    effect = f"A guard covers it, so this {noun_for(hook)} silently skips that step."
    if problem.id in _ABSENCES:
        return Status.INFO, effect
    if trace.does_work or not problem.stops or problem.path in trace.expected_unset:
        return None
    is_own_switch = problem.id == Id.VARIABLE_UNSET and problem.path and not is_expected_from_host(problem.path)
    return Status.INFO if is_own_switch else Status.WARN, effect


def _written_refusal(context: HostContext, hook: RegisteredHook, trace: Trace, problem: Problem) -> str | None:
    """A command that tests for a fault, or catches it, may answer with a refusal instead of carrying on."""
    rules = context.host.events.get(hook.event)
    if not problem.stops or hook.is_async or not (rules and rules.exit_2):
        return None
    is_guarded = problem.reach is Reach.GUARDED
    if is_guarded and is_declared(hook):
        return None
    io = context.host.io
    is_read = not trace.status or (io and io.reads_failed_hooks)
    if is_read and any(_denies(context.host, hook, output) for output in problem.outputs):
        when = " once it gets that far" if problem.reach is Reach.CONDITIONAL else ""
        return f"prints a denial, so {rules.exit_2}{when}"
    if is_guarded and trace.status == 2 and 2 in trace.chosen_exits and not rules.needs_json:
        return f"exits 2, so {rules.exit_2}"
    return None


@lru_cache(64)
def _denies(host: Host, hook: RegisteredHook, output: str) -> bool:
    return host.io is not None and host.io.read(hook, output, host.rules_version).block_reason is not None


def _blocking(context: HostContext, hook: RegisteredHook, trace: Trace, problem: Problem) -> str | None:
    rules = context.host.events.get(hook.event)
    if problem.tolerated or hook.is_async or not (rules and rules.exit_2):
        return None
    if trace.status and (blocked := blocked_by_failure(context, hook)):
        return f"fails {blocked}"
    if not trace.status or rules.needs_json or (trace.status != 2 and not context.host.io):
        return None
    # Hosts go by what is said with that status: one needs a reason, and one excuses a missing script at a stop.
    said = "No such file or directory" if problem.id in _WRONG_FILES else problem.cause
    io, answer = context.host.io, Answer(trace.status, "", "" if problem.muted else said)
    if io and io.judge(hook, answer, context.host.rules_version).decision is not Decision.BLOCK:
        return None
    when = "" if problem.reach is Reach.CERTAIN else " once it gets that far"
    return f"exits {trace.status}, so {rules.exit_2}{when}"


def _empty_variable(trace: Trace) -> list[Problem]:
    """Only names expected from the host count: the rest may be optional, or set in the terminal that starts it."""
    if any(problem.id == Id.VARIABLE_UNSET for problem in trace.problems):
        return []
    allowed = trace.expected_unset | trace.probed_unset if trace.does_work else trace.expected_unset
    names = [name for name in trace.unset if is_expected_from_host(name) and name not in allowed]
    return [unset_variable(name, stops=False) for name in names[:1]]


def windows_findings(context: HostContext, hook: RegisteredHook) -> list[Finding]:
    """What goes wrong on Windows: here, or for a teammate who clones the repository."""
    if not context.environment.platform.is_posix:
        return [] if hook.dropped_by else findings_on_windows(context, hook)
    # The teammate may trust a project that this user, or a CI job, does not.
    if not hook.source.from_project or hook.dropped_by not in (None, Id.PROJECT_UNTRUSTED):
        return []
    findings = findings_on_windows(context, hook, Status.INFO)
    return findings if findings and context.analyser.system.tracks(hook.source.path) else []


def findings_on_windows(context: HostContext, hook: RegisteredHook, status: Status | None = None) -> list[Finding]:
    """How one command hook would fare on Windows. Without `status`, each is as grave as it is there."""
    deadline = context.analyser.deadline
    if deadline.has_passed:
        message = f"This {noun_for(hook)} was not checked for Windows: {deadline.reason}."
        return [hook.finding(Id.NOT_ANALYSED, Status.SKIP, message, SIMPLIFY)]
    findings = []
    for problem in windows_problems(context, hook):
        if problem.depends_on_machine and context.environment.platform.is_posix:
            effect = "may not run"
        elif problem.stops:
            effect = "does not run"
        else:
            effect = "silently lets things through"
        message = f"On Windows this {noun_for(hook)} {effect}. {problem.cause}."
        blocked = _blocked_here(context, hook) if problem.stops else None
        if blocked:
            message += f" It fails {blocked}."
        severity = status or (Status.FAIL if problem.stops else Status.WARN)
        found = hook.finding(problem.id, severity, message, problem.fix)
        findings.append(replace(found, hook=windows_command(context.host, hook) or found.hook, blocks=bool(blocked)))
    return findings


def _blocked_here(context: HostContext, hook: RegisteredHook) -> str | None:
    if context.environment.platform.is_posix or is_hidden_from_powershell(hook.command or ""):
        return None
    return blocked_by_failure(context, hook)
