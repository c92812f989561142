"""How Claude Code loads the hooks of one file, one skill or one plugin."""

import os
from dataclasses import replace
from pathlib import Path

from tt_hooks.documents import Document, DocumentError, dig, table_at
from tt_hooks.documents.front_matter import read_key
from tt_hooks.findings import Finding, Fix, Id, SimpleRepair, Status
from tt_hooks.hosts.claude import plugins, rules, skills
from tt_hooks.hosts.claude.formats import HOOKS
from tt_hooks.hosts.claude.plugins import Listing
from tt_hooks.hosts.claude.rules import EXEC_FORM_SINCE, NAME, TITLE
from tt_hooks.hosts.claude.schema import ClaudeSchemaCheck
from tt_hooks.hosts.loading import Loader
from tt_hooks.hosts.model import Plugin, RegisteredHook, Scope, Source

_BEARS_ON_HOOKS = {"hooks", "enabledPlugins"}


class SourceLoader(Loader):
    host, title, hook_format = NAME, TITLE, HOOKS

    def load_plugin(self, plugin: Plugin) -> list[RegisteredHook]:
        first_hook, first_finding = len(self.loaded.hooks), len(self.loaded.findings)
        for table in plugins.hook_tables(self, plugin, self._version):
            if not isinstance(table, Path):
                self._load_table(Source(NAME, Scope.PLUGIN, *table, plugin))
            elif document := self.read(table):
                self._load_file(Source(NAME, Scope.PLUGIN, document, plugin=plugin))
        hooks = self.loaded.hooks[first_hook:]
        rejected = {found.file for found in self.loaded.findings[first_finding:] if found.id == Id.CONFIG_REJECTED}
        # A rejected manifest costs the whole plugin; so does a malformed guard in any of its files.
        if plugin.root / plugins.MANIFEST in rejected or (rejected and self._version >= rules.SALVAGES_ENTRIES_SINCE):
            self.drop(hooks, Id.CONFIG_REJECTED)
        if not self.has_time_for(plugin.root):
            return hooks
        for file, name in skills.skills_in(plugin.root):
            self._load_front_matter(file, name, Scope.PLUGIN, plugin)
        for file, name in skills.commands_and_agents_in(plugin.root):
            self._ignore_front_matter(file, name, plugin)
        return self.loaded.hooks[first_hook:]

    def _ignore_front_matter(self, file: Path, name: str, plugin: Plugin) -> None:
        """Mending a mistake in these would change nothing, so none is reported."""
        first_finding = len(self.loaded.findings)
        if unread := self._load_front_matter(file, name, Scope.PLUGIN, plugin):
            del self.loaded.findings[first_finding:]
            for hook in unread:
                hook.dropped_by = None
            message = f"Claude Code silently ignores hooks in the front matter of a plugin's {name}."
            fix = Fix(f"Move them to a skill, or to {plugins.DEFAULT_HOOKS}.")
            self.switch_off(unread, unread[0].source.finding(Id.FILE_NOT_READ, Status.WARN, ("hooks",), message, fix))

    def _load_front_matter(
        self, file: Path, name: str, scope: Scope, plugin: Plugin | None = None
    ) -> list[RegisteredHook]:
        first = len(self.loaded.hooks)
        if not self.has_time_for(file):
            return []
        if name == skills.TOO_MANY_FOLDERS:
            self.not_analysed(file, name)
            return []
        try:
            document = read_key(file, "hooks")
        except DocumentError as error:
            self.unparseable(error)
        else:
            if document and dig(document.data, "hooks") and self.admits(file, document.data):
                self._load_table(Source(NAME, scope, document, plugin=plugin, within=name))
        return self.loaded.hooks[first:]

    def _load_listed_plugin(self, plugin: Plugin, listing: Listing) -> None:
        own, table = self.load_plugin(plugin), listing.entry.get("hooks")
        source = Source(NAME, Scope.PLUGIN, listing.catalogue, (*listing.keys, "hooks"), plugin)
        if table and not self.admits(source.path, table):
            return
        has_manifest = os.path.exists(plugin.root / plugins.MANIFEST)
        if isinstance(table, str | list):
            message = f"Claude Code silently ignores `hooks` in the catalogue's entry for {plugin.id}: it is no table."
            fix = Fix("Write the table of events there, or name the file in the plugin's own manifest.")
            self.report_at(Id.FIELD_IGNORED, Status.WARN, source.document, source.keys, message, fix)
        elif "hooks" in listing.entry and (mistake := self._mistake_in_listing(source)):
            self.add(HOOKS.hooks_in(source), [mistake])
            self.drop(own if listing.runs_in_place else (), mistake.id)
            return
        elif table:
            self._load_table(source)
            replaced = (hook for hook in own if (hook.event in table or not has_manifest) and not hook.source.within)
            message = f"These hooks in the catalogue silently replace those that plugin {plugin.id} has itself."
            fix = Fix("Keep its hooks in one place.")
            self.switch_off(replaced, source.finding(Id.ENTRY_IGNORED, Status.WARN, source.keys, message, fix))
        if listing.takes_the_manifests_place and has_manifest:
            message = f"Claude Code does not load plugin {plugin.id}: it has a manifest, and `strict` is false."
            keys, fix = (*listing.keys, "strict"), Fix("Remove `strict`, or the manifest.")
            lost = (hook for hook in self.loaded.hooks if hook.source.plugin == plugin)
            self.switch_off(lost, source.finding(Id.PLUGIN_MANIFEST_INVALID, Status.FAIL, keys, message, fix))

    def _mistake_in_listing(self, source: Source) -> Finding | None:
        """No version salvages anything here."""
        findings = ClaudeSchemaCheck(source, self.events, self._version, forgives=False).findings()
        return next((found for found in findings if found.id == Id.CONFIG_REJECTED), None)

    def _load_file(self, source: Source) -> bool:
        """Whether Claude Code accepts the file."""
        refusal = self._unreadable(source.document, takes_bom=source.plugin is None)
        if refusal is None:
            return self._load_table(source)
        self.unparseable(DocumentError(refusal[0], file=source.path), fix=refusal[1])
        self.loaded.hooks += (replace(hook, dropped_by=Id.CONFIG_UNPARSEABLE) for hook in HOOKS.hooks_in(source))
        return False

    def _unreadable(self, document: Document, takes_bom: bool) -> tuple[str, Fix] | None:
        readable = [("utf-8", False), *([("utf-8", True), ("utf-16-le", True)] if takes_bom else [])]
        if (document.encoding, document.has_bom) not in readable:
            is_utf8 = document.encoding == "utf-8"
            saved_as = "starts with a byte order mark" if is_utf8 else f"is saved as {document.encoding.upper()}"
            return f"it {saved_as}", Fix("Save it as UTF-8 without a BOM.", repair=SimpleRepair.SAVE_AS_UTF8)
        is_limited = takes_bom and self._version >= rules.SETTINGS_SIZE_LIMIT_SINCE
        if is_limited and len(document.text) > rules.SETTINGS_SIZE_LIMIT:
            return f"it is larger than {rules.SETTINGS_SIZE_LIMIT >> 20} MiB", Fix("Make it smaller.")
        return None

    def _load_table(self, source: Source) -> bool:
        """Whether Claude Code accepts the file."""
        hooks, findings = HOOKS.hooks_in(source), list(ClaudeSchemaCheck(source, self.events, self._version).findings())
        if not hooks and source.plugin is None and not table_at(source.document.data).keys() & _BEARS_ON_HOOKS:
            findings = [
                replace(found, status=Status.WARN) if found.id == Id.CONFIG_REJECTED else found for found in findings
            ]
        self.add(hooks, findings)
        for hook in hooks:
            if not hook.dropped_by:
                hook.timeout = hook.handler.get("timeout", self.events[hook.event].default_timeout)
                if hook.command is not None and "args" in hook.handler and self._version >= EXEC_FORM_SINCE:
                    hook.args = tuple(hook.handler["args"])
        return all(finding.id != Id.CONFIG_REJECTED for finding in findings)
