"""Tries each hook and says what the user would see."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from tt_hooks.doctor.context import HostContext
from tt_hooks.doctor.run_hooks.causes import cause_of, excerpt, last_words, noise_source
from tt_hooks.doctor.run_hooks.runner import ACCENTED_TEXT, PLAIN_TEXT, Run, new_sample, run_hooks, sample_file
from tt_hooks.doctor.run_hooks.selection import RunnableHook, not_run
from tt_hooks.findings import Finding, Fix, Id, Status
from tt_hooks.hosts.io import Payload, SampleSession
from tt_hooks.hosts.model import RegisteredHook, Role

SLOW_SECONDS = 1
LONGEST_SECONDS = 20
_AROUND_A_TOOL = (Role.BEFORE_TOOL, Role.AFTER_TOOL)
_HIDDEN_CRASH = re.compile(r"^Traceback \(most recent call last\)|: (command )?not found$", re.MULTILINE)


@dataclass
class HookResult:
    runnable: RunnableHook
    findings: list[Finding] = field(default_factory=list)
    seconds: dict[str, float] = field(default_factory=dict)
    """Its quickest run for each matcher value, so that a cold start is not held against it."""


def try_hook(runnable: RunnableHook) -> HookResult:
    result, hook = HookResult(runnable), runnable.hook
    for matcher_value in runnable.matcher_values:
        fault = _try_once(result, matcher_value, PLAIN_TEXT)
        if not fault and (accented := _try_once(result, matcher_value, ACCENTED_TEXT)):
            fault = _blame_encoding(hook, accented) if accented.id in (Id.RUN_CRASHES, Id.RUN_BLOCKS) else accented
        if fault:
            result.findings.append(fault)
            break
    if not result.seconds:
        result.findings.append(not_run(hook, "tt has no harmless sample of this event"))
        return result
    slowest = max(result.seconds.values())
    if slowest > SLOW_SECONDS and _delays_work(runnable) and all(f.id != Id.RUN_TIMES_OUT for f in result.findings):
        message = f"Every matching {hook.event} waits {slowest:.1f} s for this hook."
        fix = Fix("Make it quicker, and redirect the output of anything that it leaves running.")
        result.findings.append(hook.finding(Id.RUN_SLOW, Status.WARN, message, fix))
    evidence = tuple(
        f"{matcher_value or hook.event}: {duration(took)}" for matcher_value, took in result.seconds.items()
    )
    status = Status.INFO if result.findings else Status.OK
    result.findings.append(hook.finding(Id.RUN, status, f"{hook.event} ran in {duration(slowest)}.", None, evidence))
    return result


def totals(context: HostContext, results: Sequence[HookResult]) -> Iterator[Finding]:
    """The wait that hooks add to each tool call. Those of one event run side by side, so the slowest counts."""
    slowest: dict[str, dict[str, float]] = {}
    for result in results:
        hook = result.runnable.hook
        if result.runnable.context is context and hook.role in _AROUND_A_TOOL and not hook.is_async:
            for tool, seconds in result.seconds.items():
                events = slowest.setdefault(tool, {})
                events[hook.event] = max(seconds, events.get(hook.event, 0))
    if slowest:
        waits = ", ".join(f"{tool} {duration(sum(events.values()))}" for tool, events in slowest.items())
        yield context.finding(Id.RUN_TOTAL, Status.INFO, f"Total wait for these hooks per tool call: {waits}.")


def _try_once(result: HookResult, matcher_value: str, text: str) -> Finding | None:
    runnable = result.runnable
    hook, io = runnable.hook, runnable.io
    with new_sample(runnable.context, io, text) as sample:
        payload = io.payload(hook.event, matcher_value, sample)
        if payload is None:
            return None
        run = _run(runnable, payload, sample)
        result.seconds[matcher_value] = min(run.seconds, result.seconds.get(matcher_value, run.seconds))
        if run.outcome.block_reason is None and not run.outcome.ends_turn:
            return _fault(runnable, run, f"{hook.event} for {matcher_value}" if matcher_value else hook.event)
        if hook.role not in (Role.STOP, Role.SUBAGENT_STOP):
            return _blocks(runnable, run, matcher_value)
        continued = io.continued(payload)
        if _run(runnable, continued, sample).outcome.block_reason is None:
            return None
    flag = next(key for key, value in continued.items() if value != payload.get(key))
    message = f"This {hook.event} hook asks to continue even when `{flag}` is true, so the agent loops."
    fix = Fix(f"Exit 0 with no output when `{flag}` is true.")
    if cause := cause_of(runnable.context, run):
        message, fix = f"{message} It fails because {cause.text}.", Fix(cause.remedy)
    return hook.finding(Id.STOP_LOOPS, Status.FAIL, message, fix)


def _run(runnable: RunnableHook, payload: Payload, sample: SampleSession) -> Run:
    with sample_file(sample, payload):
        return run_hooks(runnable.context, runnable.io, [runnable.hook], payload, sample, LONGEST_SECONDS)[0]


def _fault(runnable: RunnableHook, run: Run, event: str) -> Finding | None:
    context, hook, outcome = runnable.context, runnable.hook, run.outcome
    status, stdout, stderr = run.answer
    evidence = tuple(map(excerpt, stderr.splitlines()[-10:]))
    if status is None:
        return _unfinished(runnable)
    wakes_the_agent = status == 2 and hook.wakes_agent
    if status == 2 and context.host.events[hook.event].exit_2 and hook.is_async and not wakes_the_agent:
        field_name = context.host.hook_format.fields.is_async
        message = f"This hook exits 2 on an ordinary {event}, but it is `{field_name}`, so it can block nothing."
        fix = Fix(f"Correct what it refuses, and remove `{field_name}` if it is a guard.")
        return hook.finding(Id.RUN_CRASHES, Status.FAIL, message, fix, evidence)
    if (status and not wakes_the_agent) or _HIDDEN_CRASH.search(stderr):
        cause = cause_of(context, run)
        because = f", because {cause.text}" if cause else ""
        ending = (
            f"{context.host.title} carries on after exit status {status}" if status else "Its exit status hides that"
        )
        message = f"This hook fails on an ordinary {event}{because}. {ending}."
        fix = Fix(cause.remedy if cause else _without_a_cause(run))
        return hook.finding(Id.RUN_CRASHES, Status.FAIL if status else Status.WARN, message, fix, evidence)
    if outcome.invalid_because:
        message = f"{context.host.title} does not act on what this {hook.event} hook prints: {outcome.invalid_because}."
        fix = Fix("Correct it; send notes to stderr.")
        if noise := noise_source(run):
            message, fix = f"{message} {noise.text}.", Fix(noise.remedy)
        return hook.finding(Id.OUTPUT_INVALID, Status.WARN, message, fix, (excerpt(stdout),))
    if outcome.over_limit:
        message = f"The model gets only part of this {hook.event} hook's context: {outcome.over_limit}."
        return hook.finding(Id.OUTPUT_TOO_LONG, Status.WARN, message, Fix("Shorten it, or name a file to read."))
    return None


def _without_a_cause(run: Run) -> str:
    if said := last_words(run.answer.stderr) or last_words(run.answer.stdout):
        return f"Mend the script. It said: {said}"
    return "It printed nothing. A script has the status of its last command; if that may fail, end with `exit 0`."


def _unfinished(runnable: RunnableHook) -> Finding:
    hook = runnable.hook
    if hook.timeout > LONGEST_SECONDS or hook.is_async:
        message = f"This {hook.event} hook was still running when tt ended it, so its result was not checked."
        return hook.finding(Id.RUN, Status.SKIP, message)
    message = f"This {hook.event} hook runs past its {hook.timeout:g} s, so it is ended and its work is lost."
    fix = Fix(f"Make it quicker, or raise its `{runnable.context.host.hook_format.timeout_field}`.")
    return hook.finding(Id.RUN_TIMES_OUT, Status.FAIL, message, fix)


def _blocks(runnable: RunnableHook, run: Run, matcher_value: str) -> Finding:
    hook, outcome = runnable.hook, run.outcome
    effect = runnable.context.host.events[hook.event].exit_2
    event = f"{hook.event} {matcher_value}".rstrip()
    cause = cause_of(runnable.context, run)
    if cause or outcome.blocks_by_failing:
        because = cause.text if cause else outcome.error or outcome.invalid_because
        message = f"This hook fails on a harmless {event}, because {because}. That counts as a refusal."
        if effect:
            message += f" While it fails, {effect}."
        fix = Fix(cause.remedy if cause else _without_a_cause(run))
    else:
        message = f"This hook objects to a harmless {event}{', and the host obeys' if effect else ''}."
        said = last_words(outcome.reason)
        fix = Fix(f"If it should allow this, correct its test. {f'It said: {said}' if said else 'It gave no reason.'}")
    return hook.finding(Id.RUN_BLOCKS, Status.FAIL if effect else Status.WARN, message, fix)


def _blame_encoding(hook: RegisteredHook, fault: Finding) -> Finding:
    effect = "blocks" if fault.id == Id.RUN_BLOCKS else "fails on"
    message = f"This {hook.event} hook {effect} events that hold non-ASCII text, which hosts send as raw UTF-8."
    return hook.finding(Id.RUN_ENCODING, Status.WARN, message, Fix("Read and write UTF-8 explicitly."), fault.evidence)


def _delays_work(runnable: RunnableHook) -> bool:
    rules = runnable.context.host.events[runnable.hook.event]
    return not runnable.hook.is_async and (rules.role is Role.PROMPT or rules.on_tools)


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"
