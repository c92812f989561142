"""Claude Code, in a terminal or inside Claude Desktop."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from tt_hooks.errors import TtError
from tt_hooks.hosts.base import Host
from tt_hooks.hosts.claude import formats, plugins, rules
from tt_hooks.hosts.claude.io import ClaudeIO
from tt_hooks.hosts.claude.launch import Launcher
from tt_hooks.hosts.claude.loading import ClaudeLoader
from tt_hooks.hosts.claude.rules import DISTRIBUTION
from tt_hooks.hosts.claude.sessions import running_sessions
from tt_hooks.hosts.claude.settings import forbids_folder_plugins, policy_files, settings_files
from tt_hooks.hosts.claude.skills import SKILL_FILE, renamed_agents
from tt_hooks.hosts.matching import MatcherRules
from tt_hooks.hosts.model import (
    InstallTarget,
    InstructionFiles,
    Launch,
    LoadedHooks,
    Plugin,
    RegisteredHook,
    Renamed,
    Role,
    RunningSession,
    Scope,
)
from tt_hooks.runtime.hosts import adapter_of

if TYPE_CHECKING:
    from tt_hooks.hosts.instructions.reader import InstructionReader
    from tt_hooks.hosts.listing import HookLister
    from tt_hooks.hosts.other_commands import OtherCommand
    from tt_hooks.hosts.payloads import ScriptRules
    from tt_hooks.hosts.records import SessionRecords
    from tt_hooks.hosts.smoke import SmokeDriver
    from tt_hooks.hosts.switches import Switches

_SESSION_VARIABLES = ("CLAUDE_CODE_SESSION_ID", "CLAUDE_SESSION_ID", "TT_SESSION_ID")


class ClaudeCode(Host):
    name = rules.NAME
    title = rules.TITLE
    program = DISTRIBUTION.program
    labels = adapter_of(rules.NAME).LABELS
    newest_tested = rules.NEWEST_TESTED
    recorded_events = rules.RECORDED_EVENTS
    folder_variable = "CLAUDE_CONFIG_DIR"
    variable_prefix = "CLAUDE_"
    provider_variables = "(ANTHROPIC|CLAUDE)_|CLAUDECODE$"
    hook_variables = (
        "CLAUDE_CONFIG_DIR"
        r"|CLAUDE_CODE_(SIMPLE|SAFE_MODE|GIT_BASH_PATH|SHELL(_PREFIX)?|TMPDIR|PLUGIN_\w*DIRS?|SESSIONEND_HOOKS_\w+)"
    )
    status_line_key = "statusLine"
    skill_prefix = "/"
    reload_advice = "Quit and restart it; /clear is not enough."
    invisible_activity = "web tools, and files that reach the model without a tool, such as CLAUDE.md and @mentions"
    instructions = InstructionFiles(
        standing=("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"),
        rule_folders=(".claude/rules",),
        skill_folders=(".claude/skills",),
        command_folders=(".claude/commands",),
        agent_folders=(".claude/agents",),
        user_agent_folders=("agents",),
    )
    io = ClaudeIO()
    hook_format = formats.HOOKS
    project_format = formats.PROJECT
    plugin_format = formats.PLUGIN
    distribution = DISTRIBUTION

    @cached_property
    def folder(self) -> Path:
        moved = self.environment.variables.get(self.folder_variable)
        return self.environment.cwd / moved if moved else self.environment.home / ".claude"

    @property
    def policy_folder(self) -> Path:
        return policy_files(self.environment)[0].parent

    @property
    def status_line_file(self) -> Path:
        return self.folder / "settings.json"

    @cached_property
    def matchers(self) -> MatcherRules:
        return rules.matchers(self.rules_version)

    def load(self) -> LoadedHooks:
        return self._loader().load()

    def load_plugin(self, plugin: Plugin) -> LoadedHooks:
        return self._loader().load_alone(plugin)

    def launch(self, hook: RegisteredHook, loaded: LoadedHooks) -> Launch:
        return self._launcher.launch(hook, loaded)

    def install_targets(self, name: str) -> list[InstallTarget]:
        own = self.folder / "skills" / name
        return [
            InstallTarget(
                own,
                own / plugins.DEFAULT_HOOKS,
                own / "skills" / name / SKILL_FILE,
                own / plugins.MANIFEST,
                owns_hooks_file=True,
            ),
            InstallTarget(own, self.folder / "settings.json", own / SKILL_FILE),
        ]

    def choose_target(self, name: str) -> InstallTarget:
        if self.rules_version < rules.EXEC_FORM_SINCE:
            reason = f"Claude Code {self.version} cannot start a hook without a shell (exec form)."
            raise TtError(reason, hint=f"Update it to {rules.EXEC_FORM_SINCE} or later with `claude update`.")
        policy = self._loader().load_settings(dict.fromkeys(policy_files(self.environment), Scope.MANAGED))
        as_plugin, in_settings = self.install_targets(name)
        takes_plugin = self.rules_version >= rules.FOLDER_PLUGINS_SINCE and not forbids_folder_plugins(policy)
        return as_plugin if takes_plugin else in_settings

    def renamed_subjects(self, event: str, loaded: LoadedHooks) -> Mapping[str, Renamed]:
        if self.events[event].role not in (Role.SUBAGENT_START, Role.SUBAGENT_STOP):
            return {}
        return renamed_agents(loaded.plugins, (self.folder, self.environment.cwd / ".claude"))

    def load_project(self) -> LoadedHooks:
        from tt_hooks.hosts.claude.project import ClaudeProjectLoader

        return ClaudeProjectLoader(self.environment, self.environment.no_folder, self.rules_version, self.events).load()

    def lister(self) -> "HookLister":
        from tt_hooks.hosts.claude.listing import ClaudeLister

        return ClaudeLister(self)

    def script_rules(self) -> "ScriptRules":
        from tt_hooks.hosts.claude.payloads import SCRIPT_RULES

        return SCRIPT_RULES

    def switches(self) -> "Switches":
        from tt_hooks.hosts.claude.switches import ClaudeSwitches

        files = settings_files(self.environment, self.folder, self.rules_version)
        return ClaudeSwitches(files, self._loader().load_settings)

    def commands_in_settings(self, loaded: LoadedHooks) -> "list[OtherCommand]":
        from tt_hooks.hosts.claude.other_commands import in_settings

        return in_settings(loaded)

    def servers(self, loaded: LoadedHooks) -> "list[OtherCommand]":
        from tt_hooks.hosts.claude.other_commands import servers

        return servers(self.environment, self.folder, loaded)

    def smoke_driver(self) -> "SmokeDriver":
        from tt_hooks.hosts.claude.smoke import ClaudeSmokeDriver

        return ClaudeSmokeDriver(self.environment, self.folder)

    def records(self) -> "SessionRecords":
        from tt_hooks.hosts.claude.records import ClaudeRecords

        return ClaudeRecords(self.environment, self.folder)

    def instruction_reader(self) -> "type[InstructionReader]":
        from tt_hooks.hosts.claude.instructions import ClaudeInstructions

        return ClaudeInstructions

    def current_session(self) -> str | None:
        return next(filter(None, map(self.environment.variables.get, _SESSION_VARIABLES)), None)

    def running_sessions(self) -> list[RunningSession]:
        return running_sessions(self.folder)

    def in_sandbox(self) -> bool:
        return "SANDBOX_RUNTIME" in self.environment.variables

    @cached_property
    def _launcher(self) -> Launcher:
        return Launcher(self.environment, self.rules_version)

    def _loader(self) -> ClaudeLoader:
        return ClaudeLoader(self.environment, self.folder, self.rules_version, self.events)
