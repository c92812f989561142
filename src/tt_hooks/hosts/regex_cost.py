"""Bounds the work of a backtracking regex engine from the pattern alone, since a search cannot be interrupted."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache

TOKEN = re.compile(r"\\.|\[(?:\\.|[^\]\\])*\]|\{\d*,?\d*\}|.", re.DOTALL)
_DEEPEST = 50
_MOST_REPEATS = 1000


@dataclass
class _Group:
    """Every choice in a sequence multiplies the ways through it, and alternatives add theirs up."""

    earlier_ways: float = 0
    earlier_loops: int = 0
    ways: float = 1
    loops: int = 0

    def alternate(self) -> None:
        self.earlier_ways, self.earlier_loops = self.total()
        self.ways, self.loops = 1, 0

    def total(self) -> tuple[float, int]:
        return self.earlier_ways + self.ways, max(self.earlier_loops, self.loops)


def most_attempts(pattern: str, length: int) -> float:
    """How many ways there can be to try a valid pattern on a text of this length."""
    ways, loops = _choices(pattern)
    if loops > _DEEPEST:
        return math.inf
    # The start and the end of each loop are positions in the text, in rising order.
    return ways * min(math.comb(length + loops + 1, loops + 1), 1e18)


@lru_cache(1024)
def _choices(pattern: str) -> tuple[float, int]:
    groups, previous = [_Group()], "("
    last: tuple[float, int] = (1, 0)
    for token in TOKEN.findall(pattern):
        group = groups[-1]
        if token == "(":
            groups.append(_Group())
        elif token == "|":
            group.alternate()
        elif token == ")" and len(groups) > 1:
            last = groups.pop().total()
            groups[-1].ways *= last[0]
            groups[-1].loops += last[1]
        elif token == "?":
            # After these it opens a special group or makes a loop lazy.
            group.ways *= 1 if previous in ("(", "*", "+") else 2
        elif token in ("*", "+") or (token[0] == "{" and len(token) > 2):
            counts = (int(digits[:9]) for digits in re.findall(r"[1-9][0-9]*", token))
            if last != (1, 0) or max(counts, default=0) > _MOST_REPEATS:
                return math.inf, 0
            group.loops += 1
        else:
            last = (1, 0)
        if len(groups) > _DEEPEST:
            return math.inf, 0
        previous = token
    return groups[0].total()
