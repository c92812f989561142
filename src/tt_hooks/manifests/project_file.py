"""A project's tt.toml."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from tt_hooks.documents import Document
from tt_hooks.documents.tables import ConfigTable, require_format
from tt_hooks.hosts import DEFAULT_HOSTS
from tt_hooks.manifests.declaration import Declaration, declarations_in
from tt_hooks.manifests.program import inner_path

FORMAT = 1
_KEBAB_CASE = re.compile(r"[a-z\d]+(-[a-z\d]+)*", re.ASCII)
_VERSION = re.compile(r"\d+\.\d+\.\d+(-[\dA-Za-z.-]+)?(\+[\dA-Za-z.-]+)?", re.ASCII)


@dataclass(frozen=True)
class PluginSettings:
    name: str
    version: str
    description: str
    author: str
    include: tuple[str, ...]


@dataclass(frozen=True)
class ProjectFile:
    path: Path
    hooks: tuple[Declaration, ...]
    plugin: PluginSettings
    is_plugin: bool
    """Whether it has a `[plugin]` table."""

    @property
    def hosts(self) -> frozenset[str]:
        """The default hosts, and any other that a hook names."""
        return DEFAULT_HOSTS.union(*(hook.hosts for hook in self.hooks))


def top_table(document: Document) -> ConfigTable:
    require_format(document, FORMAT)
    return ConfigTable(document, (), ("format", "plugin", "hook", "test", "rule"))


def project_file(document: Document) -> ProjectFile:
    top_table(document)
    if "rule" in document.data:
        from tt_hooks.manifests.rules import rules_in

        rules_in(document)
    hooks = declarations_in(document, is_shared=True)
    return ProjectFile(document.path, hooks, _plugin(document), "plugin" in document.data)


def _plugin(document: Document) -> PluginSettings:
    table = ConfigTable(document, ("plugin",), ("name", "version", "description", "author", "include"))
    name = table.text("name", "team-hooks") or _kebab_case(document.path.parent.name)
    if not _KEBAB_CASE.fullmatch(name):
        raise table.mistake("name", f"`{name}` is not in kebab-case", f"Did you mean `{_kebab_case(name)}`?")
    version = table.text("version", "1.0.0") or "0.1.0"
    if not _VERSION.fullmatch(version):
        raise table.mistake("version", f"`{version}` is not a version in three parts", 'Write version = "1.0.0".')
    return PluginSettings(
        name=name,
        version=version,
        description=table.text("description", "Guards our shell commands.") or f"The hooks of {name}.",
        author=table.text("author", "Our team") or name,
        include=tuple(
            inner_path(table, "include", path) for path in table.texts("include", '"lib"', may_be_empty=True)
        ),
    )


def _kebab_case(text: str) -> str:
    unaccented = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    spaced = re.sub(r"(?<=[a-z\d])(?=[A-Z])", " ", unaccented)
    return "-".join(re.findall(r"[a-z\d]+", spaced.lower())) or "plugin"
