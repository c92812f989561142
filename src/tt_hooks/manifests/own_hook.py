"""tt's own hook: commands that start the runtime and succeed whatever has become of it.

Users' trust records hash this text, and their files hold it for years. A change costs every user a new review.
"""

import re
import shlex
from pathlib import PurePath
from typing import NamedTuple

from tt_hooks.hosts.base import Host
from tt_hooks.hosts.formats import Hook, HookCommand
from tt_hooks.hosts.model import HookDefinition

NAME = "tt"
STUB_NAME = "tt_hook.py"

# Given a missing script, Python exits 2, which hosts take as "block". So the script is opened from inside.
_EXEC_GUARD = "import sys\ntry: del sys.argv[0]; exec(open(sys.argv[0], 'rb').read())\nexcept BaseException: pass"
_CALL = re.compile(rf"runtime[/\\]{re.escape(STUB_NAME)}['\"]* [a-z]")


class OwnHook(NamedTuple):
    interpreter: PurePath
    fixed_interpreter: PurePath
    """A name for the interpreter that stays the same when Python changes, for hosts that hash the command."""
    stub: PurePath
    cmd: str
    """The path of cmd.exe."""

    def command(self, host: str) -> HookCommand:
        python, stub = str(self.fixed_interpreter), str(self.stub)
        return HookCommand(
            posix=f"{shlex.join([python, '-I', '-S', stub, host])} 2>/dev/null || true",
            windows=self._windows_command(python, stub, host) if self.unquotable_on_windows is None else "exit 0",
            argv=(str(self.interpreter), "-I", "-S", "-c", _EXEC_GUARD, stub, host),
        )

    def hooks(self, host: Host) -> list[Hook]:
        command = self.command(host.name)
        routes = (route for route in host.recorded_events if route.event in host.events)
        return [Hook(NAME, route.event, route.matcher, command, route.timeout) for route in routes]

    @property
    def unquotable_on_windows(self) -> PurePath | None:
        """cmd expands %NAME% even between quotes."""
        return next((path for path in (self.fixed_interpreter, self.stub) if re.search('[%"\r\n]', str(path))), None)

    def _windows_command(self, python: str, stub: str, host: str) -> str:
        # PowerShell stops parsing at --% and hands the rest to cmd. Under cmd itself, echo swallows the --%.
        guarded = f'if exist "{python}" if exist "{stub}" "{python}" -I -S "{stub}" {host} 2>nul'
        return f"{self.cmd} /d /c echo --% >nul & {guarded} & exit 0"


def is_tt(hook: HookDefinition) -> bool:
    """Whether it is, or once was, tt's own hook. Hosts reject or strip marker keys, so its text tells."""
    return bool(_CALL.search(" ".join([hook.posix_command, *hook.asked_args])))
