"""Puts an action into one host's words, and finds the hooks that the host would give it to."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tt_hooks.doctor.context import HostContext
from tt_hooks.doctor.run_hooks.cases import EVENTS
from tt_hooks.hosts.actions import Action, Kind
from tt_hooks.hosts.base import Host
from tt_hooks.hosts.io import HookIO, Payload, SampleSession
from tt_hooks.hosts.matching import InvalidMatcherError
from tt_hooks.hosts.model import RegisteredHook, Role


class Event(NamedTuple):
    name: str
    subject: str
    """The tool, or whatever else matchers are tried on."""
    payload: Payload

    def spellings(self, io: HookIO) -> "dict[str, Event]":
        """The event as hooks get it, by each name under which they can be registered."""
        others = io.respelt(self.name, self.payload)
        return {self.name: self} | {name: Event(name, io.describes(each)[1], each) for name, each in others.items()}


def events_for(context: HostContext, io: HookIO, action: Action, sample: SampleSession) -> list[Event]:
    """One for each way in which the action can reach this host's hooks; none where tt cannot make its event."""
    host = context.host
    if action.kind is Kind.PAYLOAD:
        event, subject = io.describes(action.data)
        return [Event(event, subject, action.data)] if event in host.events else []
    name = _event_name(host, action)
    if name is None:
        return []
    if action.kind in (Kind.EVENT, Kind.PROMPT):
        subject = _usual_subject(host, io, name)
        said = sample._replace(text=action.target) if action.kind is Kind.PROMPT else sample
        payloads = [(subject, io.payload(name, subject, said))]
    else:
        calls = io.calls(_seen_from(context.environment.cwd, action), sample)
        payloads = [(call.tool, io.payload(name, call.tool, sample, call)) for call in calls]
    return [Event(name, subject, payload) for subject, payload in payloads if payload]


def matching_hooks(context: HostContext, io: HookIO, event: Event, sample: SampleSession) -> list[RegisteredHook]:
    """Loaded or not. Raises MatcherError for a matcher that is too costly to try."""
    found: dict[RegisteredHook, RegisteredHook] = {}
    ignores_matchers, spellings = context.host.events[event.name].subjects is None, event.spellings(io)
    for hook in context.foreign_hooks:
        with suppress(InvalidMatcherError):
            spelt = spellings.get(hook.event)
            if not (spelt and io.meets_condition(hook, spelt.payload, sample)):
                continue
            if ignores_matchers or context.host.matchers_on(hook.event).matches(hook.matcher, spelt.subject):
                found.setdefault((hook.active and hook.merged_into) or hook, hook)
    return list(found.values())


def _event_name(host: Host, action: Action) -> str | None:
    if action.event is None:
        return host.event_for(Role.PROMPT if action.kind is Kind.PROMPT else Role.BEFORE_TOOL)
    if action.event in host.events:
        return action.event
    role = EVENTS[action.event].role
    return None if role is Role.OTHER else host.event_for(role)


def _usual_subject(host: Host, io: HookIO, event: str) -> str:
    rules = host.events[event]
    if rules.on_tools:
        return io.tools[0]
    if rules.subjects is None:
        return ""
    return rules.subjects[0] if rules.subjects else io.agent_type


def _seen_from(folder: Path, action: Action) -> Action:
    if action.kind in (Kind.EDIT, Kind.READ) and Path(action.target).is_relative_to(folder):
        return replace(action, target=Path(action.target).relative_to(folder).as_posix())
    return action
