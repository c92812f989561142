from collections.abc import Mapping
from pathlib import Path

from tt_hooks.platform.base import T
from tt_hooks.platform.posix import Posix
from tt_hooks.platform.shells import Dialect, Shell


class MacOS(Posix):
    title = "macOS"
    fallback_shells = ("zsh", "bash")

    def pick(self, *, linux: T, macos: T, windows: T) -> T:
        return macos

    def script_shell(self, variables: Mapping[str, str]) -> Shell:
        return Shell(Path("/bin/sh"), Dialect.BASH)
