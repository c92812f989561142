"""What Linux and macOS have in common."""

import os
import re
import shutil
import signal
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from tt_hooks.platform.search_path import absolute_folders
from tt_hooks.platform.shells import Dialect, Shell

_DIALECTS = {"bash": Dialect.BASH, "zsh": Dialect.ZSH, "pwsh": Dialect.POWERSHELL}
_HOMEBREW_KEG = re.compile(r"/Cellar/([^/]+)/[^/]+/")

HOME_INSTALL_FOLDERS = (
    *("~/.local/bin", "~/.npm-global/bin", "~/.bun/bin", "~/.volta/bin"),
    *("~/.nvm/versions/node/*/bin", "~/.local/share/fnm/aliases/default/bin"),
)


class Posix:
    is_posix = True
    fallback_shells: tuple[str, ...]

    def user_shell(self, variables: Mapping[str, str]) -> Shell:
        account = account_shell()
        if account and account.name in (*_DIALECTS, "sh") and account.exists():
            return _shell_at(account)
        found = (self.find_program(name, variables) or Path("/bin", name) for name in self.fallback_shells)
        return next((_shell_at(program) for program in found if program.exists()), self.script_shell(variables))

    def script_shell(self, variables: Mapping[str, str]) -> Shell:
        return _shell_at(Path("/bin/sh"))

    def find_program(self, name: str, variables: Mapping[str, str]) -> Path | None:
        return self.find_as_shell_would(name, os.pathsep.join(absolute_folders(variables)))

    def find_as_shell_would(self, name: str, search_path: str) -> Path | None:
        found = shutil.which(name, path=search_path)
        return Path(found) if found else None

    def can_write(self, path: Path) -> bool:
        return os.access(path, os.W_OK)

    def launched_file(self, program: Path) -> Path:
        return program.resolve()

    def missing_behind(self, program: Path, variables: Mapping[str, str]) -> str | None:
        return None

    def stable_python(self, interpreter: Path) -> Path:
        interpreter = interpreter.resolve()
        # Homebrew deletes a keg at the next upgrade, and points the formula's link under opt at the new one.
        if (current := Path(_HOMEBREW_KEG.sub(r"/opt/\1/", interpreter.as_posix()))).exists():
            interpreter = current
        unversioned = interpreter.with_name("python3")
        return unversioned if unversioned.exists() and unversioned.samefile(interpreter) else interpreter

    def process_options(self) -> dict[str, Any]:
        return {"start_new_session": True}

    @contextmanager
    def process_family(self, pid: int) -> Iterator[None]:
        try:
            yield
        finally:
            self.end_process_family(pid)

    def end_process_family(self, pid: int) -> None:
        if sys.platform != "win32":
            # macOS answers EPERM for a group that holds only zombies.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(pid, signal.SIGKILL)

    def processes_with_open(self, files: Collection[Path], program: str) -> dict[Path, int | None]:
        import psutil

        wanted = {os.path.realpath(file): file for file in files}
        held: dict[Path, int | None] = {}
        for process in psutil.process_iter(["name"]):
            if program in (process.info["name"] or "").lower():
                with suppress(psutil.Error, OSError):
                    held |= {wanted[file.path]: process.pid for file in process.open_files() if file.path in wanted}
        return held

    def prepare_console(self) -> None:
        """Terminals here understand colour as they are."""


def account_shell() -> Path | None:
    if sys.platform == "win32":
        return None
    import pwd

    try:
        return Path(pwd.getpwuid(os.getuid()).pw_shell)
    except KeyError:
        return None


@cache
def _shell_at(program: Path) -> Shell:
    dialect = _DIALECTS.get(program.name) or _DIALECTS.get(program.resolve().name, Dialect.DASH)
    return Shell(program, dialect)
