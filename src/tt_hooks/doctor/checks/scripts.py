"""Can the script behind each hook do its job, given what this host sends and obeys?"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from tt_hooks.doctor.analysis.commands.variables import unset_variable
from tt_hooks.doctor.analysis.scripts.hooks import Contracts, ScriptReader, is_set_somewhere
from tt_hooks.doctor.analysis.scripts.judging import Fault, judge
from tt_hooks.doctor.analysis.scripts.judging.situations import look_up
from tt_hooks.doctor.analysis.verdicts import can_start, consequences
from tt_hooks.doctor.context import HostContext
from tt_hooks.findings import Finding, Fix, Id, Status
from tt_hooks.hosts.limits import SIMPLIFY, Deadline
from tt_hooks.hosts.model import RegisteredHook
from tt_hooks.hosts.payloads import Field, ScriptRules

_MOST_FINDINGS = 5
_TRY_IT = Fix("Try it with a harmless event.", "tt doctor --run")


def check(context: HostContext) -> Iterator[Finding]:
    rules, io = context.host.script_rules(), context.host.io
    if rules is None or io is None:
        return
    reader, contracts, deadline = ScriptReader(context), Contracts(context, rules, io), Deadline()
    hooks = [hook for hook in context.loaded_commands if hook.event in context.host.events]
    hooks = [hook for hook in hooks if can_start(context, hook) is not False]
    sharing: dict[object, list[RegisteredHook]] = {}
    for hook in hooks:
        sharing.setdefault(_script_of(context, hook), []).append(hook)
    for hook in hooks:
        if deadline.has_passed or context.analyser.deadline.has_passed:
            if not context.analyser.analyse(hook).trace.unknowns:
                message = f"This {hook.event} hook's script was not analysed: {deadline.reason}."
                yield hook.finding(Id.COMMAND_NOT_ANALYSED, Status.SKIP, message, SIMPLIFY)
            continue
        contract = contracts.of(hook, sharing[_script_of(context, hook)])
        faults = judge(reader.facts(hook), contract, partial(reader.reread, hook))
        faults = [
            fault for fault in faults if not (_is_known(context, hook, fault) or _is_portable(context, hook, fault))
        ]
        for fault in sorted(faults, key=lambda fault: fault.status.rank)[:_MOST_FINDINGS]:
            yield _finding(context, rules, hook, fault)


def _script_of(context: HostContext, hook: RegisteredHook) -> object:
    return tuple(context.analyser.analyse(hook).trace.scripts) or hook.text


def _is_known(context: HostContext, hook: RegisteredHook, fault: Fault) -> bool:
    """Whether the check of commands has already spoken for it."""
    trace = context.analyser.analyse(hook).trace
    if fault.status is Status.SKIP:
        return bool(trace.unknowns or trace.problems)
    if fault.at.file or fault.id not in (Id.PROGRAM_MISSING, Id.VARIABLE_UNSET):
        return False
    problems = [*trace.problems, *(each.problem for each in consequences(context, hook, trace))]
    is_optional = fault.status is not Status.WARN or is_set_somewhere(fault.subject)
    return (is_optional and fault.subject in trace.unset) or any(problem.id == fault.id for problem in problems)


def _is_portable(context: HostContext, hook: RegisteredHook, fault: Fault) -> bool:
    """Whether it is only a side glance at a key that another tool or host does send."""
    if fault.id != Id.PAYLOAD_KEY_UNKNOWN or fault.status is not Status.INFO:
        return False
    path = tuple(fault.subject.split("."))
    for host in context.known_hosts:
        rules, event = host.script_rules(), host.hook_format.event_for(hook.role)
        if rules and event and len(path) > 1:
            payloads = (rules.payload(event, tool) for tool in host.hook_format.matchers.tools)
            if any(look_up(payload, path) is Field.TEXT for payload in payloads):
                return True
    return False


def _finding(context: HostContext, rules: ScriptRules, hook: RegisteredHook, fault: Fault) -> Finding:
    message = f"This {hook.event} hook {fault.cause}."
    found = hook.finding(fault.id, fault.status, message, _fix(context, rules, hook, fault))
    if fault.at.file is None:
        return found
    return replace(found, file=Path(fault.at.file), line=fault.at.line, keys=())


def _fix(context: HostContext, rules: ScriptRules, hook: RegisteredHook, fault: Fault) -> Fix:
    if fault.status is Status.SKIP:
        return _TRY_IT
    if fault.id == Id.VARIABLE_UNSET:
        return unset_variable(fault.subject, stops=False).fix
    if fault.id == Id.OUTPUT_UNHEARD and fault.status is Status.INFO and context.host.events[hook.event].takes_context:
        return Fix(f"If it is meant for the model, print JSON with the text in `{rules.context_key}`.")
    known = [rules.instead[key] for key in reversed(fault.subject.split(".")) if key in rules.instead]
    if fault.id == Id.PAYLOAD_KEY_UNKNOWN and known:
        return Fix(known[0])
    return Fix(fault.advice)
