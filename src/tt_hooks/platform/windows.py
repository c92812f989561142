import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from tt_hooks.platform.base import T
from tt_hooks.platform.shells import Dialect, Shell

_CREATE_NO_WINDOW = 0x08000000


class Windows:
    title = "Windows"
    is_posix = False

    def pick(self, *, linux: T, macos: T, windows: T) -> T:
        return windows

    def user_shell(self, variables: Mapping[str, str]) -> Shell:
        powershell = self.find_program("pwsh", variables) or self.find_program("powershell", variables)
        if powershell:
            return Shell(powershell, Dialect.POWERSHELL)
        return Shell(Path(cmd_path(variables)), Dialect.CMD)

    def script_shell(self, variables: Mapping[str, str]) -> Shell:
        git = self.find_program("git", variables)
        if git and (bash := git.parent.parent / "bin" / "bash.exe").exists():
            return Shell(bash, Dialect.BASH)
        return self.user_shell(variables)

    def find_program(self, name: str, variables: Mapping[str, str]) -> Path | None:
        found = shutil.which(name, path=variables.get("PATH", ""))
        return Path(found) if found else None

    def stable_python(self, interpreter: Path) -> Path:
        return interpreter

    def process_options(self) -> dict[str, Any]:
        return {"creationflags": _CREATE_NO_WINDOW}

    def end_process_family(self, pid: int) -> None:
        import psutil

        with suppress(psutil.Error):
            parent = psutil.Process(pid)
            for process in (*parent.children(recursive=True), parent):
                with suppress(psutil.Error):
                    process.kill()

    def prepare_console(self) -> None:
        import colorama

        colorama.just_fix_windows_console()


def cmd_path(variables: Mapping[str, str]) -> str:
    return variables.get("SYSTEMROOT", r"C:\Windows") + r"\System32\cmd.exe"
