"""Finds the hook files of Codex's plugins."""

import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from tt_hooks.documents import Document, DocumentError, KeyPath, dig, read_json
from tt_hooks.findings import Fix, Id, Status
from tt_hooks.hosts.codex.schema import MANIFEST
from tt_hooks.hosts.loading import Loader
from tt_hooks.hosts.model import Plugin

MANIFESTS = (".codex-plugin/plugin.json", ".claude-plugin/plugin.json", ".cursor-plugin/plugin.json")
DEFAULT_HOOKS = "hooks/hooks.json"


def installed_plugin(loader: Loader, folder: Path, config: Document, id: str) -> Plugin | None:
    name, _, marketplace = id.partition("@")
    cache = folder / "plugins" / "cache" / marketplace / name
    versions = [path for path in cache.glob("*") if os.path.isdir(path)]
    if not versions:
        message = f"Plugin {id} is enabled but its copy in {cache} is gone, so any hooks in it are silent."
        fix = Fix("Install it again, or remove this entry.", f"codex plugin add {id}" if _is_plain(id) else None)
        loader.report_at(Id.PLUGIN_MISSING, Status.FAIL, config, ("plugins", id), message, fix)
        return None
    newest = max(versions, key=lambda path: (path.name == "local", [int(n) for n in re.findall(r"\d+", path.name)]))
    return Plugin(id, newest, folder / "plugins" / "data" / f"{name}-{marketplace}")


def hook_tables(loader: Loader, plugin: Plugin) -> Iterator[Path | tuple[Document, KeyPath]]:
    """Each hooks file of the plugin, or the place in its manifest where hooks stand inline."""
    if not loader.has_time_for(plugin.root):
        return
    try:
        manifest = next(filter(None, (read_json(plugin.root / name) for name in MANIFESTS)), None)
    except DocumentError as error:
        _invalid(loader, plugin, error.file, error.line, error.reason, "Correct the manifest.")
        return
    if manifest is None:
        _invalid(loader, plugin, plugin.root / MANIFESTS[0], None, "it has no manifest", "Install it again.")
        return
    if not loader.admits(manifest.path, manifest.data, manifest.text):
        return
    if mistake := next(MANIFEST.mistakes(manifest.data), None):
        _invalid(loader, plugin, manifest.path, manifest.line(*mistake.keys), mistake.problem, mistake.advice)
        return
    declared = dig(manifest.data, "hooks")
    entries: dict[KeyPath, object] = {("hooks",): declared} if declared is not None else {}
    if isinstance(declared, list):
        entries = {("hooks", index): entry for index, entry in enumerate(declared)}
    tables = [table for keys, entry in entries.items() if (table := _declared(loader, plugin, manifest, keys, entry))]
    yield from tables or [plugin.root / DEFAULT_HOOKS]


def _declared(
    loader: Loader, plugin: Plugin, manifest: Document, keys: KeyPath, entry: object
) -> Path | tuple[Document, KeyPath] | None:
    if isinstance(entry, dict) and entry.keys() - {"description", "hooks"}:
        problem, advice = "inline hooks need the layout of a hooks file", 'Write "hooks": {"hooks": {...}}.'
        _invalid(loader, plugin, manifest.path, manifest.line(*keys), problem, advice)
        return None
    if isinstance(entry, dict):
        return manifest, (*keys, "hooks")
    if entry == DEFAULT_HOOKS:
        return None  # Refused like any path without ./, but the default is the same file.
    if not isinstance(entry, str) or not entry.startswith("./") or ".." in PurePosixPath(entry).parts:
        problem, advice = "`hooks` must be a path inside the plugin that starts with ./", "Start the path with ./."
        _invalid(loader, plugin, manifest.path, manifest.line(*keys), problem, advice)
        return None
    if not os.path.lexists(plugin.root / entry):
        _invalid(loader, plugin, manifest.path, manifest.line(*keys), f"{entry} does not exist", "Correct the path.")
    return plugin.root / entry


def _invalid(loader: Loader, plugin: Plugin, file: Path | None, line: int | None, problem: str, advice: str) -> None:
    message = f"Codex silently loads none of the hooks that plugin {plugin.id} declares: {problem}."
    loader.report(Id.PLUGIN_MANIFEST_INVALID, Status.FAIL, file, line or 1, message, Fix(advice))


def _is_plain(id: str) -> bool:
    return bool(re.fullmatch(r"\w[\w.@-]*", id))
