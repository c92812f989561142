"""Which hooks Gemini CLI loads: those of four layers of settings, and of extensions."""

import os
import re
from fnmatch import fnmatchcase
from pathlib import Path

from tt_hooks.documents import Document, DocumentError, dig, read_json, table_at
from tt_hooks.findings import Finding, Fix, Id, SimpleRepair, Status
from tt_hooks.hosts.claude_style.formats import groups_of
from tt_hooks.hosts.gemini import rules
from tt_hooks.hosts.gemini.formats import HOOKS, PROJECT
from tt_hooks.hosts.gemini.schema import GeminiSchemaCheck
from tt_hooks.hosts.gemini.settings import DISABLED, decider, listed_as, open_to_others, setting, system_files
from tt_hooks.hosts.loading import Loader
from tt_hooks.hosts.model import LoadedHooks, Plugin, RegisteredHook, Scope, Source
from tt_hooks.runtime import system
from tt_hooks.runtime.hosts import gemini_state

_DOES_NOT_START = f"{rules.TITLE} does not start with this file"
_SKIPS_EXTENSION = f"{rules.TITLE} skips this extension"
_SHORTEST_TIMEOUT = 0.001
_ENABLEMENT = "extension-enablement.json"


class GeminiLoader(Loader):
    host, title, hook_format = rules.NAME, rules.TITLE, HOOKS

    def load(self) -> LoadedHooks:
        environment, loaded = self._environment, self.loaded
        defaults, policy = system_files(environment)
        self._load_system(defaults)
        self._load_settings(self._folder / rules.SETTINGS, Scope.USER)
        position = len(loaded.settings)
        self._load_system(policy)
        loaded.project_trusted = self._is_trusted()
        project_file = environment.cwd / PROJECT.file
        is_the_users = os.path.realpath(project_file.parent) == os.path.realpath(self._folder)
        if not is_the_users and self._load_settings(project_file, Scope.PROJECT):
            loaded.settings.insert(position, loaded.settings.pop())
        self._apply_trust()
        self._load_extensions()
        self._apply_rules()
        self._check_other_files()
        return loaded

    def load_project(self) -> LoadedHooks:
        self.loaded.project_trusted = True
        self._load_settings(self._environment.root / PROJECT.file, Scope.PROJECT)
        self._apply_rules()
        self._check_folder(self._environment.root / gemini_state.FOLDER)
        return self.loaded

    def _load_system(self, path: Path) -> None:
        if writable := open_to_others(path):
            fix = Fix("Let only root write to it and to the folders above it.")
            self.check_unread(path, f"others than root may write to {writable}", fix)
        else:
            self._load_settings(path, Scope.MANAGED)

    def _load_settings(self, path: Path, scope: Scope) -> bool:
        document = self._read_strictly(path, _DOES_NOT_START)
        if document:
            source = Source(self.host, scope, document)
            self.loaded.settings.append(source)
            self._add(source)
        return document is not None

    def _read_strictly(self, path: Path, effect: str) -> Document | None:
        document = self.read(path, effect)
        if document is None:
            return None
        if document.has_bom or document.encoding != "utf-8":
            fix = Fix("Save it as UTF-8 without a byte order mark.", repair=SimpleRepair.SAVE_AS_UTF8)
            self.unparseable(DocumentError("it has a byte order mark, or is not UTF-8", file=path), effect, fix)
        elif not (document.text.strip() and isinstance(document.data, dict)):
            self.unparseable(DocumentError("it holds no JSON object", file=path), effect, Fix("Write {} in it."))
        else:
            return document
        return None

    def takes_comments(self, path: Path) -> bool:
        return not path.is_relative_to(self._folder / rules.EXTENSIONS)

    def _add(self, source: Source) -> None:
        self.add(HOOKS.hooks_in(source), GeminiSchemaCheck(source, self.events).findings())

    def _is_trusted(self) -> bool:
        environment = self._environment

        def variable(name: str) -> str:
            return environment.variables.get(name, "")

        asks = setting(self.loaded.settings, "security", "folderTrust", "enabled") is not False
        if asks and not variable("GEMINI_CLI_TRUST_WORKSPACE"):
            self.read(Path(gemini_state.trust_file(variable, str(environment.home))), _DOES_NOT_START)
        return gemini_state.trusts(str(environment.cwd), variable, str(environment.home), asks)

    def _apply_trust(self) -> None:
        """The user's own hooks wait for trust too, but they are still checked: they run in every trusted folder."""
        hooks = [hook for hook in self.loaded.hooks if not hook.dropped_by]
        if self.loaded.project_trusted or not hooks:
            return
        fix = Fix("Start it here and trust the folder, or type /permissions.")
        if from_project := [hook for hook in hooks if hook.source.from_project]:
            message = f"{self.title} does not trust this folder, so it runs only the hooks of extensions here."
            self.switch_off(from_project, from_project[0].finding(Id.PROJECT_UNTRUSTED, Status.WARN, message, fix))
        else:
            message = f"Until you trust this folder, {self.title} skips your own hooks here too."
            self.loaded.findings.append(Finding(Id.PROJECT_UNTRUSTED, Status.INFO, message, fix, self.host))

    def _load_extensions(self) -> None:
        parent = self._folder / rules.EXTENSIONS
        for name in system.names_in(str(parent)):
            root = self._linked(parent / name)
            if os.path.lexists(root / rules.EXTENSION_HOOKS):
                self._load_extension(root)
            elif os.path.isdir(root):
                fix = Fix(f"Move them to {rules.EXTENSION_HOOKS}.")
                self.check_unread(root / rules.MANIFEST, "an extension's manifest takes no hooks", fix)

    def _linked(self, folder: Path) -> Path:
        """`gemini extensions link` leaves only a note of the real folder."""
        note = self._read_quietly(folder / ".gemini-extension-install.json")
        source = note.get("source")
        return Path(source) if note.get("type") == "link" and isinstance(source, str) else folder

    def _read_quietly(self, path: Path) -> dict[str, object]:
        try:
            return table_at(document.data) if (document := read_json(path)) else {}
        except DocumentError:
            return {}

    def _load_extension(self, root: Path) -> None:
        manifest = self._manifest(root)
        plugin = Plugin(manifest or root.name, root, root)
        document = self._read_strictly(root / rules.EXTENSION_HOOKS, f"{self.title} loads no hook from this file")
        if document is None:
            return
        start = len(self.loaded.hooks)
        if "hooks" in document.data:
            self._add(Source(self.host, Scope.PLUGIN, document, plugin=plugin))
        elif document.data.keys() & self.events.keys():
            message = f"{self.title} drops every hook in this file: its events stand outside `hooks`."
            fix = Fix('Wrap them: {"hooks": {...}}.')
            self.report(Id.CONFIG_REJECTED, Status.FAIL, document.path, 1, message, fix)
        hooks = self.loaded.hooks[start:]
        if manifest is None:
            self.drop(hooks, Id.PLUGIN_MANIFEST_INVALID)
        elif self._is_disabled(plugin):
            message = f"The extension {plugin.id} is disabled here, so its hooks do not run."
            fix, file = Fix("Enable it.", f"gemini extensions enable {plugin.id}"), self._enablement_file
            self.switch_off(hooks, Finding(Id.HOOKS_DISABLED, Status.INFO, message, fix, self.host, file))
        else:
            self.loaded.plugins.append(plugin)

    def _manifest(self, root: Path) -> str | None:
        """The extension's name, if it has a manifest that will do."""
        path = root / rules.MANIFEST
        document = self._read_strictly(path, _SKIPS_EXTENSION)
        name = document and document.data.get("name")
        if document and document.data.get("version") and isinstance(name, str) and re.fullmatch("[A-Za-z0-9-]+", name):
            return name
        if document or not os.path.lexists(path):
            message = f"{_SKIPS_EXTENSION}: it needs a {rules.MANIFEST} with a `name` and a `version`."
            fix = Fix("Give it both, and only letters, digits and hyphens in the name.")
            self.report(Id.PLUGIN_MANIFEST_INVALID, Status.FAIL, path, 1, message, fix)
        return None

    @property
    def _enablement_file(self) -> Path:
        return self._folder / rules.EXTENSIONS / _ENABLEMENT

    def _is_disabled(self, plugin: Plugin) -> bool:
        """The last rule that covers this folder decides."""
        overrides = dig(self._read_quietly(self._enablement_file), plugin.id, "overrides")
        here, is_disabled = f"/{self._environment.cwd.as_posix().strip('/')}/", False
        for rule in map(str, overrides if isinstance(overrides, list) else ()):
            if fnmatchcase(here, rule.removeprefix("!").replace("[", "[[]")):
                is_disabled = rule.startswith("!")
        return is_disabled

    def _apply_rules(self) -> None:
        self._apply_switches()
        self._check_matchers()
        first: dict[object, RegisteredHook] = {}
        for hook in self.loaded.hooks:
            hook.timeout = self._timeout(hook)
            if not hook.dropped_by:
                earlier = first.setdefault((hook.event, hook.label or "", hook.command, hook.source.plugin), hook)
                hook.merged_into = None if earlier is hook else earlier

    def _timeout(self, hook: RegisteredHook) -> float:
        if hook.asked_timeout is None:
            return self.events[hook.event].default_timeout if hook.event in self.events else 0
        return max(hook.asked_timeout, _SHORTEST_TIMEOUT)

    def _apply_switches(self) -> None:
        loaded = self.loaded
        layers = [layer for layer in loaded.settings if loaded.project_trusted or not layer.from_project]
        keys = ("hooksConfig", "enabled")
        if setting(layers, *keys) is False and (layer := decider(layers, *keys)):
            id = Id.POLICY_BLOCKS_HOOKS if layer.scope is Scope.MANAGED else Id.HOOKS_DISABLED
            message = f"`hooksConfig.enabled` is false, so {self.title} silently runs no hook."
            self.switch_off(loaded.hooks, layer.finding(id, Status.FAIL, keys, message, Fix("Remove that setting.")))
        for layer in layers:
            names = dig(layer.document.data, *DISABLED)
            if isinstance(names, list):
                listed = (hook for hook in loaded.hooks if listed_as(hook, self._environment.cwd) in names)
                fix = Fix("`tt hooks on NAME` takes one off that list.")
                message = f"`hooksConfig.disabled` keeps {self.title} from running these hooks."
                self.switch_off(listed, layer.finding(Id.HOOKS_DISABLED, Status.WARN, DISABLED, message, fix))

    def _check_matchers(self) -> None:
        running = [hook for hook in self.loaded.hooks if not hook.dropped_by]
        for source in {hook.source.path: hook.source for hook in running}.values():
            for keys, event, group in groups_of(source):
                matcher = dig(group, "matcher")
                if event not in self.events or self.events[event].subjects is None or not _is_set(matcher):
                    continue
                members = [hook for hook in running if hook.source is source and hook.keys[: len(keys)] == keys]
                if members and isinstance(matcher, str):
                    self._check_exact(members, matcher.strip())
                elif members:
                    message = f"This matcher is not text, so {self.title} runs no {event} hook at all."
                    found = members[0].finding(Id.MATCHER_INVALID, Status.FAIL, message, Fix('Write it as "A|B".'))
                    self.loaded.findings.append(found)
                    self.drop((hook for hook in running if hook.event == event), Id.MATCHER_INVALID)

    def _check_exact(self, members: list[RegisteredHook], matcher: str) -> None:
        """Only tools are matched by a regex."""
        event = members[0].event
        values = self.events[event].subjects
        if values and matcher not in ("", "*", *values):
            message = f"{self.title} silently never runs this {event} hook: it takes `{matcher}` as one exact value."
            fix = Fix(f"Remove the matcher, or give each of {', '.join(values)} that you need a group of its own.")
            self.loaded.findings.append(members[0].finding(Id.MATCHER_NEVER_MATCHES, Status.FAIL, message, fix))
            self.drop(members, Id.MATCHER_NEVER_MATCHES)

    def _check_other_files(self) -> None:
        for folder in self._environment.folders_from_root[:-1]:
            why = "it looks for settings only in the folder where it starts"
            self.check_unread(folder / PROJECT.file, why, Fix(f"Start it in {folder}."))
        self._check_folder(self._folder)
        self._check_folder(self._environment.cwd / gemini_state.FOLDER)

    def _check_folder(self, folder: Path) -> None:
        for name in ("hooks.json", "hooks/hooks.json", "settings.local.json"):
            self.check_unread(folder / name, "it knows no such file", Fix(f"Move them to {folder / rules.SETTINGS}."))


def _is_set(matcher: object) -> bool:
    """To JavaScript, an empty list is true."""
    return bool(matcher) or isinstance(matcher, list | dict)
