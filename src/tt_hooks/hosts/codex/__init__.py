"""Codex."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from packaging.version import Version

from tt_hooks.errors import TtError
from tt_hooks.hosts.codex import rules
from tt_hooks.hosts.codex.distribution import DISTRIBUTION
from tt_hooks.hosts.codex.layout import LAYOUT
from tt_hooks.hosts.codex.sessions import running_sessions
from tt_hooks.hosts.codex.survey import CodexLoader, policy_folder
from tt_hooks.hosts.codex.trust import CodexTrust
from tt_hooks.hosts.codex.wire import CodexWire
from tt_hooks.hosts.discovery import Installation
from tt_hooks.hosts.matching import MatcherRules
from tt_hooks.hosts.model import EventRules, Launch, Placement, Plugin, RegisteredHook, Route, RunningSession, Survey
from tt_hooks.platform import Environment

if TYPE_CHECKING:
    from tt_hooks.hosts.rehearsal import Rehearsal


class Codex:
    name = rules.NAME
    title = rules.TITLE
    program = DISTRIBUTION.program
    labels: tuple[str, ...] = ("codex",)
    newest_tested = rules.NEWEST_TESTED
    routes: tuple[Route, ...] = rules.ROUTES
    folder_variable = "CODEX_HOME"
    skill_prefix = "$"
    reload_advice = "Start a new session, or type /clear in a running one."
    invisible_activity = "hosted tools such as web search, and failed patches"
    wire = CodexWire()
    status_line_file = None
    layout = LAYOUT
    distribution = DISTRIBUTION
    has_exec_form = False
    windows_command_field: str | None = "commandWindows"

    def __init__(self, environment: Environment) -> None:
        self._environment = environment

    @cached_property
    def folder(self) -> Path:
        # Trust keys hold this path as Codex spells it: resolved when the variable is set, and not otherwise.
        moved = self._environment.variables.get(self.folder_variable)
        return (self._environment.cwd / moved).resolve() if moved else self._environment.home / ".codex"

    @property
    def policy_folder(self) -> Path:
        return policy_folder(self._environment)

    @cached_property
    def binary(self) -> Path | None:
        return DISTRIBUTION.find(self._environment)

    @cached_property
    def installation(self) -> Installation:
        return Installation(DISTRIBUTION, self._environment, self.binary)

    @property
    def version(self) -> Version | None:
        return self.installation.version

    @cached_property
    def events(self) -> Mapping[str, EventRules]:
        return {name: event for name, event in rules.EVENTS.items() if Version(event.since) <= self._assumed_version}

    @property
    def matchers(self) -> MatcherRules:
        return rules.MATCHERS

    @cached_property
    def trust(self) -> CodexTrust:
        return CodexTrust(self._environment, self.folder, self.binary, self._assumed_version)

    def survey(self) -> Survey:
        return self._loader().load(self.trust)

    def survey_plugin(self, plugin: Plugin) -> Survey:
        loader = self._loader()
        loader.load_plugin(plugin)
        return loader.survey

    def launch(self, hook: RegisteredHook, survey: Survey) -> Launch:
        environment, command = self._environment, hook.command or ""
        variables = {name: value for name, value in environment.variables.items() if name not in _ONLY_FOR_COMMANDS}
        if plugin := hook.source.plugin:
            for prefix in ("", "CLAUDE_"):
                for name, path in ((f"{prefix}PLUGIN_ROOT", plugin.root), (f"{prefix}PLUGIN_DATA", plugin.data_folder)):
                    variables[name] = str(path)
                    command = command.replace(f"${{{name}}}", str(path))
        return Launch(command, None, environment.platform.user_shell(variables), variables, environment.cwd)

    def placements(self, name: str) -> list[Placement]:
        own = self.folder / "skills" / name
        return [Placement(own, self.folder / "hooks.json", own / "SKILL.md")]

    def choose_placement(self, name: str) -> Placement:
        if self._assumed_version < rules.OLDEST_TESTED:
            reason = f"Codex {self.version} is older than {rules.OLDEST_TESTED}, the first whose hook rules tt knows."
            raise TtError(reason, hint="Update Codex.")
        return self.placements(name)[0]

    def rehearsal(self) -> "Rehearsal":
        from tt_hooks.hosts.codex.rehearsal import CodexRehearsal

        return CodexRehearsal(self._environment, self.folder)

    def current_session(self) -> str | None:
        return self._environment.variables.get("CODEX_SESSION_ID") or None

    def running_sessions(self) -> list[RunningSession]:
        return running_sessions(self.folder)

    def confines_us(self) -> bool:
        variables = self._environment.variables
        if "CODEX_SANDBOX" in variables or "CODEX_SANDBOX_NETWORK_DISABLED" in variables:
            return True
        # With the network allowed, nothing but the read-only home gives the sandbox away.
        return bool(self.current_session()) and not self._environment.platform.can_write(self.folder)

    def _loader(self) -> CodexLoader:
        return CodexLoader(self._environment, self.folder, self._assumed_version, self.events)

    @property
    def _assumed_version(self) -> Version:
        return self.version or self.newest_tested


# A doctor run from an agent's shell has these, but a hook would not.
_ONLY_FOR_COMMANDS = ("CODEX_SESSION_ID", "CODEX_THREAD_ID", "CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT")
