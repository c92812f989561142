"""Claude Code has a switch for each plugin, and none for a hook."""

from collections.abc import Callable, Mapping
from pathlib import Path

from tt_hooks.errors import TtError
from tt_hooks.hosts.claude.settings import FOLDER_MARKETPLACE, Layers
from tt_hooks.hosts.model import Plugin, Scope
from tt_hooks.hosts.switches import Switch, Switches


class ClaudeSwitches(Switches):
    def __init__(self, files: Mapping[Path, Scope], load: Callable[[Mapping[Path, Scope]], Layers]) -> None:
        self._files = files
        self._load = load

    def of_plugin(self, plugin: Plugin) -> Switch:
        keys = ("enabledPlugins", plugin.id)
        decider = self._load(self._files).decider(*keys)
        if decider and decider.scope is Scope.MANAGED:
            reason = f"policy decides whether the plugin {plugin.id} is on"
            raise TtError(reason, file=decider.path, hint="Ask whoever manages this machine.")
        if decider and decider.scope is not Scope.PROJECT:
            return Switch(decider.path, keys)
        # Local settings outrank the project's, and are not shared.
        scope = Scope.LOCAL if decider or plugin.from_project else Scope.USER
        return Switch(next(path for path, its_scope in self._files.items() if its_scope is scope), keys)

    def how_to_remove(self, plugin: Plugin) -> str:
        if plugin.id.endswith(f"@{FOLDER_MARKETPLACE}"):
            return f"Deleting {plugin.root} removes the whole plugin."
        return f"`claude plugin uninstall {plugin.id}` removes the whole plugin."
