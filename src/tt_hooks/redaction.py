"""Makes text safe to paste and to print: no secrets, no control characters, and the home as ~."""

import re
from functools import cache
from pathlib import Path

MASK = "***"

_NAME = (
    r"(?:secret|token|passw(?:or)?d|passphrase|credentials?|cookie|(?:api|access|private|auth)[_-]?key"
    r"|(?<![a-z])(?:key|pass|pat|auth|dsn)|[_-]pwd)(?:[_-][\w-]{0,30}|\d+|(?-i:[A-Z][a-z]+))?"
)
# A value that is only a reference, such as $TOKEN, is no secret, and is often the very fault being shown.
_VALUE = r"""(?P<secret>(?<=")[^"$\n][^"\n]*?(?=\\?")|(?<=')[^'\n]+(?=')|[^\s"'\\$&;|<>(){\[,][^\s"'\\&;|<>]*)"""
_QUOTE = r"""(?:\\?["'])?"""
# Lower-case words before an extension or a slash, as in sk-learn-migration-guide.md.
_FILE_NAME = r"(?:[a-z]{1,15}[-_]){1,20}[a-z]{1,15}(?:\.\w|/)"

# Shapes that are a credential wherever they stand.
_CREDENTIALS = (
    rf"\b(?P<secret>(?:sk|pk|rk)[-_](?!{_FILE_NAME})(?:[a-z]+[-_])?[A-Za-z0-9][\w-]{{15,}})",
    r"\b(?P<secret>gh[pousr]_\w{16,}|github_pat_\w{16,}"
    r"|glpat-[\w-]{16,}|xox[a-z]-[\w-]{10,}|(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30,}|npm_[A-Za-z0-9]{30,}"
    r"|hf_[A-Za-z0-9]{30,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]+)",
    r"://[^\s/:@]{0,200}:(?P<secret>[^\s/$]{1,200})@",
    r"https?://(?P<secret>[\w-]{16,200})@",
    r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/(?P<secret>[\w/-]+)",
    r"api\.telegram\.org/bot(?P<secret>\d+:[\w-]+)",
    r"-----BEGIN [A-Z ]*PRIVATE KEY-----(?P<secret>[^-]+)",
)
# Values that their surroundings call a secret.
_LABELLED = (
    r"(?i)\b(?:bearer\s+|authorization: *(?:[a-z]{1,12} +)?)(?!bearer\b)(?P<secret>[\w.~+/=-]{6,})",
    rf"(?i){_NAME}{_QUOTE}[ \t]{{0,40}}[=:][ \t]{{0,40}}{_QUOTE}{_VALUE}",
    rf"""(?i)(?<![\w-])-[\w-]{{0,30}}?{_NAME}(?:\s+|",\s*){_QUOTE}(?!-){_VALUE}""",
    rf"(?i)[?&](?:sig|code)={_VALUE}",
    rf"(?:\s-u|--user)[ =]?{_QUOTE}[\w.@-]{{0,100}}:{_VALUE}",
    rf"\b(?:sshpass +-p *|(?:mysql|mariadb)\w*\b[^|;&\n]{{0,200}}? -p){_QUOTE}{_VALUE}",
)
_QUOTATION = r"""(?s:"(?:\\.|[^"\\])*"?|`[^`]*`?|(?<!\w)'[^']*'?)"""
# From here on, only a parser could tell what ~ would mean.
_SHELL_SYNTAX = re.compile(r"""["'`\\$<(\[{]|HOME""")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@cache
def _compiled(patterns: tuple[str, ...]) -> list[re.Pattern[str]]:
    return [re.compile(pattern) for pattern in patterns]


def holds_credential(text: str) -> bool:
    return any(pattern.search(text) for pattern in _compiled(_CREDENTIALS))


def mask_secrets(text: str) -> str:
    for pattern in _compiled(_CREDENTIALS + _LABELLED):
        text = pattern.sub(_masked, text)
    return text


def _masked(match: re.Match[str]) -> str:
    return match.string[match.start() : match.start("secret")] + MASK + match.string[match.end("secret") : match.end()]


class Command(str):
    """A command line. Its home is shortened only where a shell would turn ~ back into the same path."""


class Verbatim(str):
    """Text whose home is never shortened, such as a line of a file."""


def shorten_home(text: str, home: Path) -> str:
    """In quotes, and inside a word, ~ is only a character. So there the home stays, in prose too."""
    if home == home.parent or isinstance(text, Verbatim) or str(home) not in text:
        return text
    if isinstance(text, Command):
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
    return Verbatim(show_controls(mask_secrets(shorten_home(text, home) if home else text)))


def show_controls(text: str) -> str:
    """Spell out what a terminal would otherwise obey, line ends included."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)
