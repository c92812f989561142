"""The Markdown files that define a skill or a persona."""

from . import system
from .text import decode

SKILL_FILE = "SKILL.md"

_MAX_BYTES = 64 * 1024


def declared_name(file: str) -> str | None:
    """The `name` in a file's front matter, which may be empty. None for a file without front matter."""
    text, _, _ = decode(system.read(file, _MAX_BYTES))
    first, *lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    if first.rstrip(" \t") != "---":
        return None
    name = None
    for line in lines:
        if line.rstrip(" \t") == "---":
            return name or ""
        key, colon, value = line.partition(":")
        if name is None and colon and key.rstrip(" \t") == "name":
            name = value.partition(" #")[0].strip("\"' \t")
    return None
