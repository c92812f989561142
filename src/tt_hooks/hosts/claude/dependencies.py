"""Plugins that Claude Code does not load because they need another one."""

from collections.abc import Iterator

from tt_hooks.documents import Document, KeyPath, dig
from tt_hooks.findings import Finding, Fix, Id, Status
from tt_hooks.hosts.claude.plugins import MANIFEST, manifest_of
from tt_hooks.hosts.claude.rules import NAME
from tt_hooks.hosts.claude.settings import FOLDER_MARKETPLACE
from tt_hooks.hosts.loading import Loader
from tt_hooks.hosts.model import Plugin, Scope, Source


def unmet(loader: Loader) -> Iterator[tuple[Plugin, Finding]]:
    """A plugin that is lost takes those that need it along."""
    loaded = loader.loaded
    invalid = {found.file for found in loaded.findings if found.id == Id.PLUGIN_MANIFEST_INVALID}
    with_hooks = {hook.source.plugin for hook in loaded.hooks}
    working = [plugin for plugin in loaded.plugins if plugin in with_hooks or plugin.root / MANIFEST not in invalid]
    needs = [
        (plugin, Source(NAME, Scope.PLUGIN, manifest), keys, needed)
        for plugin in working
        if loader.has_time_for(plugin.root) and (manifest := manifest_of(plugin))
        for keys, needed in _needs(plugin, manifest)
    ]
    while True:
        names = {name for plugin in working for name in (plugin.id, plugin.id.partition("@")[0])}
        lost = {}
        for plugin, source, keys, needed in needs:
            if plugin in working and needed not in names:
                message = f"Claude Code does not load plugin {plugin.id}: it needs {needed}, which is missing or off."
                fix = Fix(f"Install and enable {needed} under /plugin.")
                lost[plugin] = source.finding(Id.PLUGIN_MISSING, Status.FAIL, keys, message, fix)
        if not lost:
            return
        yield from lost.items()
        working = [plugin for plugin in working if plugin not in lost]


def _needs(plugin: Plugin, manifest: Document) -> Iterator[tuple[KeyPath, str]]:
    """The id of each plugin that it needs. In the skills folder a bare name stands for any marketplace."""
    own, listed = plugin.id.partition("@")[2], dig(manifest.data, "dependencies")
    for index, entry in enumerate(listed if isinstance(listed, list) else ()):
        if isinstance(entry, str):
            name, _, marketplace = entry.partition("@^")[0].partition("@")
        else:
            name, marketplace = str(dig(entry, "name")), dig(entry, "marketplace")
        marketplace = marketplace or (own if own != FOLDER_MARKETPLACE else "")
        if marketplace != "builtin":
            yield ("dependencies", index), f"{name}@{marketplace}" if marketplace else name
