"""Where Claude Code's settings are, and which file decides each one."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from packaging.version import Version

from tt_hooks.documents import dig
from tt_hooks.environment import Environment
from tt_hooks.hosts.claude.rules import ROOT_LOCAL_SETTINGS_SINCE
from tt_hooks.hosts.model import Scope, Source


def policy_files(environment: Environment) -> list[Path]:
    folder = Path(
        environment.platform.pick(
            linux="/etc/claude-code",
            macos="/Library/Application Support/ClaudeCode",
            windows=r"C:\Program Files\ClaudeCode",
        )
    )
    return [folder / "managed-settings.json", *sorted((folder / "managed-settings.d").glob("[!.]*.json"))]


def settings_files(environment: Environment, folder: Path, version: Version) -> dict[Path, Scope]:
    """Lowest precedence first."""
    files = {folder / "settings.json": Scope.USER}
    files.setdefault(environment.cwd / ".claude" / "settings.json", Scope.PROJECT)
    main = Path(environment.project.main)
    shares_local = version >= ROOT_LOCAL_SETTINGS_SINCE and environment.platform.is_posix and main != environment.home
    for checkout in (environment.cwd, main) if shares_local else (environment.cwd,):
        files[checkout / ".claude" / "settings.local.json"] = Scope.LOCAL
    return files | dict.fromkeys(policy_files(environment), Scope.MANAGED)


class Layers(NamedTuple):
    """The settings files that Claude Code accepted, lowest precedence first."""

    sources: list[Source]

    def only(self, scopes: Iterable[Scope]) -> "Layers":
        return Layers([source for source in self.sources if source.scope in scopes])

    def decider(self, *keys: str) -> Source | None:
        return next((source for source in reversed(self.sources) if dig(source.document.data, *keys) is not None), None)

    def value(self, *keys: str) -> Any:
        source = self.decider(*keys)
        return source and dig(source.document.data, *keys)
