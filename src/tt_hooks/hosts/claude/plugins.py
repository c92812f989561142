"""Finds Claude Code's plugins and their hook files."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from packaging.version import Version

from tt_hooks.documents import Document, DocumentError, KeyPath, dig, read_json, table_at
from tt_hooks.environment import Environment
from tt_hooks.findings import Fix, Id, Status
from tt_hooks.hosts.claude.rules import MANIFEST_BOM_SINCE
from tt_hooks.hosts.claude.settings import FOLDER_MARKETPLACE, Layers
from tt_hooks.hosts.claude.settings_schema import manifest_shape
from tt_hooks.hosts.limits import Deadline
from tt_hooks.hosts.loading import Loader
from tt_hooks.hosts.model import Plugin, Source

MARKETPLACE = ".claude-plugin/marketplace.json"
_COMPONENTS = {"hooks", "skills", "commands", "agents"}


class Listing(NamedTuple):
    catalogue: Document
    keys: KeyPath
    runs_in_place: bool

    @property
    def entry(self) -> dict[str, Any]:
        return table_at(self.catalogue.data, *self.keys)

    @property
    def takes_the_manifests_place(self) -> bool:
        return self.entry.get("strict") is False and not _COMPONENTS.isdisjoint(self.entry)


def _read_listings(marketplace: Path, runs_in_place: bool) -> dict[str, Listing] | None:
    """By name; None where there is no catalogue to go by."""
    try:
        catalogue = read_json(marketplace / MARKETPLACE)
    except DocumentError:
        return None
    entries = dig(catalogue and catalogue.data, "plugins")
    if catalogue is None or not isinstance(entries, list):
        return None
    # Of two entries with one name, the first counts.
    named = reversed([(str(dig(entry, "name")), index) for index, entry in enumerate(entries)])
    return {name: Listing(catalogue, ("plugins", index), runs_in_place) for name, index in named}


MANIFEST = ".claude-plugin/plugin.json"
DEFAULT_HOOKS = "hooks/hooks.json"
_LONGEST_NAME = 255


def marketplace_plugins(
    loader: Loader, folder: Path, layers: Layers, environment: Environment
) -> Iterator[tuple[Plugin, Listing | None]]:
    listings_in = lru_cache(8)(_read_listings)
    installed = table_at(_data(folder / "plugins" / "installed_plugins.json"), "plugins")
    known, origins = _known_marketplaces(folder), marketplace_origins(folder, layers)
    for id in dict.fromkeys(id for source in layers.sources for id in table_at(source.document.data, "enabledPlugins")):
        name, _, marketplace = id.partition("@")
        enabler = layers.decider("enabledPlugins", id)
        if not enabler or marketplace in (FOLDER_MARKETPLACE, "builtin"):
            continue
        if not loader.has_time_for(enabler.path):
            return
        origin, switch = origins.get(marketplace), layers.value("enabledPlugins", id)
        if isinstance(switch, list):
            message = f"Claude Code silently leaves plugin {id} off: its entry is a list, not `true`."
            keys = ("enabledPlugins", id)
            loader.report_at(Id.HOOKS_DISABLED, Status.WARN, enabler.document, keys, message, Fix("Write `true`."))
        if switch is not True:
            continue
        cached = dig(_install_for(installed.get(id), environment), "installPath")
        root = Path(cached) if isinstance(cached, str) else None
        is_local = dig(origin, "source") == "directory"
        place = dig(origin, "path") if is_local else dig(known, marketplace, "installLocation")
        listings = listings_in(Path(place), is_local) if isinstance(place, str) else None
        listing = listings.get(name) if listings else None
        if is_local:
            root = _in_place(Path(str(place)), listing) or root
        if root is None:
            _never_installed(loader, enabler, id)
        elif not os.path.isdir(root):
            _missing(loader, enabler, id, root)
        elif origin is None:
            _missing(loader, enabler, id, f"its marketplace {marketplace}")
        elif listings is not None and listing is None:
            # A cached plugin loads only while its marketplace lists it.
            _missing(loader, enabler, id, f"its entry in marketplace {marketplace}")
        else:
            yield _plugin(folder, id, root, enabler.from_project), listing


def marketplace_origins(folder: Path, layers: Layers) -> dict[str, Any]:
    """Each marketplace's source, by its name."""
    tables = [table_at(source.document.data, "extraKnownMarketplaces") for source in layers.sources]
    entries = (entry for table in (*tables, _known_marketplaces(folder)) for entry in table.items())
    return {name: origin for name, entry in entries if (origin := dig(entry, "source"))}


def _known_marketplaces(folder: Path) -> dict[str, Any]:
    return table_at(_data(folder / "plugins" / "known_marketplaces.json"))


def manifest_of(plugin: Plugin) -> Document | None:
    try:
        return read_json(plugin.root / MANIFEST)
    except DocumentError:
        return None


def manifest_in(root: Path) -> Path | None:
    """In a marketplace a plugin needs no manifest, so hooks that no other host's manifest claims make one too."""
    is_claimed = any(root.glob(".*-plugin/plugin.json")) or os.path.lexists(root / "plugin.json")
    is_bare = not is_claimed and os.path.lexists(root / DEFAULT_HOOKS)
    return root / MANIFEST if is_bare or os.path.lexists(root / MANIFEST) else None


def folder_plugins(folder: Path, skills: Path, from_project: bool) -> Iterator[Plugin]:
    deadline = Deadline()
    for manifest in sorted(skills.glob(f"*/{MANIFEST}")):
        root = manifest.parent.parent
        name = None if deadline.has_passed else dig(_data(manifest), "name")
        yield _plugin(folder, f"{str(name or root.name)[:_LONGEST_NAME]}@{FOLDER_MARKETPLACE}", root, from_project)


def hook_tables(loader: Loader, plugin: Plugin, version: Version) -> list[Path | tuple[Document, KeyPath]]:
    """Each hooks file of the plugin, or the place in its manifest where hooks stand inline."""
    tables: list[Path | tuple[Document, KeyPath]] = [plugin.root / DEFAULT_HOOKS]
    try:
        manifest = loader.read_within_limits(plugin.root / MANIFEST)
        if manifest:
            _check(manifest, version)
            tables += _declared(loader, manifest, plugin)
    except DocumentError as error:
        message = f"Claude Code silently loads no hook from plugin {plugin.id}: {error.reason}."
        fix = Fix(error.hint or "Correct the manifest.")
        loader.report(Id.PLUGIN_MANIFEST_INVALID, Status.FAIL, error.file, error.line or 1, message, fix)
        return []
    return list(dict.fromkeys(tables))


def _check(manifest: Document, version: Version) -> None:
    if manifest.encoding != "utf-8" or (manifest.has_bom and version < MANIFEST_BOM_SINCE):
        hint = "Save it as UTF-8 without a BOM."
        raise DocumentError("its manifest starts with a byte order mark", file=manifest.path, hint=hint)
    for mistake in manifest_shape(version).mistakes(manifest.data):
        raise DocumentError(mistake.problem, file=manifest.path, line=manifest.line(*mistake.keys), hint=mistake.advice)


def _declared(loader: Loader, manifest: Document, plugin: Plugin) -> Iterator[Path | tuple[Document, KeyPath]]:
    declared = dig(manifest.data, "hooks")
    entries: dict[KeyPath, Any] = {("hooks",): declared} if declared is not None else {}
    if isinstance(declared, list):
        entries = {("hooks", index): entry for index, entry in enumerate(declared)}
    for keys, entry in entries.items():
        if isinstance(entry, dict):
            yield manifest, keys
            continue
        inside = os.path.normpath(entry)
        if not inside.startswith("..") and os.path.lexists(plugin.root / inside):
            yield plugin.root / inside
        else:
            message = f"Claude Code silently skips hooks of plugin {plugin.id}: {entry} is not a file inside it."
            loader.report_at(Id.PLUGIN_MANIFEST_INVALID, Status.FAIL, manifest, keys, message, Fix("Correct the path."))


def _in_place(marketplace: Path, listing: Listing | None) -> Path | None:
    """A plugin from a local marketplace runs from its source, although it is also cached."""
    if not os.path.exists(marketplace / MARKETPLACE):
        return marketplace / MARKETPLACE
    source = listing and listing.entry.get("source")
    if not (listing and isinstance(source, str)):
        return None
    below = dig(listing.catalogue.data, "metadata", "pluginRoot")
    is_bare_name = isinstance(below, str) and "/" not in source and source != "."
    return marketplace / below / source if is_bare_name else marketplace / source


def _install_for(records: Any, environment: Environment) -> Any:
    """A plugin that was installed for another project only is adopted here, from the second session on."""
    records = records if isinstance(records, list) else [records]
    here = (None, str(environment.cwd), environment.project.main)
    return next((record for record in records if dig(record, "projectPath") in here), dig(records, 0))


def _never_installed(loader: Loader, enabler: Source, id: str) -> None:
    """A repository may enable plugins that not everyone has."""
    message = f"Plugin {id} is enabled but not installed, so any hooks in it are silent."
    status, fix = Status.INFO if enabler.from_project else Status.WARN, Fix("Install it under /plugin, or disable it.")
    loader.report_at(Id.PLUGIN_MISSING, status, enabler.document, ("enabledPlugins", id), message, fix)


def _missing(loader: Loader, enabler: Source, id: str, gone: Path | str) -> None:
    message = f"Plugin {id} is enabled but {gone} is gone, so any hooks in it are silent."
    fix = Fix("Add its marketplace and install it again, or disable the plugin.")
    loader.report_at(Id.PLUGIN_MISSING, Status.FAIL, enabler.document, ("enabledPlugins", id), message, fix)


def _plugin(folder: Path, id: str, root: Path, from_project: bool) -> Plugin:
    return Plugin(id, root, folder / "plugins" / "data" / re.sub(r"[^\w-]", "-", id), from_project)


def _data(path: Path) -> Any:
    """Claude Code's own bookkeeping: when it is unreadable, the host too carries on as if it were absent."""
    try:
        document = read_json(path)
    except DocumentError:
        return None
    return document and document.data
