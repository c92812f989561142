"""Tries one case on one host, and says what the host would do and whether that was expected."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from tt_hooks.doctor.analysis.verdicts import can_start
from tt_hooks.doctor.context import HostContext
from tt_hooks.doctor.run_hooks.cases import CONTEXT, Case
from tt_hooks.doctor.run_hooks.causes import cause_of, last_words, source_of
from tt_hooks.doctor.run_hooks.events import Event, events_for, matching_hooks
from tt_hooks.doctor.run_hooks.runner import Run, new_sample, run_hooks
from tt_hooks.doctor.run_hooks.selection import may_run_here, why_host_skips, why_tt_skips
from tt_hooks.errors import TtError, place
from tt_hooks.findings import Status
from tt_hooks.hosts.answers import Decision, Outcome
from tt_hooks.hosts.io import HookIO, SampleSession
from tt_hooks.hosts.matching import MatcherError
from tt_hooks.hosts.model import RegisteredHook, Role
from tt_hooks.installer.declared import missing_program, missing_scripts

LONGEST_SECONDS = 120
_STRENGTH = {Decision.ALLOW: 0, Decision.ASK: 1, Decision.BLOCK: 2}


@dataclass(frozen=True)
class Part:
    """What one hook added to a result."""

    hook: RegisteredHook
    outcome: Outcome = field(default_factory=Outcome)
    seconds: float | None = None
    """None when it was not run."""
    error: str | None = None
    why: str | None = None
    """Why it stopped nothing, or was not run."""
    is_unknown: bool = False
    """Whether the host would get an answer from it that tt did not."""
    is_broken: bool = False
    """Whether it blocks because it cannot start, or crashes."""


@dataclass(frozen=True)
class Result:
    case: Case
    context: HostContext
    event: Event
    decision: Decision
    parts: list[Part]
    notes: list[str]

    @property
    def is_complete(self) -> bool:
        return self.decision is Decision.BLOCK or not any(part.is_unknown for part in self.parts)

    @property
    def failure(self) -> str | None:
        expect, says = self.case.expect, self.case.says
        deciding = [part for part in self.parts if part.outcome.decision is self.decision]
        contexts = [part.outcome.context for part in self.parts]
        if expect == CONTEXT and not any(contexts):
            return "expected context, but none reaches the model"
        if expect not in (None, CONTEXT, self.decision.value):
            return f"expected {expect}"
        if expect == Decision.BLOCK.value and not says and all(part.is_broken for part in deciding):
            return "only because a hook is broken"
        if expect and expect != CONTEXT and not self.is_complete:
            return "not proved, since a hook that could change it was not run; --hook chooses the others"
        reasons = [] if expect == CONTEXT else [part.outcome.reason for part in deciding]
        if says and not any(says.casefold() in text.casefold() for text in (*reasons, *contexts)):
            return f'expected it to say "{says}"'
        return None


def planned(
    context: HostContext, io: HookIO, case: Case, chosen: Collection[RegisteredHook]
) -> list[tuple[Event, list[RegisteredHook]]]:
    """Each event, with the hooks that would be started for it."""
    with new_sample(context, io) as sample:
        return [
            (event, [hook for hook in _hooks(context, io, event, sample, chosen) if not _unrun(context, hook)])
            for event in events_for(context, io, case.action, sample)
        ]


def try_case(
    context: HostContext,
    io: HookIO,
    case: Case,
    chosen: Collection[RegisteredHook],
    shown: Collection[RegisteredHook],
) -> Result:
    """An action is stopped only if each way of doing it is, so the weakest result counts. Only `shown` hooks start."""
    results: list[Result] = []
    with new_sample(context, io) as sample:
        for event in events_for(context, io, case.action, sample):
            hooks = _hooks(context, io, event, sample, chosen)
            started = [hook for hook in hooks if hook in shown]
            runs = _runs(context, io, event, started, sample)
            parts = [_part(context, io, runs[hook]) if hook in runs else _not_run(context, hook) for hook in hooks]
            decision = _decision(context, io, event, parts)
            notes = list(_notes(context, event, parts)) if decision is Decision.ALLOW else []
            if results:
                first = results[0].event.subject
                other = "another form of it" if event.subject == first else event.subject
                notes.insert(0, f"{first} is stopped, but the agent can use {other} instead.")
            results.append(Result(case, context, event, decision, parts, notes))
            if decision is Decision.ALLOW:
                break
    return min(results, key=lambda result: _STRENGTH[result.decision])


def _runs(
    context: HostContext, io: HookIO, event: Event, hooks: list[RegisteredHook], sample: SampleSession
) -> dict[RegisteredHook, Run]:
    runs: list[Run] = []
    for name, spelt in event.spellings(io).items():
        its_own = [hook for hook in hooks if hook.event == name]
        runs += run_hooks(context, io, its_own, spelt.payload, sample, LONGEST_SECONDS)
    runs.sort(key=lambda run: hooks.index(run.hook))
    heard = io.heard(event.name, [run.outcome for run in runs])
    return {run.hook: run._replace(outcome=outcome) for run, outcome in zip(runs, heard, strict=True)}


def _hooks(
    context: HostContext, io: HookIO, event: Event, sample: SampleSession, chosen: Collection[RegisteredHook]
) -> list[RegisteredHook]:
    try:
        return [hook for hook in matching_hooks(context, io, event, sample) if hook in chosen]
    except MatcherError as error:
        raise TtError(f"A matcher of {event.name} cannot be tried: {error}.", hint="`tt doctor` names it.") from None


def _decision(context: HostContext, io: HookIO, event: Event, parts: list[Part]) -> Decision:
    outcomes = [part.outcome for part in parts]
    decision = io.decide(outcomes)
    is_request = context.host.events[event.name].role is Role.PERMISSION
    if is_request and decision is Decision.ALLOW and not any(outcome.approves for outcome in outcomes):
        return Decision.ASK
    return decision


def _unrun(context: HostContext, hook: RegisteredHook) -> str | None:
    return why_host_skips(context, hook) or why_tt_skips(context, hook)


def _not_run(context: HostContext, hook: RegisteredHook) -> Part:
    why = _unrun(context, hook) or "it was not among the hooks shown"
    causes = [found for found in context.loaded.findings if found.id is (hook.dropped_by or hook.distrusted_by)]
    if cause := min(causes, key=lambda found: (found.name != hook.name, found.file != hook.source.path), default=None):
        why = f"{cause.message} {f'{cause.fix.text} ' if cause.fix else ''}[{cause.id.value}]"
    return Part(hook, why=why, is_unknown=not why_host_skips(context, hook))


def _part(context: HostContext, io: HookIO, run: Run) -> Part:
    hook, outcome = run.hook, run.outcome
    if run.answer.status is None and hook.timeout > LONGEST_SECONDS:
        ended = f"tt ended it after {LONGEST_SECONDS} s, where the host would wait longer"
        return Part(hook, seconds=run.seconds, why=ended, is_unknown=not hook.is_async)
    error = outcome.error
    if run.answer.status is None:
        error = f"it ran past its {hook.timeout:g} s, and was ended"
    elif outcome == Outcome() and (skipped := _why_skipped(context, hook)):
        error = skipped
    elif cause := cause_of(context, run):
        error = f"{error or 'it failed'}, because {cause.text}"
    elif error and (said := last_words(run.answer.stderr)):
        error = f"{error}: {said}"
    why = outcome.not_obeyed
    if outcome.decision is Decision.ALLOW and not why:
        why = outcome.invalid_because and f"its output is not acted on: {outcome.invalid_because}"
        why = why or io.payload_caveat(run.payload, source_of(context, run))
    if outcome.over_limit and not why:
        why = f"the model gets only part of its context: {outcome.over_limit}"
    return Part(hook, outcome, run.seconds, error, why, is_broken=_blocks_by_accident(context, run))


def _why_skipped(context: HostContext, hook: RegisteredHook) -> str | None:
    """A declared hook's wrapper allows in silence when its work cannot start."""
    declared = context.declaration_of(hook)
    if declared is None:
        return None
    if missing := missing_scripts([declared]):
        return missing[0].text
    program = missing_program(context.environment, declared)
    return program and f"There is no {program} on PATH, so it is skipped."


def _blocks_by_accident(context: HostContext, run: Run) -> bool:
    if run.outcome.decision is not Decision.BLOCK:
        return False
    # A guard may complain of a missing program, fall back on another, and then give its real reason.
    said = run.answer.stderr if run.outcome.blocks_by_failing else run.outcome.reason.rpartition("\n")[2]
    crash = cause_of(context, run._replace(answer=run.answer._replace(stderr=said)))
    return bool(run.answer.status and crash) or can_start(context, run.hook) is False


def _notes(context: HostContext, event: Event, parts: list[Part]) -> Iterator[str]:
    """What else may explain why nothing was stopped."""
    matching = {part.hook for part in parts}
    if not parts:
        others = [hook for hook in context.foreign_hooks if hook.event == event.name]
        matchers = ", ".join(dict.fromkeys(f"`{hook.condition or hook.matcher or '*'}`" for hook in others))
        subject = f" matches {event.subject}" if event.subject else " is there"
        yield f"No {event.name} hook{subject}.{f' There are hooks for {matchers}.' if matchers else ''}"
    if any(part.seconds is not None for part in parts) and not may_run_here(context):
        yield f"{context.host.title} does not trust this folder yet, so the hooks ran in an empty project."
    reasons = {hook.dropped_by or hook.distrusted_by for hook in matching}
    for found in context.loaded.findings:
        hook = context.hook_of(found)
        is_elsewhere = hook is not None and hook.event in context.host.events
        if found.status is Status.FAIL and found.id not in reasons and not is_elsewhere:
            yield f"{place(found.file, found.line)}: {found.message}" if found.file else found.message
