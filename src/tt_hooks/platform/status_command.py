"""The command that prints the user's own status line and then tt's. Both get the session on stdin."""

import re
import shlex
from subprocess import list2cmdline
from typing import NamedTuple

from tt_hooks.platform.shells import hidden_from_powershell, posix_word, powershell_word
from tt_hooks.runtime.hook import STATUS_LINE

_GUARD = " 2>/dev/null || true"
# The user's command is not written inside $(...), whose end bash 3.2 finds by counting brackets and quotes.
_RUN_THEIRS = (
    r"""; tt_input=$(cat); printf '%s\n' "$(printf '%s\n' "$tt_input" | eval "$tt_first")"; printf %s "$tt_input" | """
)
# Only a PowerShell of its own can give the user's command a stdin. After --% every version passes the text as it is.
_START_THEIRS = "& (Get-Process -Id $PID).Path -NoProfile -NonInteractive --% -Command %TT_FIRST%\n"
# Latin-1 carries any bytes unchanged. Constrained language mode refuses these calls, and leaves the user's line alone.
_RUN_THEIRS_IN_POWERSHELL = (
    "; $PSNativeCommandArgumentPassing = 'Legacy'; try { $OutputEncoding = [Text.Encoding]::GetEncoding(28591); "
    "$tt_input = [IO.StreamReader]::new([Console]::OpenStandardInput(), $OutputEncoding).ReadToEnd() } "
    f"catch {{ {_START_THEIRS}exit 0 }}; $tt_input | {_START_THEIRS}''; "
)

_WORD = r"""(?:[^\s'"\\;&|]|'[^']*'|"'"|\\.)+"""
_OURS = rf"(?P<python>{_WORD}) -I -S (?P<stub>{_WORD}) {STATUS_LINE}{re.escape(_GUARD)}"
_POSIX_PART = re.compile(rf"(?:tt_first=(?P<theirs>{_WORD}){re.escape(_RUN_THEIRS)})?{_OURS}")
_POSIX_PART_ON_WINDOWS = len(hidden_from_powershell("\0").partition("\0")[0])
_FIRST_FORM = re.compile(
    re.escape("tt_input=$(cat); printf '%s\\n' \"$(printf '%s\\n' \"$tt_input\" | (\n")
    + "(?P<theirs>.*)"
    + re.escape('\n))"; printf %s "$tt_input" | ')
    + _OURS,
    re.DOTALL,
)


class StatusCommand(NamedTuple):
    python: str
    stub: str
    theirs: str
    """Empty if the user has none."""

    @classmethod
    def parse(cls, command: str) -> "StatusCommand | None":
        """None unless some version of tt wrote exactly this."""
        if first := _FIRST_FORM.fullmatch(command):
            return cls(_unquoted(first["python"]), _unquoted(first["stub"]), first["theirs"])
        if whole := _POSIX_PART.fullmatch(command):
            return cls._of(whole)
        part = _POSIX_PART.match(command, _POSIX_PART_ON_WINDOWS)
        return cls._of(part) if part and cls._of(part).for_windows() == command else None

    @classmethod
    def _of(cls, match: re.Match[str]) -> "StatusCommand":
        return cls(*(_unquoted(match[name] or "") for name in cls._fields))

    def for_posix(self) -> str:
        ours = f"{posix_word(self.python)} -I -S {posix_word(self.stub)} {STATUS_LINE}{_GUARD}"
        return f"tt_first={posix_word(self.theirs)}{_RUN_THEIRS}{ours}" if self.theirs else ours

    def for_windows(self) -> str:
        """One text for Git Bash and for PowerShell, which Claude Code takes where it finds no Git Bash."""
        return f"{hidden_from_powershell(self.for_posix() + '; exit')}; {self._for_powershell()}; exit 0"

    def _for_powershell(self) -> str:
        ours = f"& {powershell_word(self.python)} -I -S {powershell_word(self.stub)} {STATUS_LINE} 2>$null"
        if not self.theirs:
            return f"try {{ {ours} }} catch {{}}"
        theirs = f"$env:TT_FIRST = {powershell_word(list2cmdline([self.theirs]))}"
        return f"{theirs}{_RUN_THEIRS_IN_POWERSHELL}try {{ $tt_input | {ours} }} catch {{}}"


def _unquoted(word: str) -> str:
    return "".join(shlex.split(word))
