"""Finds the hook files of Codex's plugins."""

import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from packaging.version import Version

from tt_hooks.documents import Document, DocumentError, KeyPath, dig, read_json, table_at
from tt_hooks.findings import Fix, Id, Status
from tt_hooks.hosts.codex.marketplace_policy import is_built_in
from tt_hooks.hosts.codex.rules import NO_PORTABLE_HOOKS_UP_TO
from tt_hooks.hosts.codex.schema import MANIFEST
from tt_hooks.hosts.loading import Loader
from tt_hooks.hosts.model import Plugin

MANIFESTS = (".codex-plugin/plugin.json", ".claude-plugin/plugin.json", ".cursor-plugin/plugin.json")
DEFAULT_HOOKS = "hooks/hooks.json"
_PORTABLE_SCHEMAS = "https://agent-plugins.org/schemas/"
_PORTABLE_HOOKS = ("extensions", "com.openai", "hooks")


def installed_plugin(loader: Loader, folder: Path, config: Document, id: str) -> Plugin | None:
    name, _, marketplace = id.partition("@")
    cache = folder / "plugins" / "cache" / marketplace / name
    versions = [path for path in cache.glob("*") if os.path.isdir(path)]
    if not versions and is_built_in(marketplace):
        return None
    if not versions:
        message = f"Plugin {id} is enabled but not installed in {cache}, so any hooks in it are silent."
        fix = Fix("Install it, or remove this entry.", f"codex plugin add {id}" if _is_plain(id) else None)
        loader.report_at(Id.PLUGIN_MISSING, Status.FAIL, config, ("plugins", id), message, fix)
        return None
    newest = max(versions, key=lambda path: (path.name == "local", [int(n) for n in re.findall(r"\d+", path.name)]))
    return Plugin(id, newest, folder / "plugins" / "data" / f"{name}-{marketplace}")


def manifest_in(root: Path) -> Path | None:
    if portable := _portable_manifest(root):
        return portable.path
    return root / MANIFESTS[0] if os.path.lexists(root / MANIFESTS[0]) else None


def _portable_manifest(root: Path) -> Document | None:
    try:
        manifest = read_json(root / "plugin.json")
    except DocumentError:
        return None
    return manifest if str(dig(manifest and manifest.data, "$schema")).startswith(_PORTABLE_SCHEMAS) else None


def _portable_tables(
    loader: Loader, plugin: Plugin, manifest: Document, version: Version
) -> list[Path | tuple[Document, KeyPath]]:
    """Such a manifest outranks the others, and has no default file."""
    is_read = version > NO_PORTABLE_HOOKS_UP_TO
    if is_read and dig(manifest.data, *_PORTABLE_HOOKS) is not None:
        return _declared_tables(loader, plugin, manifest, _PORTABLE_HOOKS)
    named = (
        dig(manifest.data, *_PORTABLE_HOOKS),
        dig(manifest.data, "hooks"),
        dig(_data(plugin.root / MANIFESTS[0]), "hooks"),
    )
    if any(named) or os.path.lexists(plugin.root / DEFAULT_HOOKS):
        message = f"Codex silently loads no hook of plugin {plugin.id}: this manifest outranks any other, and "
        if is_read:
            message += "names none."
            fix = Fix(f'Add "extensions": {{"com.openai": {{"hooks": "./{DEFAULT_HOOKS}"}}}}, with your file.')
        else:
            message, fix = message + "this version takes none from it.", Fix("Update Codex.")
        loader.report_at(Id.FILE_NOT_READ, Status.FAIL, manifest, ("$schema",), message, fix)
    return []


def servers_of(plugin: Plugin) -> set[str]:
    declared = [dig(_data(plugin.root / name), "mcpServers") for name in MANIFESTS]
    files = [".mcp.json", "mcp.json", *(entry for entry in declared if isinstance(entry, str))]
    tables = [*declared, *(_data(plugin.root / name) for name in files)]
    return {name for table in tables for name in table_at(table, "mcpServers") or table_at(table)}


def _data(path: Path) -> object:
    try:
        document = read_json(path)
    except DocumentError:
        return None
    return document and document.data


def hook_tables(loader: Loader, plugin: Plugin, version: Version) -> Iterator[Path | tuple[Document, KeyPath]]:
    """Each hooks file of the plugin, or the place in its manifest where hooks stand inline."""
    if not loader.has_time_for(plugin.root):
        return
    if portable := _portable_manifest(plugin.root):
        if loader.admits(portable.path, portable.data, portable.text):
            yield from _portable_tables(loader, plugin, portable, version)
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
    yield from _declared_tables(loader, plugin, manifest, ("hooks",)) or [plugin.root / DEFAULT_HOOKS]


def _declared_tables(
    loader: Loader, plugin: Plugin, manifest: Document, at: KeyPath
) -> list[Path | tuple[Document, KeyPath]]:
    declared = dig(manifest.data, *at)
    entries: dict[KeyPath, object] = {at: declared} if declared is not None else {}
    if isinstance(declared, list):
        entries = {(*at, index): entry for index, entry in enumerate(declared)}
    return [table for keys, entry in entries.items() if (table := _declared(loader, plugin, manifest, keys, entry))]


def _declared(
    loader: Loader, plugin: Plugin, manifest: Document, keys: KeyPath, entry: object
) -> Path | tuple[Document, KeyPath] | None:
    if isinstance(entry, dict) and entry.keys() - {"description", "hooks"}:
        problem, advice = "inline hooks need the layout of a hooks file", 'Write "hooks": {"hooks": {...}}.'
        _invalid(loader, plugin, manifest.path, manifest.line(*keys), problem, advice)
        return None
    if isinstance(entry, dict):
        return manifest, (*keys, "hooks")
    if entry == DEFAULT_HOOKS and keys[0] == "hooks":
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
