"""What tt needs from an operating system."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Protocol, TypeVar

from tt_hooks.platform.shells import Shell

T = TypeVar("T")


class Platform(Protocol):
    title: str
    is_posix: bool

    def pick(self, *, linux: T, macos: T, windows: T) -> T:
        """This system's value of a fact that a host documents for each system."""

    def user_shell(self, variables: Mapping[str, str]) -> Shell:
        """The shell of the user's account."""

    def script_shell(self, variables: Mapping[str, str]) -> Shell:
        """The shell that runs a POSIX command line here, or the nearest thing to it."""

    def find_program(self, name: str, variables: Mapping[str, str]) -> Path | None: ...

    def stable_python(self, interpreter: Path) -> Path:
        """The name of this interpreter that is most likely to outlive an upgrade."""

    def process_options(self) -> dict[str, Any]:
        """Arguments for Popen that set a child apart from our terminal, so that its whole family can be ended."""

    def end_process_family(self, pid: int) -> None: ...

    def prepare_console(self) -> None: ...
