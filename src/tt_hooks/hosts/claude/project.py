"""Which of a repository's hooks Claude Code would load for anyone who trusts it."""

from collections.abc import Mapping
from pathlib import Path

from tt_hooks.findings import Fix, Status
from tt_hooks.hosts.claude.loading import ClaudeLoader
from tt_hooks.hosts.claude.settings import Layers
from tt_hooks.hosts.model import Scope


class ClaudeProjectLoader(ClaudeLoader):
    def load_settings(self, files: Mapping[Path, Scope]) -> Layers:
        return super().load_settings({path: scope for path, scope in files.items() if scope is Scope.PROJECT})

    def check_unread(self, path: Path, why: str, fix: Fix, status: Status = Status.FAIL) -> None:
        if path.is_relative_to(self._environment.cwd / ".claude"):
            super().check_unread(path, why, fix, status)

    def _apply_project_trust(self) -> None:
        self.loaded.project_trusted = True
