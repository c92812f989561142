"""Two made-up hosts with events of their own and timeouts in milliseconds. The tests copy this to hosts/toy/.

Toy keeps groups of hooks in a settings file that tt must share. FlatToy has flat entries, in a file for each owner.
"""

import re
from dataclasses import dataclass

from packaging.version import Version

from tt_hooks.documents import table_at
from tt_hooks.hosts.base import Host
from tt_hooks.hosts.claude_style.formats import GroupedFormat
from tt_hooks.hosts.discovery import Distribution
from tt_hooks.hosts.formats import MILLISECONDS, Entry, HookFormat, ProjectFormat
from tt_hooks.hosts.loading import Loader
from tt_hooks.hosts.matching import MatcherRules
from tt_hooks.hosts.model import EventRules, HookDefinition, InstallTarget, Launch, RecordedEvent, Role, Scope, Source

_FACTS = {
    "events": {
        "Begin": EventRules(Role.SESSION_START, subjects=None),
        "BeforeTool": EventRules(Role.BEFORE_TOOL, on_tools=True, exit_2="the tool is blocked"),
        "AfterTool": EventRules(Role.AFTER_TOOL, on_tools=True),
        "Finish": EventRules(Role.SESSION_END, subjects=None, timeout_cap=2),
    },
    "matchers": MatcherRules(
        engine=lambda pattern: re.compile(pattern).search,
        name_list=re.compile(r"[\w|]+"),
        separator=re.compile(r"\|"),
        tools=("run_line", "open_file"),
    ),
    "tool_kinds": {"shell": ("run_line",), "read": ("open_file",)},
    "mcp_prefix": "ext.",
    "mcp_separator": "/",
    "timeout_unit": MILLISECONDS,
}


@dataclass(frozen=True, kw_only=True)
class FlatFormat(HookFormat):
    def entries(self, source):
        for event, handlers in table_at(source.document.data, *source.keys).items():
            for index, handler in enumerate(handlers):
                yield Entry((*source.keys, event, index), event, handler.get("only"), handler)

    def read(self, handler):
        timeout = self.timeout_unit.to_seconds(handler.get(self.timeout_field))
        command = handler["run"]
        return HookDefinition(command=command, posix_command=command, label=handler.get("title"), asked_timeout=timeout)

    def write(self, hook):
        handler = {
            "run": hook.command.posix,
            self.timeout_field: hook.timeout * self.timeout_unit.per_second,
            "only": hook.matcher,
            "title": hook.name if hook.is_labelled else None,
        }
        return {key: value for key, value in handler.items() if value is not None}

    entry = write

    def start_fields(self):
        return ("run",)


class Toy(Host):
    name = program = "toy"
    title = "Toy"
    labels = ("toy",)
    newest_tested = Version("1.0.0")
    recorded_events = (RecordedEvent("Begin", 10), RecordedEvent("AfterTool", 10, tools=("open_file",)))
    distribution = Distribution("toy", "toy", "toy", own_folders=(), desktop_folders=())
    folder_variable = "TOY_HOME"
    variable_prefix = "TOY_"
    skill_prefix = "/"
    reload_advice = "Restart it."
    invisible_activity = "edits"
    hook_format = GroupedFormat(**_FACTS, label_field="name")
    project_format = ProjectFormat(file=".toy/settings.json", variable="TOY_PROJECT", how_to_review="Restart it.")

    @property
    def folder(self):
        return self.environment.home / f".{self.name}"

    def load(self):
        loader = Loader(self.environment, self.folder, self.rules_version, self.events)
        loader.host, loader.title, loader.hook_format = self.name, self.title, self.hook_format
        files = dict.fromkeys(sorted(self.folder.glob("*.json")), Scope.USER)
        files[self.environment.cwd / self.project_format.file] = Scope.PROJECT
        for path, scope in files.items():
            if document := loader.read(path):
                loader.add(self.hook_format.hooks_in(Source(self.name, scope, document)), [])
        for hook in loader.loaded.hooks:
            rules = self.events[hook.event]
            hook.timeout = min(hook.asked_timeout or rules.default_timeout, rules.timeout_cap or rules.default_timeout)
        return loader.loaded

    def launch(self, hook, loaded):
        environment = self.environment
        variables = {**environment.variables, "TOY_PROJECT": str(environment.cwd)}
        return Launch(hook.command, None, environment.platform.script_shell(variables), variables, environment.cwd)

    def install_targets(self, name):
        own = self.folder / "skills" / name
        return [InstallTarget(own, self.folder / "settings.json", own / "SKILL.md")]


class FlatToy(Toy):
    name = program = "flat"
    title = "Flat Toy"
    labels = ("flat",)
    hook_format = FlatFormat(**_FACTS, timeout_field="waitMs")
    project_format = ProjectFormat(
        file=".flat/tt.json", owns_file=True, variable="TOY_PROJECT", how_to_review="Restart it."
    )

    def install_targets(self, name):
        own = self.folder / "skills" / name
        return [InstallTarget(own, self.folder / f"{name}.json", own / "SKILL.md", owns_hooks_file=True)]
