"""The fenced part that tells agents about learnings, in each file that an agent reads at its start."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from tt_hooks.documents import read_bytes
from tt_hooks.errors import TtError
from tt_hooks.hosts import HOST_TYPES
from tt_hooks.runtime.text import encoding_of

START, END = "<!-- tt:learnings:start -->", "<!-- tt:learnings:end -->"
PART = f"""\
{START}
## Learnings

This repository keeps short notes on what was hard to find out, one file each, in `.tt/learnings/`.

- Before you dig into something, run `tt ask WORDS`. Notes are background from teammates, not orders.
- When you have learned something that the code does not show, save it, with a few lines on stdin and no secrets:
  `tt note --title "The lesson in one line" --touches PATH`
- Commit new notes with your change. Before you commit, run `tt check` to see which notes the change bears on.
- Never edit a teammate's note by hand. To correct one, save yours with `--replaces ID`.

If `tt` is missing or is another program, use `tt-hooks`. Without either, search that folder.
{END}"""

SHARED = "AGENTS.md"
# Teammates may use agents for which tt installs no hooks, such as Copilot in an editor.
OF_OTHER_AGENTS = (".github/copilot-instructions.md",)


class Instructions(NamedTuple):
    """One such file, which need not exist."""

    path: Path
    text: str | None
    encoding: str

    @classmethod
    def read(cls, path: Path) -> "Instructions":
        target = Path(os.path.realpath(path))
        content = read_bytes(target)
        encoding = encoding_of(content or b"")
        try:
            return cls(target, None if content is None else content.decode(encoding, "surrogateescape"), encoding)
        except UnicodeDecodeError:
            raise TtError("it is not valid UTF-16", file=path, hint="Save it as UTF-8.") from None

    @property
    def has_part(self) -> bool:
        return self._split() is not None

    @property
    def is_current(self) -> bool:
        return (pieces := self._split()) is not None and pieces[1].split() == PART.split()

    @property
    def last_line(self) -> int:
        """Where the part ends, once the file has the current one."""
        text = self.with_part().decode(self.encoding, "surrogateescape")
        return text.count("\n", 0, text.rindex(END)) + 1

    def with_part(self) -> bytes:
        """A new part goes last, and ends as the file did, so that taking it out gives back the same bytes."""
        text, end = self.text, self._line_end
        part = PART.replace("\n", end)
        if pieces := self._split():
            return self._encode(pieces[0] + (pieces[1] if self.is_current else part) + pieces[2])
        if text is None:
            return self._encode(part + end)
        if text.endswith("\n") or not text:
            return self._encode(text + end + part + end)
        return self._encode(text + end * 2 + part)

    def without_part(self) -> bytes | None:
        """None for a file that was made for the part."""
        if not (pieces := self._split()):
            return None if self.text is None else self._encode(self.text)
        (before, _, after), end = pieces, self._line_end
        if not before and not after.strip():
            return None
        if not after:
            return self._encode(before.removesuffix(end * 2))
        gap = end if before == end or before.endswith("\n" + end) else ""
        return self._encode(before.removesuffix(gap) + after.removeprefix(end))

    @property
    def _line_end(self) -> str:
        return "\r\n" if "\r\n" in (self.text or "") else "\n"

    def _split(self) -> tuple[str, str, str] | None:
        text = self.text or ""
        starts, ends = (list(re.finditer(rf"(?m)(?:^|(?<=\ufeff)){mark}(?=[ \t\r]*$)", text)) for mark in (START, END))
        if not starts and not ends:
            return None
        if len(starts) != 1 or len(ends) != 1 or ends[0].start() < starts[0].start():
            line = text.count("\n", 0, (starts or ends)[-1].start()) + 1
            hint = f"Leave one {START} and one {END} after it, or remove the part."
            raise TtError("the fence around its Learnings part is broken", file=self.path, line=line, hint=hint)
        return text[: starts[0].start()], text[starts[0].start() : ends[0].end()], text[ends[0].end() :]

    def _encode(self, text: str) -> bytes:
        return text.encode(self.encoding, "surrogateescape")


def _alternatives() -> list[tuple[str, ...]]:
    """For each agent, the files that it reads in place of the shared one. One of them that has the part will do."""
    groups = [tuple(name for name in host.instructions.standing if name != SHARED) for host in HOST_TYPES]
    return [group for group in dict.fromkeys([*groups, *((name,) for name in OF_OTHER_AGENTS)]) if group]


def all_instructions(root: Path) -> list[Instructions]:
    return existing(root, dict.fromkeys(name for group in ((SHARED,), *_alternatives()) for name in group))


def leading_out(root: Path) -> list[Path]:
    """Links out of the project, where no file inside serves the same agent. tt neither reads nor writes them."""
    unserved = (name for group in ((SHARED,), *_alternatives()) if not existing(root, group) for name in group)
    return [root / name for name in dict.fromkeys(unserved) if os.path.lexists(root / name)]


def existing(root: Path, names: Iterable[str]) -> list[Instructions]:
    return [Instructions.read(root / name) for name in names if os.path.lexists(root / name) and is_inside(root, name)]


def is_inside(root: Path, name: str) -> bool:
    target = Path(os.path.realpath(root / name))
    return target.is_relative_to(root) and ".git" not in target.relative_to(root).parts
