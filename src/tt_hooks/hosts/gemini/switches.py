"""Gemini CLI has no switch that is true or false, so tt keeps a hook of the settings while it is off."""

from tt_hooks.hosts.model import Plugin
from tt_hooks.hosts.switches import Switches


class GeminiSwitches(Switches):
    def how_to_remove(self, plugin: Plugin) -> str:
        return f"`gemini extensions uninstall {plugin.id}` removes the whole extension."
