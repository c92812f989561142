"""Ties a recorded run to the hook that made it."""

import os
from collections import defaultdict
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from tt_hooks.doctor.context import HostContext
from tt_hooks.hosts.matching import MatcherError
from tt_hooks.hosts.model import RegisteredHook
from tt_hooks.hosts.records import SessionRecords, seconds_of
from tt_hooks.runtime.hook_runs import CONTEXT, Run


class Entry(NamedTuple):
    time: float
    run: Run
    hook: RegisteredHook | None
    """None for a hook that is gone, or that the record does not tell from others."""
    candidates: tuple[RegisteredHook, ...]
    """Today's hooks that fit the record."""


class Attribution:
    def __init__(self, context: HostContext, records: SessionRecords) -> None:
        self._context, self._records = context, records
        self._fitting = cache(self._find)
        self._modified = cache(modified)

    def entry(self, run: Run) -> Entry | None:
        """None for a record without a usable time."""
        if (time := seconds_of(run.time)) is None:
            return None
        candidates = self._fitting(run.event, run.subject, run.command, run.file, run.is_async)
        if run.command:
            is_sure = len({(hook.text, hook.source.plugin) for hook in candidates}) == 1
        else:
            if run.started_no_process:
                candidates = tuple(hook for hook in candidates if hook.command is None)
            # tt's own hook gives context, but never refuses.
            if run.outcome != CONTEXT:
                candidates = tuple(hook for hook in candidates if hook not in self._context.own_hooks)
            # The only hook that fits today was the only one then, unless its file has changed since.
            is_sure = len(candidates) == 1 and self._modified(candidates[0].source.path) < time
        return Entry(time, run, candidates[0] if is_sure else None, candidates)

    @cached_property
    def _by_name(self) -> dict[str, list[RegisteredHook]]:
        hooks = defaultdict(list)
        for hook in self._context.loaded.hooks:
            for name in self._records.names_of(hook):
                hooks[name].append(hook)
        return dict(hooks)

    def _find(self, event: str, subject: str, command: str, file: str, is_async: bool) -> tuple[RegisteredHook, ...]:
        if command:
            hooks = self._by_name.get(command, [])
        else:
            hooks = [hook for hook in self._context.loaded.hooks if not hook.dropped_by and hook.is_async == is_async]
        fitting = [
            hook
            for hook in hooks
            if event in ("", self._records.event_of(hook.event))
            and (not file or self._records.is_from(file, str(hook.source.path)))
            and self._matches(hook, subject)
        ]
        kept = (hook for hook in fitting if hook.merged_into not in fitting)
        return tuple(sorted(kept, key=lambda hook: not hook.active))

    def _matches(self, hook: RegisteredHook, subject: str) -> bool:
        host = self._context.host
        rules = host.events.get(hook.event)
        if not subject or rules is None or rules.subjects is None:
            return True
        try:
            return host.matchers_on(hook.event).matches(hook.matcher, subject)
        except MatcherError:
            return True


def modified(file: Path | str) -> float:
    """0 for a file that is not there."""
    try:
        return os.stat(file).st_mtime
    except (OSError, ValueError):
        return 0
