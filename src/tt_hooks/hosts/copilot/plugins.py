"""The plugins that Copilot CLI has enabled, and where their hooks stand."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from tt_hooks.documents import Document, dig, table_at
from tt_hooks.findings import Fix, Id, Status
from tt_hooks.hosts.loading import Loader
from tt_hooks.hosts.model import Plugin, Source
from tt_hooks.hosts.switches import Switch, Switches
from tt_hooks.runtime.hosts import copilot_state

_MANIFEST_FOLDERS = (".plugin", ".", ".github/plugin", ".claude-plugin")
_ENABLED = "enabledPlugins"


class CopilotSwitches(Switches):
    def __init__(self, folder: Path) -> None:
        self._settings = folder / "settings.json"

    def of_plugin(self, plugin: Plugin) -> Switch | None:
        """A project's word outranks the user's, and a plugin without a marketplace has no such setting."""
        if plugin.from_project or "@" not in plugin.id:
            return None
        return Switch(self._settings, (_ENABLED, plugin.id))

    def how_to_remove(self, plugin: Plugin) -> str:
        return f"`copilot plugin uninstall {plugin.id}` removes the whole plugin."


def enabled(loader: Loader, folder: Path, root: Path, settings: Sequence[Source]) -> Iterator[Plugin]:
    deciding = {id: source for source in settings for id in table_at(source.document.data, _ENABLED)}
    installed = {}
    for record in copilot_state.state(str(folder)).sections("installedPlugins"):
        id = "@".join(filter(None, (record.text("name"), record.text("marketplace"))))
        installed[id] = Path(record.text("cache_path"))
        if id not in deciding and record.text("cache_path") and not record.is_false("enabled"):
            yield _plugin(folder, id, installed[id])
    for id, source in deciding.items():
        if dig(source.document.data, _ENABLED, id) is not True:
            continue
        place = _in_local_marketplace(loader, id, root, settings) or installed.get(id)
        if place and os.path.isdir(place):
            yield _plugin(folder, id, place)._replace(from_project=source.from_project)
        else:
            message = f"Plugin {id} is enabled, but tt did not find its files, so any hooks in it were not checked."
            fix = Fix("See whether `copilot plugin list` has it.")
            loader.report_at(Id.PLUGIN_MISSING, Status.INFO, source.document, (_ENABLED, id), message, fix)


def hooks_document(loader: Loader, plugin: Plugin) -> Document | None:
    manifest = _first(loader, [plugin.root / folder / "plugin.json" for folder in _MANIFEST_FOLDERS])
    named = dig(manifest and manifest.data, "hooks")
    if isinstance(named, dict):
        return manifest
    names = (named,) if isinstance(named, str) else ("hooks.json", "hooks/hooks.json")
    return _first(loader, [plugin.root / name for name in names])


def _plugin(folder: Path, id: str, root: Path) -> Plugin:
    name, _, marketplace = id.partition("@")
    return Plugin(id, root, folder / "plugin-data" / (marketplace or "_direct") / name)


def _in_local_marketplace(loader: Loader, id: str, root: Path, settings: Sequence[Source]) -> Path | None:
    """Such a plugin is loaded where it lies."""
    name, _, marketplace = id.partition("@")
    places = (dig(each.document.data, "extraKnownMarketplaces", marketplace, "source", "path") for each in settings)
    for place in reversed([root / place for place in places if isinstance(place, str)]):
        catalogue = _first(loader, [place / folder / "marketplace.json" for folder in _MANIFEST_FOLDERS])
        entries: Any = dig(catalogue and catalogue.data, "plugins")
        for entry in entries if isinstance(entries, list) else ():
            if dig(entry, "name") == name and isinstance(source := dig(entry, "source"), str):
                return Path(os.path.normpath(place / source))
    return None


def _first(loader: Loader, paths: Sequence[Path]) -> Document | None:
    return next((loader.read(path) for path in paths if os.path.lexists(path)), None)
