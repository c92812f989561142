"""Makes text safe to paste and to print: no secrets, no control characters, and the home as ~."""

import re
from pathlib import Path

from tt_hooks.masking import holds_credential, mask_secrets

__all__ = ["CommandLine", "Verbatim", "holds_credential", "mask_secrets", "printable", "shorten_home", "show_controls"]

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_QUOTATION = r"""(?s:"(?:\\.|[^"\\])*"?|`[^`]*`?|(?<!\w)'[^']*'?)"""
# From here on, only a parser could tell what ~ would mean.
_SHELL_SYNTAX = re.compile(r"""["'`\\$<(\[{]|HOME""")


class CommandLine(str):
    """A command line. Its home is shortened only where a shell would turn ~ back into the same path."""


class Verbatim(str):
    """Text whose home is never shortened, such as a line of a file."""


def shorten_home(text: str, home: Path | None) -> str:
    """In quotes, and inside a word, ~ is only a character. So there the home stays, in prose too."""
    if home is None or home == home.parent or isinstance(text, Verbatim) or str(home) not in text:
        return text
    if isinstance(text, CommandLine):
        return _shortened_command(text, str(home))
    pattern = rf"(?P<home>(?<![^\s(]){re.escape(str(home))}(?=[/\\\s]|[.,:;)]*(?:\s|$)))|{_QUOTATION}"
    return re.sub(pattern, lambda match: "~" if match["home"] else match[0], text)


def _shortened_command(command: str, home: str) -> str:
    if not re.fullmatch(r"/[\w@+./-]+", home):
        return command
    syntax = _SHELL_SYNTAX.search(command)
    plain = syntax.start() if syntax else len(command)
    pattern = rf"(?<![^ \t\n]){re.escape(home)}(?=[/ \t\n]|\Z)"
    return re.sub(pattern, lambda match: "~" if match.end() <= plain else match[0], command)


def printable(text: str, home: Path | None = None) -> Verbatim:
    return Verbatim(show_controls(mask_secrets(shorten_home(text, home))))


def show_controls(text: str) -> str:
    """Spell out what a terminal would otherwise obey, line ends included."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)
