"""Plans a distributable plugin, as a folder or as an archive."""

import hashlib
import io
import os
import stat
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tt_hooks.documents import read_bytes, read_json, table_at
from tt_hooks.errors import TtError
from tt_hooks.hosts import HOST_TYPES
from tt_hooks.hosts.base import Host
from tt_hooks.installer.declared import missing_scripts
from tt_hooks.installer.plan import Owner, Plan
from tt_hooks.manifests import json_bytes
from tt_hooks.manifests.plugin import SKILLS, plugin_documents
from tt_hooks.manifests.project_file import ProjectFile
from tt_hooks.manifests.translation import Note

RECORD = ".tt-build.json"
"""Lists what a build wrote, so that the next one replaces and removes nothing else."""
_FORMAT = 1
_FILE_LIMIT = 64 << 20
_EARLIEST_ZIP_TIME = (1980, 1, 1, 0, 0, 0)
_MADE_ON_UNIX = 3
_DEFAULT_HOOKS = {kind.layout.default_plugin_hooks for kind in HOST_TYPES}
_NEVER_COPIED = _DEFAULT_HOOKS | {kind.layout.plugin_hooks for kind in HOST_TYPES}


@dataclass(frozen=True)
class Member:
    content: bytes
    is_executable: bool = False
    source: Path | None = None

    @property
    def mode(self) -> int:
        return 0o755 if self.is_executable else 0o644


def assemble(project: ProjectFile, hosts: Sequence[Host], out: Path) -> tuple[dict[str, Member], list[Note]]:
    """Every file of the plugin, by its path from the plugin's root."""
    root, names = project.path.parent, {host.name for host in hosts}
    shipped = [declared for declared in project.hooks if declared.hosts & names]
    for note in missing_scripts(shipped):
        hint = "A plugin must carry its scripts."
        raise TtError(f"there is no {note.declared.script}", file=project.path, line=note.declared.line, hint=hint)
    for name in project.plugin.include:
        if not (root / name).exists():
            raise TtError(f"`include` names {name}, which does not exist", file=project.path)
    scripts = [declared.script_path for declared in shipped if declared.script_path]
    # A script may import its neighbours, but the neighbours of one in the root are the whole project.
    folders = [script.parent for script in scripts if script.parent != root]
    tops = [*scripts, *folders, root / SKILLS, *(root / name for name in project.plugin.include)]
    self_starting = {declared.script_path for declared in shipped if not declared.runner}
    members = {
        name: Member(read_bytes(file, _FILE_LIMIT) or b"", file in self_starting or _is_executable(file), file)
        for top in dict.fromkeys(tops)
        for file in _files(top, root, out)
        if (name := file.relative_to(root).as_posix()) not in _NEVER_COPIED
    }
    documents, notes = plugin_documents(project, hosts)
    return dict(sorted((members | {name: Member(content) for name, content in documents.items()}).items())), notes


def plan_folder(members: dict[str, Member], out: Path) -> Plan:
    plan, record = Plan(), read_json(out / RECORD)
    if record and table_at(record.data).get("format") != _FORMAT:
        raise TtError("another version of tt wrote it", file=record.path, hint="Build into an empty folder.")
    earlier = table_at(record and record.data, "files")
    for name in _DEFAULT_HOOKS:
        if os.path.lexists(out / name):
            raise TtError("hosts would load it beside the built hooks", file=out / name, hint="Remove it.")
    # A project may be its own plugin, and its scripts are then where they belong.
    written = {name: member for name, member in members.items() if member.source != out / name}
    for name, member in written.items():
        path = _inside(out, name)
        current = read_bytes(path, _FILE_LIMIT)
        if current not in (None, member.content) and name not in earlier:
            raise TtError("tt did not build this file", file=path, hint="Move it away, or choose another --out.")
        if current != member.content or (member.is_executable and not os.access(path, os.X_OK)):
            plan.put(path, member.content, Owner.TT, member.mode)
    for name in sorted(earlier.keys() - members.keys()):
        path = _inside(out, name)
        if _digest(read_bytes(path, _FILE_LIMIT) or b"") == earlier[name]:
            plan.put(path, None, Owner.TT)
            plan.spare_folders.update(folder for folder in path.parents if out in folder.parents)
    digests = {name: _digest(member.content) for name, member in written.items()}
    plan.put(out / RECORD, json_bytes({"format": _FORMAT, "files": digests}), Owner.TT)
    return plan


def plan_archive(members: dict[str, Member], path: Path) -> Plan:
    """The same bytes on every machine. Nothing is compressed, since zlib's output differs between its builds."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, member in members.items():
            entry = zipfile.ZipInfo(name, _EARLIEST_ZIP_TIME)
            entry.create_system, entry.external_attr = _MADE_ON_UNIX, (stat.S_IFREG | member.mode) << 16
            archive.writestr(entry, member.content)
    plan = Plan()
    plan.put(path, buffer.getvalue(), Owner.TT)
    return plan


def _files(path: Path, root: Path, out: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Links are followed, since Codex drops them. Hidden files, which often hold secrets, and caches stay behind."""
    real = path.resolve()
    if not real.is_relative_to(root):
        raise TtError(f"it leads out of the project, to {real}", file=path, hint="Copy it into the project.")
    if path.is_file():
        yield path
    elif path.is_dir() and real not in above and (real != out or real == root):
        for child in sorted(path.iterdir()):
            if not child.name.startswith(".") and child.name != "__pycache__" and child != out:
                yield from _files(child, root, out, (*above, real))


def _inside(out: Path, name: str) -> Path:
    if not (out / name).resolve().is_relative_to(out):
        raise TtError("it leads out of the plugin's folder", file=out / name, hint="Build into an empty folder.")
    return out / name


def _is_executable(file: Path) -> bool:
    return bool(file.stat().st_mode & stat.S_IXUSR)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
