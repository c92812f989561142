"""Which hooks may be started, and on which events."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tt_hooks.doctor.analysis.commands.analyser import analyser_of
from tt_hooks.doctor.checks.commands import can_start
from tt_hooks.doctor.context import HostContext
from tt_hooks.findings import Finding, Id, Status
from tt_hooks.hosts.matching import MatcherError
from tt_hooks.hosts.model import RegisteredHook
from tt_hooks.manifests.own_hook import owner_of

_MOST_TOOLS = 4
_MOST_NAMES = 100


@dataclass(frozen=True)
class RunnableHook:
    subject: HostContext
    hook: RegisteredHook
    matcher_values: tuple[str, ...]
    """The tools, or other values for its matcher, to try it on."""


def select(subject: HostContext) -> Iterator[RunnableHook | Finding]:
    """A candidate for each hook that may be started, and the reason for each that may not."""
    for hook in subject.foreign_hooks:
        reason = _reason_not_to_run(subject, hook)
        matcher_values = () if reason else _matcher_values(subject, hook)
        if matcher_values:
            yield RunnableHook(subject, hook, matcher_values)
        else:
            yield not_run(hook, reason or "tt has no harmless sample that its matcher takes")


def may_run_here(subject: HostContext) -> bool:
    """A user's hook can start a project's code, as `npm run lint` does. Elsewhere it is run in an empty project."""
    return subject.loaded.project_trusted or subject.host.io.runs_in_untrusted_folders


def not_run(hook: RegisteredHook, reason: str) -> Finding:
    return hook.finding(Id.RUN, Status.SKIP, f"This {hook.event} hook was not run: {reason}.")


def _reason_not_to_run(subject: HostContext, hook: RegisteredHook) -> str | None:
    if not hook.active:
        return f"{subject.host.title} would not run it ({hook.dropped_by or hook.distrusted_by})"
    if hook.source.within:
        return f"it counts only while {hook.source.within} is in use"
    if hook.command is None:
        return "it starts no command"
    if owner_of(hook.handler):
        return "it poses as tt's own"
    if hook.merged_into and hook.merged_into.matcher == hook.matcher:
        return f"{subject.host.title} runs an equal hook in its place"
    if not may_run_here(subject) and _uses_the_project(subject, hook):
        return f"it uses this folder, which {subject.host.title} has not been told to trust"
    if "(" in str(hook.handler.get("if", "")):
        return "its `if` picks out calls that may not be harmless"
    return "its command cannot start" if can_start(subject, hook) is False else None


def _uses_the_project(subject: HostContext, hook: RegisteredHook) -> bool:
    environment = subject.environment
    scripts = map(Path, analyser_of(subject).analyse(hook).trace.scripts)
    return not environment.home.is_relative_to(environment.root) and any(
        script.is_relative_to(environment.root) for script in scripts
    )


def _matcher_values(subject: HostContext, hook: RegisteredHook) -> tuple[str, ...]:
    host, rules = subject.host, subject.host.events[hook.event]
    if rules.subjects is None:
        return ("",)
    if analyser_of(subject).deadline.has_passed:
        return ()
    named = re.findall(r"[\w:-]+", hook.matcher or "")[:_MOST_NAMES]
    if rules.on_tools:
        mcp = [
            name if re.fullmatch(r"mcp__.+__.+", name) else f"{name}server__tool" for name in named if "mcp__" in name
        ]
        names = [tool for tool in (*host.io.tools, *mcp) if hook.handler.get("if", tool) == tool]
    else:
        names = list(rules.subjects or (*named, "general-purpose"))
    with suppress(MatcherError):
        matching = [name for name in names if host.matchers.matches(hook.matcher, name)]
        return tuple(matching[: _MOST_TOOLS if rules.on_tools else 1])
    return ()
