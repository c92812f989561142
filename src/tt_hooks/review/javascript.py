"""Which of a repository's files a JavaScript or TypeScript import means."""

import json
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from tt_hooks.documents import dig, table_at
from tt_hooks.documents.imports import node_candidates, node_imports
from tt_hooks.review.checkout import Checkout
from tt_hooks.runtime.comments import blanked
from tt_hooks.runtime.text import decode

COMPONENT_SUFFIXES = (".vue", ".svelte", ".astro")

_SCRIPT = re.compile(r"(?s)\A\s*---(.*?)(?:\n---|\Z)|<!--.*?(?:-->|\Z)|<script\b[^>]*>?(.*?)(?:</script|\Z)")
_CONFIG = re.compile(r"[tj]sconfig(?:\..+)?\.json")
_TRAILING_COMMA = re.compile(r'("(?:[^"\\]+|\\.)*"?)|,(?=\s*[\]}])')
_BUILT = re.compile(r"^(?:\./)?(?:dist|build|lib|out)/")
_MOST_EXTENDS = 20


class _Aliases(NamedTuple):
    """What a tsconfig.json comes to, with all that it extends."""

    base_url: str | None = None
    paths: dict[str, Any] | None = None
    paths_folder: str = ""


class _Scope(NamedTuple):
    config_folder: str
    package_folder: str


class NodeModules:
    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._configs: dict[str, list[str]] = defaultdict(list)
        self._aliases: dict[str, _Aliases] = {}
        self._manifests: dict[str, Any] = {}
        self._packages: dict[str, str] = {}
        self._resolved: dict[tuple[_Scope, str], str] = {}
        for path in sorted(checkout.present, reverse=True):
            folder, name = posixpath.split(path)
            if name == "package.json":
                self._manifests[folder] = self._json(path)
                if isinstance(package := dig(self._manifests[folder], "name"), str):
                    self._packages[package] = folder
            elif _CONFIG.fullmatch(name):
                self._configs[folder].append(path)

    def imported_by(self, path: str) -> set[str]:
        folder, found = posixpath.dirname(path), set()
        scope = _Scope(_nearest(folder, self._configs), _nearest(folder, self._manifests))
        for specifier in set(self._specifiers(path)):
            name = specifier.partition("?")[0]
            if name.partition("/")[0] in (".", ".."):
                found.add(self._first_file([posixpath.join(folder, name)]))
            else:
                if (scope, name) not in self._resolved:
                    self._resolved[scope, name] = self._first_file(self._places(scope, name))
                found.add(self._resolved[scope, name])
        return found - {""}

    def _specifiers(self, path: str) -> Iterator[str]:
        content, suffix = self._checkout.read(path), posixpath.splitext(path)[1]
        if suffix in COMPONENT_SUFFIXES:
            scripts = (front_matter + script for front_matter, script in _SCRIPT.findall(decode(content)[0]))
            content, suffix = "\n".join(scripts).encode(errors="replace"), ".ts"
        return node_imports(content, suffix)

    def _first_file(self, places: Iterable[str]) -> str:
        files = (file.removeprefix("./") for place in places for file in node_candidates(posixpath.normpath(place)))
        return next(filter(self._checkout.files.__contains__, files), "")

    def _places(self, scope: _Scope, specifier: str) -> Iterator[str]:
        for config in self._configs.get(scope.config_folder, ()):
            base_url, paths, paths_folder = self._aliases_of(config)
            for target in _mapped(paths or {}, specifier):
                yield posixpath.join(base_url or paths_folder, target)
            if base_url:
                yield posixpath.join(base_url, specifier)
        if specifier.startswith("#"):
            imports = table_at(self._manifests.get(scope.package_folder), "imports")
            yield from _with_sources(scope.package_folder, _mapped(imports, specifier))
        elif workspace := self._in_package(specifier):
            yield from _with_sources(workspace[0], self._entries(*workspace))

    def _in_package(self, specifier: str) -> tuple[str, str] | None:
        """The folder of the repository's own package of that name, and the path in it."""
        parts, length = specifier.split("/"), 2 if specifier.startswith("@") else 1
        folder = self._packages.get("/".join(parts[:length]))
        return None if folder is None else (folder, "/".join([".", *parts[length:]]))

    def _entries(self, folder: str, inner: str) -> Iterator[str]:
        manifest = self._manifests[folder]
        yield from _mapped(table_at(manifest, "exports"), inner)
        if inner == ".":
            exports = manifest.get("exports")
            if not any(key.startswith(".") for key in table_at(exports)):
                yield from _strings(exports)
            yield from _strings([manifest.get(key) for key in ("source", "module", "main", "types")])
        yield from (inner, f"src/{inner}")

    def _aliases_of(self, config: str, depth: int = 0) -> _Aliases:
        if config in self._aliases or config not in self._checkout.files or depth > _MOST_EXTENDS:
            return self._aliases.get(config, _Aliases())
        aliases = self._aliases[config] = _Aliases()
        data, folder = self._json(config), posixpath.dirname(config)
        for name in _strings(dig(data, "extends")):
            path = posixpath.normpath(posixpath.join(*(self._in_package(name) or (folder, name))))
            parent = self._aliases_of(path if path.endswith(".json") else f"{path}.json", depth + 1)
            aliases = (parent if parent.paths else aliases)._replace(base_url=parent.base_url or aliases.base_url)
        options = table_at(data, "compilerOptions")
        if isinstance(options.get("baseUrl"), str):
            aliases = aliases._replace(base_url=posixpath.join(folder or ".", options["baseUrl"]))
        if "paths" in options:
            aliases = aliases._replace(paths=table_at(options, "paths"), paths_folder=folder)
        self._aliases[config] = aliases
        return aliases

    def _json(self, path: str) -> Any:
        """With the comments and trailing commas that TypeScript allows."""
        text = blanked(decode(self._checkout.read(path))[0])
        try:
            return json.loads(_TRAILING_COMMA.sub(r"\1", text).strip() or "{}")
        except (ValueError, RecursionError):
            self._checkout.not_read.add(path)
            return {}


def _nearest(folder: str, known: dict[str, Any]) -> str:
    while folder and folder not in known:
        folder = posixpath.dirname(folder)
    return folder


def _mapped(patterns: dict[str, Any], specifier: str) -> list[str]:
    """An exact key wins, and then the one with the most before its `*`."""
    if specifier in patterns:
        return _strings(patterns[specifier])
    for pattern in sorted(patterns, key=lambda pattern: -pattern.find("*")):
        before, star, after = pattern.partition("*")
        if star and specifier.startswith(before) and specifier[len(before) :].endswith(after):
            middle = specifier[len(before) :].removesuffix(after)
            return [target.replace("*", middle) for target in _strings(patterns[pattern])]
    return []


def _with_sources(folder: str, targets: Iterable[str]) -> Iterator[str]:
    """A package names its built files, which git seldom holds."""
    for target in targets:
        yield posixpath.join(folder, _BUILT.sub("src/", target))
        yield posixpath.join(folder, target)


def _strings(value: Any) -> list[str]:
    """Those of a string, a list, or a table of conditions."""
    found, pending = [], [value]
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            found.append(value)
        elif isinstance(value, list | dict):
            pending += reversed(value.values() if isinstance(value, dict) else value)
    return found
