"""Claude Code's Git Bash, and what becomes of a hook that goes to PowerShell instead."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from packaging.version import Version

from tt_hooks.hosts.claude import rules
from tt_hooks.hosts.model import Launch, RegisteredHook
from tt_hooks.platform.base import Platform
from tt_hooks.platform.shells import Dialect, Shell


def chosen_git_bash(platform: Platform, variables: Mapping[str, str]) -> Shell | None:
    """Claude Code passes over a value that is not the full path of a bash or an sh."""
    program = Path(variables.get("CLAUDE_CODE_GIT_BASH_PATH", ""))
    is_shell = program.name.lower().removesuffix(".exe") in ("bash", "sh")
    if platform.is_posix or not (is_shell and program.is_absolute() and os.path.isfile(program)):
        return None
    return Shell(program, Dialect.BASH)


def through_powershell(
    launch: Launch, hook: RegisteredHook, placeholders: Iterable[str], platform: Platform, version: Version
) -> Launch:
    command = launch.command
    for name in placeholders:
        command = command.replace(f"${{{name}}}", f"${{env:{name}}}")
    shell = chosen_git_bash(platform, launch.variables) or platform.script_shell(launch.variables)
    has_bash = platform.is_posix or shell.dialect.is_posix
    is_guard = hook.event in rules.GUARD_EVENTS and hook.handler.get("onFailure") != "continue"
    is_chosen = hook.shell == "powershell"
    blocks_since = rules.BLOCKS_CHOSEN_POWERSHELL_SINCE if is_chosen else rules.BLOCKS_WITHOUT_BASH_SINCE
    return replace(
        launch,
        command=command,
        keeps_exit_2=version >= rules.KEEPS_EXIT_2_SINCE,
        lacks_bash=hook.shell == "bash",
        fails_closed=is_guard and not has_bash and version >= blocks_since,
    )
