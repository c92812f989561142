"""Tries each hook and says what the user would see."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from tt_hooks.doctor.context import HostContext
from tt_hooks.doctor.run_hooks.runner import ACCENTED_TEXT, LONGEST_SECONDS, PLAIN_TEXT, new_sample, run_once
from tt_hooks.doctor.run_hooks.selection import RunnableHook, not_run
from tt_hooks.findings import Finding, Fix, Id, Status
from tt_hooks.hosts.answers import Answer, Outcome
from tt_hooks.hosts.model import RegisteredHook, Role
from tt_hooks.platform.processes import Finished
from tt_hooks.redaction import mask_secrets

SLOW_SECONDS = 1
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
        f"{matcher_value or hook.event}: {_duration(took)}" for matcher_value, took in result.seconds.items()
    )
    status = Status.INFO if result.findings else Status.OK
    result.findings.append(hook.finding(Id.RUN, status, f"{hook.event} ran in {_duration(slowest)}.", None, evidence))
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
        waits = ", ".join(f"{tool} {_duration(sum(events.values()))}" for tool, events in slowest.items())
        yield context.finding(Id.RUN_TOTAL, Status.INFO, f"Total wait for these hooks per tool call: {waits}.")


def _try_once(result: HookResult, matcher_value: str, text: str) -> Finding | None:
    runnable = result.runnable
    hook, io = runnable.hook, runnable.io
    with new_sample(runnable, text) as sample:
        payload = io.payload(hook.event, matcher_value, sample)
        if payload is None:
            return None
        finished = run_once(runnable, payload, sample)
        result.seconds[matcher_value] = min(finished.seconds, result.seconds.get(matcher_value, finished.seconds))
        output = _read(runnable, finished)
        if output.block_reason is None:
            return _fault(
                runnable, finished, output, f"{hook.event} for {matcher_value}" if matcher_value else hook.event
            )
        if hook.role not in (Role.STOP, Role.SUBAGENT_STOP):
            return _blocks(runnable, output.block_reason, matcher_value)
        continued = io.continued(payload)
        if _read(runnable, run_once(runnable, continued, sample)).block_reason is None:
            return None
    flag = next(key for key, value in continued.items() if value != payload.get(key))
    message = f"This {hook.event} hook asks to continue even when `{flag}` is true, so the agent loops."
    return hook.finding(Id.STOP_LOOPS, Status.FAIL, message, Fix(f"Exit 0 with no output when `{flag}` is true."))


def _read(runnable: RunnableHook, finished: Finished) -> Outcome:
    hook, host = runnable.hook, runnable.context.host
    streams = (raw.decode(errors="replace") for raw in (finished.stdout, finished.stderr))
    fails_closed = host.launch(hook, runnable.context.loaded).fails_closed
    return runnable.io.judge(hook, Answer(finished.status, *streams), host.rules_version, fails_closed)


def _fault(runnable: RunnableHook, finished: Finished, output: Outcome, event: str) -> Finding | None:
    hook, host = runnable.hook, runnable.context.host.title
    stderr = finished.stderr.decode(errors="replace")
    evidence = tuple(map(_excerpt, stderr.splitlines()[-10:]))
    if finished.status is None:
        return _unfinished(runnable)
    wakes_the_agent = finished.status == 2 and hook.wakes_agent
    refuses = finished.status == 2 and runnable.context.host.events[hook.event].exit_2
    if refuses and hook.is_async and not wakes_the_agent:
        field_name = runnable.context.host.hook_format.fields.is_async
        message = f"This hook exits 2 on an ordinary {event}, but it is `{field_name}`, so it can block nothing."
        fix = Fix(f"Correct what it refuses, and remove `{field_name}` if it is a guard.")
        return hook.finding(Id.RUN_CRASHES, Status.FAIL, message, fix, evidence)
    if (finished.status and not wakes_the_agent) or _HIDDEN_CRASH.search(stderr):
        message = f"This hook fails on an ordinary {event}, with exit status {finished.status}; {host} carries on."
        fix = Fix(f"Mend the script. It said: {_last_line(finished.stderr) or 'nothing'}")
        return hook.finding(Id.RUN_CRASHES, Status.FAIL if finished.status else Status.WARN, message, fix, evidence)
    if output.invalid_because:
        message = f"{host} does not act on what this {hook.event} hook prints: {output.invalid_because}."
        printed = (_excerpt(finished.stdout.decode(errors="replace")),)
        return hook.finding(Id.OUTPUT_INVALID, Status.WARN, message, Fix("Correct it; send notes to stderr."), printed)
    if output.over_limit:
        message = f"The model gets only part of this {hook.event} hook's context: {output.over_limit}."
        return hook.finding(Id.OUTPUT_TOO_LONG, Status.WARN, message, Fix("Shorten it, or name a file to read."))
    return None


def _unfinished(runnable: RunnableHook) -> Finding:
    hook = runnable.hook
    if hook.timeout > LONGEST_SECONDS or hook.is_async:
        message = f"This {hook.event} hook was still running when tt ended it, so its result was not checked."
        return hook.finding(Id.RUN, Status.SKIP, message)
    message = f"This {hook.event} hook runs past its {hook.timeout:g} s, so it is ended and its work is lost."
    fix = Fix(f"Make it quicker, or raise its `{runnable.context.host.hook_format.timeout_field}`.")
    return hook.finding(Id.RUN_TIMES_OUT, Status.FAIL, message, fix)


def _blocks(runnable: RunnableHook, reason: str, matcher_value: str) -> Finding:
    hook = runnable.hook
    effect = runnable.context.host.events[hook.event].exit_2
    event = f"{hook.event} {matcher_value}".rstrip()
    message = f"This hook objects to a harmless {event}{f', so {effect}' if effect else ''}."
    fix = Fix(f"If it should allow this, correct its test. It said: {_excerpt(reason) or 'nothing'}")
    return hook.finding(Id.RUN_BLOCKS, Status.FAIL if effect else Status.WARN, message, fix)


def _blame_encoding(hook: RegisteredHook, fault: Finding) -> Finding:
    effect = "blocks" if fault.id == Id.RUN_BLOCKS else "fails on"
    message = f"This {hook.event} hook {effect} events that hold non-ASCII text, which hosts send as raw UTF-8."
    return hook.finding(Id.RUN_ENCODING, Status.WARN, message, Fix("Read and write UTF-8 explicitly."), fault.evidence)


def _delays_work(runnable: RunnableHook) -> bool:
    rules = runnable.context.host.events[runnable.hook.event]
    return not runnable.hook.is_async and (rules.role is Role.PROMPT or rules.on_tools)


def _last_line(stream: bytes) -> str:
    lines = stream.decode(errors="replace").strip().splitlines() or [""]
    return _excerpt(next((line for line in reversed(lines) if "Error" in line), lines[-1]))


def _excerpt(text: str) -> str:
    """Masked before it is cut, since half a secret is no longer recognised."""
    return mask_secrets(text.strip())[:200]


def _duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"
