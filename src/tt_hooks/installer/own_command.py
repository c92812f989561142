"""How another program starts this tt."""

import os
import sys
import sysconfig
from pathlib import Path

import tt_hooks
from tt_hooks.environment import Environment


def own_command(environment: Environment) -> list[str]:
    """Never `tt`, which on another PATH may be another tool, nor `-m`, which imports from the current folder."""
    script = environment.platform.find_program("tt-hooks", {"PATH": sysconfig.get_path("scripts")})
    if script and os.path.isabs(script):
        return [script.as_posix()]
    return [Path(sys.executable).as_posix(), Path(tt_hooks.__file__).with_name("__main__.py").as_posix()]
