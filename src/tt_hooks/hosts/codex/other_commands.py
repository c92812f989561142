"""What Codex's config and plugins start besides hooks."""

from collections.abc import Iterator

from tt_hooks.documents import dig, table_at
from tt_hooks.hosts.codex import plugins
from tt_hooks.hosts.codex.rules import NAME
from tt_hooks.hosts.model import LoadedHooks, Plugin, Scope, Source
from tt_hooks.hosts.other_commands import (
    DISABLED,
    UNTRUSTED,
    OtherCommand,
    Purpose,
    command_at,
    mark_hidden,
    plugin_tables,
    readable_json,
    servers_in,
)


def in_settings(loaded: LoadedHooks) -> list[OtherCommand]:
    commands: list[OtherCommand] = []
    for source in loaded.settings:
        commands += command_at(source, ("notify",), "notify", Purpose.NOTIFY, has_shell=False)
        for name in table_at(source.document.data, "model_providers"):
            keys = ("model_providers", name, "auth", "command")
            commands += command_at(source, keys, "model_providers", Purpose.HELPER, name, has_shell=False)
    for command in commands:
        if command.source.from_project:
            command.unused = "Codex does not take this setting from a project"
    mark_hidden(commands)
    return commands


def servers(loaded: LoadedHooks) -> list[OtherCommand]:
    commands = [each for source in loaded.settings for each in servers_in(source, ("mcp_servers",), "mcp_servers")]
    counting = [source for source in loaded.settings if loaded.project_trusted or not source.from_project]
    for command in commands:
        switches = (dig(source.document.data, *command.keys[:-1], "enabled") for source in reversed(counting))
        if command.source not in counting:
            command.unused = UNTRUSTED
        elif next((switch for switch in switches if switch is not None), True) is False:
            command.unused = DISABLED
    mark_hidden(commands)
    return [*commands, *(command for plugin in loaded.plugins for command in _in_plugin(plugin))]


def _in_plugin(plugin: Plugin) -> Iterator[OtherCommand]:
    manifest = next(filter(None, (readable_json(plugin.root / name) for name in plugins.MANIFESTS)), None)
    for document, keys in plugin_tables(plugin, manifest, "mcpServers", ".mcp.json"):
        yield from servers_in(Source(NAME, Scope.PLUGIN, document, plugin=plugin), keys, "mcpServers")
