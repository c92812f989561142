from tt_hooks.platform.base import T
from tt_hooks.platform.posix import Posix


class Linux(Posix):
    title = "Linux"
    fallback_shells = ("bash", "zsh")

    def pick(self, *, linux: T, macos: T, windows: T) -> T:
        return linux
