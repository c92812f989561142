"""Which of a repository's files a Python import means."""

import posixpath
import sys
from collections import defaultdict
from collections.abc import Iterator

from tt_hooks.documents.imports import PythonImport, python_imports
from tt_hooks.review.checkout import Checkout

PYTHON_SUFFIXES = (".py", ".pyi")

_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")

_Parts = tuple[str, ...]


class PythonModules:
    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._modules: dict[_Parts, list[str]] = defaultdict(list)
        self._packages: set[_Parts] = set()
        roots: set[_Parts] = {()}
        for path in sorted(checkout.files):
            folder, name = tuple(path.split("/")[:-1]), posixpath.basename(path)
            if name in _PROJECT_FILES:
                roots.add(folder)
            if name in ("__init__.py", "__init__.pyi"):
                self._packages.add(folder)
                self._modules[folder].append(path)
            elif name.endswith(PYTHON_SUFFIXES):
                self._modules[(*folder, name.rpartition(".")[0])].append(path)
        roots |= {module[: module.index("src") + 1] for module in self._modules if "src" in module}
        roots |= {package[:-1] for package in self._packages if not self._is_in_package(package[:-1])}
        self._roots_with: dict[str, set[_Parts]] = defaultdict(set)
        for module in self._modules:
            for depth, name in enumerate(module):
                if module[:depth] in roots:
                    self._roots_with[name].add(module[:depth])

    def imported_by(self, path: str) -> set[str]:
        """The module that each import names. The packages on the way are left out, or all would depend on all."""
        folder, imports = tuple(path.split("/")[:-1]), set(python_imports(self._checkout.read(path)))
        return {file for each in imports for file in next(self._meanings(folder, each), ())}

    def _meanings(self, folder: _Parts, imported: PythonImport) -> Iterator[list[str]]:
        for start in self._starts(folder, imported):
            # The last part may be a name in a module.
            for parts in (imported.parts, imported.parts[:-1]):
                if (parts or imported.level) and (files := self._modules.get(start + parts)):
                    yield files

    def _starts(self, folder: _Parts, imported: PythonImport) -> Iterator[_Parts]:
        if imported.level:
            if imported.level <= len(folder) + 1:
                yield folder[: len(folder) + 1 - imported.level]
        elif imported.parts and imported.parts[0] not in sys.stdlib_module_names:
            if folder not in self._packages:
                yield folder
            # A service is often run from its own folder, which no file marks.
            above = (folder[:depth] for depth in range(len(folder)) if not self._is_in_package(folder[:depth]))
            roots = {*above, *self._roots_with.get(imported.parts[0], ())}
            yield from sorted(roots, key=lambda root: (-_shared(root, folder), len(root), root))

    def _is_in_package(self, folder: _Parts) -> bool:
        return any(folder[:depth] in self._packages for depth in range(1, len(folder) + 1))


def _shared(one: _Parts, other: _Parts) -> int:
    """How many folders two paths have in common."""
    pairs = list(zip(one, other, strict=False))
    return next((depth for depth, (left, right) in enumerate(pairs) if left != right), len(pairs))
