"""Gemini CLI has a list of disabled hooks, by name. In the user's settings it holds for every project."""

from collections.abc import Callable
from pathlib import Path

from tt_hooks.hosts.gemini.rules import SETTINGS
from tt_hooks.hosts.gemini.settings import DISABLED, listed_as
from tt_hooks.hosts.model import LoadedHooks, Plugin, RegisteredHook, Scope
from tt_hooks.hosts.switches import Listed, Switch, Switches, is_off_in


class GeminiSwitches(Switches):
    def __init__(self, folder: Path, cwd: Path, loaded: Callable[[], LoadedHooks]) -> None:
        self._folder, self._cwd, self._loaded = folder, cwd, loaded

    def of_hook(self, hook: RegisteredHook) -> Switch | None:
        """A name on that list also stops its namesakes, so tt adds only the hooks of extensions."""
        name, loaded = listed_as(hook, self._cwd), self._loaded()
        keys = (*DISABLED, Listed(name))
        for layer in loaded.settings:
            if layer.scope is not Scope.MANAGED and is_off_in(layer.document.data, keys):
                return Switch(layer.path, keys)
        is_alone = [listed_as(other, self._cwd) for other in loaded.hooks].count(name) == 1
        # In the settings a `$` would be rewritten, and then name nothing.
        if hook.source.plugin and name and is_alone and "$" not in name:
            return Switch(self._folder / SETTINGS, keys)
        return None

    def how_to_remove(self, plugin: Plugin) -> str:
        return f"`gemini extensions disable {plugin.id}` switches off the whole extension, and `uninstall` removes it."
