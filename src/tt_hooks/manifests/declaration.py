"""The `[[hook]]` tables of a project's tt.toml or of the user's config."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tt_hooks.documents import Document
from tt_hooks.documents.tables import ConfigTable
from tt_hooks.hosts import DEFAULT_HOSTS, HOST_NAMES, HOST_TYPES
from tt_hooks.hosts.formats import HookFormat
from tt_hooks.hosts.model import Role
from tt_hooks.manifests import tools
from tt_hooks.manifests.program import anchored, program_in
from tt_hooks.spelling import suggestion

_KEYS = ("name", "event", "tools", "script", "run", "args", "timeout", "hosts", "if_missing")
# These spellings belong to the format. Each names a role, whatever a host calls its own event for it.
_ROLES = {
    "SessionStart": Role.SESSION_START,
    "UserPromptSubmit": Role.PROMPT,
    "PreToolUse": Role.BEFORE_TOOL,
    "PermissionRequest": Role.PERMISSION,
    "PostToolUse": Role.AFTER_TOOL,
    "PostToolUseFailure": Role.TOOL_FAILED,
    "SubagentStart": Role.SUBAGENT_START,
    "SubagentStop": Role.SUBAGENT_STOP,
    "PreCompact": Role.BEFORE_COMPACT,
    "Stop": Role.STOP,
    "SessionEnd": Role.SESSION_END,
}
_EVENTS = {
    name: rules
    for kind in HOST_TYPES
    for name, rules in kind.hook_format.events.items()
    if rules.role is _ROLES.get(name, Role.OTHER)
}
_MAY_BLOCK = ("PreToolUse", "PermissionRequest", "UserPromptSubmit")
EXAMPLE = '[[hook]], name = "guard", event = "PreToolUse", script = "guard.py"'
_DURATION = re.compile(r"(\d{1,9}(?:\.\d+)?) ?(ms|s|m|min|h)")
_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "min": 60, "h": 3600}
_LONGEST_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Declaration:
    name: str
    event: str
    tools: tuple[str, ...]
    runner: tuple[str, ...]
    """The program and the words before the script; empty for a script that starts by itself."""
    script: str | None
    """With forward slashes, from the folder of `file`."""
    args: tuple[str, ...]
    timeout: float | None
    hosts: frozenset[str]
    blocks_if_missing: bool
    file: Path
    line: int

    def event_in(self, hook_format: HookFormat) -> str | None:
        """The host's name for the event. One without a role goes by its name alone."""
        if self.event in _ROLES:
            return hook_format.event_for(_ROLES[self.event])
        return self.event if self.event in hook_format.events else None

    @property
    def script_path(self) -> Path | None:
        return None if self.script is None else self.file.parent / self.script

    @property
    def files(self) -> tuple[str, ...]:
        """The other paths that its arguments name from that folder."""
        paths = (found[1] for word in (*self.runner, *self.args) if (found := anchored(word)))
        return tuple(path for path in dict.fromkeys(paths) if path != ".")

    @property
    def text(self) -> str:
        """What it runs, on one line for people."""
        return shlex.join([*self.runner, *filter(None, [self.script]), *self.args])


def declarations_in(document: Document, *, is_shared: bool) -> tuple[Declaration, ...]:
    """A shared file is read on other machines too, so its scripts must lie in its own folder."""
    entries = document.data.get("hook", [])
    if not isinstance(entries, list):
        top = ConfigTable(document, (), document.data)
        raise top.mistake(
            "hook", "`hook` is not a list of tables", "Start each hook with [[hook]], in double brackets."
        )
    found: dict[str, Declaration] = {}
    for index in range(len(entries)):
        table = ConfigTable(document, ("hook", index), _KEYS)
        declared = _declaration(table, is_shared)
        if (first := found.setdefault(declared.name, declared)) is not declared:
            raise table.mistake("name", f"the hook at line {first.line} is also called `{first.name}`", "Rename one.")
    return tuple(found.values())


def _declaration(table: ConfigTable, is_shared: bool) -> Declaration:
    name, event = _required(table, "name", "guard"), _required(table, "event", "PreToolUse")
    if not re.fullmatch(r"\w[\w.-]{0,63}", name):
        raise table.mistake("name", f"`{name}` is not a name", "Use up to 64 letters, digits, dots and dashes.")
    if event not in _EVENTS:
        raise table.mistake("event", f"`{event}` is not an event", suggestion(event, _EVENTS, "The events"))
    runner, script, args = program_in(table, is_shared)
    return Declaration(
        name=name,
        event=event,
        tools=tuple(_tools(table, event)),
        runner=runner,
        script=script,
        args=args,
        timeout=_timeout(table),
        hosts=frozenset(_hosts(table)) or DEFAULT_HOSTS,
        blocks_if_missing=_blocks_if_missing(table, event),
        file=table.document.path,
        line=table.document.line(*table.keys),
    )


def _required(table: ConfigTable, key: str, example: str) -> str:
    if value := table.text(key, example):
        return value
    raise table.mistake(None, f"this hook has no `{key}`", f'Add a line such as {key} = "{example}".')


def _tools(table: ConfigTable, event: str) -> Iterator[str]:
    for index, name in enumerate(table.texts("tools", '"shell"')):
        if not _EVENTS[event].on_tools:
            events = ", ".join(name for name, rules in _EVENTS.items() if rules.on_tools)
            raise table.mistake("tools", f"{event} is not about a tool", f"Remove `tools`, or use one of {events}.")
        if hint := tools.objection(name):
            raise table.mistake("tools", f"`{name}` is not a tool", hint, index)
        yield name


def _hosts(table: ConfigTable) -> Iterator[str]:
    for index, name in enumerate(table.texts("hosts", f'"{HOST_TYPES[0].name}"')):
        if name not in HOST_NAMES:
            raise table.mistake("hosts", f"`{name}` is not a host", suggestion(name, HOST_NAMES, "The hosts"), index)
        yield HOST_NAMES[name]


def _timeout(table: ConfigTable) -> float | None:
    given = table.data.get("timeout")
    if given is None:
        return None
    # A bare number is in seconds, unless it is so large that milliseconds may have been meant.
    is_seconds = type(given) in (int, float) and given < 1000
    duration = _DURATION.fullmatch(f"{given}s" if is_seconds else str(given))
    if not duration:
        raise table.mistake("timeout", f"`{given}` is not a time with a unit", 'Write timeout = "10s", or "2m".')
    seconds = float(duration[1]) * _SECONDS[duration[2]]
    if not 0 < seconds <= _LONGEST_SECONDS:
        raise table.mistake("timeout", "`timeout` must be above zero and at most a day", 'Write timeout = "10s".')
    return round(seconds, 6)


def _blocks_if_missing(table: ConfigTable, event: str) -> bool:
    choices, choice = ("skip", "block"), table.text("if_missing", "skip") or "skip"
    if choice not in choices:
        raise table.mistake("if_missing", f"`{choice}` is not a choice", suggestion(choice, choices, "The choices"))
    if choice == "block" and event not in _MAY_BLOCK:
        effect = "would loop" if _ROLES.get(event) in (Role.STOP, Role.SUBAGENT_STOP) else "has nothing to stop"
        raise table.mistake("if_missing", f"blocking on {event} {effect}", f"It works on {', '.join(_MAY_BLOCK)}.")
    return choice == "block"
