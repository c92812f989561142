"""What differs between the checkout and a commit."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path

from tt_hooks import git
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.runtime import note_folders, paths, system

FILE_LIMIT, TOTAL_LIMIT = 256 << 10, 1 << 20
"""How much changed text is read, of one file and of all."""

_BINARY_PROBE = 8000
_FILE_NAME = re.compile(r"^(?:---|\+\+\+) (.*)", re.MULTILINE)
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
    start: str
    """The commit that the checkout is compared with."""
    files: list[str] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    """Added and removed, less those so long that a program must have written them."""
    too_large: list[str] = field(default_factory=list)
    """The files whose lines were left out."""


def changes_since(environment: Environment, base: str | None) -> Changes:
    """Staged, unstaged and new files. With a `base`, also the commits since this branch left it."""
    start = _start(environment, base)
    diff = ("diff", "--no-renames", "--no-color", "--ignore-cr-at-eol", start)
    scope = ("--", ".", f":!{note_folders.TEAM}", f":!{note_folders.TRAIL}")
    new = _names(environment, "ls-files", "--others", "--exclude-standard", *scope)
    changes = Changes(start, _names(environment, *diff, "--name-only", *scope) + new)
    patches = dict(_patches(git.output(environment, *diff, "--unified=0", "--no-prefix", *scope)))
    sizes = {name: len(patch) for name, patch in patches.items()}
    sizes |= {name: _text_size(environment.root / name) for name in new}
    changes.too_large = _over_budget(sizes)
    left_out = set(changes.too_large)
    for name in sizes:
        if name in left_out or not sizes[name]:
            continue
        lines = _changed_lines(name, patches[name]) if name in patches else _new_lines(environment.root, name)
        changes.lines += (line for line in lines if len(line.text) <= _LONGEST_LINE)
    return changes


def all_files(environment: Environment) -> list[str]:
    names = _names(environment, "ls-files", "--cached", "--others", "--exclude-standard")
    return [name for name in names if system.exists(str(environment.root / name))]


def _start(environment: Environment, base: str | None) -> str:
    if base is None:
        head = git.output(environment, "rev-parse", "--verify", "--quiet", "HEAD")
        return (head or git.output(environment, "hash-object", "-t", "tree", "--stdin")).strip()
    if fork := git.answer(environment, "merge-base", "--end-of-options", base, "HEAD"):
        return fork
    hint = f"This clone is shallow. {git.UNSHALLOW}" if git.is_shallow(environment) else ""
    raise TtError(f"{base} is not a commit that shares history with this branch.", hint=hint)


def _names(environment: Environment, subcommand: str, *arguments: str) -> list[str]:
    return [paths.composed(name) for name in git.names(environment, subcommand, *arguments)]


def _over_budget(sizes: dict[str, int]) -> list[str]:
    """The largest go first, since they are data or generated more often than not."""
    by_size = sorted(sizes, key=sizes.__getitem__)
    totals = accumulate(sizes[name] for name in by_size)
    return [
        name for name, total in zip(by_size, totals, strict=True) if sizes[name] > FILE_LIMIT or total > TOTAL_LIMIT
    ]


def _text_size(file: Path) -> int:
    """0 for a link or a binary file."""
    if system.is_link(str(file)) or not system.is_file(str(file)) or b"\0" in system.read(str(file), _BINARY_PROBE):
        return 0
    return file.stat().st_size


def _new_lines(root: Path, name: str) -> Iterator[Line]:
    text = system.read(str(root / name), FILE_LIMIT).decode(errors="replace")
    return (Line(name, number, line, True) for number, line in enumerate(text.split("\n"), 1))


def _patches(diff: str) -> Iterator[tuple[str, str]]:
    """Each file's name and hunks."""
    for section in f"\n{diff}".split("\ndiff --git ")[1:]:
        header, mark, hunks = section.partition("\n@@ ")
        names = [name.rstrip("\t") for name in _FILE_NAME.findall(header) if name != "/dev/null"]
        if names and hunks:
            yield names[-1], mark[1:] + hunks


def _changed_lines(name: str, hunks: str) -> Iterator[Line]:
    number = 0
    for text in hunks.split("\n"):
        if hunk := _HUNK.match(text):
            number = int(hunk[1])
        elif text[:1] in (" ", ""):  # The user's diff.interHunkContext adds these.
            number += 1
        elif text[0] == "+":
            yield Line(name, max(number, 1), text[1:], True)
            number += 1
        elif text[0] == "-":
            yield Line(name, max(number, 1), text[1:], False)
