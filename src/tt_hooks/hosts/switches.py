"""The settings with which a host lets its user switch hooks off."""

from pathlib import Path
from typing import Any, NamedTuple

from tt_hooks.documents import KeyPath, dig
from tt_hooks.hosts.model import Plugin, RegisteredHook


class Listed(str):
    """As the last of a switch's keys: a name that is on the list there while its hooks are off."""


class Switch(NamedTuple):
    """A setting that is false while its hooks are off, or a place on a list."""

    file: Path
    keys: KeyPath


def is_off_in(data: Any, keys: KeyPath) -> bool:
    if isinstance(keys[-1], Listed):
        names = dig(data, *keys[:-1])
        return isinstance(names, list) and keys[-1] in names
    return dig(data, *keys) is False


class Switches:
    """A host overrides those that it has. Where it has none, tt takes the hook out of its file and keeps it."""

    def of_hook(self, hook: RegisteredHook) -> Switch | None:
        return None

    def of_plugin(self, plugin: Plugin) -> Switch | None:
        """It takes all else that the plugin brings with it. Raises TtError where policy decides."""
        return None

    def how_to_remove(self, plugin: Plugin) -> str:
        return f"Uninstall the plugin {plugin.id}."
