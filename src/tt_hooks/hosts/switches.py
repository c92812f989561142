"""The settings with which a host lets its user switch hooks off."""

from pathlib import Path
from typing import NamedTuple

from tt_hooks.documents import KeyPath
from tt_hooks.hosts.model import Plugin, RegisteredHook


class Switch(NamedTuple):
    """A setting that is false while its hooks are off."""

    file: Path
    keys: KeyPath


class Switches:
    """A host overrides those that it has. Where it has none, tt takes the hook out of its file and keeps it."""

    def of_hook(self, hook: RegisteredHook) -> Switch | None:
        return None

    def of_plugin(self, plugin: Plugin) -> Switch | None:
        """It takes all else that the plugin brings with it. Raises TtError where policy decides."""
        return None

    def how_to_remove(self, plugin: Plugin) -> str:
        return f"Uninstall the plugin {plugin.id}."
