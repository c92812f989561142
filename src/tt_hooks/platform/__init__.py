"""Everything that differs between operating systems, behind one Protocol."""

import sys

from tt_hooks.platform.base import Platform
from tt_hooks.platform.linux import Linux
from tt_hooks.platform.macos import MacOS
from tt_hooks.platform.windows import Windows

_PLATFORMS: dict[str, type[Platform]] = {"darwin": MacOS, "win32": Windows}


def current_platform() -> Platform:
    return _PLATFORMS.get(sys.platform, Linux)()
