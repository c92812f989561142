"""The same work registered twice for one event, however it is spelt."""

import os
import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from tt_hooks.doctor.context import HostContext
from tt_hooks.findings import Finding, Fix, Id, Status
from tt_hooks.hosts.base import Host
from tt_hooks.hosts.limits import SIMPLIFY, Deadline
from tt_hooks.hosts.matching import MatcherError
from tt_hooks.hosts.model import RegisteredHook, Scope
from tt_hooks.manifests.labels import Origin

_ANY = "\0"
"""Stands for every name that only a catch-all matches."""
_MOST_NAMES = 100
_LARGEST_SCRIPT = 256 << 10
_OWN_PLACE = re.compile(
    rb"""\$\{?0|BASH_SOURCE|PLUGIN_(?:ROOT|DATA)|__file__|__dirname|import\.meta|PSScriptRoot|%~dp0"""
    rb"""|(?:from|require\()\s*['"]\."""
)


def check(context: HostContext) -> Iterator[Finding]:
    alike: dict[Hashable, list[RegisteredHook]] = defaultdict(list)
    for hook in context.foreign_hooks:
        if not hook.dropped_by and hook.event in context.host.events:
            event = context.host.usual_name(hook.event)
            alike[event, hook.source.within, hook.condition, _work(context, hook, os.path.basename)].append(hook)
    # Only scripts of the same name are worth reading.
    same: dict[Hashable, list[RegisteredHook]] = defaultdict(list)
    for key, hooks in alike.items():
        for hook in hooks if len(hooks) > 1 else ():
            same[key, _work(context, hook, _program)].append(hook)
    deadline = context.analyser.deadline
    for hooks in same.values():
        if len(hooks) > 1:
            yield from (_twice(context.host, hook, first) for hook, first in _overlaps(context.host, hooks, deadline))
    if deadline.has_passed:
        message = f"Not every hook was compared with the others: {deadline.reason}."
        yield context.finding(Id.NOT_ANALYSED, Status.WARN, message, SIMPLIFY)


def _work(context: HostContext, hook: RegisteredHook, identify: Callable[[str], str]) -> Hashable:
    if label := Origin.PROJECT.label_of(hook):
        # A project and the plugin that is built from it wrap one declared hook differently.
        return label, None if hook.source.scope in (Scope.PROJECT, Scope.PLUGIN) else hook.text
    if hook.command is None:
        return context.host.hook_format.work_of(hook)
    analysis = context.analyser.analyse(hook)
    trace, launch = analysis.trace, analysis.launch
    if trace.calls and not (trace.unknowns or trace.branches or any(problem.stops for problem in trace.problems)):
        return tuple(replace(call, target=identify(call.target)) for call in trace.calls), tuple(trace.settings)
    plugin = hook.source.plugin
    return launch.command.strip(), launch.args, plugin.root if plugin and "PLUGIN_" in launch.command else None


def _program(target: str) -> str:
    """The same for two installs of a program, and for two copies of a script that does not look at where it lies."""
    path = Path(target)
    try:
        if not (path.is_absolute() and path.is_file()):
            return target
        if path.stat().st_size > _LARGEST_SCRIPT:
            return path.name if path.parent.name == "bin" else target
        content = path.read_bytes()
    except (OSError, ValueError):
        return target
    return target if _OWN_PLACE.search(content) else f"{path.name} {zlib.crc32(content)} {len(content)}"


def _overlaps(
    host: Host, hooks: Sequence[RegisteredHook], deadline: Deadline
) -> Iterator[tuple[RegisteredHook, RegisteredHook]]:
    """Each hook that fires together with an earlier one. Filing them by name avoids comparing every pair."""
    spelt = {event: [hook for hook in hooks if hook.event == event] for event in {hook.event for hook in hooks}}
    fires_on = {event: _matcher_values(host, its_hooks, deadline) for event, its_hooks in spelt.items()}
    aliases = host.matchers_on(host.usual_name(hooks[0].event)).aliases if len(spelt) > 1 else {}
    usual = {alias: tool for tool, names in aliases.items() for alias in names}
    first_on: dict[str, RegisteredHook] = {}
    reported = set()
    for hook in hooks:
        firsts = [first_on.setdefault(usual.get(name, name), hook) for name in fires_on[hook.event][hook.matcher]]
        other = next((first for first in firsts if _runs_as(first) is not _runs_as(hook)), None)
        if other and _runs_as(hook) not in reported:
            reported.add(_runs_as(hook))
            yield hook, other


def _matcher_values(host: Host, hooks: Sequence[RegisteredHook], deadline: Deadline) -> dict[str | None, list[str]]:
    """The names that each matcher fires on. Where any name may come, a regex's own text stands for the unknown ones."""
    rules, matchers = host.events[hooks[0].event], host.matchers_on(hooks[0].event)
    written = dict.fromkeys(hook.matcher for hook in hooks)
    if rules.subjects is None:
        return {matcher: [_ANY] for matcher in written}
    texts = [matcher for matcher in written if matcher][:_MOST_NAMES]
    listed = [name for matcher in texts for name in matchers.names(matcher) or ()][:_MOST_NAMES]
    names = rules.subjects or (*(matchers.tools if rules.on_tools else ()), *listed, _ANY)

    def fires_on(matcher: str | None) -> list[str]:
        if deadline.has_passed:
            return []
        try:
            matched = [name for name in names if matchers.matches(matcher, name)]
        except MatcherError:
            return []
        if rules.subjects:
            return matched
        return [*matched, *(texts if len(matched) == len(names) else [matcher or _ANY])]

    return {matcher: fires_on(matcher) for matcher in written}


def _runs_as(hook: RegisteredHook) -> RegisteredHook:
    return hook.merged_into or hook


def _twice(host: Host, hook: RegisteredHook, first: RegisteredHook) -> Finding:
    is_same_file = first.source.path == hook.source.path
    place = f"line {first.line}" if is_same_file else f"{first.source.path}:{first.line}"
    message = f"This {hook.event} hook does the same work as the one at {place}, so it runs twice."
    return hook.finding(Id.HOOK_DUPLICATED, Status.WARN, message, _merge(host, hook, first), (first.text,))


def _merge(host: Host, hook: RegisteredHook, first: RegisteredHook) -> Fix:
    """Where the two differ, removing the wrong one would let through what it stops."""
    differences = [f"`{name}`" for name in host.hook_format.differences(hook, first)]
    if hook.matcher != first.matcher:
        differences.insert(0, "matcher")
    if hook.source.scope is not first.source.scope:
        differences.append("the projects and people that they apply to")
    if hook.active != first.active:
        differences.append("trust")
    if differences:
        return Fix(f"Keep one that covers all that both do. They differ in {', '.join(differences)}.")
    return Fix("Remove one of the two.")
