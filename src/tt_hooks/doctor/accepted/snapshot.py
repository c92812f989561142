"""A hook and its scripts at one moment."""

import hashlib
import stat
from dataclasses import dataclass, field
from pathlib import Path

from tt_hooks.doctor.context import HostContext
from tt_hooks.findings import Id
from tt_hooks.hosts.model import RegisteredHook
from tt_hooks.redaction import mask_secrets

_LARGEST_HASHED = 64 << 20
_BLOCK = 1 << 20


@dataclass(frozen=True, eq=False)
class Snapshot:
    host: str
    name: str
    owner: str | None
    event: str
    matcher: str | None
    command: str
    """With secrets masked."""
    file: str
    line: int
    origin: str
    """Its plugin or its file, spelled so that a new version or another checkout has the same."""
    definition: str
    """A hash of the whole entry."""
    is_loaded: bool
    applies_to: str
    """The project's root, or for the user's hooks the host's folder."""
    seen_from: str | None
    """For a project's hook, the current folder, on which it depends whether the host meets it."""
    plugin_root: str | None
    scripts: dict[str, str | None] = field(default_factory=dict)
    """Each one's hash, or None if it is missing. A plugin's own are named from its root."""

    def path_of(self, script: str) -> Path:
        return Path(self.plugin_root or "", script)


def take(context: HostContext, *, with_scripts: bool = True) -> list[Snapshot]:
    # tt's runtime changes with each upgrade, and has a check of its own.
    followed = [hook for hook in context.foreign_hooks if hook.command and with_scripts]
    scripts = {}
    if followed:
        from tt_hooks.doctor.analysis.hook_files import files_behind

        scripts = files_behind(context, followed)
    hashes: dict[Path, str | None] = {}
    snapshots = []
    for hook in context.loaded.hooks:
        snapshot = _without_scripts(context, hook)
        for path in scripts.get(hook, ()):
            if path not in hashes:
                hashes[path] = hash_of(path)
            root = snapshot.plugin_root
            name = path.relative_to(root) if root and path.is_relative_to(root) else path
            snapshot.scripts[str(name)] = hashes[path]
        snapshots.append(snapshot)
    return snapshots


def hash_of(path: Path) -> str | None:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            return None
        if status.st_size > _LARGEST_HASHED:
            return f"{status.st_size} bytes, written at {status.st_mtime_ns}"
        digest = hashlib.sha256()
        # A file under /proc claims to be empty, and may never end.
        with path.open("rb") as file:
            for _ in range(0, status.st_size, _BLOCK):
                digest.update(file.read(_BLOCK))
    except (OSError, ValueError):
        return None
    return f"sha256:{digest.hexdigest()}"


def _without_scripts(context: HostContext, hook: RegisteredHook) -> Snapshot:
    source, environment = hook.source, context.environment
    origin = source.path.as_posix()
    if source.plugin:
        origin = source.plugin.id
    elif source.from_project and source.path.is_relative_to(environment.root):
        origin = source.path.relative_to(environment.root).as_posix()
    return Snapshot(
        host=source.host,
        name=hook.name,
        owner=hook.owner,
        event=hook.event,
        matcher=hook.matcher,
        command=str(mask_secrets(hook.text)),
        file=str(source.path),
        line=hook.line,
        origin=origin,
        definition=hashlib.sha256(context.host.hook_format.definition(hook).encode()).hexdigest(),
        # Trusting a folder changes no hook.
        is_loaded=hook.dropped_by in (None, Id.PROJECT_UNTRUSTED),
        applies_to=str(environment.root if source.from_project else context.host.folder),
        seen_from=str(environment.cwd) if source.from_project else None,
        plugin_root=str(source.plugin.root) if source.plugin else None,
    )
