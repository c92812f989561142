"""What `tt test` tries and expects, from its options or from the `[[test]]` tables of tt.toml."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tt_hooks.documents import Document, read_json
from tt_hooks.documents.tables import ConfigTable, require_format
from tt_hooks.errors import TtError
from tt_hooks.hosts import HOST_NAMES, HOST_TYPES
from tt_hooks.hosts.actions import Action, Kind
from tt_hooks.hosts.answers import Decision
from tt_hooks.hosts.model import EventRules
from tt_hooks.manifests.project_file import FORMAT
from tt_hooks.spelling import suggestion

CONTEXT = "context"
EXPECTATIONS = (*(decision.value for decision in Decision), CONTEXT)
EVENTS: Mapping[str, EventRules] = {
    name: rules for kind in reversed(HOST_TYPES) for name, rules in kind.hook_format.events.items()
}
EXAMPLE = '[[test]] with shell = "git push --force" and expect = "block"'

_EXAMPLES = {
    "shell": "git push --force",
    "edit": ".env",
    "read": ".env",
    "mcp": "server/tool",
    "prompt": "Deploy it",
    "event": next(iter(EVENTS)),
    "payload": "payload.json",
}
_KEYS = ("name", *_EXAMPLES, "content", "input", "expect", "says", "hosts")

Mistake = Callable[[str | None, str, str], Exception]
"""Makes the error for a key, from the reason and a hint."""


@dataclass(frozen=True)
class Case:
    action: Action
    name: str
    expect: str | None = None
    says: str | None = None
    hosts: frozenset[str] = frozenset()
    """Empty for every host."""
    file: Path | None = None
    line: int | None = None


def cases_in(document: Document) -> list[Case]:
    require_format(document, FORMAT)
    top = ConfigTable(document, (), ("format", "plugin", "hook", "test", "rule"))
    entries = top.data.get("test", [])
    if not isinstance(entries, list):
        raise top.mistake("test", "`test` is not a list of tables", "Start each with [[test]], in double brackets.")
    return [_case(ConfigTable(document, ("test", index), _KEYS)) for index in range(len(entries))]


def action_of(given: Mapping[str, Any], folder: Path, mistake: Mistake) -> Action:
    """`given` holds only the keys that are set. Paths start from `folder`."""
    kinds = [kind for kind in Kind if kind.value in given and kind is not Kind.EVENT]
    if len(kinds) > 1:
        raise mistake(
            kinds[1].value, f"`{kinds[0].value}` and `{kinds[1].value}` are two actions", "Test one at a time."
        )
    event = given.get("event")
    if not kinds and event is None:
        raise mistake(None, "there is no action to try", f"Give one of {', '.join(_EXAMPLES)}.")
    kind = kinds[0] if kinds else Kind.EVENT
    for key, owner in (("content", Kind.EDIT), ("input", Kind.MCP)):
        if key in given and kind is not owner:
            raise mistake(key, f"`{key}` goes only with `{owner.value}`", "Leave it out.")
    if event is not None:
        _check_event(event, kind, mistake)
    target, data = given[kind.value], given.get("input", {})
    if not target.strip():
        raise mistake(kind.value, f"`{kind.value}` is empty", f"Give it a value such as {_EXAMPLES[kind.value]}.")
    if not isinstance(data, dict):
        raise mistake("input", "`input` does not hold names with values", "Give the tool's arguments by name.")
    if kind is Kind.MCP and not re.fullmatch(r"\S+(/|__)\S+", target):
        raise mistake("mcp", f"`{target}` does not name a server and a tool", "Write it as server/tool.")
    if kind in (Kind.EDIT, Kind.READ, Kind.PAYLOAD):
        target = os.path.normpath(folder / os.path.expanduser(target))
    if kind is Kind.PAYLOAD:
        data = _payload(Path(target))
    return Action(kind, target, given.get("content"), data, event)


def name_of(given: Mapping[str, Any]) -> str:
    return ", ".join(f"{key}: {given[key]}" for key in _EXAMPLES if key in given)


def _check_event(event: str, kind: Kind, mistake: Mistake) -> None:
    if event not in EVENTS:
        raise mistake("event", f"`{event}` is not an event", suggestion(event, EVENTS, "The events"))
    is_call = kind in (Kind.SHELL, Kind.EDIT, Kind.READ, Kind.MCP)
    if kind is not Kind.EVENT and not (is_call and EVENTS[event].on_tools):
        raise mistake("event", f"`{kind.value}` does not go with the event {event}", "Leave one of them out.")


def _payload(path: Path) -> dict[str, Any]:
    document = read_json(path)
    if document is None or not isinstance(document.data, dict):
        reason = "there is no such file" if document is None else "this is not a JSON object"
        raise TtError(reason, file=path, hint="`tt test --show-payload` prints a payload to start from.")
    return document.data


def _case(table: ConfigTable) -> Case:
    given = {key: table.text(key, example) for key, example in _EXAMPLES.items() if key in table.data}
    given |= {key: table.data[key] for key in ("content", "input") if key in table.data}
    if not isinstance(given.get("content", ""), str):
        raise table.mistake("content", "`content` needs text", 'Write content = "KEY=1".')
    path = table.document.path
    action = action_of(given, path.parent, table.mistake)
    expect = table.text("expect", "block")
    if expect is None:
        raise table.mistake(None, "this test has no `expect`", f"Add one of {', '.join(EXPECTATIONS)}.")
    if expect not in EXPECTATIONS:
        raise table.mistake("expect", f"`{expect}` is not an outcome", suggestion(expect, EXPECTATIONS, "The outcomes"))
    hosts = table.texts("hosts", f'"{HOST_TYPES[0].name}"')
    for index, host in enumerate(hosts):
        if host not in HOST_NAMES:
            raise table.mistake("hosts", f"`{host}` is not a host", suggestion(host, HOST_NAMES, "The hosts"), index)
    return Case(
        action=action,
        name=table.text("name", "No forced push") or name_of(given),
        expect=expect,
        says=table.text("says", "not allowed"),
        hosts=frozenset(HOST_NAMES[host] for host in hosts),
        file=path,
        line=table.document.line(*table.keys),
    )
