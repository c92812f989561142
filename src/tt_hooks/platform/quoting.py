"""Spells any text as one word of a shell command.

Hosts replace `${NAME}` in a command as text, even between quotes, so no word here holds those two characters together.
"""

import re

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


def is_hidden_from_powershell(command: str) -> bool:
    return command.startswith(_COMMENT_OPENS) and command.endswith(_COMMENT_CLOSES)


def powershell_word(text: str) -> str:
    literal = "'" + _POWERSHELL_QUOTES.sub(r"\g<0>\g<0>", text) + "'"
    return "(" + literal.replace("${", "$'+'{") + ")" if "${" in text else literal


def survives_powershell(argument: str) -> bool:
    """Whether every version hands this to a program as it is. Before 7.3 they escape nothing and drop empty words."""
    return argument not in ("", "--%") and '"' not in argument and not argument.endswith("\\")
