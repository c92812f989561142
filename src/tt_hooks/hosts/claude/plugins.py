"""Finds Claude Code's plugins and their hook files."""

import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from tt_hooks.documents import Document, DocumentError, KeyPath, dig, read_json, table_at
from tt_hooks.findings import Fix, Status
from tt_hooks.hosts.claude.layers import Layers
from tt_hooks.hosts.claude.switches import FOLDER_MARKETPLACE
from tt_hooks.hosts.loading import Loader
from tt_hooks.hosts.model import Plugin, Source

MANIFEST = ".claude-plugin/plugin.json"
DEFAULT_HOOKS = "hooks/hooks.json"


def marketplace_plugins(loader: Loader, folder: Path, layers: Layers) -> Iterator[Plugin]:
    installed = table_at(_data(folder / "plugins" / "installed_plugins.json"), "plugins")
    known = _data(folder / "plugins" / "known_marketplaces.json")
    for id in dict.fromkeys(id for source in layers.sources for id in table_at(source.document.data, "enabledPlugins")):
        name, _, marketplace = id.partition("@")
        enabler = layers.decider("enabledPlugins", id)
        if not enabler or not layers.value("enabledPlugins", id) or marketplace in (FOLDER_MARKETPLACE, "builtin"):
            continue
        origin = dig(known, marketplace, "source") or layers.value("extraKnownMarketplaces", marketplace, "source")
        cached = dig(installed, id, 0, "installPath")
        root = Path(cached) if isinstance(cached, str) else None
        if dig(origin, "source") == "directory":
            root = _in_place(Path(str(dig(origin, "path"))), name) or root
        if root and os.path.isdir(root):
            yield _plugin(folder, id, root, enabler.from_project)
        elif root:
            _missing(loader, enabler, id, root)


def folder_plugins(folder: Path, skills: Path, from_project: bool) -> Iterator[Plugin]:
    for manifest in sorted(skills.glob(f"*/{MANIFEST}")):
        root = manifest.parent.parent
        yield _plugin(folder, f"{dig(_data(manifest), 'name') or root.name}@{FOLDER_MARKETPLACE}", root, from_project)


def hook_tables(loader: Loader, plugin: Plugin) -> list[Path | tuple[Document, KeyPath]]:
    """Each hooks file of the plugin, or the place in its manifest where hooks stand inline."""
    tables: list[Path | tuple[Document, KeyPath]] = [plugin.root / DEFAULT_HOOKS]
    try:
        manifest = read_json(plugin.root / MANIFEST)
        if manifest:
            _check_name(manifest)
            tables += _declared(manifest, plugin.root)
    except DocumentError as error:
        message = f"Claude Code silently loads no hook from plugin {plugin.id}: {error.reason}."
        fix = Fix(error.hint or "Correct the manifest.")
        loader.report("plugin-manifest-invalid", Status.FAIL, error.file, error.line or 1, message, fix)
        return []
    return list(dict.fromkeys(tables))


def _check_name(manifest: Document) -> None:
    name = dig(manifest.data, "name")
    if not isinstance(name, str) or not name or " " in name:
        raise DocumentError(
            "its manifest needs a `name` without spaces", file=manifest.path, line=manifest.line("name")
        )


def _declared(manifest: Document, root: Path) -> Iterator[Path | tuple[Document, KeyPath]]:
    declared = dig(manifest.data, "hooks")
    entries: dict[KeyPath, Any] = {("hooks",): declared} if declared is not None else {}
    if isinstance(declared, list):
        entries = {("hooks", index): entry for index, entry in enumerate(declared)}
    for keys, entry in entries.items():
        line = manifest.line(*keys)
        if isinstance(entry, dict):
            yield manifest, keys
        elif not isinstance(entry, str) or not entry.startswith("./") or ".." in PurePosixPath(entry).parts:
            reason = "`hooks` must be a path inside the plugin that starts with ./"
            raise DocumentError(reason, file=manifest.path, line=line, hint="Start the path with ./.")
        elif not os.path.lexists(root / entry):
            raise DocumentError(f"{entry} does not exist", file=manifest.path, line=line, hint="Correct the path.")
        else:
            yield root / entry


def _in_place(marketplace: Path, name: str) -> Path | None:
    """A plugin from a local marketplace runs from its source, although it is also cached."""
    catalogue = marketplace / ".claude-plugin" / "marketplace.json"
    if not os.path.exists(catalogue):
        return catalogue
    entries = dig(_data(catalogue), "plugins")
    for entry in entries if isinstance(entries, list) else ():
        if dig(entry, "name") == name and isinstance(dig(entry, "source"), str):
            return marketplace / str(entry["source"])
    return None


def _missing(loader: Loader, enabler: Source, id: str, gone: Path) -> None:
    message = f"Plugin {id} is enabled but {gone} is gone, so any hooks in it are silent."
    fix = Fix("Add its marketplace and install it again, or disable the plugin.")
    loader.report_at("plugin-missing", Status.FAIL, enabler.document, ("enabledPlugins", id), message, fix)


def _plugin(folder: Path, id: str, root: Path, from_project: bool) -> Plugin:
    return Plugin(id, root, folder / "plugins" / "data" / re.sub(r"[^\w-]", "-", id), from_project)


def _data(path: Path) -> Any:
    """Claude Code's own bookkeeping: when it is unreadable, the host too carries on as if it were absent."""
    try:
        document = read_json(path)
    except DocumentError:
        return None
    return document and document.data
