"""The steps of loading hooks that are the same on every host."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from packaging.version import Version

from tt_hooks.documents import Document, DocumentError, KeyPath, read_json, read_toml, table_at
from tt_hooks.environment import Environment
from tt_hooks.findings import Finding, Fix, Id, Status
from tt_hooks.hosts.formats import HookFormat
from tt_hooks.hosts.limits import SIMPLIFY, Deadline, Quota
from tt_hooks.hosts.model import EventRules, LoadedHooks, RegisteredHook, Scope, Source


class Loader:
    """Fills a LoadedHooks for one host."""

    host: str
    title: str
    hook_format: HookFormat

    def __init__(
        self, environment: Environment, folder: Path, version: Version, events: Mapping[str, EventRules]
    ) -> None:
        self._environment = environment
        self._folder = folder
        self._version = version
        self.events = events
        self.loaded = LoadedHooks()
        self._opened: set[Path] = set()
        self._quota, self._deadline = Quota(), Deadline()
        self._not_analysed: set[Path] = set()
        self._is_out_of_time = False

    def read(self, path: Path, effect: str | None = None) -> Document | None:
        self._opened.add(path)
        try:
            return self.read_within_limits(path)
        except DocumentError as error:
            self.unparseable(error, effect)
            return None

    def read_within_limits(self, path: Path) -> Document | None:
        """None for a file that is absent, or is reported as not analysed. Raises DocumentError."""
        if path in self._not_analysed or not self.has_time_for(path):
            return None
        document = read_toml(path) if path.suffix == ".toml" else read_json(path, comments=self.takes_comments(path))
        return document if document and self.admits(path, document.data, document.text) else None

    def takes_comments(self, path: Path) -> bool:
        return self.hook_format.takes_comments

    def has_time_for(self, path: Path) -> bool:
        if not self._is_out_of_time and self._deadline.has_passed:
            self._is_out_of_time = True
            self.not_analysed(path, f"{self._deadline.reason}, so the files after it were left out too")
        return not self._is_out_of_time

    def admits(self, path: Path, data: Any, text: str = "") -> bool:
        if limit := self._quota.charge(data, text):
            self.not_analysed(path, f"with it, this host's files pass the {limit} that tt takes")
        return not limit

    def not_analysed(self, path: Path, reason: str) -> None:
        self._not_analysed.add(path)
        self.report(Id.NOT_ANALYSED, Status.WARN, path, 1, f"Any hooks here were not analysed: {reason}.", SIMPLIFY)

    def unparseable(self, error: DocumentError, effect: str | None = None, fix: Fix | None = None) -> None:
        message = f"{effect or f'{self.title} silently loads no hook from this file'}: {error.reason}."
        fix = fix or Fix(error.hint or "Correct the file by hand; tt never rewrites what it cannot parse.")
        self.report(Id.CONFIG_UNPARSEABLE, Status.FAIL, error.file, error.line or 1, message, fix)

    def report(self, id: Id, status: Status, file: Path | None, line: int | None, message: str, fix: Fix) -> None:
        self.loaded.findings.append(Finding(id, status, message, fix, self.host, file, line))

    def report_at(self, id: Id, status: Status, document: Document, keys: KeyPath, message: str, fix: Fix) -> None:
        finding = Finding(id, status, message, fix, self.host, document.path, document.line(*keys), keys)
        self.loaded.findings.append(finding)

    def add(self, hooks: Iterable[RegisteredHook], findings: Iterable[Finding]) -> None:
        """Take in one file's hooks, dropping those that lie at or under a failure."""
        hooks, findings = list(hooks), list(findings)
        rejected = [finding for finding in findings if finding.id == Id.CONFIG_REJECTED]
        lost = {found.keys: found.id for found in findings if found.id in (Id.ENTRY_IGNORED, Id.EVENT_UNKNOWN)}
        for hook in hooks:
            around = (hook.keys[:length] for length in range(len(hook.keys) + 1))
            if rejected:
                hook.drop(Id.CONFIG_REJECTED)
            elif reason := next((lost[keys] for keys in around if keys in lost), None):
                hook.drop(reason)
        self.loaded.hooks += hooks
        self.loaded.findings += rejected or findings

    def drop(self, hooks: Iterable[RegisteredHook], reason: Id) -> None:
        for hook in hooks:
            hook.drop(reason)

    def switch_off(self, hooks: Iterable[RegisteredHook], finding: Finding) -> None:
        """A switch is only worth a finding when it costs a hook."""
        affected = [hook for hook in hooks if not hook.dropped_by]
        self.drop(affected, finding.id)
        if affected:
            self.loaded.findings.append(replace(finding, evidence=tuple(hook.text for hook in affected)))

    def check_unread(self, path: Path, why: str, fix: Fix, status: Status = Status.FAIL) -> None:
        """Report hooks in a file that the host never opens, unless it gets the same ones elsewhere."""
        if path in self._opened:
            return
        self._opened.add(path)
        try:
            document = self.read_within_limits(path)
        except DocumentError:
            return
        if document is None or not self._holds_hooks(document):
            return
        source = Source(self.host, Scope.PROJECT, document, ("hooks",) if "hooks" in document.data else ())
        known = {(hook.event, hook.matcher, hook.text) for hook in self.loaded.hooks}
        if missed := [
            hook for hook in self.hook_format.hooks_in(source) if (hook.event, hook.matcher, hook.text) not in known
        ]:
            message = f"{self.title} never reads these hooks here, and says nothing: {why}."
            self.loaded.findings.append(missed[0].finding(Id.FILE_NOT_READ, status, message, fix))

    def _holds_hooks(self, document: Document) -> bool:
        """Whether someone meant this file to register hooks, with or without the `hooks` wrapper."""
        tables = (table_at(document.data, "hooks"), table_at(document.data))
        return any(table.get(event) for table in tables for event in self.events)
