"""Which hooks Copilot CLI would load if it started here, in the order in which it runs them."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tt_hooks.documents import Document, DocumentError, dig, read_json
from tt_hooks.findings import Finding, Fix, Id, SimpleRepair, Status
from tt_hooks.hosts.copilot import plugins
from tt_hooks.hosts.copilot.formats import HOOKS, command_field
from tt_hooks.hosts.copilot.rules import NAME, TITLE, matchers_on
from tt_hooks.hosts.copilot.schema import CopilotSchemaCheck
from tt_hooks.hosts.loading import Loader
from tt_hooks.hosts.model import LoadedHooks, Plugin, RegisteredHook, Scope, Source
from tt_hooks.runtime.hosts import copilot_state

_PROJECT_SETTINGS = {
    ".claude/settings.json": Scope.PROJECT,
    ".claude/settings.local.json": Scope.LOCAL,
    ".github/copilot/settings.json": Scope.PROJECT,
    ".github/copilot/settings.local.json": Scope.LOCAL,
}
_SWITCH = "disableAllHooks"


class CopilotLoader(Loader):
    host, title, hook_format = NAME, TITLE, HOOKS

    def load(self, policy: Path) -> LoadedHooks:
        environment = self._environment
        for path in sorted(policy.glob("policy.d/*.json")):
            self._load_policy(path)
        self._load_folder(self._folder / "hooks", Scope.USER)
        self._load_settings(self._folder / "settings.json", Scope.USER)
        is_trusted = copilot_state.trusts(str(self._folder), str(environment.cwd), environment.project)
        self.loaded.project_trusted = is_trusted
        self._load_project_files((Scope.PROJECT, Scope.LOCAL))
        counting = [source for source in self.loaded.settings if is_trusted or not source.from_project]
        for plugin in plugins.enabled(self, self._folder, environment.root, counting):
            self.load_plugin(plugin)
        if not is_trusted:
            self._distrust_project()
        self._apply_project_switch(counting)
        self._apply_policy(policy / "managed-settings.json")
        self._check_unread_in_project()
        self._check_unread_of_user()
        return self.loaded

    def load_project(self) -> LoadedHooks:
        self.loaded.project_trusted = True
        self._load_project_files((Scope.PROJECT,))
        self._apply_project_switch(self.loaded.settings)
        self._check_unread_in_project()
        return self.loaded

    def load_plugin(self, plugin: Plugin) -> None:
        self.loaded.plugins.append(plugin)
        if document := plugins.hooks_document(self, plugin):
            self._load_table(Source(NAME, Scope.PLUGIN, document, plugin=plugin), is_settings=False)

    def _load_project_files(self, scopes: tuple[Scope, ...]) -> None:
        root = self._environment.root
        self._load_folder(root / ".github" / "hooks", Scope.PROJECT)
        for name, scope in _PROJECT_SETTINGS.items():
            if scope in scopes:
                self._load_settings(root / name, scope)

    def _load_policy(self, path: Path) -> None:
        for hook in self._load_file(path, Scope.MANAGED)[:1]:
            is_open = self._environment.platform.is_posix and path.stat().st_mode & 0o022
            if is_open or "version" not in hook.source.document.data:
                reason = "others may write to it" if is_open else "it has no `version`"
                message = f"{TITLE} drops every hook in this file: {reason}."
                found = hook.source.finding(Id.CONFIG_REJECTED, Status.FAIL, (), message, _ASK_THE_MANAGER)
                self.switch_off((each for each in self.loaded.hooks if each.source is hook.source), found)

    def _load_folder(self, folder: Path, scope: Scope) -> None:
        for path in _files_below(folder):
            if path.suffix == ".json" and not path.name.startswith("."):
                self._load_file(path, scope)
            elif path.suffix in (".json", ".jsonc"):
                why = "it skips dot files and any suffix but .json"
                self.check_unread(path, why, Fix("Rename the file, if they should run."), Status.WARN)

    def _load_file(self, path: Path, scope: Scope) -> list[RegisteredHook]:
        if not (document := self.read(path)):
            return []
        source = Source(NAME, scope, document)
        hooks = self._load_table(source, is_settings=False)
        if dig(document.data, _SWITCH) is True:
            self.switch_off(hooks, _switched_off(source, "the hooks in this file"))
        return hooks

    def _load_settings(self, path: Path, scope: Scope) -> None:
        if document := self._read_settings(path):
            self.loaded.settings.append(source := Source(NAME, scope, document))
            hooks = self._load_table(source, is_settings=True)
            if scope is Scope.USER and dig(document.data, _SWITCH) is True:
                self.switch_off(hooks, _switched_off(source, "the hooks in this file"))

    def _read_settings(self, path: Path) -> Document | None:
        """Only the user's settings may have comments."""
        self._opened.add(path)
        try:
            document = read_json(path, comments=path.parent == self._folder) if self.has_time_for(path) else None
        except DocumentError as error:
            self.unparseable(error)
            return None
        return document if document and self.admits(path, document.data, document.text) else None

    def _check_encoding(self, document: Document, hooks: list[RegisteredHook]) -> None:
        if hooks and (document.has_bom or document.encoding != "utf-8"):
            saved_as = "starts with a byte order mark" if document.encoding == "utf-8" else "is saved as UTF-16"
            fix = Fix("Save it as UTF-8 without a BOM.", None, SimpleRepair.SAVE_AS_UTF8)
            self.unparseable(DocumentError(f"it {saved_as}", file=document.path), fix=fix)
            self.drop(hooks, Id.CONFIG_UNPARSEABLE)

    def _load_table(self, source: Source, *, is_settings: bool) -> list[RegisteredHook]:
        hooks, is_guest = HOOKS.hooks_in(source), is_settings and source.path.parent.name == ".claude"
        self.add(hooks, CopilotSchemaCheck(source, self.events, is_settings=is_settings, is_guest=is_guest).findings())
        self._check_encoding(source.document, hooks)
        for hook in hooks:
            if command_field(hook.handler) == "exec":
                hook.args = hook.asked_args
            if not hook.dropped_by:
                rules = self.events[hook.event]
                hook.timeout = hook.asked_timeout or rules.default_timeout
                has_matcher = rules.subjects is not None and self.has_time_for(source.path)
                if has_matcher and matchers_on(hook.event).refusal(hook.matcher):
                    hook.drop(Id.MATCHER_INVALID)
        return hooks

    def _distrust_project(self) -> None:
        if waiting := [hook for hook in self.loaded.hooks if hook.source.from_project and not hook.dropped_by]:
            message = f"{TITLE} does not trust this folder, so `copilot -p` silently skips the project's hooks."
            found = waiting[0].finding(Id.PROJECT_UNTRUSTED, Status.FAIL, message, _TRUST_IT)
            self.switch_off(waiting, replace(found, keys=()))

    def _apply_project_switch(self, settings: list[Source]) -> None:
        setting = [each for each in settings if each.from_project and dig(each.document.data, _SWITCH) is not None]
        if setting and dig(setting[-1].document.data, _SWITCH) is True:
            self.switch_off(self._unmanaged(), _switched_off(setting[-1], "all but policy's hooks, your own included"))

    def _apply_policy(self, path: Path) -> None:
        document = self.read(path, f"{TITLE}'s policy cannot be read")
        if document and dig(document.data, "allowManagedHooksOnly") is True:
            message = f"{TITLE} silently skips all but policy's hooks: `allowManagedHooksOnly` is set here."
            line = document.line("allowManagedHooksOnly")
            found = Finding(Id.POLICY_BLOCKS_HOOKS, Status.FAIL, message, _ASK_THE_MANAGER, NAME, path, line)
            self.switch_off(self._unmanaged(), found)

    def _unmanaged(self) -> list[RegisteredHook]:
        return [hook for hook in self.loaded.hooks if hook.source.scope is not Scope.MANAGED]

    def _check_unread_in_project(self) -> None:
        root, *below = self._environment.folders_from_root or [self._environment.root]
        fix = Fix(f"Move the file into {root / '.github' / 'hooks'}.")
        for name in (".github/hooks.json", ".github/copilot/hooks.json", ".copilot/hooks.json"):
            self.check_unread(root / name, "it looks in the folder .github/hooks", fix)
        for path in (path for folder in below for path in sorted(folder.glob(".github/hooks/*.json"))):
            self.check_unread(path, "it looks only at the repository's root", fix)

    def _check_unread_of_user(self) -> None:
        fix = Fix(f"Move the file into {self._folder / 'hooks'}.")
        self.check_unread(self._folder / "hooks.json", "it looks in the folder `hooks`", fix)
        usual = self._environment.home / ".copilot"
        if usual.resolve() != self._folder.resolve():
            for path in sorted(usual.glob("hooks/*.json")):
                self.check_unread(path, f"COPILOT_HOME points to {self._folder}", fix, Status.WARN)


_ASK_THE_MANAGER = Fix("Ask whoever manages this machine.")
_TRUST_IT = Fix("Start `copilot` here, and trust the folder for later sessions too.")


def _switched_off(source: Source, lost: str) -> Finding:
    message = f"{TITLE} silently skips {lost}: `{_SWITCH}` is set here."
    return source.finding(Id.HOOKS_DISABLED, Status.WARN, (_SWITCH,), message, Fix("Remove it if hooks should run."))


def _files_below(folder: Path) -> Iterator[Path]:
    """A folder's files come in reverse order of their names, and before its subfolders."""
    for parent, folders, names in os.walk(folder):
        folders.sort(reverse=True)
        yield from (Path(parent, name) for name in sorted(names, reverse=True))
