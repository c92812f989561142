"""Which of a repository's hooks Codex would load for anyone who trusts it and has reviewed them."""

from pathlib import Path

from tt_hooks.documents import Document
from tt_hooks.findings import Fix, Id, Status
from tt_hooks.hosts.codex.loading import CodexLoader
from tt_hooks.hosts.codex.trust import CodexTrust
from tt_hooks.hosts.model import LoadedHooks, Scope


class CodexProjectLoader(CodexLoader):
    def load(self, trust: CodexTrust) -> LoadedHooks:
        loaded = super().load(trust)
        loaded.findings = [found for found in loaded.findings if found.id != Id.HOOK_UNTRUSTED]
        for hook in loaded.hooks:
            hook.distrusted_by = None
        return loaded

    def check_unread(self, path: Path, why: str, fix: Fix, status: Status = Status.FAIL) -> None:
        if any(path.is_relative_to(folder / ".codex") for folder in self._environment.folders_from_root):
            super().check_unread(path, why, fix, status)

    def _load_config(self, path: Path, scope: Scope) -> Document | None:
        return super()._load_config(path, scope) if scope is Scope.PROJECT else None

    def _load_folder(self, folder: Path, scope: Scope) -> Document | None:
        return super()._load_folder(folder, scope) if scope is Scope.PROJECT else None

    def _load_project(self) -> None:
        """This checkout's own files, even in a linked worktree, since they are what gets committed."""
        self.loaded.project_trusted = True
        for folder in self._environment.folders_from_root:
            self._load_folder(folder / ".codex", Scope.PROJECT)

    def _load_plugins(self) -> None:
        """They are installed on a machine, and are no part of the repository."""
