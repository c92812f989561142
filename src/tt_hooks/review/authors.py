"""Who knows the changed files, by git's history of them."""

import posixpath
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from tt_hooks import git
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.learnings.changes import Changes
from tt_hooks.wording import DAY

HALF_LIFE_DAYS = 120

_MOST_COMMITS, _MOST_AUTHORS = 1000, 5
# git compares each path with every entry of every commit.
_MOST_PATHS = 500
_BOT = re.compile(
    r"\[bot\]|(?:^|[ ._-])bot(?:@|$)|^(?:dependabot|renovate|github[ -]actions|copilot)(?:@|$)"
    r"|^(?:noreply@anthropic|codex@openai|cursoragent@cursor)\.com$|\+copilot@"
)
_ADDRESS = re.compile(r"(?<=\S)@\S*|@")


@dataclass
class Author:
    name: str
    last: int
    """The time of their latest commit."""
    commits: int = 0
    share: float = 0
    """Of the weight of all the commits that count."""


class _Commit(NamedTuple):
    time: int
    name: str
    address: str

    @property
    def identities(self) -> set[str]:
        return {self.name.casefold(), self.address.casefold()} - {""}


def who_knows(environment: Environment, changes: Changes) -> list[Author]:
    if git.is_shallow(environment):
        # Its oldest commit would seem to have written every file.
        raise TtError("This clone is shallow, so it lacks the history.", hint=git.UNSHALLOW)
    if not changes.files:
        return []
    own = {identity for commit in _log(environment, f"{changes.start}..HEAD") for identity in commit.identities}
    history = _log(environment, f"--max-count={_MOST_COMMITS}", changes.start, paths=_places(environment, changes))
    commits = [each for each in history if not each.identities & own and not any(map(_BOT.search, each.identities))]
    commits.sort(reverse=True)
    authors: dict[str, Author] = {}
    names: dict[str, str] = {}
    weights = [0.5 ** ((commits[0].time - commit.time) / (HALF_LIFE_DAYS * DAY)) for commit in commits]
    total = sum(weights)
    for commit, weight in zip(commits, weights, strict=True):
        name = names.setdefault(commit.address.casefold() or commit.name, _ADDRESS.sub("", commit.name))
        author = authors.setdefault(name.casefold(), Author(name, commit.time))
        author.commits += 1
        author.share += weight / total
    return sorted(authors.values(), key=lambda author: -author.share)[:_MOST_AUTHORS]


def _places(environment: Environment, changes: Changes) -> set[str]:
    """A new file has no history, so its folder stands for it. Folders also stand for too many files."""
    before = set(git.names(environment, "ls-tree", "-r", "--name-only", changes.start))
    places = {path if path in before else posixpath.dirname(path) or path for path in changes.files}
    while len(places) > _MOST_PATHS:
        places = {posixpath.dirname(path) or "." for path in places}
    return places


def _log(environment: Environment, *arguments: str, paths: set[str] | None = None) -> Iterator[_Commit]:
    # git reads one path a line.
    limits = "".join(f":(literal){path}\n" for path in paths or () if "\n" not in path)
    if paths and not limits:
        return
    options = ("--no-merges", "--format=%at%x00%aN%x00%aE", "--stdin")
    now = int(time.time())
    for line in git.output(environment, "log", *options, *arguments, stdin=f"--\n{limits}").split("\n"):
        if line:
            when, name, address = line.split("\0")
            yield _Commit(min(int(when or 0), now), name, address)
