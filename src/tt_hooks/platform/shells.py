"""The shells through which hosts start hooks, and how to spell any text as one word of theirs.

Hosts replace `${NAME}` in a command as text, even between quotes, so no word here holds those two characters together.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from pathlib import Path


class Dialect(Enum):
    DASH = "dash"
    BASH = "bash"
    ZSH = "zsh"
    POWERSHELL = "PowerShell"
    CMD = "cmd"

    @property
    def is_posix(self) -> bool:
        return self not in (Dialect.POWERSHELL, Dialect.CMD)


@dataclass(frozen=True)
class Shell:
    program: Path
    dialect: Dialect
    stands_in: bool = False
    """Whether the real one is another program of this dialect, whose version is not known."""

    def invocation(self, command: str) -> list[str] | str:
        """What to give Popen. cmd takes its command line raw, since it does not follow the usual quoting."""
        if self.dialect is Dialect.CMD:
            return f'"{self.program}" /c "{command}"'
        if self.dialect is Dialect.POWERSHELL:
            return [str(self.program), "-NoProfile", "-Command", command]
        return [str(self.program), "-c", command]


BATCH_SHIMS = frozenset({"npm", "npx", "pnpm", "yarn", "tsx", "prettier", "eslint"})
"""On Windows these are batch files, which only a shell can start."""

# Stricter than shlex: zsh expands a word that starts with =.
_BARE = re.compile(r"[\w@+:,./-][\w@%+=:,./-]*", re.ASCII)
_POWERSHELL_QUOTES = re.compile("['\u2018\u2019\u201a\u201b]")
_COMMENT_OPENS, _COMMENT_CLOSES = r'echo "\" <# \"" >/dev/null; ', " #> | out-null"


def posix_word(text: str) -> str:
    """For sh, bash and zsh."""
    if _BARE.fullmatch(text):
        return text
    return "'" + text.replace("'", r"'\''").replace("${", r"$'\{'").replace("#>", r"#'\>'") + "'"


def hidden_from_powershell(command: str) -> str:
    """A POSIX command that PowerShell takes for a comment, and so succeeds at. No `posix_word` ends that comment."""
    return _COMMENT_OPENS + command + _COMMENT_CLOSES


def for_both_shells(posix: str, powershell: str) -> str:
    """One command for bash and PowerShell, each of which takes the other's part for a comment."""
    # A line that ends with the arguments after --% is followed by one that bash must be able to parse.
    rest = powershell.replace("%\n", f"%\n{hidden_from_powershell(':')}")
    return f"{hidden_from_powershell(f'{posix}; exit')}; {rest}"


def powershell_part(command: str) -> str | None:
    """Of a command that `for_both_shells` wrote."""
    _, found, rest = command.partition(f"; exit{_COMMENT_CLOSES}; ")
    if not (found and command.startswith(_COMMENT_OPENS)):
        return None
    return rest.replace(hidden_from_powershell(":"), "")


def is_hidden_from_powershell(command: str) -> bool:
    return command.startswith(_COMMENT_OPENS) and command.endswith(_COMMENT_CLOSES)


def powershell_word(text: str) -> str:
    literal = "'" + _POWERSHELL_QUOTES.sub(r"\g<0>\g<0>", text) + "'"
    return "(" + literal.replace("${", "$'+'{") + ")" if "${" in text else literal


def survives_powershell(argument: str) -> bool:
    """Whether every version hands this to a program as it is. Before 7.3 they escape nothing and drop empty words."""
    return argument not in ("", "--%") and '"' not in argument and not argument.endswith("\\")


def cmd_path(variables: Mapping[str, str]) -> str:
    return variables.get("SYSTEMROOT", r"C:\Windows") + r"\System32\cmd.exe"
