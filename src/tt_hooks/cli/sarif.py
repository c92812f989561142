"""Findings as SARIF 2.1.0, for code scanning."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from tt_hooks import __version__
from tt_hooks.cli.console import Console
from tt_hooks.findings import Finding, Status

_LEVELS = {Status.ERROR: "error", Status.FAIL: "error", Status.WARN: "warning", Status.INFO: "note"}
# Without a `uri`, which would give away the user's name and mean nothing on another machine.
_BASES = {
    "%SRCROOT%": {"description": {"text": "The root of the project."}},
    "HOME": {"description": {"text": "The home folder of the user who ran tt."}},
}


def show_sarif(console: Console, findings: Sequence[Finding], root: Path, fallback: Path) -> None:
    """Code scanning wants a file for every result. What has none, and is not about a plugin, is a notification."""
    # What only describes the whole, such as a count of hooks, is nothing to annotate a file with.
    shown = [found for found in findings if found.status in _LEVELS and (found.file or found.status is not Status.INFO)]
    plugin_file = fallback if fallback.is_file() else min(fallback.glob(".*/plugin.json"), default=None)
    rules = sorted({found.id for found in shown})
    results, notifications = [], []
    for found in shown:
        entry: dict[str, Any] = {
            "level": _LEVELS[found.status],
            "message": {"text": console.safe(f"{found.message} {found.fix.text}" if found.fix else found.message)},
            "properties": {"host": found.host, "name": found.name, "owner": found.owner},
        }
        if file := found.file or plugin_file:
            locations = [_location(file, found.line, root)]
            results.append({"ruleId": found.id, "ruleIndex": rules.index(found.id), **entry, "locations": locations})
        else:
            notifications.append({"associatedRule": {"id": found.id, "index": rules.index(found.id)}, **entry})
    described = [{"id": id, "shortDescription": {"text": id.replace("-", " ").capitalize()}} for id in rules]
    is_complete = all(found.status is not Status.ERROR for found in shown)
    run = {
        "tool": {"driver": {"name": "tt", "version": __version__, "rules": described}},
        "originalUriBaseIds": _BASES,
        "invocations": [{"executionSuccessful": is_complete, "toolConfigurationNotifications": notifications}],
        "results": results,
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    print(json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2))


def _location(file: Path, line: int | None, root: Path) -> dict[str, Any]:
    if file.is_relative_to(root):
        artifact = {"uri": _uri(file.relative_to(root)), "uriBaseId": "%SRCROOT%"}
    elif file.is_relative_to(Path.home()):
        artifact = {"uri": _uri(file.relative_to(Path.home())), "uriBaseId": "HOME"}
    else:
        artifact = {"uri": file.as_uri()}
    return {"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": line or 1}}}


def _uri(path: Path) -> str:
    return quote(path.as_posix(), errors="surrogateescape")
