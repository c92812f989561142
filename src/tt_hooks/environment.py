"""The context of every command."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import platformdirs

from tt_hooks.platform import current_platform
from tt_hooks.platform.base import Platform
from tt_hooks.runtime import paths
from tt_hooks.runtime.project import Project, find_project, full_path
from tt_hooks.runtime.system import names_in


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

    def project_around(self, folder: Path) -> Path:
        """What that folder's links may not lead out of. A repository of dotfiles does not vouch for all of the home."""
        return folder if self.home.resolve().is_relative_to(self.root) else self.root

    @property
    def no_folder(self) -> Path:
        """Never created, so a host that is given it for its own folder finds no user's files."""
        return self.data_folder / "no-host-folder"

    @cached_property
    def folders_from_root(self) -> list[Path]:
        """The project's root, the current folder, and every folder between them."""
        # The root is a real path, but Windows keeps a junction, a mapped drive or a short name in the current folder.
        here = Path(paths.real(full_path(str(self.cwd))))
        return [folder for folder in (*reversed(here.parents), here) if folder.is_relative_to(self.root)]


RECEIPT = "receipt.json"

_APPLICATION = "tt-hooks"
_CONFIG = "config.toml"


def data_and_config() -> tuple[Path, Path]:
    """The data folder, and the config file."""
    if chosen := os.environ.get("TT_HOME"):
        folder = Path(os.path.abspath(os.path.expanduser(chosen)))
        return folder, folder / _CONFIG
    usual = platformdirs.user_data_path(_APPLICATION, appauthor=False)
    if os.name == "nt":
        return on_windows(Path.home(), usual)
    return usual, platformdirs.user_config_path(_APPLICATION, appauthor=False) / _CONFIG


def on_windows(home: Path, in_app_data: Path) -> tuple[Path, Path]:
    """Outside AppData, unless tt is already there: Codex's trust is a hash of a command that names the folder.

    What the Store's Python or a desktop app's session writes to AppData goes to a private copy that others never see.
    """
    in_home = home / f".{_APPLICATION}"
    if _stays(in_app_data, in_home):
        return in_app_data, in_app_data / _CONFIG
    if os.path.isfile(in_app_data / _CONFIG) and not os.path.isfile(in_home / _CONFIG):
        return in_home, in_app_data / _CONFIG
    return in_home, in_home / _CONFIG


def _stays(in_app_data: Path, in_home: Path) -> bool:
    if os.path.isfile(in_home / RECEIPT):
        return False
    if os.path.isfile(in_app_data / RECEIPT):
        return True
    # History and personal notes outlast an uninstall.
    return not os.path.isdir(in_home) and _has_shared_folders(in_app_data)


def _has_shared_folders(folder: Path) -> bool:
    """An app's private copy shows in the real path, which lies in Packages/APP/LocalCache."""
    inside = (os.path.join(folder, name) for name in names_in(str(folder)))
    return any(os.path.isdir(path) and "LocalCache" not in Path(os.path.realpath(path)).parts for path in inside)
