"""What Claude Code's settings and plugins start besides hooks."""

from collections.abc import Iterator
from pathlib import Path

from tt_hooks.documents import KeyPath
from tt_hooks.environment import Environment
from tt_hooks.hosts.claude import plugins
from tt_hooks.hosts.claude.rules import NAME
from tt_hooks.hosts.claude.settings import Layers, policy_files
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
from tt_hooks.runtime.hosts import claude_projects

_HELPERS = (
    "apiKeyHelper",
    "awsAuthRefresh",
    "awsCredentialExport",
    "gcpAuthRefresh",
    "otelHeadersHelper",
    "proxyAuthHelper",
)
_SETTINGS: dict[KeyPath, Purpose] = {
    ("statusLine", "command"): Purpose.STATUS_LINE,
    ("subagentStatusLine", "command"): Purpose.STATUS_LINE,
    ("fileSuggestion", "command"): Purpose.HELPER,
    ("env", "CLAUDE_CODE_SHELL_PREFIX"): Purpose.HELPER,
    **{(name,): Purpose.HELPER for name in _HELPERS},
}
_MCP, _LSP, _HEADERS = "mcpServers", "lspServers", "headersHelper"


def in_settings(loaded: LoadedHooks) -> list[OtherCommand]:
    commands = [
        command
        for source in loaded.settings
        for keys, purpose in _SETTINGS.items()
        for command in command_at(source, keys, str(keys[-1] if keys[0] == "env" else keys[0]), purpose)
    ]
    mark_hidden(commands)
    layers = Layers(loaded.settings)
    is_managed_only = layers.only([Scope.MANAGED]).value("allowManagedHooksOnly") is True
    for command in commands:
        is_switched_off = is_managed_only or layers.value("disableAllHooks") is True
        if command.purpose is Purpose.STATUS_LINE and is_switched_off and command.source.scope is not Scope.MANAGED:
            command.unused = "hooks are switched off, and it with them"
    return _with_trust(commands, loaded)


def servers(environment: Environment, folder: Path, loaded: LoadedHooks) -> list[OtherCommand]:
    is_moved = environment.variables.get("CLAUDE_CONFIG_DIR")
    state = readable_json((folder if is_moved else environment.home) / ".claude.json", claude_projects.MAX_BYTES)
    commands = list(servers_in(Source(NAME, Scope.USER, state), (_MCP,), _MCP, _HEADERS)) if state else []
    for above in (*reversed(environment.cwd.parents), environment.cwd):
        commands += _in_file(above / ".mcp.json", Scope.PROJECT)
    refused = [Layers([source]).value("disabledMcpjsonServers") for source in loaded.settings]
    for command in commands:
        if command.source.from_project and any(isinstance(names, list) and command.label in names for names in refused):
            command.unused = DISABLED
    if state:
        # These are the user's own, though only for this project.
        for project in dict.fromkeys([Path(environment.project.main), environment.cwd]):
            keys = ("projects", project.as_posix(), _MCP)
            commands += servers_in(Source(NAME, Scope.USER, state), keys, _MCP, _HEADERS)
    commands += _in_file(policy_files(environment)[0].with_name("managed-mcp.json"), Scope.MANAGED)
    mark_hidden(commands)
    commands += (command for plugin in loaded.plugins for command in _in_plugin(plugin))
    return _with_trust(commands, loaded)


def _in_file(path: Path, scope: Scope) -> Iterator[OtherCommand]:
    if document := readable_json(path):
        yield from servers_in(Source(NAME, scope, document), (_MCP,), _MCP, _HEADERS)


def _in_plugin(plugin: Plugin) -> Iterator[OtherCommand]:
    manifest = readable_json(plugin.root / plugins.MANIFEST)
    for setting, file in ((_MCP, ".mcp.json"), (_LSP, ".lsp.json")):
        for document, keys in plugin_tables(plugin, manifest, setting, file):
            yield from servers_in(Source(NAME, Scope.PLUGIN, document, plugin=plugin), keys, setting, _HEADERS)
    monitors = readable_json(plugin.root / "monitors" / "monitors.json")
    if monitors and isinstance(monitors.data, list):
        source = Source(NAME, Scope.PLUGIN, monitors, plugin=plugin)
        for index in range(len(monitors.data)):
            yield from command_at(source, (index, "command"), "monitors", Purpose.HELPER)


def _with_trust(commands: list[OtherCommand], loaded: LoadedHooks) -> list[OtherCommand]:
    for command in commands:
        if command.active and command.source.from_project and not loaded.project_trusted:
            command.unused = f"{UNTRUSTED}; `claude -p` does not ask"
    return commands
