"""Codex has a switch for each hook, beside the record of its review."""

from pathlib import Path

from tt_hooks.hosts.codex.trust import STATE_KEYS, key_of
from tt_hooks.hosts.model import Plugin, RegisteredHook, Scope
from tt_hooks.hosts.switches import Switch, Switches


class CodexSwitches(Switches):
    def __init__(self, config_file: Path) -> None:
        self._config_file = config_file

    def of_hook(self, hook: RegisteredHook) -> Switch | None:
        is_in_a_group = hook.keys[-2] == "hooks"
        if hook.source.scope is Scope.MANAGED or not is_in_a_group:
            return None
        return Switch(self._config_file, (*STATE_KEYS, key_of(hook), "enabled"))

    def how_to_remove(self, plugin: Plugin) -> str:
        return f"`codex plugin remove {plugin.id}` removes the whole plugin."
