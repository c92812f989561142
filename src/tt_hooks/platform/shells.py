"""The shells through which hosts start hooks."""

from dataclasses import dataclass
from enum import Enum
from pathlib import Path


class Dialect(Enum):
    DASH = "dash"
    BASH = "bash"
    ZSH = "zsh"
    POWERSHELL = "PowerShell"
    CMD = "cmd"

    @property
    def is_posix(self) -> bool:
        return self not in (Dialect.POWERSHELL, Dialect.CMD)


@dataclass(frozen=True)
class Shell:
    program: Path
    dialect: Dialect
    stands_in: bool = False
    """Whether the real one is another program of this dialect, whose version is not known."""

    def invocation(self, command: str) -> list[str] | str:
        """What to give Popen. cmd takes its command line raw, since it does not follow the usual quoting."""
        if self.dialect is Dialect.CMD:
            return f'"{self.program}" /c "{command}"'
        if self.dialect is Dialect.POWERSHELL:
            return [str(self.program), "-NoProfile", "-Command", command]
        return [str(self.program), "-c", command]
