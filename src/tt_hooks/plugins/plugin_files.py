"""Chooses which of a project's files go into its plugin. A plugin gets published, so doubt keeps a file back."""

import os
import re
import stat
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from tt_hooks.documents import read_bytes
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.git import ignored
from tt_hooks.hosts import HOST_TYPES, PLUGIN_FORMATS
from tt_hooks.manifests.declaration import Declaration
from tt_hooks.manifests.project_file import ProjectFile
from tt_hooks.plugins.imports import SHELL_SUFFIXES, imported_by

DIST = "dist"
SKILLS = "skills"
"""Every host finds them here by itself."""
RECORD = ".tt-build.json"
"""Lists what a build wrote, so that the next one replaces and removes nothing else."""
FILE_LIMIT = 64 << 20

_PROJECTS = [kind.project_format for kind in HOST_TYPES]
_HOSTS_FILES = {
    *(name for project in _PROJECTS for name in (project.file, project.local_file)),
    *(name for plugin in PLUGIN_FORMATS for name in (plugin.default_hooks_file, plugin.hooks_file)),
}
# Teams keep skills and scripts in these, and link to them.
_HOSTS_FOLDERS = {
    *(project.file.split("/")[0] for project in _PROJECTS),
    *(plugin.catalogue_folder for plugin in PLUGIN_FORMATS),
}
_SECRET_NAME = re.compile(
    r".*\.env|\.env\.(?!example$|sample$|template$).*|\.(envrc|netrc|npmrc|pypirc|git-credentials)"
    r"|id_(rsa|dsa|ecdsa|ed25519)|.*\.(p12|pfx)",
    re.IGNORECASE,
)
_UNDECODED = re.compile("[\ud800-\udfff]")
_PRIVATE_KEY = re.compile(rb"-----BEGIN [A-Z ]*PRIVATE KEY-----(?:\s|\\n)+[A-Za-z\d+/]{60}")


@dataclass(frozen=True)
class PluginFile:
    content: bytes
    is_executable: bool = False
    source: Path | None = None

    @property
    def mode(self) -> int:
        return 0o755 if self.is_executable else 0o644


@dataclass
class PluginFiles:
    """Both by path from the plugin's root."""

    members: dict[str, PluginFile] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)
    """With the reason. Hidden files and caches go unmentioned."""


def collect(environment: Environment, project: ProjectFile, hooks: Sequence[Declaration], out: Path) -> PluginFiles:
    root = project.path.parent
    packer = _Packer(environment, root, out, {each.script_path for each in hooks if not each.runner})
    scripts = [each.script_path for each in hooks if each.script_path]
    for path in (*scripts, *(root / name for name in project.plugin.include)):
        packer.take_named(path)
    # A script may read its neighbours, but the neighbours of one in the root are the whole project.
    folders = [script.parent for script in scripts if script.parent != root]
    needed = [root / name for each in hooks for name in each.files]
    for path in dict.fromkeys([*folders, root / SKILLS, *needed]):
        packer.offer(path)
    for script in (*scripts, *needed):
        packer.follow_imports(script, script.parent, set())
    collected = packer.collected
    collected.left_out = {
        name: why for name, why in sorted(collected.left_out.items()) if name not in collected.members
    }
    return collected


class _Packer:
    def __init__(self, environment: Environment, root: Path, out: Path, self_starting: Collection[Path | None]) -> None:
        self._environment = environment
        self._root = root
        self._out = out
        self._self_starting = self_starting
        self._entered: set[Path] = set()
        self.collected = PluginFiles()

    def take_named(self, path: Path) -> None:
        """What tt.toml names goes even if it is hidden or ignored, as compiled output often is."""
        if reason := self._secrecy(path):
            raise TtError(f"{reason}, so no plugin may carry it", file=path, hint="Take it out of tt.toml.")
        self._take(path, (), minds_git=not self._is_ignored(self._real(path)))

    def offer(self, path: Path) -> None:
        if path not in self._entered and path.exists():
            self._consider(path, (), is_ignored=self._is_ignored(path), minds_git=True)

    def follow_imports(self, file: Path, search: Path, seen: set[Path]) -> None:
        if file in seen or not (member := self.collected.members.get(self._name(file))):
            return
        seen.add(file)
        for path in imported_by(file, member.content, search):
            if self._root in path.parents:
                self.offer(path)
                self.follow_imports(path, search, seen)

    def _consider(self, path: Path, above: tuple[Path, ...], *, is_ignored: bool, minds_git: bool) -> None:
        reason = "git ignores it" if is_ignored else self._secrecy(path) or self._behind_link(path, minds_git)
        if reason:
            self.collected.left_out[self._name(path)] = reason
        else:
            self._take(path, above, minds_git=minds_git)

    def _take(self, path: Path, above: tuple[Path, ...], *, minds_git: bool) -> None:
        """Links are followed, since Codex drops them."""
        real = self._real(path)
        self._entered.add(path)
        if real == self._out != self._root:
            raise TtError("the plugin is made from it", file=path, hint="Choose another --out.")
        if path.is_file() and self._name(path) not in _HOSTS_FILES:
            self.collected.members[self._name(path)] = self._member(path)
        elif path.is_dir() and real not in above:
            names = [child.name for child in sorted(real.iterdir()) if not self._is_excluded(child)]
            if odd := next(filter(_UNDECODED.search, names), None):
                raise TtError("its name is not UTF-8", file=path / odd, hint="Rename it.")
            passed_over = ignored(self._environment, self._root, real, names) if minds_git else set()
            for name in names:
                self._consider(path / name, (*above, real), is_ignored=name in passed_over, minds_git=minds_git)

    def _member(self, path: Path) -> PluginFile:
        """A checkout on Windows has CRLF and no run bits, and a script fails elsewhere for either."""
        content = read_bytes(path, FILE_LIMIT) or b""
        has_shebang = content.startswith(b"#!")
        if (has_shebang or path.suffix in SHELL_SUFFIXES) and b"\0" not in content:
            content = content.replace(b"\r\n", b"\n")
        has_run_bit = bool(path.stat().st_mode & stat.S_IXUSR) if self._environment.platform.is_posix else has_shebang
        return PluginFile(content, has_run_bit or path in self._self_starting, path)

    def _is_excluded(self, path: Path) -> bool:
        dist = self._root / DIST
        is_output = (
            path == dist
            or (path.parent == dist and path.suffix == ".zip")
            or os.path.isfile(path / RECORD)
            or (path == self._out and not (path.is_dir() and os.listdir(path)))
        )
        return path.name.startswith(".") or path.name == "__pycache__" or is_output

    def _secrecy(self, path: Path) -> str | None:
        real = self._real(path)
        if ".git" in real.relative_to(self._root).parts:
            return "it is part of git's own records"
        if real.is_file() and any(_SECRET_NAME.fullmatch(name) for name in (path.name, real.name)):
            return "it is a file for secrets" if real.name == path.name else f"it leads to {self._name(real)}"
        if real.is_file() and _PRIVATE_KEY.search(read_bytes(real, FILE_LIMIT) or b""):
            return "it holds a private key"
        return None

    def _behind_link(self, path: Path, minds_git: bool) -> str | None:
        real = self._real(path)
        if real == path.parent.resolve() / path.name:
            return None
        target = self._name(real)
        if not real.exists():
            return f"it leads to {target}, which does not exist"
        if target in _HOSTS_FILES or any(_is_private(part) for part in PurePath(target).parts):
            return f"it leads to the hidden {target}"
        return f"it leads to {target}, which git ignores" if minds_git and self._is_ignored(real) else None

    def _is_ignored(self, path: Path) -> bool:
        return path != self._root and bool(ignored(self._environment, self._root, self._real(path.parent), [path.name]))

    def _real(self, path: Path) -> Path:
        # Before Python 3.13, Path.resolve raises on a loop of links.
        real = Path(os.path.realpath(path))
        if not real.is_relative_to(self._root):
            raise TtError(f"it leads out of the project, to {real}", file=path, hint="Copy it into the project.")
        return real

    def _name(self, path: Path) -> str:
        return path.relative_to(self._root).as_posix()


def _is_private(name: str) -> bool:
    return name.startswith(".") and name not in _HOSTS_FOLDERS
