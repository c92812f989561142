"""How Codex starts a hook: with which variables, and what on PATH."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tt_hooks.documents import DocumentError, read_bytes
from tt_hooks.environment import Environment
from tt_hooks.hosts.model import Launch, RegisteredHook

# A doctor run from an agent's shell has these, but a hook would not.
_ONLY_FOR_COMMANDS = re.compile(
    r"CODEX_(SESSION_ID|THREAD_ID)|CLAUDE_(PROJECT_DIR|ENV_FILE|CODE_SESSION_ID)|(CLAUDE_)?PLUGIN_(ROOT|DATA)"
)
_PART = r"""'[^']*'|"(?:\\.|[^"\\])*"|(?:\\.|[^\s'"\\])"""
_ASSIGNMENT = re.compile(
    rf"^[ \t]*(?:export[ \t]+)?([A-Za-z_][\w.]*)[ \t]*=[ \t]*((?!#)(?:{_PART})*|)(?:[ \t]*|(?:[ \t]+|(?<==))#.*)\r?$",
    re.MULTILINE,
)
_SPECIAL = re.compile(r"\\(.)|\$\{([^}]*)\}|\$(\w+)")
_LONGEST_VALUE = 1 << 17


@dataclass
class Launcher:
    environment: Environment
    folder: Path
    binary: Path | None

    def launch(self, hook: RegisteredHook) -> Launch:
        command, variables = hook.command or "", dict(self._variables)
        if plugin := hook.source.plugin:
            for prefix in ("", "CLAUDE_"):
                for name, path in ((f"{prefix}PLUGIN_ROOT", plugin.root), (f"{prefix}PLUGIN_DATA", plugin.data_folder)):
                    variables[name] = str(path)
                    command = command.replace(f"${{{name}}}", str(path))
        shell = self.environment.platform.user_shell(variables)
        return Launch(command, hook.args, shell, variables, self.environment.cwd)

    @cached_property
    def _variables(self) -> dict[str, str]:
        inherited = self.environment.variables
        variables = {name: value for name, value in inherited.items() if not _ONLY_FOR_COMMANDS.fullmatch(name)}
        variables = _with_env_file(self.folder / ".env", variables)
        # Its package carries rg, in a folder beside that of the program.
        tools = self.binary and self.binary.resolve().parent.parent / "codex-path"
        if tools and os.path.isdir(tools):
            variables["PATH"] = os.pathsep.join([str(tools), variables.get("PATH", os.defpath)])
        return variables


def _with_env_file(file: Path, inherited: Mapping[str, str]) -> dict[str, str]:
    """The file wins, but cannot set Codex's own variables. A line that does not parse costs only itself."""
    variables = dict(inherited)
    try:
        text = (read_bytes(file) or b"").decode("utf-8-sig", errors="replace")
    except DocumentError:
        return variables
    for name, written in _ASSIGNMENT.findall(text):
        if not name.upper().startswith("CODEX_"):
            variables[name] = _value(written, variables)[:_LONGEST_VALUE]
    return variables


def _value(written: str, variables: Mapping[str, str]) -> str:
    def meaning(found: re.Match[str]) -> str:
        if found[1]:
            return "\n" if found[1] == "n" else found[1]
        return variables.get(found[2] or found[3], "")

    parts = re.findall(r"""'[^']*'|"(?:\\.|[^"\\])*"|(?:\\.|[^'"\\])+""", written)
    bare = (part[1:-1] if part[0] in "'\"" else part for part in parts)
    return "".join(
        text if part[0] == "'" else _SPECIAL.sub(meaning, text) for part, text in zip(parts, bare, strict=True)
    )
