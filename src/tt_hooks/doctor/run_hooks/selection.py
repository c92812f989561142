"""Which hooks may be started, and on which events."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tt_hooks.doctor.analysis.verdicts import can_start
from tt_hooks.doctor.context import HostContext
from tt_hooks.errors import TtError
from tt_hooks.findings import Finding, Id, Status
from tt_hooks.hosts.matching import MatcherError
from tt_hooks.hosts.model import RegisteredHook
from tt_hooks.manifests.own_hook import owner_of

_MOST_TOOLS = 4
_MOST_NAMES = 100


@dataclass(frozen=True)
class RunnableHook:
    context: HostContext
    hook: RegisteredHook
    matcher_values: tuple[str, ...]
    """The tools, or other values for its matcher, to try it on."""


def select(contexts: Sequence[HostContext]) -> tuple[list[RunnableHook], list[Finding]]:
    """The hooks that may be started, and the reason for each that may not."""
    if any(context.in_sandbox for context in contexts):
        raise TtError(
            "Hooks run outside this sandbox, and would fail inside it.", hint="Run this in your own terminal."
        )
    runnables, skipped = [], []
    for context in contexts:
        for hook in context.foreign_hooks:
            if reason := _reason_not_to_run(context, hook):
                skipped.append(not_run(hook, reason))
            elif matcher_values := _matcher_values(context, hook):
                runnables.append(RunnableHook(context, hook, matcher_values))
            else:
                skipped.append(not_run(hook, "tt has no harmless sample that its matcher takes"))
    return runnables, skipped


def may_run_here(context: HostContext) -> bool:
    """A user's hook can start a project's code, as `npm run lint` does. Elsewhere it is run in an empty project."""
    return context.loaded.project_trusted or context.host.io.runs_in_untrusted_folders


def not_run(hook: RegisteredHook, reason: str) -> Finding:
    return hook.finding(Id.RUN, Status.SKIP, f"This {hook.event} hook was not run: {reason}.")


def _reason_not_to_run(context: HostContext, hook: RegisteredHook) -> str | None:
    if not hook.active:
        return f"{context.host.title} would not run it ({hook.dropped_by or hook.distrusted_by})"
    if hook.source.within:
        return f"it counts only while {hook.source.within} is in use"
    if hook.command is None:
        return "it starts no command"
    if owner_of(hook.handler):
        return "it poses as tt's own"
    if hook.merged_into and hook.merged_into.matcher == hook.matcher:
        return f"{context.host.title} runs an equal hook in its place"
    if not may_run_here(context) and _uses_the_project(context, hook):
        return f"it uses this folder, which {context.host.title} has not been told to trust"
    if "(" in (hook.condition or ""):
        return f"its `{context.host.matchers.condition_field or 'condition'}` picks out calls that may not be harmless"
    return "its command cannot start" if can_start(context, hook) is False else None


def _uses_the_project(context: HostContext, hook: RegisteredHook) -> bool:
    environment = context.environment
    scripts = map(Path, context.analyser.analyse(hook).trace.scripts)
    return not environment.home.is_relative_to(environment.root) and any(
        script.is_relative_to(environment.root) for script in scripts
    )


def _matcher_values(context: HostContext, hook: RegisteredHook) -> tuple[str, ...]:
    host, rules = context.host, context.host.events[hook.event]
    if rules.subjects is None:
        return ("",)
    if context.analyser.deadline.has_passed:
        return ()
    named = re.findall(r"[\w:-]+", hook.matcher or "")[:_MOST_NAMES]
    if rules.on_tools:
        mcp = [
            name if re.fullmatch(r"mcp__.+__.+", name) else f"{name}server__tool" for name in named if "mcp__" in name
        ]
        names = [tool for tool in (*host.io.tools, *mcp) if hook.condition in (None, tool)]
    else:
        names = list(rules.subjects or (*named, "general-purpose"))
    with suppress(MatcherError):
        matching = [name for name in names if host.matchers.matches(hook.matcher, name)]
        return tuple(matching[: _MOST_TOOLS if rules.on_tools else 1])
    return ()
