"""Keeps the hooks that are off in view, although their host no longer meets them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tt_hooks.changes.reverting import editor_for
from tt_hooks.documents import DocumentError, KeyPath, parse_json, read_bytes
from tt_hooks.errors import TtError
from tt_hooks.findings import Finding, Fix, Id, Status
from tt_hooks.hosts.base import Host
from tt_hooks.hosts.model import LoadedHooks, RegisteredHook, Scope, Source
from tt_hooks.hosts.switches import Switch, is_off_in
from tt_hooks.switching import record
from tt_hooks.switching.edited_file import EditedFile

_SWITCH_ON = Fix("`tt hooks on NAME` brings it back, and `tt hooks remove NAME` drops it.")


class ParkedHook(RegisteredHook):
    """Its `keys` have one more at the end, since another hook may now stand in its place."""

    @property
    def keys_in_original(self) -> KeyPath:
        return self.keys[:-1]


def add_switched_off(host: Host, loaded: LoadedHooks) -> None:
    try:
        files = record.load(host.environment.data_folder).values()
    except TtError as error:
        message = f"Hooks that are off cannot be listed: {error.reason}."
        loaded.findings.append(Finding(Id.STORAGE, Status.WARN, message, Fix(error.hint), host.name, error.file, 1))
        return
    for file in (_up_to_date(file) for file in files if file.host == host.name and _applies_here(host, file)):
        for hook in parked_hooks(host, file):
            loaded.hooks.insert(_place_among(loaded.hooks, hook), hook)
            message = f"This {hook.event} hook is switched off by `tt hooks off`."
            found = hook.finding(Id.HOOKS_DISABLED, Status.WARN, message, _SWITCH_ON)
            loaded.findings.append(replace(found, line=None))
        _add_plugins(host, file, loaded)


def all_parked(hosts: list[Host], data_folder: Path) -> Iterator[ParkedHook]:
    """Of every project. Raises TtError."""
    for file in map(_up_to_date, record.load(data_folder).values()):
        yield from (hook for host in hosts if host.name == file.host for hook in parked_hooks(host, file))


def is_off(host: Host, hook: RegisteredHook) -> bool:
    """Whether it is off by a switch of its own or its plugin's, which `tt hooks on` can undo."""
    if isinstance(hook, ParkedHook):
        return True
    if hook.dropped_by not in (Id.HOOKS_DISABLED, Id.PROJECT_UNTRUSTED) or not (switch := switch_of(host, hook)):
        return False
    try:
        return is_off_in(editor_for(switch.file, read_bytes(switch.file) or b"").data, switch.keys)
    except DocumentError:
        return False


def switch_of(host: Host, hook: RegisteredHook) -> Switch | None:
    if isinstance(hook, ParkedHook):
        return None
    switches, plugin = host.switches(), hook.source.plugin
    try:
        return switches.of_hook(hook) or (switches.of_plugin(plugin) if plugin else None)
    except TtError:
        return None


def parked_hooks(host: Host, file: EditedFile) -> Iterator[ParkedHook]:
    if not file.parked:
        return
    source = Source(host.name, file.scope, parse_json(file.path, file.original or b"", comments=True))
    for hook in host.hook_format.hooks_in(source):
        if hook.keys in file.parked:
            args = hook.asked_args if host.hook_format.has_exec_form and hook.asked_args else None
            yield ParkedHook(**vars(replace(hook, keys=(*hook.keys, "off"), args=args, dropped_by=Id.HOOKS_DISABLED)))


def _up_to_date(file: EditedFile) -> EditedFile:
    # The loader reports a file that does not parse.
    with suppress(DocumentError):
        return file.following(read_bytes(file.path))
    return file


def _applies_here(host: Host, file: EditedFile) -> bool:
    if file.scope is Scope.USER:
        return file.path.is_relative_to(host.folder)
    environment = host.environment
    folders = (environment.cwd, *environment.folders_from_root, Path(environment.project.main))
    # The file lies somewhere in a dot folder of the project.
    return next((up.parent for up in file.path.parents if up.name.startswith(".")), None) in folders


def _place_among(hooks: list[RegisteredHook], parked: ParkedHook) -> int:
    """Equal hooks are numbered in their order, which must not change as one goes off."""
    for index, hook in enumerate(hooks):
        is_beside = (hook.source.path, hook.event) == (parked.source.path, parked.event)
        if is_beside and hook.keys >= parked.keys_in_original:
            return index
    return len(hooks)


def _add_plugins(host: Host, file: EditedFile, loaded: LoadedHooks) -> None:
    listed = {hook.source.plugin.id for hook in loaded.hooks if hook.source.plugin}
    for plugin in file.switches.values():
        if plugin and plugin.id not in listed and (hooks := host.load_plugin(plugin).hooks):
            loaded.hooks += (replace(hook, dropped_by=Id.HOOKS_DISABLED, merged_into=None) for hook in hooks)
            message = f"Plugin {plugin.id} is switched off by `tt hooks off`, so its hooks are silent."
            fix = Fix("`tt hooks on` brings it back, given the plugin's name.")
            loaded.findings.append(Finding(Id.HOOKS_DISABLED, Status.WARN, message, fix, host.name, file.path))
