"""Would this hook work on Windows? Judged from its text, and from what is installed when this is Windows."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass

from tt_hooks.doctor.analysis.commands.analyser import Analysis
from tt_hooks.doctor.analysis.commands.budget import LENGTH_LIMIT
from tt_hooks.doctor.analysis.commands.model import Problem
from tt_hooks.doctor.analysis.commands.places import with_slashes
from tt_hooks.doctor.analysis.commands.system import System
from tt_hooks.doctor.context import HostContext
from tt_hooks.findings import Fix, Id
from tt_hooks.hosts.base import Host
from tt_hooks.hosts.matching import MatcherError
from tt_hooks.hosts.model import RegisteredHook, Role
from tt_hooks.platform.shells import BATCH_SHIMS, Dialect, is_hidden_from_powershell

_STATEMENT = r"(?:^|[;&|({\n]|\b(?:then|else|exec)\s)[^\S\n]*"
_QUOTED = re.compile(r"""'[^']*'|"(?:[^"`\\]|[`\\]"(?!\s|$)|[`\\])*\"""")
_POSIX = re.compile(
    rf"{_STATEMENT}(\[\[? |(?:test -|export |exec |source |command -v|env )|[A-Za-z_]\w*=\S*)"
    r"|(;\s*(?:then|do|fi|done)\b|/dev/null|<<|&>|(?:\|\||&&) *(?:true|exit)\b)"
    r"|^\s*(/(?:usr|bin|opt)/\S+|\S+\.sh\b)"
)
_POSIX_PROGRAM = re.compile(r"/(?:usr|bin|opt)/.+|.+\.(?:sh|bash|py|js|mjs|cjs|rb|pl)", re.IGNORECASE)
_HASH_TABLE = re.compile(r"@\{[^{}]*\}")
_INPUT_REDIRECTION = re.compile(r"\s(<)(?!#)")
_UNQUOTED_SPACE = re.compile(r"\s*[A-Za-z]:[\\/]Program Files\b", re.IGNORECASE)
_POWERSHELL = re.compile(
    rf"(^\s*&\s|\$null\b|\bif\s*\(.*\)\s*\{{)|{_STATEMENT}((?:Get|Set|Test|Join|Write|Invoke|Start|Out)-[A-Z]\w+)"
)
_CMD = re.compile(r"(\bif\s+(?:not\s+)?(?:exist|defined)\b|>\s*nul\b|\bexit\s+/b\b|\bcd\s+/d\b)", re.IGNORECASE)
_CMD_VARIABLE = re.compile(r"%[A-Z_][A-Z_\d]{2,}%")
_VARIABLE = re.compile(r"(?<!`)\$(?:\{(\w+)(?:\}|:?[-=+?][^}]*\})|([A-Z][A-Z_\d]+)\b(?!:))")
_POWERSHELL_OWN = re.compile(r"HOME|PWD|PID|LASTEXITCODE|PS\w+|PROFILE|TRUE|FALSE|NULL", re.IGNORECASE)
_BACKSLASHED_PATH = re.compile(r"\b[A-Za-z]:\\\w|[\w.~}%]\\\.?\w[\w-]*(\.\w|\\\w)")
_HANDED_TO_CMD = re.compile(r"\s*(?:\S*[/\\])?cmd(?:\.exe)?\s", re.IGNORECASE)
_NESTED_ASSIGNMENT = re.compile(r"""\s*(?:powershell|pwsh)\b[^"']*"(?:[^"]*?[\s;{(])?(\$\w+)\s*=""", re.IGNORECASE)
_EXITS_2 = re.compile(r"\bexit\s*\(?\s*2\b|\bSystemExit\(2\)|\bexitCode\s*=\s*2\b", re.IGNORECASE)
_OWN_SCRIPT = re.compile(
    r"""(?:(?P<start>PLUGIN_ROOT[}%]?|--show-toplevel\))(?:/|\s+["'])|(?<![^\s"']))"""
    r"(?P<path>[\w.][\w./-]{0,300}\.(?:ps1|cmd|bat|py|[cm]?js|ts|sh))(?![\w./-])"
)
_TESTS_OR_MOVES = re.compile(r"\b(Test-Path|exists?|existsSync|cd|Set-Location|Push-Location|pushd)\b", re.IGNORECASE)
_GUARD_ROLES = (Role.BEFORE_TOOL, Role.PERMISSION)


def windows_problems(context: HostContext, hook: RegisteredHook) -> list[Problem]:
    """What goes wrong with a command hook on Windows, whichever system asks. `stops` means that it cannot run."""
    analyser = context.analyser
    case = _WindowsHook(context.host, hook, analyser.analyse(hook), analyser.system)
    if len(case.command) > LENGTH_LIMIT or analyser.deadline.has_passed:
        return []
    cannot_start = next(case.obstacles(), None)
    return [*([cannot_start] if cannot_start else case.lost_exit_code()), *case.unguarded_powershell()]


def windows_command(host: Host, hook: RegisteredHook) -> str | None:
    """The command that the author wrote for Windows."""
    return hook.windows_command if host.hook_format.windows_uses_powershell else None


@dataclass
class _WindowsHook:
    host: Host
    hook: RegisteredHook
    analysis: Analysis
    system: System

    @property
    def command(self) -> str:
        return windows_command(self.host, self.hook) or self.hook.command or ""

    @property
    def dialect(self) -> Dialect | None:
        """Elsewhere we assume the usual Windows machine, which has both PowerShell and Git Bash."""
        if self.hook.args is not None:
            return None
        if not self.system.is_posix:
            return self.analysis.launch.shell.dialect
        asks_for_powershell = self.host.hook_format.windows_uses_powershell or self.hook.shell == "powershell"
        return Dialect.POWERSHELL if asks_for_powershell else Dialect.BASH

    def obstacles(self) -> Iterator[Problem]:
        """Root causes first."""
        dialect = self.dialect
        if self.analysis.launch.lacks_bash:
            cause = f"Its `{self.host.hook_format.fields.shell}` is `bash`, and Git Bash is not installed"
            yield Problem(Id.WINDOWS_WRONG_SHELL, cause, Fix("Install Git for Windows, or write it for PowerShell."))
        if dialect is None:
            yield from self._shim()
            yield from self._not_a_windows_program()
        else:
            yield from self._wrong_shell(dialect)
        if dialect is Dialect.POWERSHELL:
            yield from self._misquoted_program()
        if dialect in (Dialect.POWERSHELL, Dialect.BASH) and (found := _NESTED_ASSIGNMENT.match(self.command)):
            cause = f"The host's shell empties {found[1]} inside the double quotes before PowerShell starts"
            yield Problem(Id.WINDOWS_WRONG_SHELL, cause, Fix("Move the code into a script, and start that with -File."))
        if dialect is Dialect.BASH and _BACKSLASHED_PATH.search(_QUOTED.sub("q", self.command)):
            cause = "Git Bash drops the unquoted backslashes in its path"
            yield Problem(Id.WINDOWS_BACKSLASHES, cause, Fix("Write the path with forward slashes."))
        yield from self._absent_scripts()
        if dialect is Dialect.POWERSHELL:
            yield from self._chained()
        yield from self._impostors()

    def lost_exit_code(self) -> Iterator[Problem]:
        if self.dialect is not Dialect.POWERSHELL or self.analysis.launch.keeps_exit_2:
            return
        rules = self.host.events.get(self.hook.event)
        if not (rules and rules.exit_2) or "$lastexitcode" in self.command.lower():
            return
        for script in self.analysis.trace.scripts:
            head = self.system.head(script)
            is_run_there = os.path.basename(script) in self.command
            if is_run_there and b"\0" not in head and _EXITS_2.search(head.decode(errors="replace")):
                cause = f"PowerShell turns the exit 2 of {script} into 1, so it blocks nothing"
                fix = Fix("End the Windows command with `; exit $LASTEXITCODE`, or print the decision as JSON.")
                yield Problem(Id.WINDOWS_EXIT_CODE_LOST, cause, fix, stops=False)
                return

    def unguarded_powershell(self) -> Iterator[Problem]:
        matchers, matcher = self.host.matchers, self.hook.matcher
        powershell = self.host.hook_format.powershell_tool
        if self.hook.role not in _GUARD_ROLES or powershell is None:
            return
        shell = self.host.hook_format.tool_kinds["shell"][0]
        try:
            is_missed = matchers.matches(matcher, shell) and not matchers.matches(matcher, powershell)
        except MatcherError:
            return
        if is_missed:
            cause = f"Its matcher covers {shell} but not the {powershell} tool, so those commands pass unchecked"
            fix = Fix(f"Add `|{powershell}` to the matcher.")
            yield Problem(Id.MATCHER_MISSES_POWERSHELL, cause, fix, stops=False)

    def _wrong_shell(self, dialect: Dialect) -> Iterator[Problem]:
        if dialect is Dialect.POWERSHELL and _HANDED_TO_CMD.match(self.command):
            return
        if foreign := self._foreign_syntax(dialect):
            reader = "Git Bash" if dialect.is_posix else dialect.value
            field = self.host.hook_format.windows_command_field
            advice = f"Write it for {reader}, or move the logic into a script."
            if field and not windows_command(self.host, self.hook):
                advice = f"Add a `{field}` written for {reader}."
            elif (
                not self.host.hook_format.windows_uses_powershell and foreign[0] == "POSIX" and self.hook.shell is None
            ):
                advice = f"Install Git for Windows, whose bash then runs it, or write it for {reader}."
            cause = f"{reader} runs this command, and `{foreign[1].strip()}` is {foreign[0]} syntax"
            yield Problem(Id.WINDOWS_WRONG_SHELL, cause, Fix(advice))

    def _foreign_syntax(self, dialect: Dialect) -> tuple[str, str] | None:
        bare = _HASH_TABLE.sub("@{}", _QUOTED.sub('""', self.command))
        expanded = _QUOTED.sub(lambda text: "''" if text[0][0] == "'" else text[0], self.command)
        if not dialect.is_posix:
            script = re.match(r'\s*"[^"]*\.sh"', self.command)
            if found := _first(_POSIX, bare) or self._posix_variable(expanded) or (script and script[0]):
                return "POSIX", found
        if dialect is Dialect.POWERSHELL and (found := _first(_INPUT_REDIRECTION, bare)):
            return "POSIX", found
        if dialect is not Dialect.POWERSHELL:
            is_passed_on = dialect is Dialect.CMD and re.search(r"\b(pwsh|powershell)\b", bare, re.IGNORECASE)
            variable = None if is_passed_on else re.search(r"(?<!\\)\$env:\w+", expanded, re.IGNORECASE)
            if found := _first(_POWERSHELL, bare) or (variable and variable[0]):
                return "PowerShell", found
        if dialect is Dialect.CMD or _HANDED_TO_CMD.match(self.command):
            return None
        if dialect is Dialect.POWERSHELL:
            # After this token PowerShell expands %NAME% itself.
            expanded = expanded.partition(" --% ")[0]
        found = _first(_CMD, bare) or _first(_CMD_VARIABLE, expanded)
        return ("cmd", found) if found else None

    def _posix_variable(self, text: str) -> str | None:
        for found in _VARIABLE.finditer(text):
            name = found[1] or found[2]
            is_given = name == self.host.project_format.variable or (self.hook.source.plugin and "PLUGIN_" in name)
            is_placeholder = is_given and found[0] == f"${{{name}}}"
            is_own = _POWERSHELL_OWN.fullmatch(name) or re.search(rf"\${name}(?:\s*=|\s+in\b)", text)
            if not (is_placeholder or (is_own and self.dialect is Dialect.POWERSHELL)):
                return found[0]
        return None

    def _misquoted_program(self) -> Iterator[Problem]:
        is_quoted = self.command.lstrip().startswith(("'", '"'))
        if is_quoted and not _QUOTED.sub("", self.command, count=1).lstrip().startswith(("|", ">")):
            cause = "PowerShell reads the quoted path at its start as a string, not as a program"
            yield Problem(Id.WINDOWS_QUOTED_PROGRAM, cause, Fix("Put `& ` before the quoted path."))
        elif _UNQUOTED_SPACE.match(self.command):
            cause = "PowerShell ends the program's path at its first space"
            yield Problem(Id.WINDOWS_QUOTED_PROGRAM, cause, Fix("Quote the path, and put `& ` before it."))

    def _chained(self) -> Iterator[Problem]:
        found = re.search(r"&&|\|\|", _QUOTED.sub('""', self.command).partition(" --% ")[0])
        may_be_old = self.system.is_posix or self.analysis.launch.shell.program.stem.lower() == "powershell"
        if found and may_be_old and not is_hidden_from_powershell(self.command):
            cause = f"`{found[0]}` needs PowerShell 7, and Windows comes with 5.1"
            fix = Fix("Write `; if ($?) { ... }` for `&&`, and `; if (-not $?) { ... }` for `||`.")
            yield Problem(Id.WINDOWS_WRONG_SHELL, cause, fix, depends_on_machine=True)

    def _absent_scripts(self) -> Iterator[Problem]:
        """Files of the project or the plugin that only the command for Windows names."""
        source, command = self.hook.source, windows_command(self.host, self.hook)
        if not (self.system.is_posix and command and (source.plugin or source.from_project)):
            return
        if _TESTS_OR_MOVES.search(command):
            return
        base = str(source.plugin.root) if source.plugin else self.system.root
        for found in _OWN_SCRIPT.finditer(with_slashes(command)):
            path, start = found["path"].removeprefix("./"), found["start"] or ""
            is_in_base = bool(source.plugin) == ("PLUGIN" in start)
            if not is_in_base or path in self.hook.posix_command or self._exists_in_any_case(base, path):
                continue
            if start or self.system.is_folder(os.path.join(base, path.partition("/")[0])):
                cause = f"The script {os.path.join(base, path)} does not exist"
                yield Problem(Id.SCRIPT_MISSING, cause, Fix("Restore it, or correct the path."))

    def _exists_in_any_case(self, folder: str, path: str) -> bool:
        for name in path.lower().split("/"):
            spelt = next((entry for entry in self.system.listing(folder) if entry.lower() == name), None)
            if spelt is None and name not in (".", ".."):
                return False
            folder = os.path.join(folder, spelt or name)
        return True

    def _shim(self) -> Iterator[Problem]:
        program = self.command if self.system.is_posix else self._installed(self.command) or self.command
        if program.lower().endswith((".cmd", ".bat")) or (self.system.is_posix and program in BATCH_SHIMS):
            cause = f"{self.command} is a batch file, which cannot be started without a shell"
            fields = self.host.hook_format.fields
            fix = Fix(
                f"Name node.exe and the script itself, or move `{fields.args}` into `{fields.command}` for a shell."
            )
            yield Problem(Id.WINDOWS_CMD_SHIM, cause, fix)

    def _not_a_windows_program(self) -> Iterator[Problem]:
        if _POSIX_PROGRAM.fullmatch(self.command):
            fields = self.host.hook_format.fields
            cause = f"With `{fields.args}` no shell starts it, and Windows cannot start {self.command} by itself"
            fix = Fix(f"Name a program that is on PATH in `{fields.command}`, and the script in `{fields.args}`.")
            yield Problem(Id.WINDOWS_WRONG_SHELL, cause, fix)

    def _impostors(self) -> Iterator[Problem]:
        """Names under which Windows keeps something other than the program that is meant."""
        bare = _QUOTED.sub('""', self.command)
        names = re.findall(rf"{_STATEMENT}(python3?|bash)(?:\.exe)?(?=\s|$)", bare)
        has_fallback = "||" in bare and re.search(r"\|\|\s*(py|python)\s", bare)
        often = "often " if self.system.is_posix else ""
        for name in names:
            if name == "bash" and self.dialect is not Dialect.BASH and self._is_wsl():
                cause = f"Bare `bash` is {often}the WSL launcher, which cannot open a Windows path"
                fix = Fix(r"Give Git Bash's full path, such as C:\Program Files\Git\bin\bash.exe.")
                yield Problem(Id.WINDOWS_WSL_BASH, cause, fix, depends_on_machine=True)
            elif name != "bash" and not has_fallback and self._is_store_stub(name):
                cause = f"`{name}` is {often}the Microsoft Store's stub, not Python"
                fix = Fix("Use `py -3`, `uv run`, or the full path of Python.")
                yield Problem(Id.WINDOWS_STORE_PYTHON, cause, fix, depends_on_machine=True)

    def _is_wsl(self) -> bool:
        found = with_slashes(self._installed("bash") or "").lower()
        return self.system.is_posix or "/system32/" in found or "/windowsapps/" in found

    def _is_store_stub(self, name: str) -> bool:
        if self.system.is_posix:
            return name == "python3"
        folder = os.path.dirname(self._installed(name) or "")
        is_alias = os.path.basename(folder).lower() == "windowsapps"
        return is_alias and not any(app.startswith("PythonSoftwareFoundation.") for app in self.system.listing(folder))

    def _installed(self, name: str) -> str | None:
        return self.system.which(name, self.analysis.launch.variables.get("PATH", ""))


def _first(pattern: re.Pattern[str], text: str) -> str | None:
    found = pattern.search(text)
    return found[found.lastindex or 0] if found else None
