"""Applies Codex's trust records to the hooks that it has loaded."""

from collections.abc import Iterator, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any

from tt_hooks.documents import table_at
from tt_hooks.findings import Finding, Fix, Id, Status
from tt_hooks.hosts.codex.trust import CodexTrust, content_hash, state_key
from tt_hooks.hosts.limits import SIMPLIFY, Deadline
from tt_hooks.hosts.model import RegisteredHook, Scope, Source

_TOO_LARGE = "too large"


def review(
    hooks: list[RegisteredHook], state: Mapping[str, Any], trust: CodexTrust, pins_contents: bool
) -> Iterator[Finding]:
    """Marks each hook that Codex will not run, and says why."""
    recorded = {(key.rsplit(":", 2)[0], str(table_at(state, key).get("trusted_hash"))): key for key in state}
    contents = cache(partial(_contents, deadline=Deadline()))
    reviewed = [
        (hook, key_of(hook), trust.record(hook.event, hook.matcher, hook.handler)["trusted_hash"])
        for hook in hooks
        if not hook.dropped_by and hook.source.scope is not Scope.MANAGED
    ]
    in_use = {key for _, key, digest in reviewed if table_at(state, key).get("trusted_hash") == digest}
    for hook, key, digest in reviewed:
        record, plugin = table_at(state, key), hook.source.plugin
        earlier = recorded.get((key.rsplit(":", 2)[0], digest))
        if record.get("enabled") is False:
            hook.drop(Id.HOOKS_DISABLED)
            message = f"This {hook.event} hook is switched off by `enabled = false` in {trust.file}."
            yield hook.finding(Id.HOOKS_DISABLED, Status.WARN, message, Fix("Switch it on under /hooks in Codex."))
            continue
        if key in in_use:
            pinned = record.get("trusted_content_hash")
            if not (plugin and pins_contents and pinned and pinned != contents(plugin.root)):
                continue
            if contents(plugin.root) == _TOO_LARGE:
                message = f"The plugin's files were not compared with those that were reviewed: {Deadline.reason}."
                yield hook.finding(Id.NOT_ANALYSED, Status.WARN, message, SIMPLIFY)
                continue
            id, cause = Id.HOOK_MODIFIED, "the plugin's files have changed since it was reviewed"
        elif earlier and earlier not in in_use:
            id, cause = Id.TRUST_SHIFTED, "it was reviewed at another position, and an entry above it came or went"
        elif "trusted_hash" in record:
            id, cause = Id.HOOK_MODIFIED, "another definition was reviewed at this position"
        else:
            id, cause = Id.HOOK_UNTRUSTED, "it was never reviewed"
        hook.distrusted_by = id
        message = f"Codex silently skips this {hook.event} hook: {cause}."
        yield hook.finding(id, Status.FAIL, message, Fix(trust.how_to_review), (f"{key} is {digest}",))


def _contents(root: Path, deadline: Deadline) -> str | None:
    try:
        return content_hash(root, deadline)
    except (TimeoutError, RecursionError):
        return _TOO_LARGE
    except OSError:
        return None


def key_of(hook: RegisteredHook) -> str:
    return state_key(_prefix_of(hook.source), (hook.event, int(hook.keys[-3]), int(hook.keys[-1])))


def _prefix_of(source: Source) -> str:
    if source.plugin is None:
        return str(source.path)
    if len(source.keys) > 1:
        index = source.keys[1] if isinstance(source.keys[1], int) else 0
        return f"{source.plugin.id}:plugin.json#hooks[{index}]"
    return f"{source.plugin.id}:{source.path.relative_to(source.plugin.root).as_posix()}"
