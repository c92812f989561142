"""Keys that have nothing to do with hooks, but whose wrong value makes Claude Code drop a whole file or plugin."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from packaging.version import Version

from tt_hooks.hosts.claude import rules
from tt_hooks.hosts.settings_rules import SettingsRules
from tt_hooks.hosts.shapes import LIST, OBJECT, SWITCH, TEXT, TEXTS, Mistake, Shape, object_of, object_with, one_of

SETTINGS_RULES = SettingsRules(Path(__file__).with_name("settings_rules.json"))

_OPTION = object_with(
    "type",
    "title",
    "description",
    type=one_of("string", "number", "boolean", "directory", "file"),
    **dict.fromkeys(("title", "description"), TEXT),
    **dict.fromkeys(("required", "sensitive", "multiple"), SWITCH),
)
_OPTIONS = replace(
    object_of(_OPTION),
    expected="an object whose keys hold only letters, digits and _",
    fits=lambda value: OBJECT.fits(value) and all(re.fullmatch(r"[A-Za-z_]\w*", key, re.ASCII) for key in value),
)
_SERVER = Shape(
    "an object with a `command` or a `url`",
    lambda value: OBJECT.fits(value) and bool(value.keys() & {"command", "url", "type"}),
)


def settings_mistakes(settings: Any, version: Version) -> Iterator[Mistake]:
    dated = _dated_settings(version)
    yield from object_with(**dated).mistakes(settings)
    yield from (mistake for mistake in SETTINGS_RULES.mistakes(settings, version) if mistake.keys[0] not in dated)


def _dated_settings(version: Version) -> dict[str, Shape]:
    """Common settings whose rule changed in a release that is known exactly."""
    fields = {"attribution": object_with(commit=TEXT, pr=TEXT)}
    if version >= rules.ATTRIBUTION_SWITCH_SINCE:
        fields["attribution"] |= SWITCH
    if version >= rules.FALLBACK_MODELS_SINCE:
        fields["fallbackModel"] = TEXTS
    if version < rules.SKIPS_BAD_MARKETPLACES_SINCE:
        fields["extraKnownMarketplaces"] = object_of(object_with("source", source=OBJECT))
    return fields


def manifest_shape(version: Version) -> Shape:
    name = Shape("a name without spaces", lambda value: TEXT.fits(value) and bool(value) and " " not in value)
    fields = {"name": name, "version": TEXT, "hooks": _paths(".json"), "agents": _paths(".md")}
    fields |= dict.fromkeys(("commands", "skills"), _paths(""))
    fields |= dict.fromkeys(("outputStyles", "themes"), _paths("", takes_tables=False))
    fields |= {"lspServers": _paths(".json"), "monitors": _paths(".json"), "channels": LIST, "dependencies": LIST}
    fields |= {"mcpServers": replace(_paths(".json", bundles=True), each=_SERVER)}
    fields |= {"userConfig": _OPTIONS, "settings": OBJECT}
    if version >= rules.DEFAULT_ENABLED_BY:
        fields |= {"defaultEnabled": SWITCH, "workflows": _paths("", takes_tables=False)}
    if version < rules.SKIPS_BAD_METADATA_SINCE:
        fields |= dict.fromkeys(("description", "homepage", "license", "repository"), TEXT)
        fields |= {"author": object_with("name"), "keywords": TEXTS}
    return object_with("name", **fields)


def _paths(suffix: str, *, takes_tables: bool = True, bundles: bool = False) -> Shape:
    def fits(entry: object) -> bool:
        if not isinstance(entry, str):
            return takes_tables and OBJECT.fits(entry)
        if bundles and entry.endswith((".mcpb", ".dxt")):
            return entry.startswith("./") or "://" in entry
        return f"{entry}/".startswith("./") and entry.endswith(suffix)

    expected = "a path that starts with ./" + (suffix and f" and ends in {suffix}")
    return Shape(expected, lambda value: all(map(fits, value if isinstance(value, list) else [value])))
