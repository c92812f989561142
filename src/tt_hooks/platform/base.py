"""What tt needs from an operating system."""

from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Protocol, TypeVar

from tt_hooks.platform.shells import Shell

T = TypeVar("T")


class Platform(Protocol):
    is_posix: bool
    kernel_name: str | None
    """What `uname -s` prints, where that does not depend on the shell."""
    program_suffix: str
    """Ends the name of a native program."""
    reads_shebangs: bool
    """Whether the system itself starts a script by its `#!` line."""
    has_symlinks: bool
    """Whether every user may create one."""
    install_folders: tuple[str, ...]
    """Where installers put programs that PATH may lack, as patterns for `platform.locations`."""
    desktop_path: str | None
    """The PATH of an app that the desktop starts, where that is not the user's own."""

    def pick(self, *, linux: T, macos: T, windows: T) -> T:
        """This system's value of a fact that a host documents for each system."""

    def user_shell(self, variables: Mapping[str, str]) -> Shell:
        """The shell of the user's account."""

    def script_shell(self, variables: Mapping[str, str]) -> Shell:
        """The shell that runs a POSIX command line here, or the nearest thing to it."""

    def find_program(self, name: str, variables: Mapping[str, str]) -> Path | None:
        """A program that tt may start: never one from the current folder, which may be a stranger's repository."""

    def find_as_shell_would(self, name: str, search_path: str) -> Path | None:
        """What a hook's shell would start. It may be the repository's, so tt itself must not."""

    def can_write(self, path: Path) -> bool:
        """Whether this process may write to the file or in the folder, found without writing."""

    def launched_file(self, program: Path) -> Path:
        """The file behind a package manager's link or shim."""

    def missing_behind(self, program: Path, variables: Mapping[str, str]) -> str | None:
        """What has to be installed, if this program is only a stub of the system's."""

    def stable_python(self, interpreter: Path) -> Path:
        """The name of this interpreter that is most likely to outlive an upgrade."""

    def process_options(self) -> dict[str, Any]:
        """Arguments for Popen that set a child apart from our terminal, so that its whole family can be ended."""

    def process_family(self, pid: int) -> AbstractContextManager[None]:
        """Entered as soon as a child has started. On leaving, it ends the child and all that the child started."""

    def end_process_family(self, pid: int) -> None: ...

    def processes_with_open(self, files: Collection[Path], program: str) -> dict[Path, int | None]:
        """Those of the files that this program has open, each with the process's id where that can be told."""

    def prepare_console(self) -> None: ...
