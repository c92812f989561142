from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from tt_hooks.platform.base import T
from tt_hooks.platform.posix import HOME_INSTALL_FOLDERS, Posix
from tt_hooks.platform.shells import Dialect, Shell

_DEVELOPER_STUBS = frozenset({"python3", "pip3", "git", "make", "swift", "clang", "cc", "gcc"})
# The folder that xcode-select has chosen, then its two defaults.
_DEVELOPER_FOLDERS = (
    "/var/db/xcode_select_link",
    "/Applications/Xcode.app/Contents/Developer",
    "/Library/Developer/CommandLineTools",
)


class MacOS(Posix):
    kernel_name: str | None = "Darwin"
    program_suffix = ""
    reads_shebangs = True
    has_symlinks = True
    fallback_shells = ("zsh", "bash")
    install_folders: tuple[str, ...] = (*HOME_INSTALL_FOLDERS, "~/Library/pnpm", "/opt/homebrew/bin", "/usr/local/bin")
    desktop_path: str | None = "/usr/bin:/bin:/usr/sbin:/sbin"

    def pick(self, *, linux: T, macos: T, windows: T) -> T:
        return macos

    def script_shell(self, variables: Mapping[str, str]) -> Shell:
        return Shell(Path("/bin/sh"), Dialect.BASH)

    @contextmanager
    def process_family(self, pid: int) -> Iterator[None]:
        """macOS hides the environment of its own programs, so a variable cannot mark every daemon."""
        from tt_hooks.platform.scratch import descendants_ended

        with super().process_family(pid), descendants_ended(pid):
            yield

    def missing_behind(self, program: Path, variables: Mapping[str, str]) -> str | None:
        """Judged from files, since starting a stub with nothing behind it opens a dialog."""
        program = program.resolve()
        if program.parent != Path("/usr/bin") or program.name not in _DEVELOPER_STUBS:
            return None
        folders = filter(None, (variables.get("DEVELOPER_DIR"), *_DEVELOPER_FOLDERS))
        # An upgrade of macOS can leave the folder and take the tools.
        has_tools = any(Path(folder, "usr/bin/git").exists() for folder in folders)
        return None if has_tools else "Apple's Command Line Tools"
