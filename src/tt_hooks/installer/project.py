"""Plans the host files that a project commits. It touches nothing of the user's, trust records included."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from tt_hooks.changes.atomic import missing_folders
from tt_hooks.changes.plan import Owner, Plan, require_inside
from tt_hooks.documents import KeyPath, parse_json, read_json, table_at
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.git import ignored
from tt_hooks.hosts import HOST_TYPES
from tt_hooks.hosts.base import Host
from tt_hooks.hosts.formats import Hook
from tt_hooks.hosts.model import RegisteredHook, Scope, Source
from tt_hooks.installer import declared
from tt_hooks.installer.project_files import find_project_file
from tt_hooks.installer.receipt import FILE_NAME, Receipt
from tt_hooks.installer.shared_files import SharedFiles, refuse_broken_files
from tt_hooks.manifests.labels import Origin
from tt_hooks.manifests.render import json_bytes
from tt_hooks.manifests.translation import Caveat, Translation, as_written

_owner_of = Origin.PROJECT.label_of


@dataclass
class ProjectInstall:
    plan: Plan = field(default_factory=Plan)
    caveats: list[Caveat] = field(default_factory=list)
    committed: dict[Host, list[Hook]] = field(default_factory=dict)
    local: dict[Path, list[Hook]] = field(default_factory=dict)
    ignored: list[Path] = field(default_factory=list)
    """Files that are meant for committing, but that git would pass over."""
    displaced: list[Host] = field(default_factory=list)
    """Hosts that will ask for a new review of someone else's hook."""
    missing: list[Caveat] = field(default_factory=list)
    """Those of the caveats that say a script cannot start."""
    outdated: list[Caveat] = field(default_factory=list)
    """Entries that are left in their first form."""


def plan_project(
    environment: Environment, hosts: Sequence[Host], *, local: bool | None, upgrades: bool = True
) -> ProjectInstall:
    """With `local` left open, a machine-local file is kept up to date only if it already has tt's entries."""
    project = declared.load_project(environment)
    folder = project.path.parent
    missing = declared.missing_scripts(project.hooks)
    result = ProjectInstall(caveats=[*missing, *declared.stray_paths(project.hooks)], missing=missing)
    receipt = _load_receipt(result.plan, environment)
    for host in hosts:
        translation = declared.project_hooks(environment, project, host)
        result.caveats += translation.caveats
        if not upgrades:
            result.outdated += _keep_first_forms(translation, host, folder)
        if translation.shared:
            _refuse_rejected_by_guest(host.at(replace(environment, cwd=folder)), folder)
        committed = list(translation.hooks.values())
        if host.name in project.hosts:
            result.committed[host] = [*committed, *translation.shared.values()]
        files = {folder / host.project_format.file: committed}
        if host.project_format.local_file and local is not False:
            path = folder / host.project_format.local_file
            if local or _has_entries(host, path):
                files[path] = result.local[path] = declared.local_hooks(environment, project, host)
        for path, hooks in files.items():
            _plan_file(result.plan, receipt, replace(environment, cwd=folder), host, path, hooks)
    result.displaced = [host for host in hosts if _displaces(result.plan, host, folder)]
    names = [host.project_format.file for host, hooks in result.committed.items() if hooks]
    with suppress(TtError):
        result.ignored = [folder / name for name in sorted(ignored(environment, folder, folder, names))]
    _keep_receipt(result.plan, receipt, environment)
    return result


def plan_project_removal(environment: Environment, hosts: Sequence[Host]) -> ProjectInstall:
    plan, file = Plan(), find_project_file(environment)
    receipt = _load_receipt(plan, environment)
    folder = file.parent if file else environment.root
    for host in hosts:
        for name in filter(None, (host.project_format.file, host.project_format.local_file)):
            _plan_file(plan, receipt, replace(environment, cwd=folder), host, folder / name, [])
    _keep_receipt(plan, receipt, environment)
    return ProjectInstall(plan, displaced=[host for host in hosts if _displaces(plan, host, folder)])


def _keep_first_forms(translation: Translation, host: Host, folder: Path) -> list[Caveat]:
    entries, caveats = declared.project_entries(host, folder), []
    for declaration, hook in translation.hooks.items():
        written = translation.hooks[declaration] = as_written(host, hook, entries)
        if written is not hook:
            gain = "also works in Copilot CLI" if hook.guest_command else "matches tools that this one misses"
            caveats.append(Caveat(declaration, host, f"A newer form of its entry exists, which {gain}."))
    return caveats


def _refuse_rejected_by_guest(guest: Host, folder: Path) -> None:
    """A file that its own host accepts may still be thrown away by a guest, with the hooks that are meant for both."""
    owners = (kind for kind in HOST_TYPES if kind.hook_format.guest and kind.hook_format.guest.name == guest.name)
    refuse_broken_files(guest.load_project(), [folder / kind.project_format.file for kind in owners], _owner_of)


def _plan_file(plan: Plan, receipt: Receipt, there: Environment, host: Host, path: Path, hooks: list[Hook]) -> None:
    if not hooks and not _has_entries(host, path):
        return
    _require_own_file(there, host, path)
    if host.project_format.owns_file:
        _plan_whole_file(plan, host, path, hooks)
        return
    shared = SharedFiles(plan, receipt, host, path, _owner_of, minds_trust=False)
    if hooks:
        refuse_broken_files(host.at(there).load(), [path], _owner_of)
        shared.register(hooks)
    else:
        shared.unregister()


def _plan_whole_file(plan: Plan, host: Host, path: Path, hooks: list[Hook]) -> None:
    for hook in _hooks_in(host, path, plan.read(path)):
        if not _owner_of(hook):
            hint = "tt writes this file whole. Move that hook to another file."
            raise TtError("it holds a hook that tt.toml did not declare", file=path, line=hook.line, hint=hint)
    plan.put(path, json_bytes(host.hook_format.document(hooks)) if hooks else None, Owner.USER)


def _require_own_file(there: Environment, host: Host, path: Path) -> None:
    """A repository's links must not turn the write onto a file that serves something else."""
    real, hint = Path(os.path.realpath(path)), "Replace the link with a real file."
    if real.parent == host.folder.resolve():
        hint = f"Declare hooks for all your projects in {there.config_file}."
        raise TtError(f"it holds your own {host.title} settings, not a project's", file=path, hint=hint)
    if real == path:
        return
    require_inside(there.project_around(there.cwd), path)
    names = (name for kind in HOST_TYPES for name in (kind.project_format.file, kind.project_format.local_file) if name)
    for other in (there.cwd / name for name in names):
        if other != path and Path(os.path.realpath(other)) == real:
            raise TtError(f"it is the same file as {other}, but each needs its own entries", file=path, hint=hint)
    settings = table_at(document.data) if (document := read_json(path, comments=True)) else {}
    if settings and not settings.keys() & {"hooks", "permissions"}:
        hint = f'{hint} If that file is meant for {host.title}, give it an empty "hooks" object first.'
        raise TtError(f"it leads to {real}, which does not look like a host's settings", file=path, hint=hint)


def _displaces(plan: Plan, host: Host, folder: Path) -> bool:
    """Trust goes by position, and a group has no placeholder for a handler that leaves it."""
    change = plan.changes.get(folder / host.project_format.file)
    if not (host.trust and change):
        return False
    before, after = (_others_positions(host, change.path, content) for content in (change.old, change.new))
    return before != after


def _others_positions(host: Host, path: Path, content: object) -> dict[KeyPath, str]:
    hooks = _hooks_in(host, path, content)
    return {hook.keys: host.hook_format.identity(hook) for hook in hooks if not _owner_of(hook)}


def _hooks_in(host: Host, path: Path, content: object) -> list[RegisteredHook]:
    document = parse_json(path, content if isinstance(content, bytes) else b"", comments=True)
    return host.hook_format.hooks_in(Source(host.name, Scope.PROJECT, document))


def _has_entries(host: Host, path: Path) -> bool:
    try:
        document = read_json(path, comments=host.hook_format.takes_comments)
    except TtError:
        if path.is_file() and Origin.PROJECT.value.encode() in path.read_bytes():
            raise
        return False
    return bool(document and any(map(_owner_of, host.hook_format.hooks_in(Source(host.name, Scope.PROJECT, document)))))


def _load_receipt(plan: Plan, environment: Environment) -> Receipt:
    plan.rely_on(environment.data_folder / FILE_NAME, Owner.PRIVATE)
    return Receipt.load(environment.data_folder)


def _keep_receipt(plan: Plan, receipt: Receipt, environment: Environment) -> None:
    if not plan:
        return
    created = {str(folder) for change in plan.visible if change.new for folder in missing_folders(change.path)}
    emptied = {str(change.path.parent) for change in plan.visible if change.new is None}
    plan.spare_folders.update(map(Path, emptied.intersection(receipt.folders)))
    receipt.folders = sorted({*receipt.folders, *created} - emptied)
    plan.put(environment.data_folder / FILE_NAME, receipt.to_bytes(), Owner.PRIVATE)
