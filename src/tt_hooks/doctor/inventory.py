"""`tt hooks`: every hook, and how far it gets."""

from collections.abc import Iterator
from dataclasses import dataclass

from tt_hooks.doctor.checks.commands import can_start
from tt_hooks.doctor.subject import Subject
from tt_hooks.hosts.matching import InvalidMatcherError
from tt_hooks.hosts.model import RegisteredHook


@dataclass(frozen=True)
class Entry:
    """None stands for a stage that was not reached or could not be judged."""

    hook: RegisteredHook
    loaded: bool
    trusted: bool | None
    runnable: bool | None
    stopped_by: str | None


def inventory(subject: Subject, event: str | None, tool: str | None) -> Iterator[Entry]:
    own = set(subject.own_hooks)
    chosen = [hook for hook in subject.survey.hooks if event in (None, hook.event) and _applies(subject, hook, tool)]
    standing_in = set(chosen) if tool else set()
    for hook in chosen:
        if hook.merged_into in standing_in:
            continue
        reason = hook.dropped_by or (None if _compiles(subject, hook) else "matcher-invalid")
        if reason:
            yield Entry(hook, False, None, None, reason)
            continue
        if hook in own:
            answer = subject.answer(hook)
            runnable = None if answer is None else answer.python is not None
        else:
            runnable = can_start(subject, hook)
        yield Entry(hook, True, not hook.distrusted_by, runnable, hook.distrusted_by)


def _applies(subject: Subject, hook: RegisteredHook, tool: str | None) -> bool:
    if tool is None:
        return True
    rules, matchers = subject.host.events.get(hook.event), subject.host.matchers
    # Someone who asks about Edit means whichever tool answers to that name on this host.
    name = next((name for name, aliases in matchers.aliases.items() if tool in aliases), tool)
    return bool(rules and rules.on_tools) and _compiles(subject, hook) and matchers.matches(hook.matcher, name)


def _compiles(subject: Subject, hook: RegisteredHook) -> bool:
    try:
        if subject.host.events[hook.event].subjects is not None:
            subject.host.matchers.matches(hook.matcher, "")
    except InvalidMatcherError:
        return False
    return True
