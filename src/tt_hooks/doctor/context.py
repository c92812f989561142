"""What a check is given."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tt_hooks.config import Config
from tt_hooks.doctor.names import DECLARING_FILES, name_hooks
from tt_hooks.documents import KeyPath
from tt_hooks.environment import Environment
from tt_hooks.findings import Finding, Fix, Id, Status
from tt_hooks.hosts.base import Host
from tt_hooks.hosts.model import LoadedHooks, RegisteredHook, Scope
from tt_hooks.installer import ownership
from tt_hooks.installer.probe import Answer, is_genuine, probe
from tt_hooks.installer.receipt import FILE_NAME, Receipt

if TYPE_CHECKING:
    from tt_hooks.doctor.analysis.commands.analyser import CommandAnalyser
    from tt_hooks.manifests.declaration import Declaration


@dataclass(eq=False)
class HostContext:
    """One host, as it would start in the current folder."""

    environment: Environment
    host: Host
    loaded: LoadedHooks
    known_hosts: Sequence[Host] = ()
    """Every host that tt knows, present or not."""
    receipt: Receipt = field(default_factory=Receipt)
    is_uninstalled_plugin: bool = False
    """Whether the hooks are those of one plugin, checked for its author."""
    _answers: dict[str, Answer | None] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        loaded = self.loaded
        name_hooks(loaded.hooks, self.environment, [host.folder for host in (self.host, *self.known_hosts)])
        loaded.findings = [self._named(found) for found in loaded.findings]

    def _named(self, found: Finding) -> Finding:
        """What was found during loading is older than the names."""
        hook = self.hook_of(found)
        return replace(found, name=hook.name, owner=hook.owner) if hook else found

    def hook_of(self, found: Finding) -> RegisteredHook | None:
        """The hook that a finding is about, if it is about one."""
        if found.name:
            hook = self._by_name.get(found.name)
            return hook if hook and hook.owner == found.owner else None
        if found.hook and not found.keys:
            # A hook that tt has switched off has no place in its file.
            placeless = (hook for hook in self.loaded.hooks if not hook.keys and hook.source.path == found.file)
            return next(
                (hook for hook in placeless if hook.text == found.hook and hook.event in found.message.split()), None
            )
        places = ((found.file, found.keys[:length]) for length in range(len(found.keys), 0, -1))
        return next((self._by_place[place] for place in places if place in self._by_place), None)

    def declaration_of(self, hook: RegisteredHook) -> "Declaration | None":
        """What a declared hook was written from. Its own command is a wrapper that nobody wants to read."""
        return self._declarations.get((hook.owner, hook.label)) if hook.owner in DECLARING_FILES.values() else None

    @cached_property
    def _declarations(self) -> "dict[tuple[str | None, str | None], Declaration]":
        from tt_hooks.doctor.declarations import declarations_by_label

        return declarations_by_label(self.environment)

    @cached_property
    def _by_name(self) -> dict[str, RegisteredHook]:
        return {hook.name: hook for hook in self.loaded.hooks}

    @cached_property
    def _by_place(self) -> dict[tuple[Path | None, KeyPath], RegisteredHook]:
        return {(hook.source.path, hook.keys): hook for hook in self.loaded.hooks}

    @cached_property
    def own_hooks(self) -> list[RegisteredHook]:
        return [hook for hook in self.loaded.hooks if ownership.is_own(hook)]

    @cached_property
    def foreign_hooks(self) -> list[RegisteredHook]:
        own = set(self.own_hooks)
        return [hook for hook in self.loaded.hooks if hook not in own]

    @cached_property
    def loaded_commands(self) -> list[RegisteredHook]:
        """Other people's hooks that the host loads, and that start a process."""
        return [hook for hook in self.foreign_hooks if hook.command and not hook.dropped_by]

    @cached_property
    def analyser(self) -> "CommandAnalyser":
        """What it has looked up lasts as long as this context, so a check after a repair sees the files afresh."""
        from tt_hooks.doctor.analysis.commands.analyser import CommandAnalyser

        return CommandAnalyser(self.environment, self.host, self.loaded)

    @property
    def in_sandbox(self) -> bool:
        """Whether tt is running inside the sandbox of any host."""
        return any(host.in_sandbox() for host in self.known_hosts)

    @cached_property
    def has_tt(self) -> bool:
        """Whether tt was installed here, however little of it is left."""
        return bool(self.own_hooks) or ownership.has_traces(self.host, self.environment, self.receipt)

    @cached_property
    def other_data_folder(self) -> Path | None:
        """Set where the hooks work from a data folder that this terminal's variables do not lead to."""
        folders = (ownership.data_folder_of(hook) for hook in self.own_hooks)
        others = (folder for folder in folders if folder and folder != self.environment.data_folder)
        return next((folder for folder in others if os.path.isfile(folder / FILE_NAME)), None)

    def is_off_limits(self, path: Path) -> bool:
        """Policy and other tools' plugins are not tt's to repair, and it cannot edit front matter."""
        return path.suffix == ".md" or any(map(path.resolve().is_relative_to, self._others_folders))

    @cached_property
    def _others_folders(self) -> list[Path]:
        sources = {hook.source for hook in self.foreign_hooks}
        folders = [source.plugin.root for source in sources if source.plugin]
        folders += (source.path.parent for source in sources if source.scope in (Scope.MANAGED, Scope.PLUGIN))
        return [folder.resolve() for folder in (*folders, self.host.policy_folder) if folder]

    def answer(self, hook: RegisteredHook) -> Answer | None:
        """What one of tt's hooks says to the probe; None for a look-alike, which is never started."""
        definition = self.host.hook_format.identity(hook)
        if definition not in self._answers:
            genuine = is_genuine(hook, self.host, self.environment, self.receipt)
            self._answers[definition] = probe(hook, self.host, self.environment) if genuine else None
        return self._answers[definition]

    def finding(self, id: Id, status: Status, message: str, fix: Fix | None = None, *evidence: str) -> Finding:
        return Finding(id, status, message, fix, self.host.name, evidence=evidence)


class MachineContext(NamedTuple):
    """Every host that is present, for the checks that belong to none."""

    environment: Environment
    host_contexts: Sequence[HostContext]
    config: Config

    @property
    def has_tt(self) -> bool:
        return any(context.has_tt and not context.other_data_folder for context in self.host_contexts)
