"""The `@path` mentions in a file. Each host takes some of them for imports."""

import re
from typing import NamedTuple

FENCE = r"```.*?(?:```|\Z)"
SPAN = r"`[^`\n]*`"
TILDES = r"~~~.*?(?:~~~|\Z)"
COMMENT = r"<!--.*?(?:-->|\Z)"
INDENTED = r"(?<=\n\n)(?: {4}|\t)(?![ \t]*(?:[-*+]|\d+\.) )[^\n]*"
NOT_PROSE = (FENCE, TILDES, COMMENT, INDENTED, SPAN)

PUNCTUATION = ".,;:!?)"
ANY_MENTION = r"(?<![\w@/])@((?:\\ |[^\s#*])+)"

_LONGEST_NAME = 1000


class Syntax(NamedTuple):
    """How a host finds imports."""

    mention: str
    """A regex whose group is the path."""
    skipped: tuple[str, ...]
    """Regexes for where it does not look."""
    hops: int
    trailing: str = ""
    """What it takes off the end of a path."""


PROSE = Syntax(ANY_MENTION, NOT_PROSE, 0, PUNCTUATION)
"""Whatever a writer may have meant for an import."""


def mentions(text: str, syntax: Syntax, most: int) -> dict[str, int]:
    """Each path with its first line."""
    if "@" not in text:
        return {}
    text = re.sub("|".join(syntax.skipped), _blank, text.replace("\r\n", "\n"), flags=re.DOTALL)
    found: dict[str, int] = {}
    for number, line in enumerate(text.split("\n"), 1):
        for spelling in dict.fromkeys(re.findall(syntax.mention, line) if "@" in line else ()):
            name = spelling.replace("\\ ", " ").rstrip(syntax.trailing)
            if name and name.isprintable() and len(name) <= _LONGEST_NAME:
                found.setdefault(name, number)
            if len(found) == most:
                return found
    return found


def is_document(name: str) -> bool:
    """People, packages and decorators are written with an @ too."""
    return name.lower().endswith((".md", ".mdc", ".mdx", ".markdown", ".txt", ".rst"))


def _blank(found: re.Match[str]) -> str:
    return " " + "\n" * found[0].count("\n")
