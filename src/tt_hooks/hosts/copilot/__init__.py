"""Copilot CLI. Besides its own files it loads those of Claude Code's projects, by other rules."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from tt_hooks.hosts.base import Host
from tt_hooks.hosts.copilot import formats, rules
from tt_hooks.hosts.copilot.io import CopilotIO
from tt_hooks.hosts.matching import MatcherRules
from tt_hooks.hosts.model import (
    InstallTarget,
    InstructionFiles,
    Launch,
    LoadedHooks,
    Plugin,
    RegisteredHook,
    RunningSession,
)

if TYPE_CHECKING:
    from tt_hooks.hosts.copilot.loading import CopilotLoader
    from tt_hooks.hosts.instructions.reader import InstructionReader
    from tt_hooks.hosts.payloads import ScriptRules
    from tt_hooks.hosts.records import SessionRecords
    from tt_hooks.hosts.smoke import SmokeDriver
    from tt_hooks.hosts.switches import Switches


class Copilot(Host):
    name = rules.NAME
    title = rules.TITLE
    program = rules.DISTRIBUTION.program
    labels = (rules.NAME,)
    newest_tested = rules.NEWEST_TESTED
    recorded_events = rules.RECORDED_EVENTS
    folder_variable = "COPILOT_HOME"
    variable_prefix = "COPILOT_"
    provider_variables = "COPILOT_"
    hook_variables = "COPILOT_(CACHE_)?HOME"
    skill_prefix = "/"
    reload_advice = "Start a new session, or type /clear in a running one."
    invisible_activity = "web and SQL tools, and files that are attached to a prompt"
    instructions = InstructionFiles(
        standing=(".github/copilot-instructions.md", "AGENTS.md"),
        rule_folders=(".github/instructions",),
        skill_folders=(".github/skills", ".agents/skills", ".claude/skills"),
    )
    io = CopilotIO()
    hook_format = formats.HOOKS
    project_format = formats.PROJECT
    distribution = rules.DISTRIBUTION

    @cached_property
    def folder(self) -> Path:
        moved = self.environment.variables.get(self.folder_variable)
        return self.environment.cwd / moved if moved else self.environment.home / ".copilot"

    @property
    def policy_folder(self) -> Path:
        posix, shared = Path("/etc/github-copilot"), self.environment.variables.get("PROGRAMDATA", r"C:\ProgramData")
        return self.environment.platform.pick(linux=posix, macos=posix, windows=Path(shared, "GitHub", "Copilot"))

    def matchers_on(self, event: str) -> MatcherRules:
        return rules.matchers_on(event)

    def load(self) -> LoadedHooks:
        return self._loader().load(self.policy_folder)

    def load_project(self) -> LoadedHooks:
        return self._loader().load_project()

    def load_plugin(self, plugin: Plugin) -> LoadedHooks:
        loader = self._loader()
        loader.load_plugin(plugin)
        return loader.loaded

    def is_used_by_project(self) -> bool:
        folder = self.environment.root / ".github"
        own = ("hooks/**/*.json", "hooks.json", "copilot/settings.json")
        return any(next(folder.glob(pattern), None) for pattern in own)

    def launch(self, hook: RegisteredHook, loaded: LoadedHooks) -> Launch:
        from tt_hooks.hosts.copilot.launch import launch

        return launch(self.environment, hook, self.rules_version)

    def install_targets(self, name: str) -> list[InstallTarget]:
        own = self.folder / "skills" / name
        return [InstallTarget(own, self.folder / "hooks" / f"{name}.json", own / "SKILL.md", owns_hooks_file=True)]

    def script_rules(self) -> "ScriptRules":
        from tt_hooks.hosts.copilot.payloads import SCRIPT_RULES

        return SCRIPT_RULES

    def switches(self) -> "Switches":
        from tt_hooks.hosts.copilot.plugins import CopilotSwitches

        return CopilotSwitches(self.folder)

    def smoke_driver(self) -> "SmokeDriver":
        from tt_hooks.hosts.copilot.smoke import CopilotSmokeDriver

        return CopilotSmokeDriver(self.environment, self.folder, self.policy_folder)

    def instruction_reader(self) -> "type[InstructionReader]":
        from tt_hooks.hosts.copilot.instructions import CopilotInstructions

        return CopilotInstructions

    def records(self) -> "SessionRecords":
        from tt_hooks.hosts.copilot.records import CopilotRecords

        return CopilotRecords(self.environment, self.folder)

    def current_session(self) -> str | None:
        return self.environment.variables.get("COPILOT_AGENT_SESSION_ID") or None

    def running_sessions(self) -> list[RunningSession]:
        from tt_hooks.hosts.copilot.sessions import running_sessions

        return running_sessions(self.folder)

    def _loader(self) -> "CopilotLoader":
        from tt_hooks.hosts.copilot.loading import CopilotLoader

        return CopilotLoader(self.environment, self.folder, self.rules_version, self.events)
