"""The files that import the changed ones, and those that import these."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from tt_hooks.documents.imports import NODE_SUFFIXES
from tt_hooks.environment import Environment
from tt_hooks.learnings.changes import all_files
from tt_hooks.review.checkout import Checkout
from tt_hooks.review.javascript import COMPONENT_SUFFIXES, NodeModules
from tt_hooks.review.python import PYTHON_SUFFIXES, PythonModules

STEPS = 2

_TEST = re.compile(
    r"(?:^|/)(?:tests?|__tests__|e2e)/|(?:^|/)(?:test_[^/]*|[^/]*_test|tests|conftest)\.py$|\.(?:test|spec|cy)\.\w+$"
)
_NODE_FILES = (*NODE_SUFFIXES, *COMPONENT_SUFFIXES)
_VENDORED = re.compile(r"(?:^|/)(?:node_modules|site-packages)/")


class Dependent(NamedTuple):
    path: str
    steps: int
    imports: str
    """The file through which the change reaches it."""

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.path) or "."

    @property
    def is_test(self) -> bool:
        return is_test(self.path)


@dataclass(frozen=True)
class Reach:
    analysed: list[str]
    not_analysed: list[str]
    """Changed files in other languages."""
    dependents: list[Dependent]
    changed_tests: list[str]
    not_read: list[str]
    """Files whose imports are unknown."""


def is_test(path: str) -> bool:
    return bool(_TEST.search(path))


def reach_of(environment: Environment, changed: Collection[str]) -> Reach:
    analysed = [path for path in changed if path.endswith((*PYTHON_SUFFIXES, *_NODE_FILES))]
    present = [path for path in all_files(environment) if not _VENDORED.search(path)]
    # What still imports a deleted file matters most.
    checkout = Checkout(environment.root, present, changed)
    importers = _importers(checkout, changed)
    seen, frontier = set(changed), sorted(changed)
    dependents: list[Dependent] = []
    for steps in range(1, STEPS + 1):
        found = {path: target for target in reversed(frontier) for path in importers[target] if path not in seen}
        frontier = sorted(found)
        seen.update(frontier)
        dependents += (Dependent(path, steps, found[path]) for path in frontier)
    others = sorted(set(changed).difference(analysed))
    return Reach(analysed, others, dependents, list(filter(is_test, analysed)), sorted(checkout.not_read))


def _importers(checkout: Checkout, changed: Collection[str]) -> dict[str, list[str]]:
    languages: list[tuple[tuple[str, ...], PythonModules | NodeModules]] = []
    if any(path.endswith(PYTHON_SUFFIXES) for path in changed):
        languages.append((PYTHON_SUFFIXES, PythonModules(checkout)))
    if any(path.endswith(_NODE_FILES) for path in changed):
        languages.append((_NODE_FILES, NodeModules(checkout)))
    importers = defaultdict(list)
    for suffixes, modules in languages:
        for path in checkout.present:
            if path.endswith(suffixes):
                for target in modules.imported_by(path):
                    if target.endswith(suffixes):
                        importers[target].append(path)
    return importers
