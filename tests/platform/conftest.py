import os
from pathlib import Path

import pytest

# pyfakefs unloads what is first imported under it, which a compiled module does not survive.
import tree_sitter  # noqa: F401
from pyfakefs.fake_filesystem import OSType

from tt_hooks.environment import Environment
from tt_hooks.hosts import all_hosts
from tt_hooks.platform.linux import Linux
from tt_hooks.platform.macos import MacOS
from tt_hooks.platform.windows import Windows


class Computer:
    """Another operating system's files, in memory. Nothing in it can be started."""

    def __init__(self, fs, kind, platform, home, **variables):
        if os.name == "nt":
            pytest.skip("imitates other systems from a POSIX one")
        fs.os = kind
        self.fs, self.platform, self.home = fs, platform, Path(home)
        self.variables = {"HOME": home, **variables}
        self.project = self.home / "project"
        fs.create_dir(self.project)
        os.chdir(self.project)

    def file(self, path, text=""):
        self.fs.create_file(self.home / path, contents=text, st_mode=0o100755)
        return self.home / path

    def link(self, path, target):
        self.fs.create_symlink(self.home / path, target)
        return self.home / path

    @property
    def environment(self):
        data = self.home / "tt"
        return Environment(self.platform, self.variables, self.home, self.project, data, data / "config.toml")

    def host(self, program):
        return next(host for host in all_hosts(self.environment) if host.program == program)


@pytest.fixture
def mac(fs):
    return Computer(fs, OSType.MACOS, MacOS(), "/Users/ann", PATH="/opt/homebrew/bin:/usr/bin:/bin")


@pytest.fixture
def linux(fs):
    return Computer(fs, OSType.LINUX, Linux(), "/home/ann", PATH="/usr/bin:/bin")


@pytest.fixture
def windows(fs):
    folders = {"APPDATA": r"C:\Users\ann\AppData\Roaming", "LOCALAPPDATA": r"C:\Users\ann\AppData\Local"}
    return Computer(fs, OSType.WINDOWS, Windows(), r"C:\Users\ann", PATH=r"C:\bin", **folders)
