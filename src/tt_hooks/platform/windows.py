import os
import re
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from tt_hooks.platform.base import T
from tt_hooks.platform.shells import Dialect, Shell, cmd_path
from tt_hooks.runtime.system import read

_CREATE_NO_WINDOW = 0x08000000
_ACCESS_DENIED, _SHARING_VIOLATION = 5, 32
_BATCH = (".bat", ".cmd")
_STARTABLE = (".com", ".exe", *_BATCH)
# The shims of npm, pnpm and Yarn name their target from their own folder, just before the arguments.
_SHIM_TARGET = re.compile(r'"%(?:dp0%|~dp0)\\([^"]+)"\s+%\*')
_SHIM_SIZE_LIMIT = 1 << 14
_SCOOP_VERSION = re.compile(r"(/scoop/apps/[^/]+/)[^/]+/", re.IGNORECASE)


class Windows:
    is_posix = False
    kernel_name: str | None = None
    program_suffix = ".exe"
    reads_shebangs = False
    has_symlinks = False
    install_folders: tuple[str, ...] = (
        *("~/.local/bin", "$APPDATA/npm", "$LOCALAPPDATA/pnpm", "$LOCALAPPDATA/Microsoft/WinGet/Links"),
        *("~/.bun/bin", "~/scoop/shims"),
    )
    desktop_path: str | None = None

    def pick(self, *, linux: T, macos: T, windows: T) -> T:
        return windows

    def user_shell(self, variables: Mapping[str, str]) -> Shell:
        powershell = self.find_program("pwsh", variables) or self.find_program("powershell", variables)
        if powershell:
            return Shell(powershell, Dialect.POWERSHELL)
        return Shell(Path(cmd_path(variables)), Dialect.CMD)

    def script_shell(self, variables: Mapping[str, str]) -> Shell:
        bash = next(filter(os.path.isfile, self._git_bashes(variables)), None)
        return Shell(bash, Dialect.BASH) if bash else self.user_shell(variables)

    def find_program(self, name: str, variables: Mapping[str, str]) -> Path | None:
        """Not through shutil.which, which looks in the current folder first."""
        names = [name] if name.lower().endswith(_STARTABLE) else [name + suffix for suffix in _STARTABLE]
        folders = (Path(entry.strip('"')) for entry in variables.get("PATH", "").split(os.pathsep))
        candidates = (folder / file for folder in folders if folder.is_absolute() for file in names)
        # The Store's aliases are reparse points that cannot be followed.
        return next((path for path in candidates if os.path.lexists(path) and not os.path.isdir(path)), None)

    def find_as_shell_would(self, name: str, search_path: str) -> Path | None:
        return self.find_program(name, {"PATH": search_path})

    def can_write(self, path: Path) -> bool:
        """os.access sees only the read-only attribute, and no ACL."""
        from tt_hooks.platform.windows_api import denies_writing

        return os.access(path, os.W_OK) and not denies_writing(path)

    def launched_file(self, program: Path) -> Path:
        text = read(str(program), _SHIM_SIZE_LIMIT) if program.suffix.lower() in _BATCH else b""
        target = _SHIM_TARGET.search(text.decode(errors="replace"))
        return (program.parent.joinpath(*target[1].split("\\")) if target else program).resolve()

    def missing_behind(self, program: Path, variables: Mapping[str, str]) -> str | None:
        return None

    def stable_python(self, interpreter: Path) -> Path:
        """Not resolved: Scoop and uv keep a junction that follows their upgrades."""
        current = Path(_SCOOP_VERSION.sub(r"\1current/", interpreter.as_posix()))
        return current if current.exists() else interpreter

    def process_options(self) -> dict[str, Any]:
        return {"creationflags": _CREATE_NO_WINDOW}

    @contextmanager
    def process_family(self, pid: int) -> Iterator[None]:
        from tt_hooks.platform.windows_api import job_around

        with job_around(pid):
            try:
                yield
            finally:
                self.end_process_family(pid)

    def end_process_family(self, pid: int) -> None:
        import psutil

        with suppress(psutil.Error):
            parent = psutil.Process(pid)
            for process in (*parent.children(recursive=True), parent):
                with suppress(psutil.Error):
                    process.kill()

    def processes_with_open(self, files: Collection[Path], program: str) -> dict[Path, int | None]:
        """Not through psutil, whose look at another process's handles can make that process abort."""
        from tt_hooks.platform.windows_api import is_open

        return dict.fromkeys(filter(is_open, files))

    def prepare_console(self) -> None:
        import colorama

        colorama.just_fix_windows_console()
        # On a legacy console that leaves a converter, which can only write. Its `stream` can do all that a file can.
        for name in ("stdout", "stderr"):
            if isinstance(converter := getattr(sys, name), colorama.AnsiToWin32):
                setattr(sys, name, converter.stream)

    def _git_bashes(self, variables: Mapping[str, str]) -> Iterator[Path]:
        for name in ("PROGRAMFILES", "PROGRAMFILES(X86)"):
            if folder := variables.get(name):
                yield Path(folder, "Git", "bin", "bash.exe")
        if git := self.find_program("git", variables):
            # It is in cmd or bin, or, on Git Bash's own PATH, in mingw64/bin.
            yield from (root / "bin" / "bash.exe" for root in git.parents[1:3])


def is_in_use(error: OSError) -> bool:
    """Windows will not replace or delete a file that is open."""
    return getattr(error, "winerror", None) in (_ACCESS_DENIED, _SHARING_VIOLATION)
