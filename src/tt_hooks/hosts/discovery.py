"""Finds a host's program and learns its version, without letting it write anything."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from packaging.version import Version

from tt_hooks.documents import DocumentError, dig, read_json
from tt_hooks.platform import Environment, locations
from tt_hooks.platform.processes import run_bounded

_PATH_ONLY = "TT_HOSTS_ON_PATH_ONLY"
_DEPTH_IN_PACKAGE = 4


@dataclass(frozen=True)
class Distribution:
    """The ways in which a host gets onto a machine. Places are patterns for `platform.locations`."""

    program: str
    npm_package: str
    npm_binary: str
    """Under node_modules, the native program that the package starts, without .exe."""
    own_folders: tuple[str, ...]
    """Where its own installers put it."""
    desktop_folders: tuple[str, ...]
    """Where its desktop app keeps a copy."""
    desktop_lacks_users_path: bool = False
    version_variables: Mapping[str, str] = field(default_factory=dict)

    def find(self, environment: Environment) -> Path | None:
        # A relative entry would let a repository supply the program.
        on_path = filter(os.path.isabs, environment.variables.get("PATH", os.defpath).split(os.pathsep))
        found = environment.platform.find_program(self.program, {"PATH": os.pathsep.join(on_path)})
        if not found and not environment.variables.get(_PATH_ONLY):
            usual = (*environment.platform.install_folders, *self.own_folders, *self.desktop_folders)
            found = self._find_in(environment, usual)
        return found and (self._native_behind(environment, found) or found)

    def desktop_path(self, environment: Environment) -> str | None:
        """The PATH that hooks may get in its desktop app, if that is installed and has another than the user's."""
        path = environment.platform.desktop_path if self.desktop_lacks_users_path else None
        return path if path and self._find_in(environment, self.desktop_folders) else None

    def version(self, environment: Environment, binary: Path | None) -> Version | None:
        """Starting a host takes longer than the rest of the doctor, so its npm manifest is tried first."""
        if binary is None:
            return None
        text = self._npm_version(environment.platform.launched_file(binary)) or self._ask_version(environment, binary)
        number = re.search(r"\d+\.\d+\.\d+", text)
        return Version(number[0]) if number else None

    def _find_in(self, environment: Environment, patterns: tuple[str, ...]) -> Path | None:
        folders = locations.existing(environment, patterns)
        found = (environment.platform.find_program(self.program, {"PATH": str(folder)}) for folder in folders)
        return next(filter(None, found), None)

    def _native_behind(self, environment: Environment, launcher: Path) -> Path | None:
        """npm's launcher needs node on PATH, and on Windows goes through cmd, which trips over an & in its path."""
        target = environment.platform.launched_file(launcher)
        if not self._npm_version(target):
            return None
        if target.suffix not in (".js", ".cjs", ".mjs"):
            return target
        pattern = f"node_modules/{self.npm_binary}{'' if environment.platform.is_posix else '.exe'}"
        # Nearest first, as Node looks for a package.
        return next((found for folder in target.parents for found in sorted(folder.glob(pattern))), None)

    def _npm_version(self, file: Path) -> str:
        for folder in file.parents[:_DEPTH_IN_PACKAGE]:
            try:
                manifest = read_json(folder / "package.json")
            except DocumentError:
                continue
            if manifest and str(dig(manifest.data, "name")).startswith(self.npm_package):
                return str(dig(manifest.data, "version"))
        return ""

    def _ask_version(self, environment: Environment, binary: Path) -> str:
        variables = {**environment.variables, **self.version_variables}
        try:
            # Not in the project, where cmd would look first for whatever a batch file starts.
            finished = run_bounded(
                environment.platform, [str(binary), "--version"], variables=variables, cwd=binary.parent, timeout=20
            )
        except OSError:
            return ""
        return finished.stdout.decode(errors="replace")
