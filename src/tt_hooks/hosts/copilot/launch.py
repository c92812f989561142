"""How Copilot CLI starts a hook."""

import os
import re
from pathlib import Path

from packaging.version import Version

from tt_hooks.documents import table_at
from tt_hooks.environment import Environment
from tt_hooks.findings import Id
from tt_hooks.hosts.copilot.formats import command_field
from tt_hooks.hosts.model import Launch, Refusal, RegisteredHook
from tt_hooks.platform.shells import Dialect, Shell

# A doctor run from an agent's shell has these, but a hook would not.
_WITHHELD = re.compile(
    r"COPILOT_(AGENT_SESSION_ID|PROVIDER_\w+)|CLAUDE_(ENV_FILE|CODE_SESSION_ID)|(CLAUDE_|COPILOT_)?PLUGIN_(ROOT|DATA)"
)
_PLAIN_PATH = re.compile(r"[\w.-]*/[\w./-]+(?=\s|$)")


def launch(environment: Environment, hook: RegisteredHook, version: Version) -> Launch:
    command, cwd = hook.command or "", environment.root
    variables = {name: value for name, value in environment.variables.items() if not _WITHHELD.fullmatch(name)}
    variables |= dict.fromkeys(("COPILOT_PROJECT_DIR", "CLAUDE_PROJECT_DIR"), str(cwd))
    variables |= {"COPILOT_CLI": "1", "COPILOT_CLI_BINARY_VERSION": str(version)}
    if plugin := hook.source.plugin:
        cwd = plugin.root
        for name in ("PLUGIN_ROOT", "COPILOT_PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT"):
            variables[name] = str(plugin.root)
            command = command.replace(f"${{{name}}}", str(plugin.root))
        variables |= dict.fromkeys(("COPILOT_PLUGIN_DATA", "CLAUDE_PLUGIN_DATA"), str(plugin.data_folder))
    elif "hooks" in hook.source.path.parts:
        variables["COPILOT_HOOK_DIR"] = str(hook.source.path.parent)
    variables |= {name: value for name, value in table_at(hook.handler, "env").items() if isinstance(value, str)}
    if isinstance(folder := hook.handler.get("cwd"), str):
        cwd /= folder
    shell, refusal = _shell(environment, hook)
    first = _PLAIN_PATH.match(command) if hook.args is None else None
    script = Path(os.path.normpath(cwd / first[0])) if first else None
    return Launch(command, hook.args, shell, variables, cwd, refusal=refusal, is_cwd_fixed=True, made_executable=script)


def _shell(environment: Environment, hook: RegisteredHook) -> tuple[Shell, Refusal | None]:
    platform, variables, field = environment.platform, environment.variables, command_field(hook.handler)
    if not platform.is_posix:
        return platform.script_shell(variables) if field == "bash" else platform.user_shell(variables), None
    if field != "powershell":
        return Shell(Path("/bin/bash"), Dialect.BASH), None
    if pwsh := platform.find_program("pwsh", variables):
        return Shell(pwsh, Dialect.POWERSHELL), None
    cause = "It has only a `powershell` command, and the program pwsh is not on PATH"
    return Shell(Path("pwsh"), Dialect.POWERSHELL), Refusal(cause, "Add a `bash` command.", Id.PROGRAM_MISSING)
