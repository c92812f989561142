"""Codex."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from tt_hooks.errors import TtError
from tt_hooks.hosts.base import Host
from tt_hooks.hosts.codex import formats, rules
from tt_hooks.hosts.codex.io import CodexIO
from tt_hooks.hosts.codex.launch import Launcher
from tt_hooks.hosts.codex.loading import CodexLoader, policy_folder
from tt_hooks.hosts.codex.rules import DISTRIBUTION
from tt_hooks.hosts.codex.sessions import running_sessions
from tt_hooks.hosts.codex.tools import renamed_tools
from tt_hooks.hosts.codex.trust import CodexTrust
from tt_hooks.hosts.model import (
    InstallTarget,
    InstructionFiles,
    Launch,
    LoadedHooks,
    Plugin,
    RegisteredHook,
    Renamed,
    RunningSession,
)
from tt_hooks.runtime.hosts import adapter_of
from tt_hooks.runtime.hosts.codex_skills import PROJECT_FOLDERS

if TYPE_CHECKING:
    from tt_hooks.hosts.instructions.reader import InstructionReader
    from tt_hooks.hosts.listing import HookLister
    from tt_hooks.hosts.other_commands import OtherCommand
    from tt_hooks.hosts.payloads import ScriptRules
    from tt_hooks.hosts.records import SessionRecords
    from tt_hooks.hosts.smoke import SmokeDriver
    from tt_hooks.hosts.switches import Switches


class Codex(Host):
    name = rules.NAME
    title = rules.TITLE
    program = DISTRIBUTION.program
    labels = adapter_of(rules.NAME).LABELS
    newest_tested = rules.NEWEST_TESTED
    recorded_events = rules.RECORDED_EVENTS
    folder_variable = "CODEX_HOME"
    variable_prefix = "CODEX_"
    provider_variables = "(OPENAI|CODEX)_"
    hook_variables = "CODEX_(SQLITE_)?HOME"
    skill_prefix = "$"
    reload_advice = "Start a new session, or type /clear in a running one."
    invisible_activity = "hosted tools such as web search, and failed patches"
    instructions = InstructionFiles(standing=("AGENTS.md", "AGENTS.override.md"), skill_folders=PROJECT_FOLDERS)
    io = CodexIO()
    hook_format = formats.HOOKS
    project_format = formats.PROJECT
    plugin_format = formats.PLUGIN
    distribution = DISTRIBUTION

    @cached_property
    def folder(self) -> Path:
        # Trust keys hold this path as Codex spells it: resolved when the variable is set, and not otherwise.
        moved = self.environment.variables.get(self.folder_variable)
        return (self.environment.cwd / moved).resolve() if moved else self.environment.home / ".codex"

    @property
    def policy_folder(self) -> Path:
        return policy_folder(self.environment)

    @cached_property
    def trust(self) -> CodexTrust:
        return CodexTrust(self.environment, self.folder, self.binary, self.rules_version)

    def load(self) -> LoadedHooks:
        return self._loader().load(self.trust)

    def load_plugin(self, plugin: Plugin) -> LoadedHooks:
        loader = self._loader()
        loader.load_plugin(plugin)
        return loader.loaded

    def launch(self, hook: RegisteredHook, loaded: LoadedHooks) -> Launch:
        return self._launcher.launch(hook)

    def install_targets(self, name: str) -> list[InstallTarget]:
        own = self.folder / "skills" / name
        return [InstallTarget(own, self.folder / "hooks.json", own / "SKILL.md")]

    def choose_target(self, name: str) -> InstallTarget:
        if self.rules_version < rules.OLDEST_TESTED:
            reason = f"Codex {self.version} is older than {rules.OLDEST_TESTED}, the first whose hook rules tt knows."
            raise TtError(reason, hint="Update Codex.")
        return self.install_targets(name)[0]

    def renamed_subjects(self, event: str, loaded: LoadedHooks) -> Mapping[str, Renamed]:
        is_measured = self.rules_version >= rules.NEWEST_TESTED
        return renamed_tools(loaded.settings) if is_measured and self.events[event].on_tools else {}

    def load_project(self) -> LoadedHooks:
        from tt_hooks.hosts.codex.project import CodexProjectLoader

        loader = CodexProjectLoader(self.environment, self.environment.no_folder, self.rules_version, self.events)
        return loader.load(self.trust)

    def lister(self) -> "HookLister":
        from tt_hooks.hosts.codex.listing import CodexLister

        return CodexLister(self)

    def script_rules(self) -> "ScriptRules":
        from tt_hooks.hosts.codex.payloads import SCRIPT_RULES

        return SCRIPT_RULES

    def switches(self) -> "Switches":
        from tt_hooks.hosts.codex.switches import CodexSwitches

        return CodexSwitches(self.trust.file)

    def commands_in_settings(self, loaded: LoadedHooks) -> "list[OtherCommand]":
        from tt_hooks.hosts.codex.other_commands import in_settings

        return in_settings(loaded)

    def servers(self, loaded: LoadedHooks) -> "list[OtherCommand]":
        from tt_hooks.hosts.codex.other_commands import servers

        return servers(loaded)

    def smoke_driver(self) -> "SmokeDriver":
        from tt_hooks.hosts.codex.smoke import CodexSmokeDriver

        return CodexSmokeDriver(self.environment, self.folder)

    def records(self) -> "SessionRecords":
        from tt_hooks.hosts.codex.records import CodexRecords

        return CodexRecords(self.environment, self.folder)

    def instruction_reader(self) -> "type[InstructionReader]":
        from tt_hooks.hosts.codex.instructions import CodexInstructions

        return CodexInstructions

    def current_session(self) -> str | None:
        return self.environment.variables.get("CODEX_SESSION_ID") or None

    def running_sessions(self) -> list[RunningSession]:
        return running_sessions(self.folder)

    def in_sandbox(self) -> bool:
        variables = self.environment.variables
        if "CODEX_SANDBOX" in variables or "CODEX_SANDBOX_NETWORK_DISABLED" in variables:
            return True
        # With the network allowed, nothing but the read-only home gives the sandbox away.
        return bool(self.current_session()) and not self.environment.platform.can_write(self.folder)

    @cached_property
    def _launcher(self) -> Launcher:
        return Launcher(self.environment, self.folder, self.binary)

    def _loader(self) -> CodexLoader:
        return CodexLoader(self.environment, self.folder, self.rules_version, self.events)
