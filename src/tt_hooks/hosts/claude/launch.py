"""How Claude Code starts a hook: in which shell, with which variables, and when it refuses to."""

import json
import os
import re
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from packaging.version import Version

from tt_hooks.documents import DocumentError, dig, read_json, table_at
from tt_hooks.environment import Environment
from tt_hooks.hosts.claude import plugins, rules
from tt_hooks.hosts.claude.skills import SKILL_FILE
from tt_hooks.hosts.model import NO_SESSION, Launch, LoadedHooks, Plugin, Refusal, RegisteredHook
from tt_hooks.platform.base import Platform
from tt_hooks.platform.shells import Dialect, Shell

_ENV_FILE_EVENTS = ("SessionStart", "Setup", "CwdChanged", "FileChanged")
# The oldest tested release lacks these variables, and this is the next one tested.
_SESSION_VARIABLES_SINCE = Version("2.1.140")
_NOT_INHERITED = re.compile(r"CLAUDE_PLUGIN_\w+|CLAUDE_(CODE_SESSION_ID|PID)|CODEX_(SESSION|THREAD)_ID")
_OPTION = re.compile(r"\$\{user_config\.([^}]+)\}")
_PLUGIN_PLACEHOLDER = re.compile(r"\$\{(CLAUDE_PLUGIN_(?:ROOT|DATA))\}")


@dataclass
class Launcher:
    environment: Environment
    version: Version

    def launch(self, hook: RegisteredHook, loaded: LoadedHooks) -> Launch:
        environment, folders = self.environment, self._folders(hook)
        options = _Options.of(hook.source.plugin, loaded)
        of_session = self._session_variables(hook)
        inherited = {name: value for name, value in environment.variables.items() if not _NOT_INHERITED.fullmatch(name)}
        variables = inherited | loaded.variables | folders | of_session | options.variables | {"CLAUDECODE": "1"}
        launch = Launch(
            hook.command or "",
            None,
            self._shell(hook, variables),
            variables,
            environment.cwd,
            varying=frozenset([*of_session, *map(_option_variable, options.unknown)]),
            refusal=_misplaced_placeholder(hook, folders) or options.refusal(hook),
        )

        def fill(text: str) -> str:
            for name, value in folders.items():
                text = text.replace(f"${{{name}}}", value)
            return _OPTION.sub(lambda found: options.saved.get(found[1], found[0]), text)

        if hook.args is not None:
            unfilled = {found[0] for found in _OPTION.finditer(hook.text) if found[1] in options.unknown}
            args = tuple(map(fill, hook.args))
            return replace(launch, command=fill(launch.command), args=args, varying=launch.varying | unfilled)
        if launch.shell.dialect is Dialect.POWERSHELL:
            return through_powershell(launch, hook, folders, environment.platform, self.version)
        return replace(launch, prefix=_shell_prefix(variables))

    def _folders(self, hook: RegisteredHook) -> dict[str, str]:
        """These are both variables and placeholders."""
        folders = {"CLAUDE_PROJECT_DIR": str(self.environment.cwd)}
        if plugin := hook.source.plugin:
            folders |= {"CLAUDE_PLUGIN_ROOT": str(plugin.root), "CLAUDE_PLUGIN_DATA": str(plugin.data_folder)}
        elif hook.source.path.name == SKILL_FILE:
            folders["CLAUDE_PLUGIN_ROOT"] = str(hook.source.path.parent)
        return folders

    def _session_variables(self, hook: RegisteredHook) -> dict[str, str]:
        """With values that are harmless to a hook that tt starts."""
        variables = {"CLAUDE_CODE_ENTRYPOINT": self.environment.variables.get("CLAUDE_CODE_ENTRYPOINT", "cli")}
        if self.version >= _SESSION_VARIABLES_SINCE:
            variables |= {
                "CLAUDE_CODE_SESSION_ID": NO_SESSION,
                "CLAUDE_PID": str(os.getpid()),
                "CLAUDE_CODE_SESSION_ATTENDED": "1",
                "CLAUDE_CODE_CHILD_SESSION": "1",
            }
        if hook.event in _ENV_FILE_EVENTS and hook.shell != "powershell":
            variables["CLAUDE_ENV_FILE"] = os.devnull
        return variables

    def _shell(self, hook: RegisteredHook, variables: Mapping[str, str]) -> Shell:
        platform = self.environment.platform
        if hook.shell == "powershell":
            found = platform.find_program("pwsh", variables) or platform.find_program("powershell", variables)
            return Shell(found or Path("pwsh"), Dialect.POWERSHELL)
        return chosen_git_bash(platform, variables) or platform.script_shell(variables)


@dataclass
class _Options:
    """A plugin's `userConfig`. A hook gets what the user has saved, and no default."""

    saved: dict[str, str]
    declared: dict[str, Any]
    unknown: list[str]
    """Secrets, which tt does not read, and every option of a plugin that is not installed."""

    @classmethod
    def of(cls, plugin: Plugin | None, loaded: LoadedHooks) -> "_Options":
        if plugin is None:
            return cls({}, {}, [])
        try:
            manifest = read_json(plugin.root / plugins.MANIFEST)
        except DocumentError:
            manifest = None
        declared = table_at(manifest and manifest.data, "userConfig")
        saved = {
            name: _as_text(value)
            for source in loaded.settings
            if not source.from_project
            for name, value in table_at(source.document.data, "pluginConfigs", plugin.id, "options").items()
        }
        unknown = [name for name in declared if not loaded.settings or dig(declared, name, "sensitive")]
        return cls(saved, declared, [name for name in unknown if name not in saved])

    @property
    def variables(self) -> dict[str, str]:
        return {_option_variable(name): value for name, value in self.saved.items()}

    def refusal(self, hook: RegisteredHook) -> Refusal | None:
        for found in _OPTION.finditer(hook.text) if hook.source.plugin else ():
            name = found[1]
            if hook.args is None:
                advice = f'Write "${_option_variable(name)}" instead, or move the arguments into `args`.'
                return Refusal(f"Claude Code fills in {found[0]} only in a hook that has `args`", advice)
            if name not in self.saved and name not in self.unknown:
                is_declared = name in self.declared
                advice = "Set it under /plugin." if is_declared else "Declare it under `userConfig` in the manifest."
                return Refusal(f"The plugin's option `{name}` has no saved value", advice)
        return None


def _as_text(value: object) -> str:
    if isinstance(value, list):
        return ",".join(map(_as_text, value))
    return value if isinstance(value, str) else json.dumps(value)


def _option_variable(name: str) -> str:
    return "CLAUDE_PLUGIN_OPTION_" + re.sub(r"\W", "_", name, flags=re.ASCII).upper()


def _misplaced_placeholder(hook: RegisteredHook, folders: Mapping[str, str]) -> Refusal | None:
    found = next((found for found in _PLUGIN_PLACEHOLDER.finditer(hook.text) if found[1] not in folders), None)
    advice = "Write the path out, or install the plugin that this hook was copied from."
    return Refusal(f"{found[0]} exists only for a plugin's hooks", advice) if found else None


def _shell_prefix(variables: Mapping[str, str]) -> str:
    """All that comes before the last option is taken as the program's path."""
    prefix = variables.get("CLAUDE_CODE_SHELL_PREFIX", "")
    program, dash, options = prefix.rpartition(" -")
    return shlex.quote(program) + dash + options if program else prefix and shlex.quote(prefix)


def chosen_git_bash(platform: Platform, variables: Mapping[str, str]) -> Shell | None:
    """Claude Code passes over a value that is not the full path of a bash or an sh."""
    program = Path(variables.get("CLAUDE_CODE_GIT_BASH_PATH", ""))
    is_shell = program.name.lower().removesuffix(".exe") in ("bash", "sh")
    if platform.is_posix or not (is_shell and program.is_absolute() and os.path.isfile(program)):
        return None
    return Shell(program, Dialect.BASH)


def through_powershell(
    launch: Launch, hook: RegisteredHook, placeholders: Iterable[str], platform: Platform, version: Version
) -> Launch:
    command = launch.command
    for name in placeholders:
        command = command.replace(f"${{{name}}}", f"${{env:{name}}}")
    shell = chosen_git_bash(platform, launch.variables) or platform.script_shell(launch.variables)
    has_bash = platform.is_posix or shell.dialect.is_posix
    is_guard = hook.event in rules.GUARD_EVENTS and hook.handler.get("onFailure") != "continue"
    is_chosen = hook.shell == "powershell"
    blocks_since = rules.BLOCKS_CHOSEN_POWERSHELL_SINCE if is_chosen else rules.BLOCKS_WITHOUT_BASH_SINCE
    return replace(
        launch,
        command=command,
        keeps_exit_2=version >= rules.KEEPS_EXIT_2_SINCE,
        lacks_bash=hook.shell == "bash",
        fails_closed=is_guard and not has_bash and version >= blocks_since,
    )
