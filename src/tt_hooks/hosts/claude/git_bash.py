"""The Git Bash that the user has pointed Claude Code at."""

import os
from collections.abc import Mapping
from pathlib import Path

from tt_hooks.platform.base import Platform
from tt_hooks.platform.shells import Dialect, Shell


def chosen_git_bash(platform: Platform, variables: Mapping[str, str]) -> Shell | None:
    """Claude Code passes over a value that is not the full path of a bash or an sh."""
    program = Path(variables.get("CLAUDE_CODE_GIT_BASH_PATH", ""))
    is_shell = program.name.lower().removesuffix(".exe") in ("bash", "sh")
    if platform.is_posix or not (is_shell and program.is_absolute() and os.path.isfile(program)):
        return None
    return Shell(program, Dialect.BASH)
