"""What Claude Code makes of one table of hooks: which mistakes void the file, and which cost only an entry."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from packaging.version import Version

from tt_hooks.documents import KeyPath, dig, table_at
from tt_hooks.findings import Finding
from tt_hooks.hosts.claude import rules
from tt_hooks.hosts.claude.settings_schema import settings_mistakes
from tt_hooks.hosts.claude_style.formats import is_bare_handler
from tt_hooks.hosts.claude_style.schema import SchemaCheck, outside_group
from tt_hooks.hosts.model import EventRules, Scope, Source
from tt_hooks.hosts.shapes import (
    LIST,
    NUMBER,
    OBJECT,
    SWITCH,
    TEXT,
    TEXTS,
    Mistake,
    Shape,
    object_of,
    object_with,
    one_of,
)

_SECONDS = Shape("a number of seconds above 0", lambda value: NUMBER.fits(value) and value > 0)
_URL = Shape("a URL", lambda value: TEXT.fits(value) and bool(re.match(r"\s*[a-zA-Z][a-zA-Z0-9+.-]*:", value)))
_GROUP = object_with("hooks", matcher=TEXT, hooks=LIST)
_STRAY_DEPTH = 4


def _handlers(version: Version) -> dict[str, Shape]:
    common = {"timeout": _SECONDS, "if": TEXT, "statusMessage": TEXT, "once": SWITCH}
    command = {"args": TEXTS, "shell": one_of("bash", "powershell"), "async": SWITCH, "asyncRewake": SWITCH}
    if version >= rules.ON_FAILURE_SINCE:
        command["onFailure"] = one_of("continue", "block")
    return {
        "command": object_with("command", command=TEXT, **command, **common),
        **dict.fromkeys(("prompt", "agent"), object_with("prompt", prompt=TEXT, model=TEXT, **common)),
        "http": object_with("url", url=_URL, headers=object_of(TEXT), allowedEnvVars=TEXTS, **common),
        "mcp_tool": object_with("server", "tool", server=TEXT, tool=TEXT, input=OBJECT, **common),
    }


class ClaudeSchemaCheck(SchemaCheck):
    title = rules.TITLE

    def __init__(
        self, source: Source, events: Mapping[str, EventRules], version: Version, *, forgives: bool = True
    ) -> None:
        super().__init__(source, events)
        self.handlers = _handlers(version)
        too_new = {"args": f"Update Claude Code to {rules.EXEC_FORM_SINCE} or later."}
        self.ignored_fields = rules.IGNORED_FIELDS | (too_new if version < rules.EXEC_FORM_SINCE else {})
        self._version = version
        self._salvages = forgives and version >= rules.SALVAGES_ENTRIES_SINCE
        is_in_manifest = source.path.parent.name == ".claude-plugin" and "name" in table_at(source.document.data)
        self._is_inline = is_in_manifest or source.within is not None
        # Older versions forgive a wrong key or value directly under `hooks`, but only in settings.
        self._forgives_table = self._salvages or not (source.plugin or source.within)

    @property
    def loss(self) -> str:
        is_whole_plugin = self.source.plugin and not self.source.within and (self._is_inline or self._salvages)
        return f"{self.title} drops every hook of this plugin" if is_whole_plugin else super().loss

    def findings(self) -> Iterator[Finding]:
        data, keys = self.source.document.data, self.source.keys
        if not self._is_inline:
            yield from self._root(data)
        if self._is_inline or "hooks" in table_at(data):
            for mistake in OBJECT.mistakes(dig(data, *keys), keys):
                items = dig(data, *keys) if isinstance(dig(data, *keys), list) else ()
                voids = not self._forgives_table or (self._salvages and any(map(OBJECT.fits, items)))
                advised = mistake._replace(advice='Write "hooks": {"EVENT": [{"hooks": [HANDLER]}]}.')
                yield self.rejected(advised) if voids else self.ignored(keys, advised)
        for event, groups in table_at(data, *keys).items():
            yield from self._event(event, groups) if event in self.events else self._unknown(event, groups)

    def _root(self, data: Any) -> Iterator[Finding]:
        mistakes = settings_mistakes(data, self._version)
        if self.source.plugin:
            mistakes = object_with(description=TEXT).mistakes(data)
        elif self.source.scope is Scope.MANAGED and self._version >= rules.SKIPS_BAD_POLICY_KEYS_SINCE:
            mistakes = OBJECT.mistakes(data)
        yield from map(self.rejected, mistakes)
        for key, value in table_at(data).items():
            outside = Mistake((key,), f"hooks stand under `{key}`, outside `hooks`", 'Put them inside "hooks": {...}.')
            if key not in ("hooks", "env", "mcpServers") and self._hides_guard({key: value}):
                # With no other hook in the file, the stray ones are all that is lost.
                yield self.rejected(outside) if "hooks" in data else self.ignored((key,), outside)
            elif key in self.events and value:
                yield self.ignored((key,), outside)

    def _hides_guard(self, value: Any, depth: int = _STRAY_DEPTH) -> bool:
        """Newer versions refuse a file in which something that may be a guard stands out of place."""
        if not self._salvages or depth < 0:
            return False
        if isinstance(value, list):
            return any(self._hides_guard(item, depth - 1) for item in value)
        for key, inner in table_at(value).items():
            if key in rules.GUARD_EVENTS or (key == "hooks" and isinstance(inner, list)):
                if inner not in (None, []):
                    return True
            elif key not in self.events and self._hides_guard(inner, depth - 1):
                return True
        return False

    def _unknown(self, event: str, groups: Any) -> Iterator[Finding]:
        if not self._forgives_table or (isinstance(groups, dict) and self._hides_guard(groups)):
            keys = (*self.source.keys, event)
            yield self.rejected(Mistake(keys, f"`{event}` is not an event of this version", "Remove or correct it."))
        else:
            yield from self.unknown_event(event)

    def _event(self, event: str, groups: Any) -> Iterator[Finding]:
        keys, is_guard = (*self.source.keys, event), event in rules.GUARD_EVENTS
        for mistake in LIST.mistakes(groups, keys):
            voids = not self._forgives_table or (self._salvages and is_guard and groups is not None)
            yield self.rejected(mistake) if voids else self.ignored(keys, mistake)
        for index, group in enumerate(groups if isinstance(groups, list) else ()):
            for entry, mistake in self._group_mistakes((*keys, index), group):
                yield self.rejected(mistake) if is_guard or not self._salvages else self.ignored(entry, mistake)
            if isinstance(dig(group, "hooks"), list):
                yield from self.dropped_fields((*keys, index), group)

    def _group_mistakes(self, keys: KeyPath, group: Any) -> Iterator[tuple[KeyPath, Mistake]]:
        """Each mistake, after the entry that it spoils."""
        if mistake := outside_group(keys) if is_bare_handler(group) else next(_GROUP.mistakes(group, keys), None):
            yield keys, mistake
            return
        for index, handler in enumerate(group["hooks"]):
            entry = (*keys, "hooks", index)
            yield from ((entry, mistake) for mistake in self.handler_mistakes(entry, handler))
