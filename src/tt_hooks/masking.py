"""Masks secrets in commands, settings and prose, in time that grows with the text's length and no faster.

A command may stand in a JSON or TOML string, so each escape is also known in its escaped form.
"""

import re
from functools import cache

MASK = "***"

_NAME = (
    r"(?:(?:secret|token|passw(?:or)?d|passphrase|credential|cookie|(?:api|access|private|auth)[_-]?key)s?"
    r"|(?<![a-z])(?:key(?!(?-i:Error): )|pass|pat|auth|dsn)|(?<![a-z])keys(?!: )|(?<=[_-])keys|[_-]pwd)"
    r"(?:[_-][\w-]{0,30}|\d{1,9}|(?-i:[A-Z][a-z]+))?"
)
_IN_EVERY_NAME = r"(?i)secret|token|pass|credential|cookie|key|pat|auth|dsn|pwd"
_QUOTE = r"""(?:\\?["'])?"""
_CONTINUATION = r"(?:\\\r?\n|\\{2,3}(?:r\\)?n)"
_GAP = rf"(?:\s|{_CONTINUATION}|\\t)+"
_VARIABLE = rf"\$(?:\{{\w+(?::?[-?])?\}}|(?-i:[A-Z_][A-Z0-9_]*)|\d|(?i:env:\w+|[a-z_]{{0,30}}{_NAME}))"
# What only names a value is no secret, and is often the very fault being shown.
_REFERENCE = rf"(?:{_VARIABLE}(?:/[\w./-]*)?)"
_COUNT = r"(?:\d[\d,.]{0,10}|N)(?![^\s\"'`)\]}])"
# Lower-case words before an extension or a slash, as in sk-learn-migration-guide.md.
_FILE_NAME = r"(?:[a-z]{1,15}[-_]){1,20}[a-z]{1,15}(?:\.\w|/)"
_CONTINUED = rf"(?:{_CONTINUATION}[\w-]+)*"

# Shapes that are a credential wherever they stand.
_CREDENTIALS = (
    r"-----BEGIN [A-Z ]{0,40}PRIVATE KEY(?: BLOCK)?-----(?P<secret>(?:[^-]+|-(?!----))+)",
    rf"\b(?P<secret>(?:sk|pk|rk)[-_](?!{_FILE_NAME})(?:[a-z]+[-_])?[A-Za-z0-9][\w-]{{15,}}{_CONTINUED})",
    r"\b(?P<secret>(?:gh[pousr]_\w{16,}|github_pat_\w{16,}"
    r"|glpat-[\w-]{16,}|xox[a-z]-[\w-]{10,}|(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30,}|npm_[A-Za-z0-9]{30,}"
    rf"|hf_[A-Za-z0-9]{{30,}}|(?<!-)eyJ[\w-]{{8,}}\.[\w-]{{8,}}\.[\w-]+){_CONTINUED})",
    rf"://[^\s/:@]{{0,200}}:(?!(?:{_VARIABLE}|\$\{{[^\s@]{{1,99}}\}}|\$\([^\s@]{{1,99}}\))@)(?P<secret>[^\s/]+)@",
    # A password with a slash, unless it reads as a port and a path.
    r"""(?<!file)://[\w.%+-]{0,200}:(?!\d{1,5}[/?#]|[$<{%])(?P<secret>[^\s/@"']{0,200}/[^\s@"']{0,200})@""",
    r"https?://(?P<secret>[\w-]{16,})@",
    r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/(?P<secret>[\w/-]+)",
    r"api\.telegram\.org/bot(?P<secret>\d+:[\w-]+)",
)

_SCHEME = r"(?:(?:bearer|basic|token|digest|negotiate|[a-z]{0,9}key|bot) +)?"
_HEADER = rf"(?:[\w-]{{0,30}}?{_NAME}: *|(?:proxy-)?authorization: *{_SCHEME})"
_SETTING = rf"[\w-]{{0,30}}?{_NAME}="
# Where the label stands inside the quotes, the value runs to their end, blanks and all.
_IN_QUOTES = (
    rf"""(?i)(?:(?:-H|--header)[ =]?(?=\\?["']{_HEADER})|(?:-e|--env|export)[ =](?=\\?["']{_SETTING}))"""
    rf"""(?P<quote>\\?["'])(?:{_HEADER}|{_SETTING})"""
)
# So it does in any quoted argument that is a setting, a flag or a form's fields, but not in a quoted command.
_STARTS_AN_ARGUMENT = r"(?<=\s)(?<![:=,] )(?<!-c )(?<!-[a-z]c )(?<!eval )(?<!-command )"
_QUOTED_ARGUMENT = (
    rf"""(?i)(?:{_STARTS_AN_ARGUMENT}|(?<=--data=)|(?=\\?["']-))(?P<quote>\\?["'])"""
    rf"(?:[\w=%.+&-]{{0,200}}&)?{_SETTING}"
)
_UP_TO = {
    "'": r"(?:[^'\n]|'\\{1,2}''|'\\?\"'\\?\"')*",
    '"': r'(?:\\(?s:.)|[^"\\\n])*',
    '\\"': r'(?:\\\\(?:\\.|[^"\\\n])|\\[^"\\]|[^"\\\n])*',
}

# Each ends where a value starts.
_LABELS = (
    rf"(?i)\b(?:bearer{_GAP}|authorization: *(?:[a-z]{{1,12}} +)?)(?!bearer\b)(?=[^\s\"']{{6}})",
    rf"(?i)(?:(?P<count>tokens{_QUOTE}[ \t]{{0,40}}[=:][ \t]{{0,40}}{_COUNT})"
    rf"|{_NAME}{_QUOTE}[ \t]{{0,40}}[=:][ \t]{{0,40}}(?:{_CONTINUATION}[ \t]*)*)",
    rf"""(?i)(?<![\w-])-[\w-]{{0,30}}?(?:(?P<count>tokens {_COUNT})|{_NAME}(?:{_GAP}(?![-\s])|["'],\s*(?!["']-|\s)))""",
    r"(?i)[?&](?:sig|code)=",
    rf"(?:\s-u|--user)(?:=|{_GAP})?(?P<quote>\\?[\"'])?[\w.@-]{{0,100}}:",
    rf"\b(?:sshpass +-p(?:{_GAP})?|(?:mysql|mariadb)\w{{0,20}}\b(?:[^|;&\n]|(?<=\\)\n){{0,200}}? -p)",
)

_AFTER_A_WORD = r"(?:[\s,;|&)\]}]|\\n|\Z)"
_QUOTED_PARTS = (
    r'"""(?s:.*?)(?:"""|\Z)',
    r"'''(?s:.*?)(?:'''|\Z)",
    r"\$'(?:\\+.|[^'\\\n])*'?",
    r"'(?!\s)[^']*'|'[^'\n]*'?",
    rf'"(?!\s)(?:\\(?s:.)|[^"\\])*"|"{_UP_TO[chr(34)]}"?',
    r'\\"' + _UP_TO['\\"'] + r'\\"',
)
_QUOTED = "(?:" + "|".join(_QUOTED_PARTS) + ")"
_BARE = r"""(?:[^\s"'\\&;|<>]|\\+(?:\r\n|(?s:.))?)"""
# A quote that ends a word closes a string around the whole command, unless it follows a continuation or an apostrophe.
_CLOSING = rf"""(?<!\n)(?<!\\n)(?<!\\')(?<!"'")(?<!"'\\")'"?{_AFTER_A_WORD}|\\?"(?:"|'(?!\\?"))?{_AFTER_A_WORD}"""
# A bracket opens a table or a list, unless it stands between a bare = and a word.
_BRACKET_IN_A_WORD = r"(?<==)[{\[](?=\w)"
_WORD = rf"(?:{_QUOTED}|{_BRACKET_IN_A_WORD}|(?![({{\[,]|{_CLOSING}){_BARE})(?:(?!{_CLOSING})(?:{_QUOTED}|{_BARE}))*"
_LIST = r"""\[\s*(?=["'])(?:(?:"(?:\\.|[^"\\\n])*"|'[^'\n]*')[\s,]*)*"""
_NO_SECRET = rf"{_QUOTE}(?:{_REFERENCE}*{_QUOTE}[,)\]}}`.]{{0,9}}\Z|\$\(|`|\$\{{\{{)"


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


def _worth_trying(patterns: tuple[str, ...], text: str) -> list[str]:
    """The rules that look for a label take longest to compile, and most output has none."""
    may_be_labelled = "://" in text or (_compiled(_IN_EVERY_NAME).search(text) and _compiled("[-=:]").search(text))
    return [pattern for pattern in patterns if may_be_labelled or _NAME not in pattern]


def holds_credential(text: str) -> bool:
    return any(_compiled(pattern).search(text) for pattern in _worth_trying(_CREDENTIALS, text))


def mask_secrets(text: str) -> str:
    """Every rule reads the text as it was given, so that one mask cannot hide the label of another secret."""
    credentials = _worth_trying(_CREDENTIALS, text)
    spans = [match.span("secret") for pattern in credentials for match in _compiled(pattern).finditer(text)]
    for pattern in _worth_trying((_IN_QUOTES, _QUOTED_ARGUMENT, *_LABELS), text):
        spans += _labelled(pattern, text)
    parts: list[str] = []
    shown_from = 0
    for start, end in sorted(spans):
        if start > shown_from or not parts:
            parts += [text[shown_from:start], MASK]
        shown_from = max(shown_from, end)
    return "".join([*parts, text[shown_from:]])


def _labelled(pattern: str, text: str) -> list[tuple[int, int]]:
    spans, position = [], 0
    while label := _compiled(pattern).search(text, position):
        position, groups = label.end(), label.groupdict()
        if groups.get("count"):
            continue
        quote = groups.get("quote")
        value = _compiled(_UP_TO[quote] if quote else f"{_LIST}|{_WORD}").match(text, position)
        if not value:
            continue
        position = value.end()
        if _is_literal(value[0]) or not _compiled(_NO_SECRET).match(value[0]):
            spans.append(value.span() if quote else _inside_quotes(value))
        elif "(" in value[0] or "`" in value[0]:
            # A command that fetches the secret is shown, but may hold secrets of its own.
            spans += _labelled_once(pattern, text, *value.span())
    return spans


def _is_literal(word: str) -> bool:
    """Nothing is expanded between single quotes."""
    return word.startswith(("'", "\"'")) and bool(word.strip("'\""))


def _labelled_once(pattern: str, text: str, start: int, end: int) -> list[tuple[int, int]]:
    """From the first label between the two places on, all is masked."""
    label = _compiled(pattern).search(text, start, end)
    return [(label.end(), end)] if label and label.end() < end else []


def _inside_quotes(value: re.Match[str]) -> tuple[int, int]:
    word = value[0]
    if word.startswith("["):
        return value.start() + 1, value.start() + max(1, len(word.rstrip()))
    for quote in ('\\"', '"', "'"):
        if len(word) > 2 * len(quote) and word.startswith(quote) and word.endswith(quote):
            return value.start() + len(quote), value.end() - len(quote)
    return value.span()
