"""Which hooks Claude Code would load if it started here."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from tt_hooks.documents import DocumentError, dig, read_json, table_at
from tt_hooks.findings import Fix, Id, Status
from tt_hooks.hosts.claude import dependencies, handlers, plugins, rules, skills
from tt_hooks.hosts.claude.rules import FOLDER_PLUGINS_SINCE, NAME
from tt_hooks.hosts.claude.settings import Layers, policy_files, settings_files, switches
from tt_hooks.hosts.claude.sources import SourceLoader
from tt_hooks.hosts.model import LoadedHooks, Plugin, RegisteredHook, Scope, Source
from tt_hooks.runtime import paths
from tt_hooks.runtime.hosts import claude_projects, claude_state
from tt_hooks.runtime.project import full_path

_LOOK_ALIKES = ("hooks.json", "hooks/hooks.json", "config.json", "setting.json")
STATE_SIZE_LIMIT = claude_projects.MAX_BYTES


class ClaudeLoader(SourceLoader):
    def load(self) -> LoadedHooks:
        layers = self.load_settings(settings_files(self._environment, self._folder, self._version))
        for source in layers.sources:
            variables = {name: str(value) for name, value in table_at(source.document.data, "env").items()}
            self.loaded.variables |= variables
            self.loaded.own_variables |= {} if source.from_project else variables
        self._load_plugins(layers)
        folders = {self._environment.cwd / ".claude": Scope.PROJECT, self._folder: Scope.USER}
        for folder, scope in folders.items():
            for file, name in (*skills.skills_in(folder), *skills.commands_and_agents_in(folder)):
                self._load_front_matter(file, name, scope)
        origins = plugins.marketplace_origins(self._folder, layers)
        for costs, finding in switches(layers, origins, self._environment.variables, self._version):
            self.switch_off(filter(costs, self.loaded.hooks), finding)
        self._cap_session_end()
        self._merge_equal_hooks()
        self._check_handlers(layers)
        self._apply_project_trust()
        self._check_unread_files()
        return self.loaded

    def load_alone(self, plugin: Plugin) -> LoadedHooks:
        self.loaded.plugins.append(plugin)
        self.load_plugin(plugin)
        self._cap_session_end()
        self._merge_equal_hooks()
        self._check_handlers(Layers([]))
        return self.loaded

    def load_settings(self, files: Mapping[Path, Scope]) -> Layers:
        sources = []
        for path, scope in files.items():
            stops = scope is Scope.MANAGED and self._version >= rules.BAD_POLICY_STOPS_SINCE
            document = self.read(path, "Claude Code refuses to start" if stops else None)
            if document and self._load_file(source := Source(NAME, scope, document)):
                sources.append(source)
        self.loaded.settings += sources
        return Layers(sources)

    def _load_plugins(self, layers: Layers) -> None:
        winners: dict[str, Plugin] = {}
        for plugin, listing in list(plugins.marketplace_plugins(self, self._folder, layers, self._environment)):
            winners[plugin.id.partition("@")[0]] = plugin
            self.loaded.plugins.append(plugin)
            if listing:
                self._load_listed_plugin(plugin, listing)
            else:
                self.load_plugin(plugin)
        for plugin in (
            *plugins.folder_plugins(self._folder, self._folder / "skills", from_project=False),
            *plugins.folder_plugins(self._folder, self._environment.cwd / ".claude" / "skills", from_project=True),
        ):
            if winners.setdefault(plugin.id.partition("@")[0], plugin) is plugin:
                self._load_folder_plugin(plugin, layers)
        for plugin, finding in dependencies.unmet(self):
            self.switch_off((hook for hook in self.loaded.hooks if hook.source.plugin == plugin), finding)

    def _load_folder_plugin(self, plugin: Plugin, layers: Layers) -> None:
        hooks = self.load_plugin(plugin)
        source = layers.decider("enabledPlugins", plugin.id)
        manifest = plugins.manifest_of(plugin) if self._version >= rules.DEFAULT_ENABLED_BY else None
        if not source and manifest and dig(manifest.data, "defaultEnabled") is False:
            message = f"Plugin {plugin.id} is off by default, so its hooks are silent."
            keys, fix = ("defaultEnabled",), Fix("Enable it under /plugin.")
            finding = Source(NAME, Scope.PLUGIN, manifest).finding(Id.HOOKS_DISABLED, Status.WARN, keys, message, fix)
            self.switch_off(hooks, finding)
        elif layers.value("enabledPlugins", plugin.id) is not False:
            self.loaded.plugins.append(plugin)
        if hooks and self._version < FOLDER_PLUGINS_SINCE:
            message = f"Claude Code {self._version} silently skips plugins in the skills folder."
            fix = Fix(f"Update it to {FOLDER_PLUGINS_SINCE} or later.")
            self.switch_off(hooks, replace(hooks[0].finding(Id.FILE_NOT_READ, Status.FAIL, message, fix), keys=()))
        elif source and layers.value("enabledPlugins", plugin.id) is False:
            message, fix = f"Plugin {plugin.id} is disabled, so its hooks are silent.", Fix("Enable it under /plugin.")
            self.switch_off(
                hooks, source.finding(Id.HOOKS_DISABLED, Status.WARN, ("enabledPlugins", plugin.id), message, fix)
            )

    def _check_handlers(self, layers: Layers) -> None:
        """These stay loaded: Claude Code lists them, and fails only when their turn comes."""
        for hook in self.loaded.hooks:
            if hook.command is None and not hook.dropped_by:
                self.loaded.findings += handlers.faults(hook, layers, self.events, lambda: self._servers)

    @cached_property
    def _servers(self) -> set[str]:
        environment = self._environment
        files = [folder / ".mcp.json" for folder in (environment.cwd, *environment.cwd.parents)]
        files += [self._state_file, policy_files(environment)[0].with_name("managed-mcp.json")]
        files += [plugin.root / name for plugin in self.loaded.plugins for name in (".mcp.json", plugins.MANIFEST)]
        names: set[str] = set()
        for file in files:
            with suppress(DocumentError):
                document = read_json(file, STATE_SIZE_LIMIT)
                data = document and document.data
                here = (
                    dig(data, "projects", Path(folder).as_posix())
                    for folder in (environment.cwd, environment.project.main)
                )
                names.update(*(table_at(table, "mcpServers") for table in (data, *here)))
        return names

    def _cap_session_end(self) -> None:
        variables = {**self._environment.variables, **self.loaded.variables}
        raised = variables.get("CLAUDE_CODE_SESSIONEND_HOOKS_TIMEOUT_MS", "")
        ending = [hook for hook in self.loaded.hooks if hook.event == "SessionEnd" and not hook.dropped_by]
        # They share one budget, which only a hook in settings can raise.
        asked = (min(hook.timeout, rules.SESSION_END_CAP) for hook in ending if not hook.source.plugin)
        budget = (raised.isdecimal() and int(raised) / 1000) or max([rules.SESSION_END_SECONDS, *asked])
        for hook in ending:
            if not hook.handler.get("async"):
                hook.timeout = min(hook.handler.get("timeout", budget), budget)

    def _merge_equal_hooks(self) -> None:
        """Equal handlers run once across all settings files, and once within each plugin."""
        first: dict[object, RegisteredHook] = {}
        for hook in self.loaded.hooks:
            if not (hook.dropped_by or hook.source.within):
                identity = (hook.source.plugin, hook.event, hook.text, hook.condition, hook.shell)
                if first.setdefault(identity, hook) is not hook:
                    hook.merged_into = first[identity]

    def _apply_project_trust(self) -> None:
        environment = self._environment
        try:
            state = read_json(self._state_file, STATE_SIZE_LIMIT)
        except DocumentError:
            state = None
        here = paths.real(full_path(str(environment.cwd)))
        self.loaded.project_trusted = claude_state.trusts_folder(str(self._state_file), here, environment.project)
        waiting = [hook for hook in self.loaded.hooks if hook.source.from_project and not hook.dropped_by]
        if waiting and not self.loaded.project_trusted:
            for hook in waiting:
                hook.distrusted_by = Id.PROJECT_UNTRUSTED
            message = "This project's hooks are loaded, but wait until you trust the folder; `claude -p` does not wait."
            fix = Fix("Read this project's hooks, then start Claude Code here and accept its trust dialog.")
            self.loaded.findings.append(waiting[0].finding(Id.PROJECT_UNTRUSTED, Status.WARN, message, fix))
        if state and table_at(state.data, "hooks"):
            self.check_unread(state.path, "this file holds its state, not settings", self._move_to(self._folder))

    @property
    def _state_file(self) -> Path:
        is_moved = self._environment.variables.get("CLAUDE_CONFIG_DIR")
        return (self._folder if is_moved else self._environment.home) / ".claude.json"

    def _check_unread_files(self) -> None:
        environment, usual = self._environment, self._environment.home / ".claude"
        if os.path.realpath(usual) != os.path.realpath(self._folder):
            why = f"CLAUDE_CONFIG_DIR points to {self._folder}"
            self.check_unread(usual / "settings.json", why, self._move_to(self._folder), Status.WARN)
        why = "local settings count only in a project"
        self.check_unread(self._folder / "settings.local.json", why, self._move_to(self._folder))
        for above in environment.folders_from_root[:-1]:
            why = "it takes project settings only from the folder where it starts"
            self.check_unread(
                above / ".claude" / "settings.json", why, Fix(f"Start Claude Code in {above}."), Status.WARN
            )
        for folder in (self._folder, environment.cwd / ".claude"):
            for name in _LOOK_ALIKES:
                self.check_unread(
                    folder / name, "outside a plugin it looks only in settings files", self._move_to(folder)
                )

    @staticmethod
    def _move_to(folder: Path) -> Fix:
        return Fix(f"Move them to {folder / 'settings.json'}.")
