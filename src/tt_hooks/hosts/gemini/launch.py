"""How Gemini CLI starts a hook. It rewrites the command twice before the shell sees it, without regard to quotes."""

import os
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tt_hooks.documents import DocumentError, read_bytes, table_at
from tt_hooks.environment import Environment
from tt_hooks.hosts.gemini.settings import in_extension
from tt_hooks.hosts.model import NO_SESSION, Launch, LoadedHooks, Refusal, RegisteredHook
from tt_hooks.platform.shells import Dialect, Shell
from tt_hooks.runtime.hosts.gemini_state import FOLDER

_VARIABLE = re.compile(r"\$(?:(\w+)|\{([^}]{1,200}?)(?::-([^}]{0,4096}))?\})", re.ASCII)
_PASTED = re.compile(r"\$(GEMINI_(?:PROJECT_DIR|CWD|PLANS_DIR|SESSION_ID)|CLAUDE_PROJECT_DIR)")
_PASTED_FOLDER = re.compile(r"\$(GEMINI_PROJECT_DIR|GEMINI_CWD|CLAUDE_PROJECT_DIR)")
_QUOTED = re.compile(r"""\\.|'[^']*'|"[^"\\]*(?:\\.[^"\\]*)*"?""", re.DOTALL)
_ASSIGNMENT = re.compile(r"""^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=[ \t]*("[^"]*"|'[^']*'|[^#\r\n]*)""", re.MULTILINE)
# A doctor run from an agent's shell has these, but a hook would not.
_ONLY_FOR_COMMANDS = ("GEMINI_CLI", "GEMINI_CLI_IN_SHELL")


@dataclass
class Launcher:
    environment: Environment
    folder: Path

    def launch(self, hook: RegisteredHook, loaded: LoadedHooks) -> Launch:
        cwd = self.environment.cwd
        inherited = self._with_env_file if loaded.project_trusted else self._inherited
        given = {
            **dict.fromkeys(("GEMINI_PROJECT_DIR", "GEMINI_CWD", "CLAUDE_PROJECT_DIR"), str(cwd)),
            "GEMINI_SESSION_ID": NO_SESSION,
            "GEMINI_PLANS_DIR": str(self.folder / "tmp" / "plans"),
        }
        own = {name: self._filled(hook, str(value), inherited) for name, value in table_at(hook.handler, "env").items()}
        written, shell = self._filled(hook, hook.command or "", inherited), self._shell
        command = _PASTED.sub(lambda found: self._word(given[found[1]]), written)
        return Launch(
            command,
            None,
            shell,
            inherited | given | own,
            cwd,
            keeps_exit_2=not shell.dialect.is_posix,
            varying=frozenset(("GEMINI_SESSION_ID", "GEMINI_PLANS_DIR")),
            misquoted=self._misquoted(written),
            is_cwd_fixed=hook.source.from_project,
        )

    def _filled(self, hook: RegisteredHook, text: str, variables: Mapping[str, str]) -> str:
        """What happens as the file is loaded."""
        if plugin := hook.source.plugin:
            return in_extension(text, plugin, self.environment.cwd)

        def value_of(found: re.Match[str]) -> str:
            value, default = variables.get(found[1] or found[2]), found[3]
            if default is not None:
                return value or default
            return found[0] if value is None else value

        return _VARIABLE.sub(value_of, text)

    def _word(self, text: str) -> str:
        if not self._shell.dialect.is_posix:
            return "'" + text.replace("'", "''") + "'"
        return shlex.quote(text) if re.search(r"""[\s"'#!$&()*;<>?\[\\\]^`{|}]""", text) else text

    def _misquoted(self, command: str) -> Refusal | None:
        folder = str(self.environment.cwd)
        if self._word(folder) == folder:
            return None
        for quoted in _QUOTED.findall(command):
            if quoted[0] == '"' and "$(" not in quoted and (found := _PASTED_FOLDER.search(quoted)):
                cause = f"Gemini CLI puts quotes around {found[0]} itself, so here they become part of the path"
                return Refusal(cause, f"Write ${{{found[1]}}}, with braces, or drop the quotes around it.")
        return None

    @cached_property
    def _shell(self) -> Shell:
        platform, variables = self.environment.platform, self.environment.variables
        if not platform.is_posix:
            return platform.user_shell(variables)
        return Shell(platform.find_program("bash", variables) or Path("/bin/bash"), Dialect.BASH)

    @cached_property
    def _inherited(self) -> dict[str, str]:
        return {name: value for name, value in self.environment.variables.items() if name not in _ONLY_FOR_COMMANDS}

    @cached_property
    def _with_env_file(self) -> dict[str, str]:
        """Only the nearest file counts, and it overrides nothing."""
        folders = (self.environment.cwd, *self.environment.cwd.parents, self.folder.parent)
        files = (file for folder in folders for file in (folder / FOLDER / ".env", folder / ".env"))
        file = next(filter(os.path.exists, files), None)
        try:
            text = (read_bytes(file) or b"").decode("utf-8-sig", errors="replace") if file else ""
        except DocumentError:
            text = ""
        return {name: value.strip().strip("\"'") for name, value in _ASSIGNMENT.findall(text)} | self._inherited
