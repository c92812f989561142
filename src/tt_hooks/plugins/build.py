"""Plans a distributable plugin, as a folder or as an archive."""

import hashlib
import io
import os
import stat
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tt_hooks.changes.plan import Owner, Plan, require_inside
from tt_hooks.documents import read_bytes, read_json, table_at
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.hosts import PLUGIN_FORMATS
from tt_hooks.hosts.base import Host
from tt_hooks.installer.declared import did_you_mean, missing_file, stray_paths
from tt_hooks.manifests.declaration import Declaration
from tt_hooks.manifests.guards import BaseFolder
from tt_hooks.manifests.labels import Origin
from tt_hooks.manifests.project_file import ProjectFile
from tt_hooks.manifests.render import json_bytes, plugin_manifest
from tt_hooks.manifests.translation import Caveat, Destination, translate
from tt_hooks.plugins.plugin_files import DIST, FILE_LIMIT, RECORD, PluginFile, collect
from tt_hooks.redaction import holds_credential
from tt_hooks.runtime.system import is_link
from tt_hooks.runtime.text import decode

_FORMAT = 1
_EARLIEST_ZIP_TIME = (1980, 1, 1, 0, 0, 0)
_MADE_ON_UNIX = 3
_DEFAULT_HOOKS = {plugin.default_hooks_file for plugin in PLUGIN_FORMATS}
_ELSEWHERE = "Move it away, or choose another --out."


@dataclass(frozen=True)
class Build:
    plan: Plan
    files: list[str]
    left_out: dict[str, str]
    """With the reason."""
    suspects: list[str]
    """Files that are shipped, though something in them has the shape of a credential."""
    caveats: list[Caveat]
    without_run_bit: list[str]
    """Programs in a folder on Windows, which has no run bit to give them."""


def target_of(
    environment: Environment, project: ProjectFile, out: Path | None, as_zip: bool, host_names: set[str]
) -> Path:
    about = project.plugin
    named = (out or project.path.parent / DIST / ("" if as_zip else about.name)).absolute()
    target = Path(os.path.realpath(named))
    boundary = environment.project_around(project.path.parent)
    for link in (named, *named.parents):
        if is_link(str(link)) and Path(os.path.realpath(link.parent)).is_relative_to(boundary):
            require_inside(boundary, link)
    if as_zip and (target.suffix.lower() != ".zip" or target.is_dir()):
        return target / ("-".join([about.name, about.version, *sorted(host_names)]) + ".zip")
    return target


def plan_build(
    environment: Environment, project: ProjectFile, hosts: Sequence[Host], target: Path, as_zip: bool
) -> Build:
    _require_room(environment, target.parent if as_zip else target, as_zip)
    hooks = [declared for declared in project.hooks if declared.hosts & {host.name for host in hosts}]
    _require_sources(project, hooks)
    collected = collect(environment, project, hooks, target)
    for declared in hooks:
        for name in collected.left_out.keys() & declared.files:
            reason = f"hook {declared.name} needs {name}, but {collected.left_out[name]}"
            hint = "If it is fit to publish, name it in `include`."
            raise TtError(reason, file=project.path, line=declared.line, hint=hint)
    documents, caveats = plugin_documents(project, hosts)
    members = dict(
        sorted((collected.members | {name: PluginFile(content) for name, content in documents.items()}).items())
    )
    programs = [name for name, member in members.items() if member.is_executable]
    return Build(
        plan=_plan_archive(members, target) if as_zip else _plan_folder(members, target),
        files=list(members),
        left_out={} if target == project.path.parent else collected.left_out,
        suspects=[name for name, member in members.items() if holds_credential(decode(member.content)[0])],
        caveats=[*stray_paths(hooks), *caveats],
        without_run_bit=[] if as_zip or environment.platform.is_posix else programs,
    )


def _require_room(environment: Environment, folder: Path, as_zip: bool) -> None:
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise TtError("it is not a folder", file=nearest, hint=_ELSEWHERE)
    if ".git" in folder.parts:
        raise TtError("it is part of git's own records", file=folder, hint="Choose another --out.")
    # A marketplace there would be taken for the user's personal one.
    if not as_zip and folder == environment.home.resolve():
        raise TtError("a home folder cannot be a plugin's root", file=folder, hint="Name a new folder with --out.")


def _require_sources(project: ProjectFile, hooks: Sequence[Declaration]) -> None:
    for declared in hooks:
        if name := missing_file(declared):
            hint = f"A plugin must carry what its hooks need.{did_you_mean(declared, name)}"
            raise TtError(f"there is no {name}", file=project.path, line=declared.line, hint=hint)
    for name in project.plugin.include:
        if not os.path.exists(project.path.parent / name):
            raise TtError(f"`include` names {name}, which does not exist", file=project.path)


def _plan_folder(members: dict[str, PluginFile], out: Path) -> Plan:
    plan, record = Plan(), read_json(out / RECORD)
    if record and table_at(record.data).get("format") != _FORMAT:
        raise TtError("another version of tt wrote it", file=record.path, hint="Build into an empty folder.")
    earlier = table_at(record and record.data, "files")
    for name in _DEFAULT_HOOKS:
        if os.path.lexists(out / name):
            raise TtError("hosts would load it beside the built hooks", file=out / name, hint="Remove it.")
    # A project may be its own plugin, and its scripts are then where they belong.
    written = {name: member for name, member in members.items() if member.source != out / name}
    digests = {}
    for name, member in written.items():
        path = _inside(out, name)
        current = read_bytes(path, FILE_LIMIT)
        if current is not None and current != member.content and _digest(current) != earlier.get(name):
            reason = "it was edited after the last build" if name in earlier else "tt did not build this file"
            raise TtError(reason, file=path, hint=_ELSEWHERE)
        # A file that was there first stays its owner's, even where it is the same.
        if current is None or name in earlier:
            digests[name] = _digest(member.content)
        if current != member.content or (member.is_executable and not os.access(path, os.X_OK)):
            plan.put(path, member.content, Owner.TT, member.mode)
    for name in sorted(earlier.keys() - members.keys()):
        path = _inside(out, name)
        if _digest(read_bytes(path, FILE_LIMIT) or b"") == earlier[name]:
            plan.put(path, None, Owner.TT)
            plan.spare_folders.update(folder for folder in path.parents if out in folder.parents)
    plan.put(out / RECORD, json_bytes({"format": _FORMAT, "files": digests}), Owner.TT)
    return plan


def _plan_archive(members: dict[str, PluginFile], path: Path) -> Plan:
    """The same bytes on every machine. Nothing is compressed, since zlib's output differs between its builds."""
    if path.is_file() and path.stat().st_size and not _is_built(path):
        raise TtError("tt did not build this file", file=path, hint=_ELSEWHERE)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, member in members.items():
            entry = zipfile.ZipInfo(name, _EARLIEST_ZIP_TIME)
            entry.create_system, entry.external_attr = _MADE_ON_UNIX, (stat.S_IFREG | member.mode) << 16
            archive.writestr(entry, member.content)
    plan = Plan()
    plan.put(path, buffer.getvalue(), Owner.TT)
    return plan


def _is_built(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            times = {entry.date_time for entry in archive.infolist()}
            manifests = {plugin.manifest for plugin in PLUGIN_FORMATS}.intersection(archive.namelist())
    except (zipfile.BadZipFile, OSError):
        return False
    return bool(manifests) and times == {_EARLIEST_ZIP_TIME}


def _inside(out: Path, name: str) -> Path:
    if not Path(os.path.realpath(out / name)).is_relative_to(out):
        raise TtError("it leads out of the plugin's folder", file=out / name, hint="Build into an empty folder.")
    return out / name


def _digest(content: bytes) -> str:
    """Git may change the line ends of a plugin that is committed."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def plugin_documents(project: ProjectFile, hosts: Sequence[Host]) -> tuple[dict[str, bytes], list[Caveat]]:
    """Each file by its path from the plugin's root."""
    files, caveats, about = {}, [], project.plugin
    for host in hosts:
        plugin_format = host.plugin_format
        if plugin_format is None:
            raise TtError(f"tt builds no plugin for {host.title}.", hint="Name the other hosts with --host.")
        manifest = plugin_manifest(about.name, about.version, about.description, about.author)
        base_folder = BaseFolder.in_variable(plugin_format.variable)
        translation = translate(project.hooks, Destination(host, Origin.PROJECT, base_folder, is_plugin=True))
        caveats += translation.caveats
        if translation.hooks:
            files[plugin_format.hooks_file] = host.hook_format.document(translation.hooks.values())
            manifest["hooks"] = f"./{plugin_format.hooks_file}"
        files[plugin_format.manifest] = manifest
        files |= plugin_format.catalogues(manifest)
    return {name: json_bytes(document) for name, document in files.items()}, caveats
