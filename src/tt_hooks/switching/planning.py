"""Plans switching hooks off and on, and removing them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tt_hooks.changes.plan import Owner, Plan, require_inside
from tt_hooks.changes.reverting import editor_for
from tt_hooks.changes.sealed import SWITCHED_OFF
from tt_hooks.changes.transaction import StalePlanError
from tt_hooks.documents.toml_editor import TomlEditor
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.findings import Id
from tt_hooks.hosts import HOST_TYPES
from tt_hooks.hosts.base import Host
from tt_hooks.hosts.model import Plugin, RegisteredHook, Scope
from tt_hooks.hosts.switches import Switch, is_off_in
from tt_hooks.installer import trust_file
from tt_hooks.installer.hooks_file import PositionChanges, remove_handler
from tt_hooks.switching import record
from tt_hooks.switching.edited_file import EditedFile, set_on, take_out
from tt_hooks.switching.limits import at_project_of, is_committed, why_it_stays
from tt_hooks.switching.parked import ParkedHook, switch_of

_GROUPED = 5
"""How many keys lead to a handler in a group."""


@dataclass
class Outcome:
    plan: Plan = field(default_factory=Plan)
    changed: list[RegisteredHook] = field(default_factory=list)
    unchanged: list[RegisteredHook] = field(default_factory=list)
    """Those that are already as wanted."""
    refused: dict[RegisteredHook, str] = field(default_factory=dict)
    """With what to do instead."""
    warnings: list[str] = field(default_factory=list)


class Planner:
    """For one command. `named` holds the words that chose the hooks."""

    def __init__(
        self,
        environment: Environment,
        hosts: Sequence[Host],
        named: Collection[str] = (),
        *,
        edits_committed: bool = False,
    ) -> None:
        self._environment = environment
        self._hosts = {host.name: host for host in hosts}
        self._named = named
        self._edits_committed = edits_committed
        self._outcome = Outcome()
        self._plan = self._outcome.plan
        self._record_file = environment.data_folder / SWITCHED_OFF
        self._plan.rely_on(self._record_file, Owner.PRIVATE)
        self._recorded = record.load(environment.data_folder)
        self._opened: dict[Path, EditedFile] = {}

    def switch_off(self, hooks: Sequence[RegisteredHook]) -> Outcome:
        to_park = []
        for hook in hooks:
            host = self._host_of(hook)
            switch = switch_of(host, hook)
            if isinstance(hook, ParkedHook) or (switch and self._is_off(switch)):
                self._outcome.unchanged.append(hook)
            elif refusal := self._why_not_off(hook, switch):
                self._outcome.refused[hook] = refusal
            elif switch:
                plugin = None if host.switches().of_hook(hook) else hook.source.plugin
                self._open(host, switch.file).switches[switch.keys] = plugin
                self._outcome.changed.append(hook)
                if plugin:
                    self._warn(f"{host.title} switches off all of {plugin.id}: its skills, commands and servers too.")
            else:
                file = self._open(host, hook.source.path, hook.source.scope)
                self._require_as_loaded(hook)
                to_park.append((file, hook))
                self._warn_of_owner(hook)
                self._outcome.changed.append(hook)
        # Every position is looked up before the first one goes.
        for file, keys in [(file, file.keys_in_original(hook.keys)) for file, hook in to_park]:
            # Two hosts can load one entry.
            if keys not in file.parked:
                file.parked.append(keys)
        self._save_record()
        self._write_opened()
        return self._outcome

    def switch_on(self, hooks: Sequence[RegisteredHook]) -> Outcome:
        switches: dict[Switch, EditedFile] = {}
        for hook in hooks:
            host = self._host_of(hook)
            switch = switch_of(host, hook)
            if isinstance(hook, ParkedHook):
                self._file_of(hook).parked.remove(hook.keys_in_original)
            elif not (switch and self._is_off(switch)):
                self._leave_on(hook)
                continue
            elif refusal := self._why_not_the_plugin(hook, "on"):
                self._outcome.refused[hook] = refusal
                continue
            else:
                switches[switch] = self._open(host, switch.file)
            self._outcome.changed.append(hook)
        for (_, keys), file in switches.items():
            if keys in file.switches:
                del file.switches[keys]
            else:
                editor = editor_for(file.path, file.original or b"")
                set_on(editor, keys)
                file.original = editor.to_bytes()
        self._write_opened()
        self._save_record()
        return self._outcome

    def remove(self, hooks: Sequence[RegisteredHook]) -> Outcome:
        for hook in hooks:
            if refusal := None if isinstance(hook, ParkedHook) else self._why_not_removed(hook):
                self._outcome.refused[hook] = refusal
            else:
                self._outcome.changed.append(hook)
        for path in dict.fromkeys(hook.source.path for hook in self._outcome.changed):
            self._remove_from_file([hook for hook in self._outcome.changed if hook.source.path == path])
        # What is still off follows the edits.
        for path in self._plan.changes.keys() & self._recorded.keys():
            self._opened[path] = self._opened.get(path, self._recorded[path]).following(self._plan.read(path))
        self._save_record()
        return self._outcome

    def _remove_from_file(self, hooks: Sequence[RegisteredHook]) -> None:
        host, source = self._host_of(hooks[0]), hooks[0].source
        file = self._open(host, source.path, source.scope)
        for hook in hooks:
            if isinstance(hook, ParkedHook):
                self._file_of(hook).parked.remove(hook.keys_in_original)
                self._warn(f"{hook.name} is off, so this deletes the copy that tt kept of it.")
            else:
                self._require_as_loaded(hook)
                self._warn_of_owner(hook)
        current = self._plan.read(source.path)
        if any(isinstance(hook, ParkedHook) for hook in hooks):
            self._opened[source.path] = file.built_on(current)
        in_file = sorted({hook.keys for hook in hooks if not isinstance(hook, ParkedHook)}, reverse=True)
        if not in_file:
            return
        editor, position_changes = editor_for(source.path, current or b""), PositionChanges()
        for keys in in_file:
            if host.trust and len(keys) == _GROUPED:
                position = (str(keys[1]), int(keys[2]), int(keys[4]))
                remove_handler(editor, host, position, position_changes, keeps=lambda keys: len(keys) == 1)
            elif host.trust:
                raise TtError("this entry stands in no group", file=source.path, hint="Correct or delete it by hand.")
            else:
                take_out(editor, keys)
        self._plan.put(source.path, editor.to_bytes(), Owner.USER)
        self._follow_trust(host, source.path, position_changes)
        if source.from_project and position_changes.moved:
            self._warn(f"Hooks that shared its group move up, so teammates must review them again in {host.title}.")

    def _follow_trust(self, host: Host, path: Path, position_changes: PositionChanges) -> None:
        if not (host.trust and (records := self._plan.read(host.trust.file))):
            return
        editor = editor_for(host.trust.file, records)
        assert isinstance(editor, TomlEditor)
        trust_file.forget(editor, host.trust, path, position_changes)
        self._plan.put(host.trust.file, editor.to_bytes(), Owner.USER)

    def _why_not_off(self, hook: RegisteredHook, switch: Switch | None) -> str | None:
        if switch:
            return self._why_not_the_plugin(hook, "off")
        host = self._host_of(hook)
        if plugin := hook.source.plugin:
            try:
                host.switches().of_plugin(plugin)
            except TtError as error:
                return f"{error}. {error.hint}"
        if refusal := why_it_stays(host, hook) or self._why_not_edited(hook):
            return refusal
        if host.trust or hook.source.document.syntax != "json":
            return f"{host.title} has no switch for this entry. Correct or delete it in {hook.source.path}."
        return None

    def _why_not_the_plugin(self, hook: RegisteredHook, verb: str) -> str | None:
        """More than hooks goes with a plugin, so it has to be named."""
        host, plugin = self._host_of(hook), hook.source.plugin
        if not plugin or host.switches().of_hook(hook) or {plugin.id, _short(plugin), hook.owner} & set(self._named):
            return None
        return f"{host.title} switches only whole plugins. `tt hooks {verb} {_short(plugin)}` does that."

    def _why_not_removed(self, hook: RegisteredHook) -> str | None:
        return why_it_stays(self._host_of(hook), hook) or self._why_not_edited(hook)

    def _why_not_edited(self, hook: RegisteredHook) -> str | None:
        source = hook.source
        if self._edits_committed or not (source.from_project and is_committed(self._environment, source.path)):
            return None
        return f"{source.path} is committed, so the edit would reach your team. Pass --project to make it anyway."

    def _leave_on(self, hook: RegisteredHook) -> None:
        if hook.dropped_by in (Id.HOOKS_DISABLED, Id.POLICY_BLOCKS_HOOKS):
            command = f"tt doctor --only {hook.dropped_by}"
            self._outcome.refused[hook] = f"A setting for more than this hook keeps it off. `{command}` names it."
        else:
            self._outcome.unchanged.append(hook)

    def _is_off(self, switch: Switch) -> bool:
        return is_off_in(editor_for(switch.file, self._plan.read(switch.file) or b"").data, switch.keys)

    def _open(self, host: Host, path: Path, scope: Scope | None = None) -> EditedFile:
        if path not in self._opened:
            scope = scope or (Scope.USER if path.parent == host.folder else Scope.LOCAL)
            if scope is not Scope.USER:
                require_inside(at_project_of(self._environment, path).root, path)
            current = self._plan.read(path)
            known = self._recorded.get(path)
            self._opened[path] = known.following(current) if known else EditedFile(host.name, path, scope, current)
        return self._opened[path]

    def _file_of(self, hook: ParkedHook) -> EditedFile:
        source = hook.source
        file = self._open(self._host_of(hook), source.path, source.scope)
        if file.original != source.document.encode(source.document.text) or hook.keys_in_original not in file.parked:
            raise StalePlanError(source.path)
        return file

    def _require_as_loaded(self, hook: RegisteredHook) -> None:
        """A hook is known by its position, which holds only for the text that it was read from."""
        document = hook.source.document
        if self._plan.rely_on(document.path, Owner.USER) != document.encode(document.text):
            raise StalePlanError(document.path)

    def _write_opened(self) -> None:
        for path, file in self._opened.items():
            self._plan.put(path, file.content(), Owner.USER)

    def _save_record(self) -> None:
        """Before a hook leaves its file and after it is back, so that at every moment one of the two has it."""
        if self._outcome.changed:
            content = record.to_bytes(self._environment.data_folder, (self._recorded | self._opened).values())
            self._plan.put(self._record_file, content, Owner.PRIVATE)

    def _warn_of_owner(self, hook: RegisteredHook) -> None:
        """A guest's hook stands in another host's file."""
        source = hook.source
        for kind in HOST_TYPES:
            guest, files = kind.hook_format.guest, (kind.project_format.file, kind.project_format.local_file)
            if guest and guest.name == source.host and any(name and source.path.match(name) for name in files):
                self._warn(f"{kind.title} loads {source.path} too, so the change holds for both.")

    def _warn(self, warning: str) -> None:
        if warning not in self._outcome.warnings:
            self._outcome.warnings.append(warning)

    def _host_of(self, hook: RegisteredHook) -> Host:
        return self._hosts[hook.source.host]


def _short(plugin: Plugin) -> str:
    return plugin.id.partition("@")[0]
