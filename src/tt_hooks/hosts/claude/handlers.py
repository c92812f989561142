"""Handlers other than commands that Claude Code loads, and then cannot run as they are written."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from fnmatch import fnmatchcase

from tt_hooks.documents import dig, table_at
from tt_hooks.findings import Finding, Fix, Id, Status
from tt_hooks.hosts.claude import rules
from tt_hooks.hosts.claude.formats import HOOKS
from tt_hooks.hosts.claude.settings import Layers
from tt_hooks.hosts.matching import MatcherError
from tt_hooks.hosts.model import EventRules, RegisteredHook, Scope
from tt_hooks.hosts.servers import unknown_server

# A model can judge only where there is a conversation to show it.
_WITHOUT_CONVERSATION = (
    *("SessionStart", "SessionEnd", "Setup", "SubagentStart", "PreCompact", "PostCompact", "MessageDisplay"),
    *("Notification", "StopFailure", "ConfigChange", "CwdChanged", "FileChanged", "InstructionsLoaded"),
    *("Elicitation", "ElicitationResult", "WorktreeCreate", "WorktreeRemove"),
)
_NEVER_ON = {
    "prompt": _WITHOUT_CONVERSATION,
    "agent": (*_WITHOUT_CONVERSATION, "PermissionRequest"),
    "http": ("SessionStart", "Setup"),
    "mcp_tool": ("Setup",),
}
_VARIABLE = re.compile(r"\$\{?([A-Z_][A-Z0-9_]*)")
# Servers that come with a plugin, an account or an editor.
_SET_UP_ELSEWHERE = re.compile(r"plugin[:_]|claude[._ -]|ide$", re.IGNORECASE)


def faults(
    hook: RegisteredHook, layers: Layers, events: Mapping[str, EventRules], servers: Callable[[], Collection[str]]
) -> Iterator[Finding]:
    if hook.event in _NEVER_ON.get(hook.kind, ()):
        message = f"{rules.TITLE} does not run `{hook.kind}` handlers on {hook.event}."
        yield hook.finding(Id.ENTRY_IGNORED, Status.FAIL, message, Fix("Use a `command` handler."))
    elif hook.kind == "http":
        # Only the policy's own lists bind the policy's hooks.
        binding = layers.only([Scope.MANAGED]) if hook.source.scope is Scope.MANAGED else layers
        yield from _blocked_url(hook, binding)
        yield from _empty_headers(hook, binding)
    elif hook.kind == "mcp_tool":
        yield from _before_servers_connect(hook)
        server = hook.handler["server"]
        if not (hook.source.plugin or hook.source.within or _SET_UP_ELSEWHERE.match(server) or server in servers()):
            yield unknown_server(hook, server, servers(), events)


def _merged(layers: Layers, key: str) -> list[str] | None:
    lists = [found for source in layers.sources if isinstance(found := dig(source.document.data, key), list)]
    return [str(item) for found in lists for item in found] if lists else None


def _blocked_url(hook: RegisteredHook, layers: Layers) -> Iterator[Finding]:
    key = "allowedHttpHookUrls"
    patterns, source = _merged(layers, key), layers.decider(key)
    if patterns is None or source is None:
        return
    url = hook.handler["url"].lower()
    spellings = (url, url.rstrip("/"), f"{url}/")
    globs = [re.sub(r"[?[]", r"[\g<0>]", pattern.lower()) for pattern in patterns]
    if not any(fnmatchcase(spelling, glob) for glob in globs for spelling in spellings):
        message = f"{rules.TITLE} never calls this {hook.event} hook: `{key}` in {source.path} leaves out its URL."
        advice = "Ask whoever manages this machine." if source.scope is Scope.MANAGED else "Add the URL to that list."
        yield hook.finding(Id.POLICY_BLOCKS_HOOKS, Status.FAIL, message, Fix(advice))


def _empty_headers(hook: RegisteredHook, layers: Layers) -> Iterator[Finding]:
    lists = {
        "the handler's `allowedEnvVars`": hook.handler.get("allowedEnvVars", ()),
        "the setting `httpHookAllowedEnvVars`": _merged(layers, "httpHookAllowedEnvVars"),
    }
    for name in dict.fromkeys(_VARIABLE.findall(" ".join(table_at(hook.handler.get("headers")).values()))):
        if lacking := [place for place, allowed in lists.items() if allowed is not None and name not in allowed]:
            message = f"{rules.TITLE} sends ${name} empty in this {hook.event} hook's headers: it is not allowed there."
            fix = Fix(f"Add {name} to {' and '.join(lacking)}.")
            yield hook.finding(Id.VARIABLE_UNSET, Status.WARN, message, fix)


def _before_servers_connect(hook: RegisteredHook) -> Iterator[Finding]:
    with suppress(MatcherError):
        if hook.event == "SessionStart" and any(
            HOOKS.matchers.matches(hook.matcher, at) for at in ("startup", "resume")
        ):
            message = f"This SessionStart hook fails whenever {rules.TITLE} starts: no MCP server is connected yet."
            fix = Fix("Use a `command` handler, or move it to UserPromptSubmit.")
            yield hook.finding(Id.ENTRY_IGNORED, Status.FAIL, message, fix)
