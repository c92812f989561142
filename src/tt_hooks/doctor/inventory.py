"""`tt hooks`: every hook, and how far it gets."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tt_hooks.doctor.analysis.verdicts import can_start
from tt_hooks.doctor.context import HostContext
from tt_hooks.findings import Id
from tt_hooks.hosts.matching import CostlyMatcherError, InvalidMatcherError
from tt_hooks.hosts.model import RegisteredHook
from tt_hooks.manifests.declaration import Declaration


@dataclass(frozen=True)
class Entry:
    """None stands for a stage that was not reached or could not be judged."""

    hook: RegisteredHook
    loaded: bool
    trusted: bool | None
    runnable: bool | None
    stopped_by: Id | None
    declaration: Declaration | None = None

    @property
    def will_not_run(self) -> bool:
        return bool(self.stopped_by) or self.runnable is False


def inventory(context: HostContext, event: str | None, tool: str | None) -> Iterator[Entry]:
    own = set(context.own_hooks)
    chosen = [hook for hook in context.loaded.hooks if _is_on(context, hook, event) and _applies(context, hook, tool)]
    listed = set(chosen) if tool else set()
    for hook in chosen:
        if hook.merged_into in listed:
            continue
        compiles = False if hook.dropped_by else _compiles(context, hook)
        if compiles is False:
            yield Entry(hook, False, None, None, hook.dropped_by or Id.MATCHER_INVALID, context.declaration_of(hook))
            continue
        if hook in own:
            answer = context.answer(hook)
            runnable = None if answer is None else answer.python is not None
        else:
            runnable = can_start(context, hook)
        if runnable and compiles is None:
            runnable = None
        yield Entry(hook, True, not hook.distrusted_by, runnable, hook.distrusted_by, context.declaration_of(hook))


def unparseable_files(context: HostContext) -> list[Path | None]:
    """Hooks in these may be missing from the inventory."""
    return [found.file for found in context.loaded.findings if found.id == Id.CONFIG_UNPARSEABLE]


def unanalysed_files(context: HostContext) -> list[Path]:
    """Likewise, since they are past one of tt's limits."""
    files = (found.file for found in context.loaded.findings if found.id == Id.NOT_ANALYSED)
    return list(dict.fromkeys(filter(None, files)))


def _is_on(context: HostContext, hook: RegisteredHook, event: str | None) -> bool:
    return event is None or context.host.usual_name(event) == context.host.usual_name(hook.event)


def _applies(context: HostContext, hook: RegisteredHook, tool: str | None) -> bool:
    if tool is None:
        return True
    rules, matchers = context.host.events.get(hook.event), context.host.matchers_on(hook.event)
    # Someone who asks about Edit means whichever tool answers to that name on this host.
    name = next((name for name, aliases in matchers.aliases.items() if tool in aliases), tool)
    if not (rules and rules.on_tools):
        return False
    if rules.same_as and tool not in matchers.tools:
        name = context.host.matchers_on(rules.same_as).aliases.get(tool, (tool,))[0]
    # A hook that could not be ruled out is listed.
    try:
        return context.analyser.deadline.has_passed or matchers.matches(hook.matcher, name)
    except CostlyMatcherError:
        return True
    except InvalidMatcherError:
        return False


def _compiles(context: HostContext, hook: RegisteredHook) -> bool | None:
    if context.host.events[hook.event].subjects is None:
        return True
    if context.analyser.deadline.has_passed:
        return None
    matchers = context.host.matchers_on(hook.event)
    try:
        matchers.matches(hook.matcher, max(matchers.tools, key=len))
    except CostlyMatcherError:
        return None
    except InvalidMatcherError:
        return False
    return True
