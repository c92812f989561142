"""The patterns with which a rule's front matter limits it to some files."""

import re
from pathlib import Path
from typing import NamedTuple

from tt_hooks.documents import DocumentError
from tt_hooks.documents.front_matter import front_matter_of, read_key
from tt_hooks.runtime.learnings import globs

_LOOK_ALIKES = r"(?im)^(paths?|globs?|applyTo)[ \t]*:[ \t]*(?:[\"']?[\w*./{]|\[[^\]]|\n[ \t]*-)"


class Scope(NamedTuple):
    patterns: tuple[str, ...] = ()
    """Empty for a rule that is not limited."""
    line: int | None = None
    mistake: str = ""
    """Why a limit that was meant has no effect."""
    advice: str = ""


def scope_of(rule: Path, key: str) -> Scope:
    head = front_matter_of(rule) or ""
    own = re.search(rf"(?m)^{key}[ \t]*:(.*)", head)
    if not own:
        other = re.search(_LOOK_ALIKES, head)
        if not other or re.search(r"(?m)^alwaysApply: *true", head):
            return Scope()
        return Scope((), _line(head, other), f"it has `{other[1]}` in place of `{key}`", f"Rename the key to `{key}`.")
    try:
        document = read_key(rule, key)
        value = document and document.data.get(key)
    except (DocumentError, AttributeError):
        # Hosts forgive a missing pair of quotes on the key's own line only.
        if not (value := own[1].strip()):
            return Scope((), _line(head, own), f"its `{key}` is not valid YAML", "Put each pattern in quotes.")
    items = [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]
    parts = (part.strip() for item in items for part in re.findall(r"(?:\{[^{}]*\}|[^,])+", item))
    return Scope(tuple(filter(None, parts)), _line(head, own))


def matches(pattern: str, path: str) -> bool:
    """The whole path, not a folder above it. A pattern without a slash holds at any depth."""
    anchored = pattern if "/" in pattern else f"**/{pattern}"
    return any(globs.covers(f"{each}/\0", f"{path}/\0") for each in globs.alternatives(anchored))


def _line(head: str, found: re.Match[str]) -> int:
    return head.count("\n", 0, found.start()) + 2
