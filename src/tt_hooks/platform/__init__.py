"""Everything that differs between operating systems, behind one Protocol."""

import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tt_hooks.platform.base import Platform
from tt_hooks.platform.linux import Linux
from tt_hooks.platform.macos import MacOS
from tt_hooks.platform.own_folders import data_and_config
from tt_hooks.platform.windows import Windows
from tt_hooks.runtime import paths
from tt_hooks.runtime.project import Project, find_project, full_path

_PLATFORMS: dict[str, type[Platform]] = {"darwin": MacOS, "win32": Windows}


def current_platform() -> Platform:
    return _PLATFORMS.get(sys.platform, Linux)()


@dataclass(frozen=True)
class Environment:
    """Where a command runs: who the user is, where they stand, and where tt keeps its own files."""

    platform: Platform
    variables: Mapping[str, str]
    home: Path
    cwd: Path
    data_folder: Path
    config_file: Path

    @classmethod
    def current(cls) -> "Environment":
        return cls(current_platform(), dict(os.environ), Path.home(), Path.cwd(), *data_and_config())

    @cached_property
    def project(self) -> Project:
        return find_project(str(self.cwd))

    @cached_property
    def root(self) -> Path:
        return Path(self.project.root)

    @cached_property
    def folders_from_root(self) -> list[Path]:
        """The project's root, the current folder, and every folder between them."""
        # The root is a real path, but Windows keeps a junction, a mapped drive or a short name in the current folder.
        here = Path(paths.real(full_path(str(self.cwd))))
        return [folder for folder in (*reversed(here.parents), here) if folder.is_relative_to(self.root)]
