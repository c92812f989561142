from tt_hooks.platform.base import T
from tt_hooks.platform.posix import HOME_INSTALL_FOLDERS, Posix


class Linux(Posix):
    kernel_name: str | None = "Linux"
    program_suffix = ""
    reads_shebangs = True
    has_symlinks = True
    fallback_shells = ("bash", "zsh")
    install_folders: tuple[str, ...] = (*HOME_INSTALL_FOLDERS, "~/.local/share/pnpm", "/home/linuxbrew/.linuxbrew/bin")
    desktop_path: str | None = None

    def pick(self, *, linux: T, macos: T, windows: T) -> T:
        return linux
