"""Follows each hook once in a run, for every check that asks about it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from tt_hooks.doctor.analysis.commands.budget import LENGTH_LIMIT, Budget, OverBudgetError
from tt_hooks.doctor.analysis.commands.files import Files, HookPaths
from tt_hooks.doctor.analysis.commands.model import UNKNOWN, Problem, State, Trace, Word
from tt_hooks.doctor.analysis.commands.programs import usage_of
from tt_hooks.doctor.analysis.commands.system import System
from tt_hooks.doctor.analysis.commands.walker import resolver_for, run_shell
from tt_hooks.environment import Environment
from tt_hooks.findings import Fix, Id
from tt_hooks.hosts.base import Host
from tt_hooks.hosts.limits import Deadline
from tt_hooks.hosts.model import Launch, LoadedHooks, Refusal, RegisteredHook, Source
from tt_hooks.platform.shells import Dialect, Shell

_VARIABLE = r"\$(?i:env):\w+\b|\$\{(?i:env):\w+\}"
_PLAIN_WORD = rf"""(?:"(?:{_VARIABLE}|[^"$%`])*"|'[^']*'|(?:{_VARIABLE}|[^\s"'$%`&|<>;(){{}}@^~])+)"""
_PLAIN_COMMAND = re.compile(rf"(?:& +|(?!\$)){_PLAIN_WORD}(?: +{_PLAIN_WORD})*")
_MAY_BE_BUILT_IN = re.compile(r"[A-Za-z]+(-[A-Za-z]+)?")


@dataclass(frozen=True)
class Analysis:
    launch: Launch
    trace: Trace


class CommandAnalyser:
    def __init__(self, environment: Environment, host: Host, loaded: LoadedHooks) -> None:
        self.system = System(environment)
        self._host, self._loaded = host, loaded
        self._done: dict[RegisteredHook, Analysis] = {}
        self._paths: dict[Path, HookPaths] = {}
        self._variables: Mapping[str, str] = {}
        self.deadline = Deadline()
        self._budget = Budget(self.deadline)

    def analyse(self, hook: RegisteredHook) -> Analysis:
        if hook not in self._done:
            launch = self._host.launch(hook, self._loaded)
            # Hooks that follow each other share one copy, since settings can make it large.
            if launch.variables == self._variables:
                launch = replace(launch, variables=self._variables)
            self._variables = launch.variables
            self._done[hook] = Analysis(launch, self.follow(hook, launch))
        return self._done[hook]

    def follow_instead(self, hook: RegisteredHook, command: str) -> Trace:
        """What would happen if the hook had this command."""
        return self.follow(hook, self._host.launch(replace(hook, command=command), self._loaded))

    def follow_in_bash(self, hook: RegisteredHook) -> Trace:
        """What the command that is not meant for Windows would do, as far as this machine shows."""
        command, bash = hook.posix_command, Shell(Path("/bin/bash"), Dialect.BASH)
        return self.follow(hook, replace(self.analyse(hook).launch, command=command, shell=bash))

    def follow(self, hook: RegisteredHook, launch: Launch) -> Trace:
        if len(" ".join([launch.command, *(launch.args or ())])) > LENGTH_LIMIT:
            return Trace(unknowns=[f"it is longer than {LENGTH_LIMIT:,} characters"])
        if refusal := launch.refusal:
            return Trace([Problem(refusal.id, refusal.cause, Fix(refusal.advice))], status=1)
        if launch.prefix and (broken := self._broken_prefix(hook, launch)):
            return broken
        files = Files(self.system, Trace(), self._hook_paths(hook.source, launch), self._budget, launch.made_executable)
        state = State(None, launch.variables, Word(str(launch.cwd), cwd_dependent=not launch.is_cwd_fixed))
        state.assigned |= dict.fromkeys(launch.varying, UNKNOWN)
        try:
            self._budget.start_command()
            files.trace.status = _start(files, launch, state)
        except OverBudgetError as error:
            return Trace(unknowns=[str(error)])
        except RecursionError:
            return Trace(unknowns=["it is nested too deeply"])
        if misquoted := launch.misquoted:
            files.trace.problems[:] = [_blamed_on(misquoted, problem) for problem in files.trace.problems]
        return files.trace

    def _broken_prefix(self, hook: RegisteredHook, launch: Launch) -> Trace | None:
        trace = self.follow(hook, replace(launch, command=launch.prefix, prefix=""))
        problem = next((problem for problem in trace.problems if problem.stops), None)
        if problem is None:
            return None
        cause = f"{problem.cause}, and {self._host.title} starts every shell command through it as its shell prefix"
        fix = Fix("Restore that program, or unset the variable that names it.")
        # Without a path, since nothing is wrong with the hook or its own files.
        id = Id.PROGRAM_MISSING if problem.id == Id.SCRIPT_MISSING else problem.id
        return Trace([Problem(id, cause, fix)], status=trace.status)

    def _hook_paths(self, source: Source, launch: Launch) -> HookPaths:
        """The same for every hook in a file."""
        if source.path not in self._paths:
            plugin, folder = source.plugin, source.path.parent
            bases = (self.system.root, str(plugin.root if plugin else folder.parent), str(folder))
            self._paths[source.path] = HookPaths(
                bases, _base_spelling(source, launch), plugin.data_folder if plugin else None
            )
        return self._paths[source.path]


def _blamed_on(misquoted: Refusal, problem: Problem) -> Problem:
    if problem.id not in (Id.SCRIPT_MISSING, Id.PROGRAM_MISSING, Id.PATH_RELATIVE):
        return problem
    return replace(problem, id=Id.PATH_UNQUOTED, cause=misquoted.cause, fix=Fix(misquoted.advice), path=None)


def _start(files: Files, launch: Launch, state: State) -> int | None:
    if launch.args is not None:
        unfilled = [placeholder for placeholder in launch.varying if placeholder.startswith("$")]
        texts = (launch.command, *launch.args)
        argv = [Word(text, known=not any(placeholder in text for placeholder in unfilled)) for text in texts]
        return resolver_for(files).start(argv, state)
    if launch.shell.dialect.is_posix:
        return run_shell(files, launch.command, launch.shell, state)
    if words := _plain_words(launch, files.budget):
        name = words[0].text
        if usage_of(name) or files.find_program(name, state) or not _MAY_BE_BUILT_IN.fullmatch(name):
            status = resolver_for(files).start(words, state)
            passes_on = launch.shell.dialect is Dialect.CMD or (status == 2 and launch.keeps_exit_2)
            return 1 if status and not passes_on else status
    files.trace.unknowns.append(f"tt follows only a plain program and its arguments in {launch.shell.dialect.value}")
    return None


def _plain_words(launch: Launch, budget: Budget) -> list[Word] | None:
    """The words of a command for PowerShell or cmd that is only a program and its arguments."""
    if not _PLAIN_COMMAND.fullmatch(launch.command.strip()):
        return None
    values = {name.upper(): value for name, value in launch.variables.items()}
    words = []
    for text in re.findall(_PLAIN_WORD, launch.command):
        parts = [text] if text[0] == "'" else re.split(f"({_VARIABLE})", text)
        for index in range(1, len(parts), 2):
            name = parts[index].partition(":")[2].rstrip("}").upper()
            if launch.shell.dialect is Dialect.CMD or name not in values:
                return None
            budget.spend(len(values[name]))
            parts[index] = values[name]
        word = "".join(parts)
        words.append(Word(word[1:-1] if text[0] in "\"'" else word))
    return words


def _base_spelling(source: Source, launch: Launch) -> str:
    wanted = "PLUGIN_ROOT" if source.plugin else "PROJECT_DIR"
    folder = str(source.plugin.root if source.plugin else launch.cwd)
    given = [name for name, value in launch.variables.items() if value == folder and name.endswith(wanted)]
    if given:
        return f'"${{{given[0]}}}"'
    return '"$(git rev-parse --show-toplevel)"' if source.from_project else '"$HOME"'
