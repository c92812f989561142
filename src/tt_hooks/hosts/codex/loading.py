"""Which hooks Codex would load if it started here."""

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from packaging.version import Version

from tt_hooks.documents import Document, DocumentError, KeyPath, dig, table_at
from tt_hooks.environment import Environment
from tt_hooks.findings import Finding, Fix, Id, RenameKey, SimpleRepair, Status
from tt_hooks.hosts.codex import marketplace_policy, plugins
from tt_hooks.hosts.codex.config_schema import merged_mistakes
from tt_hooks.hosts.codex.formats import HOOKS
from tt_hooks.hosts.codex.rules import MATCHERS, NAME, PINS_PLUGIN_CONTENTS_SINCE, REFUSES_TO_START, REQUIREMENTS, TITLE
from tt_hooks.hosts.codex.schema import CodexSchemaCheck
from tt_hooks.hosts.codex.trust import STATE_KEYS, CodexTrust, command_here, effective_timeout, review
from tt_hooks.hosts.loading import Loader
from tt_hooks.hosts.model import EventRules, LoadedHooks, Plugin, Scope, Source
from tt_hooks.hosts.servers import unknown_server
from tt_hooks.runtime import paths
from tt_hooks.runtime.hosts import codex_state
from tt_hooks.runtime.project import full_path

_LOOK_ALIKES = ("hooks/hooks.json", "hook.json", "hooks.toml", "settings.json", "config.json")
_SCHEMA_KEYS = {"description", "hooks", "matcher", "type", "command", "commandWindows", "timeout", "async"}


def policy_folder(environment: Environment) -> Path:
    windows = codex_state.windows_policy_folder(environment.variables.get("PROGRAMDATA", ""))
    posix = codex_state.POSIX_POLICY_FOLDER
    return Path(environment.platform.pick(linux=posix, macos=posix, windows=windows))


class CodexLoader(Loader):
    host, title, hook_format = NAME, TITLE, HOOKS

    def __init__(
        self, environment: Environment, folder: Path, version: Version, events: Mapping[str, EventRules]
    ) -> None:
        super().__init__(environment, folder, version, events)
        self._configs: list[Document] = []
        """Lowest precedence first."""
        self._needed_to_start: set[Path] = set()

    def load(self, trust: CodexTrust) -> LoadedHooks:
        policy = policy_folder(self._environment)
        requirements = self._load_config(policy / REQUIREMENTS, Scope.MANAGED)
        self._load_folder(policy, Scope.MANAGED)
        user = self._load_folder(self._folder, Scope.USER)
        self._load_project()
        self._load_config(policy / "managed_config.toml", Scope.MANAGED)
        self._load_plugins()
        self._apply_switches(requirements)
        self._apply_marketplace_policy(requirements)
        self._check_settings()
        self._check_servers()
        self._check_unread_files()
        for found in self.loaded.findings:
            if found.file in self._needed_to_start and found.id in (Id.CONFIG_UNPARSEABLE, Id.CONFIG_REJECTED):
                self.drop(self.loaded.hooks, found.id)
        state = table_at(user and user.data, *STATE_KEYS)
        self.loaded.findings += review(self.loaded.hooks, state, trust, self._version >= PINS_PLUGIN_CONTENTS_SINCE)
        return self.loaded

    def load_plugin(self, plugin: Plugin) -> None:
        self.loaded.plugins.append(plugin)
        first_hook, first_finding = len(self.loaded.hooks), len(self.loaded.findings)
        tables = list(plugins.hook_tables(self, plugin, self._version))
        for table in tables:
            if isinstance(table, Path):
                self._load_hooks_file(table, Scope.PLUGIN, plugin)
            else:
                self._load_table(Source(NAME, Scope.PLUGIN, *table, plugin))
        # One malformed inline table voids them all, and the default file takes their place.
        inline = {table[0].path for table in tables if not isinstance(table, Path)}
        if any(
            found.id == Id.CONFIG_REJECTED and found.file in inline for found in self.loaded.findings[first_finding:]
        ):
            self.drop(self.loaded.hooks[first_hook:], Id.CONFIG_REJECTED)
            self._load_hooks_file(plugin.root / plugins.DEFAULT_HOOKS, Scope.PLUGIN, plugin)

    def _load_folder(self, folder: Path, scope: Scope) -> Document | None:
        self._load_hooks_file(folder / "hooks.json", scope)
        return self._load_config(folder / "config.toml", scope)

    def _read_config(self, path: Path) -> Document | None:
        self._needed_to_start.add(path)
        return self.read(path, REFUSES_TO_START)

    def _load_config(self, path: Path, scope: Scope) -> Document | None:
        if document := self._read_config(path):
            self._configs.append(document)
            self.loaded.settings.append(source := Source(NAME, scope, document))
            self._load_table(source)
        return document

    def _load_hooks_file(self, path: Path, scope: Scope, plugin: Plugin | None = None) -> None:
        if document := self.read(path):
            before = len(self.loaded.hooks)
            self._load_table(Source(NAME, scope, document, plugin=plugin))
            if refusal := self._strict_json_fault(document):
                self.unparseable(DocumentError(refusal[0], file=path), fix=refusal[1])
                self.drop(self.loaded.hooks[before:], Id.CONFIG_UNPARSEABLE)

    def _strict_json_fault(self, document: Document) -> tuple[str, Fix] | None:
        """Codex's parser is stricter than the one that read this document."""
        if document.has_bom or document.encoding != "utf-8":
            saved_as = "starts with a byte order mark" if document.encoding == "utf-8" else "is saved as UTF-16"
            return f"it {saved_as}", Fix("Save it as UTF-8 without a BOM.", None, SimpleRepair.SAVE_AS_UTF8)
        if document.text.encode(errors="replace").decode() != document.text:
            return "it is not UTF-8 text", Fix("Save it as UTF-8.")
        if not document.text.strip():
            return "it is empty", Fix("Delete it, or write {} in it.")
        twice = next((key for key in document.duplicate_keys if key in self.events or key in _SCHEMA_KEYS), None)
        return (f"the key `{twice}` appears twice", Fix("Merge the two into one.")) if twice else None

    def _load_table(self, source: Source) -> None:
        hooks = HOOKS.hooks_in(source)
        self.add(hooks, CodexSchemaCheck(source, self.events, self._version).findings())
        for hook in hooks:
            if not hook.dropped_by:
                hook.timeout = effective_timeout(hook.event, hook.handler)
                hook.command = hook.command and command_here(self._environment, hook.handler)
                has_matcher = self.events[hook.event].subjects is not None
                if has_matcher and self.has_time_for(source.path) and MATCHERS.refusal(hook.matcher):
                    hook.drop(Id.MATCHER_INVALID)

    def _load_project(self) -> None:
        environment = self._environment
        main = Path(environment.project.main)
        self.loaded.project_trusted = self._trusts(Path(paths.real(full_path(str(environment.cwd)))))
        for folder in environment.folders_from_root:
            own, shared = folder / ".codex", main / folder.relative_to(environment.root) / ".codex"
            if own.resolve() in (self._folder.resolve(), (environment.home / ".codex").resolve()):
                continue
            if not os.path.isdir(own):
                why = "a linked worktree gets the main checkout's hooks only if it has a .codex folder of its own"
                self.check_unread(shared / "hooks.json", why, Fix(f"Create {own}; it may be empty."))
            elif not self._trusts(folder):
                self._load_untrusted(shared)
            else:
                self._load_folder(shared, Scope.PROJECT)
                if own != shared:
                    self._load_worktree_copy(own, shared)

    def _load_worktree_copy(self, own: Path, shared: Path) -> None:
        for name in ("hooks.json", "config.toml"):
            why = "in a linked worktree it takes hooks from the main checkout"
            self.check_unread(own / name, why, Fix(f"Put them in {shared / name}."))
        self._configs = [config for config in self._configs if config.path.parent != shared]
        self._configs += filter(None, [self._read_config(own / "config.toml")])

    def _load_untrusted(self, folder: Path) -> None:
        aside = CodexLoader(self._environment, self._folder, self._version, self.events)
        aside._load_folder(folder, Scope.PROJECT)
        self.loaded.hooks += aside.loaded.hooks
        self.loaded.settings += aside.loaded.settings
        self.loaded.findings += (
            replace(found, message=f"Once the folder is trusted: {found.message}") for found in aside.loaded.findings
        )
        if hooks := aside.loaded.hooks:
            message = "Codex silently skips this project's hooks: it does not trust the folder."
            fix = Fix("Start Codex here and trust the folder, then review the hooks under /hooks.")
            self.switch_off(hooks, replace(hooks[0].finding(Id.PROJECT_UNTRUSTED, Status.FAIL, message, fix), keys=()))

    def _trusts(self, folder: Path) -> bool:
        return codex_state.trusts_folder(self._trust_levels, folder.as_posix(), self._environment.project)

    @cached_property
    def _trust_levels(self) -> dict[str, str]:
        files = codex_state.trust_files(str(self._folder), str(policy_folder(self._environment)))
        return codex_state.trust_levels(files)

    def _load_plugins(self) -> None:
        layer, keys, is_on = self._feature("plugins")
        is_forbidden = not is_on and self._is_policy(layer)
        if not (is_on or is_forbidden):
            return
        first_hook = len(self.loaded.hooks)
        for id in dict.fromkeys(id for config in self._configs for id in table_at(config.data, "plugins")):
            config = next(config for config in reversed(self._configs) if id in table_at(config.data, "plugins"))
            enabled = self._setting("plugins", id, "enabled")[1] is not False
            if enabled and (plugin := plugins.installed_plugin(self, self._folder, config, id)):
                self.load_plugin(plugin)
        if layer and is_forbidden:
            self.switch_off(self.loaded.hooks[first_hook:], self._switch(layer, keys, "false", "every plugin"))

    def _feature(self, *names: str) -> tuple[Document | None, KeyPath, bool]:
        """The layer that decides a feature, where it does so, and whether the feature is on."""
        for keys in ((table, name) for table in ("feature_requirements", "features") for name in names):
            layer, value = self._setting(*keys)
            if layer and (keys[0] == "features" or layer.path.name == REQUIREMENTS):
                return layer, keys, value is not False
        return None, (), True

    def _is_policy(self, layer: Document | None) -> bool:
        return layer is not None and layer.path.parent == policy_folder(self._environment)

    def _apply_marketplace_policy(self, requirements: Document | None) -> None:
        if requirements is None:
            return
        for plugin in self.loaded.plugins:
            name = plugin.id.partition("@")[2]
            if not marketplace_policy.permits(requirements.data, name, self._setting("marketplaces", name)[1]):
                finding = self._switch(requirements, marketplace_policy.RESTRICTION, "true", f"plugin {plugin.id}")
                self.switch_off((hook for hook in self.loaded.hooks if hook.source.plugin == plugin), finding)

    def _check_settings(self) -> None:
        configs = [config for config in self._configs if config.path.name != REQUIREMENTS]
        own = [config for config in configs if config.path.parent == self._folder or self._is_policy(config)]
        # A project alone is not the whole: it may adjust a server that its user sets up.
        for config, mistake in merged_mistakes(configs, own) if own else ():
            message = f"{REFUSES_TO_START}: {mistake.problem}."
            self.report_at(Id.CONFIG_REJECTED, Status.FAIL, config, mistake.keys, message, Fix(mistake.advice))

    def _check_servers(self) -> None:
        calling = [hook for hook in self.loaded.hooks if hook.kind == "mcp_tool" and not hook.dropped_by]
        if not calling:
            return
        named = {name for config in self._configs for name in table_at(config.data, "mcp_servers")}
        servers = {name for name in named if self._setting("mcp_servers", name, "enabled")[1] is not False}
        servers.update(["codex_apps"], *map(plugins.servers_of, self.loaded.plugins))
        for hook in calling:
            if hook.handler["server"] not in servers:
                self.loaded.findings.append(unknown_server(hook, hook.handler["server"], servers, self.events))

    def _setting(self, *keys: str) -> tuple[Document | None, object]:
        """The layer that decides a setting, and its value. Requirements outrank every other layer."""
        layers = sorted(self._configs, key=lambda config: config.path.name == REQUIREMENTS)
        values = ((config, dig(config.data, *keys)) for config in reversed(layers))
        return next(((config, value) for config, value in values if value is not None), (None, None))

    def _apply_switches(self, requirements: Document | None) -> None:
        old_keys, new_keys = ("features", "codex_hooks"), ("features", "hooks")
        for config in self._configs:
            if dig(config.data, *old_keys) is not None:
                has_both = dig(config.data, *new_keys) is not None
                fix = (
                    Fix("Remove it.") if has_both else Fix("Rename it to `hooks`.", None, RenameKey(old_keys, "hooks"))
                )
                message = "Codex warns at each start that `codex_hooks` is deprecated."
                self.report_at(Id.FLAG_DEPRECATED, Status.WARN, config, old_keys, message, fix)
        layer, keys, is_on = self._feature("hooks", "codex_hooks")
        if layer and not is_on:
            self.switch_off(self.loaded.hooks, self._switch(layer, keys, "false", "every hook"))
        if requirements and dig(requirements.data, "allow_managed_hooks_only") is True:
            unmanaged = (hook for hook in self.loaded.hooks if hook.source.scope is not Scope.MANAGED)
            keys_of_policy = ("allow_managed_hooks_only",)
            self.switch_off(unmanaged, self._switch(requirements, keys_of_policy, "true", "all but managed hooks"))

    def _switch(self, layer: Document, keys: KeyPath, value: str, lost: str) -> Finding:
        message = f"Codex silently skips {lost}: `{keys[-1]} = {value}` in this file decides."
        if self._is_policy(layer):
            id, status, fix = Id.POLICY_BLOCKS_HOOKS, Status.FAIL, Fix("Ask whoever manages this machine.")
        else:
            id, status, fix = Id.HOOKS_DISABLED, Status.WARN, Fix("Remove that line if hooks should run.")
        return Finding(id, status, message, fix, NAME, layer.path, layer.line(*keys))

    def _check_unread_files(self) -> None:
        usual = self._environment.home / ".codex"
        if usual.resolve() != self._folder.resolve():
            for name in ("hooks.json", "config.toml"):
                fix = Fix(f"Move them to {self._folder / name}, if they are meant for this profile.")
                self.check_unread(usual / name, f"CODEX_HOME points to {self._folder}", fix, Status.WARN)
        for folder in (self._folder, *(folder / ".codex" for folder in self._environment.folders_from_root)):
            for name in _LOOK_ALIKES:
                why = "it looks only in hooks.json and config.toml"
                self.check_unread(folder / name, why, Fix(f"Move them to {folder / 'hooks.json'}."))
