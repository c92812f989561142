"""Which hooks may be started, and on which events."""

import os
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tt_hooks.doctor import names
from tt_hooks.doctor.analysis.verdicts import can_start
from tt_hooks.doctor.context import HostContext
from tt_hooks.errors import TtError
from tt_hooks.findings import Finding, Id, Status
from tt_hooks.hosts.formats import HookFormat
from tt_hooks.hosts.io import HookIO
from tt_hooks.hosts.matching import MatcherError
from tt_hooks.hosts.model import RegisteredHook
from tt_hooks.manifests.own_hook import is_tt

_MOST_TOOLS = 4
_MOST_NAMES = 100


@dataclass(frozen=True)
class RunnableHook:
    context: HostContext
    io: HookIO
    hook: RegisteredHook
    matcher_values: tuple[str, ...]
    """The tools, or other values for its matcher, to try it on."""


def select(
    contexts: Sequence[HostContext], only: Collection[RegisteredHook] | None = None
) -> tuple[list[RunnableHook], list[Finding]]:
    """The hooks that may be started, and the reason for each that may not."""
    refuse_in_sandbox(contexts)
    runnables, skipped = [], []
    for context in contexts:
        io = context.host.io
        for hook in context.foreign_hooks:
            if only is not None and hook not in only:
                continue
            if io is None:
                skipped.append(not_run(hook, f"tt has no samples of {context.host.title}'s events"))
            elif reason := _reason_not_to_run(context, hook):
                skipped.append(not_run(hook, reason))
            elif matcher_values := _matcher_values(context, io, hook):
                runnables.append(RunnableHook(context, io, hook, matcher_values))
            else:
                skipped.append(not_run(hook, "tt has no harmless sample that its matcher takes"))
    return runnables, skipped


def refuse_in_sandbox(contexts: Sequence[HostContext]) -> None:
    if any(context.in_sandbox for context in contexts):
        raise TtError(
            "Hooks run outside this sandbox, and would fail inside it.", hint="Run this in your own terminal."
        )


def chosen_hooks(contexts: Sequence[HostContext], wanted: Collection[str]) -> set[RegisteredHook]:
    """Other people's hooks with these names or owners, or all of them."""
    hooks = [hook for context in contexts for hook in context.foreign_hooks]
    return {hook for name in wanted for hook in names.select(hooks, name)} if wanted else set(hooks)


def may_run_here(context: HostContext) -> bool:
    """A user's hook can start a project's code, as `npm run lint` does. Elsewhere it is run in an empty project."""
    io = context.host.io
    return context.loaded.project_trusted or bool(io and io.runs_in_untrusted_folders)


def not_run(hook: RegisteredHook, reason: str) -> Finding:
    return hook.finding(Id.RUN, Status.SKIP, f"This {hook.event} hook was not run: {reason}.")


def why_host_skips(context: HostContext, hook: RegisteredHook) -> str | None:
    if not hook.active:
        return f"{context.host.title} would not run it ({hook.dropped_by or hook.distrusted_by})"
    return hook.source.within and f"it counts only while {hook.source.within} is in use"


def why_tt_skips(context: HostContext, hook: RegisteredHook) -> str | None:
    """Of a hook that the host would run."""
    if hook.command is None:
        return "it starts no command"
    if is_tt(hook):
        return "it poses as tt's own"
    script = context.analyser.analyse(hook).launch.made_executable
    if script and os.path.isfile(script) and not os.access(script, os.X_OK):
        return f"its script lacks the run bit, which {context.host.title} would set and tt does not"
    if not may_run_here(context) and _uses_the_project(context, hook):
        return f"it uses this folder, which {context.host.title} has not been told to trust"
    return None


def _reason_not_to_run(context: HostContext, hook: RegisteredHook) -> str | None:
    if reason := why_host_skips(context, hook) or why_tt_skips(context, hook):
        return reason
    if hook.merged_into and hook.merged_into.matcher == hook.matcher:
        return f"{context.host.title} runs an equal hook in its place"
    if "(" in (hook.condition or ""):
        return f"its `{context.host.matchers.condition_field}` picks out calls that may not be harmless"
    return "its command cannot start" if can_start(context, hook) is False else None


def _uses_the_project(context: HostContext, hook: RegisteredHook) -> bool:
    environment = context.environment
    scripts = map(Path, context.analyser.analyse(hook).trace.scripts)
    return not environment.home.is_relative_to(environment.root) and any(
        script.is_relative_to(environment.root) for script in scripts
    )


def _matcher_values(context: HostContext, io: HookIO, hook: RegisteredHook) -> tuple[str, ...]:
    host, rules = context.host, context.host.events[hook.event]
    if rules.subjects is None:
        return ("",)
    if context.analyser.deadline.has_passed:
        return ()
    matchers, prefix = host.matchers_on(hook.event), host.hook_format.mcp_prefix
    named = re.findall(r"[\w:-]+", hook.matcher or "")[:_MOST_NAMES]
    if rules.on_tools:
        separator = host.hook_format.mcp_separator
        mcp = [_mcp_tool(host.hook_format, name) for name in named if (prefix or separator) in name]
        own = [tool for tool in io.tools if tool in matchers.tools]
        values = [tool for tool in (*own, *mcp) if hook.condition in (None, tool)]
    else:
        values = list(rules.subjects or (*named, io.agent_type))
    with suppress(MatcherError):
        matching = [name for name in values if matchers.matches(hook.matcher, name)]
        return tuple(matching[: _MOST_TOOLS if rules.on_tools else 1])
    return ()


def _mcp_tool(hook_format: HookFormat, name: str) -> str:
    """Completes what a matcher has of the name of an MCP tool."""
    prefix, separator = re.escape(hook_format.mcp_prefix), re.escape(hook_format.mcp_separator)
    return name if re.fullmatch(f"{prefix}.+{separator}.+", name) else f"{name}server{hook_format.mcp_separator}tool"
