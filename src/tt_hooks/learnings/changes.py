"""What differs between the checkout and a commit."""

import re
from dataclasses import dataclass, field

from tt_hooks.errors import TtError
from tt_hooks.learnings import git
from tt_hooks.platform import Environment
from tt_hooks.runtime import paths, shelves, system

_MAX_NEW_FILE = 1 << 20
_LONGEST_LINE = 500
_HUNK = re.compile(r"@@ -\S+ \+(\d+)")


@dataclass(frozen=True)
class Line:
    path: str
    number: int
    text: str
    is_added: bool


@dataclass
class Changes:
    files: list[str] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    """Added and removed, less those so long that a program must have written them."""


def changes_since(environment: Environment, base: str | None) -> Changes:
    """Staged, unstaged and new files. With a `base`, also the commits since this branch left it."""
    start = _start(environment, base)
    diff = ("diff", "--no-renames", "--no-ext-diff", "--no-textconv", "--no-color", "--ignore-cr-at-eol", start)
    scope = ("--", ".", f":!{shelves.TEAM}", f":!{shelves.TRAIL}")
    new = _names(git.git(environment, "ls-files", "-z", "--others", "--exclude-standard", *scope))
    changes = Changes(_names(git.git(environment, *diff, "--name-only", "-z", *scope)) + new)
    changes.lines = _lines(git.git(environment, *diff, "--unified=0", "--no-prefix", *scope))
    for name in new:
        path = str(environment.root / name)
        content = b"" if system.is_link(path) else system.read(path, _MAX_NEW_FILE)
        texts = [] if b"\0" in content else content.decode(errors="replace").split("\n")
        changes.lines += (Line(name, number, text, True) for number, text in enumerate(texts, 1))
    changes.lines = [line for line in changes.lines if len(line.text) <= _LONGEST_LINE]
    return changes


def all_files(environment: Environment) -> list[str]:
    names = _names(git.git(environment, "ls-files", "-z", "--cached", "--others", "--exclude-standard"))
    return [name for name in names if system.exists(str(environment.root / name))]


def _start(environment: Environment, base: str | None) -> str:
    if base is None:
        head = git.git(environment, "rev-parse", "--verify", "--quiet", "HEAD")
        return (head or git.git(environment, "hash-object", "-t", "tree", "--stdin")).strip()
    if fork := git.answer(environment, "merge-base", "--end-of-options", base, "HEAD"):
        return fork
    raise TtError(f"{base} is not a commit that shares history with this branch.")


def _names(listing: str) -> list[str]:
    return [paths.composed(name) for name in listing.split("\0") if name]


def _lines(diff: str) -> list[Line]:
    lines, path, number, in_header = [], "", 0, False
    for text in diff.split("\n"):
        if text.startswith("diff --git "):
            in_header = True
        elif hunk := _HUNK.match(text):
            in_header, number = False, int(hunk[1])
        elif in_header and text[:4] in ("--- ", "+++ ") and text[4:] != "/dev/null":
            path = text[4:].rstrip("\t")
        elif not in_header and text[:1] in (" ", ""):  # The user's diff.interHunkContext adds these.
            number += 1
        elif not in_header and text[:1] in ("+", "-"):
            lines.append(Line(path, max(number, 1), text[1:], text[0] == "+"))
            number += text[0] == "+"
    return lines
