"""Finds obvious secrets in prose, where "token: lasts an hour" is none."""

import re

from tt_hooks.redaction import holds_credential, mask_secrets

# What is rightly masked in a command or a setting, but is no reason to refuse a sentence.
_INNOCENT = re.compile(
    r"://[^\s/:@]{0,200}:(?i:[<{%*][^\s@]{0,60}|x+|\.{3}|pass(?:word)?|pwd?)@"  # a URL with a placeholder
    r"|://[\w.-]{1,200}:\d{1,5}[?#]"  # a port, and later perhaps an @
    r"|\b[spr]k(?:[-_](?:[a-z]{1,15}\d?|\d{1,4})){2,12}(?![\w-])"  # plain words, as in pk_order_items_id
    r"|(?i:(?<!api.)(?<!access.)(?<!secret.)(?<!private.)(?<![a-z]))(?:[Kk]ey|[Aa]uth|[Cc]ookie) ?[:=]"
    r"(?! ?\S{0,40}?(?=[A-Za-z]{0,40}\d)[A-Za-z\d]{12})"  # an everyday word, before nothing that looks random
)
_WORD = re.compile(r"""[^\s"'`=:,;()]{6,}\(?""")
_HARMLESS = re.compile(
    r"[A-Z][A-Z0-9]*(_[A-Z0-9]+)+"  # a variable's name
    r"|(?:[a-z_~.]*[./][\w./-]*|[a-z\d-]{1,12}/[a-z./_-]*)[a-z]"  # a path or a member
    r"|[\w.]+\("  # a call
    r"|[$<{%].*"  # a placeholder
    r"|\d+-?[a-z]+\.?"  # a duration or a size
    r"|(?i:(sha|base|utf|oauth|argon|pbkdf|aes|rsa|ed|uuid|u?int|float)-?v?\d+[a-z-]*\.?)"  # an algorithm or a type
)
_LONG_PASSWORD = re.compile(r"(?i)(?:passw(?:or)?d|secret|api[_-]?key)(?:=| ?[=:] ?[\"'])[a-z]{12,}")


def line_of_secret(text: str) -> int | None:
    text = _INNOCENT.sub(" ", text)
    if holds_credential(text):
        lines = text.splitlines()
        return next((n for n, line in enumerate(lines, 1) if holds_credential(line) or "PRIVATE KEY" in line), 1)
    return next((number for number, line in enumerate(text.splitlines(), 1) if _labels_a_secret(line)), None)


def without_secrets(text: str) -> str:
    return mask_secrets(text) if line_of_secret(text) else text


def _labels_a_secret(line: str) -> bool:
    masked = mask_secrets(line)
    hidden = (word for word in _WORD.findall(line) if word not in masked and not _HARMLESS.fullmatch(word))
    return bool(_LONG_PASSWORD.search(line)) or any(re.search(r"\d", word) and not word.isdigit() for word in hidden)
