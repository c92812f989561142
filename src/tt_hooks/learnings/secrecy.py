"""Finds obvious secrets in prose, where "token: lasts an hour" is none."""

import re

from tt_hooks.redaction import holds_credential, mask_secrets

_WORD = re.compile(r"""[^\s"'`=:,;()]{6,}""")
_HARMLESS = re.compile(
    r"[A-Z][A-Z0-9]*(_[A-Z0-9]+)+"  # a variable's name
    r"|[a-z_~.]*[./][\w./-]*[a-z]"  # a path or a member
    r"|[$<{%].*"  # a placeholder
    r"|\d+-?[a-z]+\.?"  # a duration or a size
    r"|(?i:(sha|base|utf|oauth|argon|pbkdf|aes|rsa|ed|uuid|u?int)-?v?\d+[a-z-]*\.?)"  # an algorithm or a type
)
_LONG_PASSWORD = re.compile(r"(?i)(?:passw(?:or)?d|secret|api[_-]?key)(?:=| ?[=:] ?[\"'])[a-z]{12,}")


def line_of_secret(text: str) -> int | None:
    if holds_credential(text):
        lines = text.splitlines()
        return next((n for n, line in enumerate(lines, 1) if holds_credential(line) or "PRIVATE KEY" in line), 1)
    return next((number for number, line in enumerate(text.splitlines(), 1) if _labels_a_secret(line)), None)


def _labels_a_secret(line: str) -> bool:
    masked = mask_secrets(line)
    hidden = (word for word in _WORD.findall(line) if word not in masked and not _HARMLESS.fullmatch(word))
    return bool(_LONG_PASSWORD.search(line)) or any(re.search(r"\d", word) and not word.isdigit() for word in hidden)
