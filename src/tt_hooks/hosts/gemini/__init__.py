"""Gemini CLI."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from tt_hooks.hosts.base import Host
from tt_hooks.hosts.gemini import formats, rules
from tt_hooks.hosts.gemini.io import GeminiIO
from tt_hooks.hosts.model import InstallTarget, InstructionFiles, Launch, LoadedHooks, RegisteredHook

if TYPE_CHECKING:
    from tt_hooks.hosts.gemini.launch import Launcher
    from tt_hooks.hosts.gemini.loading import GeminiLoader
    from tt_hooks.hosts.instructions.reader import InstructionReader
    from tt_hooks.hosts.payloads import ScriptRules
    from tt_hooks.hosts.records import SessionRecords
    from tt_hooks.hosts.smoke import SmokeDriver
    from tt_hooks.hosts.switches import Switches


class Gemini(Host):
    name = rules.NAME
    title = rules.TITLE
    program = rules.DISTRIBUTION.program
    labels = (rules.NAME,)
    newest_tested = rules.NEWEST_TESTED
    recorded_events = rules.RECORDED_EVENTS
    distribution = rules.DISTRIBUTION
    folder_variable = "GEMINI_CLI_HOME"
    variable_prefix = "GEMINI_"
    provider_variables = "GEMINI_|CLOUD_SHELL$"
    hook_variables = "GEMINI_CLI_(HOME|SYSTEM_(SETTINGS|DEFAULTS)_PATH)"
    skill_prefix = "/"
    reload_advice = "Restart it; /clear is not enough."
    invisible_activity = "files named with @, and which calls are a subagent's"
    instructions = InstructionFiles(
        standing=("GEMINI.md",),
        skill_folders=(".gemini/skills", ".agents/skills"),
        agent_folders=(".gemini/agents",),
        user_agent_folders=("agents",),
    )
    io = GeminiIO()
    shows_sessions = False
    hook_format = formats.HOOKS
    project_format = formats.PROJECT

    @cached_property
    def folder(self) -> Path:
        """The variable stands for the home, and not for this folder."""
        moved = self.environment.variables.get(self.folder_variable)
        return ((self.environment.cwd / moved).resolve() if moved else self.environment.home) / ".gemini"

    def variable_for(self, folder: Path) -> str:
        return str(folder.parent)

    def is_used_by_project(self) -> bool:
        return (self.environment.root / formats.PROJECT.file).parent.is_dir()

    @property
    def policy_folder(self) -> Path:
        from tt_hooks.hosts.gemini.settings import policy_folder

        return policy_folder(self.environment)

    def load(self) -> LoadedHooks:
        return self._loader().load()

    def load_project(self) -> LoadedHooks:
        return self._loader().load_project()

    def launch(self, hook: RegisteredHook, loaded: LoadedHooks) -> Launch:
        return self._launcher.launch(hook, loaded)

    def install_targets(self, name: str) -> list[InstallTarget]:
        """An extension leaves the user's settings alone, and also runs in a folder that is not trusted."""
        own = self.folder / rules.EXTENSIONS / name
        skill = own / "skills" / name / "SKILL.md"
        return [InstallTarget(own, own / rules.EXTENSION_HOOKS, skill, own / rules.MANIFEST, owns_hooks_file=True)]

    def script_rules(self) -> "ScriptRules":
        from tt_hooks.hosts.gemini.payloads import SCRIPT_RULES

        return SCRIPT_RULES

    def switches(self) -> "Switches":
        from tt_hooks.hosts.gemini.switches import GeminiSwitches

        return GeminiSwitches(self.folder, self.environment.cwd, lambda: self._loaded)

    def instruction_reader(self) -> "type[InstructionReader]":
        from tt_hooks.hosts.gemini.instructions import GeminiInstructions

        return GeminiInstructions

    def records(self) -> "SessionRecords":
        from tt_hooks.hosts.gemini.records import GeminiRecords

        return GeminiRecords(self.environment, self.folder)

    def smoke_driver(self) -> "SmokeDriver":
        from tt_hooks.hosts.gemini.smoke import GeminiSmokeDriver

        return GeminiSmokeDriver(self.environment, self.folder)

    @cached_property
    def _loaded(self) -> LoadedHooks:
        return self.load()

    @cached_property
    def _launcher(self) -> "Launcher":
        from tt_hooks.hosts.gemini.launch import Launcher

        return Launcher(self.environment, self.folder)

    def _loader(self) -> "GeminiLoader":
        from tt_hooks.hosts.gemini.loading import GeminiLoader

        return GeminiLoader(self.environment, self.folder, self.rules_version, self.events)
