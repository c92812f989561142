"""The ways to open a command in a new pane or window. Paths always travel as arguments, never as code."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tt_hooks.environment import Environment
from tt_hooks.platform.shells import cmd_path, posix_word, powershell_word

_ITERM = """on run argv
  tell application "iTerm"
    tell current session of current window to set pane to (split vertically with default profile)
    tell pane to write text (item 1 of argv)
  end tell
end run"""
_TERMINAL_APP = """on run argv
  tell application "Terminal"
    do script (item 1 of argv)
    activate
  end tell
end run"""


@dataclass(frozen=True)
class Job:
    """What the new terminal is to run, in the current folder."""

    title: str
    argv: Sequence[str]
    inherited: Sequence[str] = ()
    """The variables that it must have even in a terminal that starts from another environment."""


@dataclass(frozen=True)
class Launcher:
    name: str
    invocation: list[str] | str
    variables: Mapping[str, str] = field(default_factory=dict)
    """What it needs on top of the current environment."""


def launchers(environment: Environment, job: Job) -> list[Launcher]:
    """Those that are at hand, the closest to the user's own terminal first."""
    kinds = environment.platform.pick(
        linux=(_tmux, _desktop), macos=(_tmux, _apple), windows=(_windows_terminal, _start)
    )
    return [launcher for kind in kinds for launcher in kind(environment, job)]


def lines_to_type(environment: Environment, argv: Sequence[str]) -> list[str]:
    """The lines that would run a command here, for the user to type in a terminal of their own."""
    return environment.platform.pick(linux=_for_sh, macos=_for_sh, windows=_for_powershell)(environment, argv)


def _tmux(environment: Environment, job: Job) -> Iterator[Launcher]:
    if environment.variables.get("TMUX") and (tmux := _program(environment, "tmux")):
        target = ["-t", pane] if (pane := environment.variables.get("TMUX_PANE")) else []
        # Not `-c FOLDER`, in which tmux would run a `#(command)`.
        shell = ["/bin/sh", "-c", _shell_line(environment, job)]
        yield Launcher("tmux", [tmux, "split-window", "-h", "-d", *target, *shell])


def _desktop(environment: Environment, job: Job) -> Iterator[Launcher]:
    variables, folder = environment.variables, str(environment.cwd)
    if not (variables.get("DISPLAY") or variables.get("WAYLAND_DISPLAY")):
        return
    options = {
        "gnome-terminal": [f"--title={job.title}", f"--working-directory={folder}", "--"],
        "konsole": ["--separate", "--workdir", folder, "-e"],
        "xterm": ["-T", job.title, "-geometry", "100x32", "-e"],
    }
    in_use = next((name for name in ("konsole", "xterm") if f"{name.upper()}_VERSION" in variables), None)
    for name in sorted(options, key=lambda name: name != in_use):
        if program := _program(environment, name):
            yield Launcher(name, [program, *options[name], *job.argv])


def _apple(environment: Environment, job: Job) -> Iterator[Launcher]:
    if osascript := _program(environment, "osascript"):
        line = _shell_line(environment, job)
        if environment.variables.get("TERM_PROGRAM") == "iTerm.app":
            yield Launcher("iTerm2", [osascript, "-e", _ITERM, line])
        yield Launcher("Terminal", [osascript, "-e", _TERMINAL_APP, line])


def _windows_terminal(environment: Environment, job: Job) -> Iterator[Launcher]:
    # wt expands %NAME%, which cannot be escaped, and splits at `;`, which can. It takes `.` as our own folder.
    if (wt := _program(environment, "wt")) and not any("%" in word for word in job.argv):
        place = ["-w", "0", "split-pane", "-V"] if "WT_SESSION" in environment.variables else ["-w", "new", "new-tab"]
        words = (word.replace(";", r"\;") for word in job.argv)
        yield Launcher("Windows Terminal", [wt, *place, "--title", job.title, "-d", ".", *words])


def _start(environment: Environment, job: Job) -> Iterator[Launcher]:
    # cmd expands a variable once, so a `%` in its value stays as it is, and the quotes disarm the rest.
    words = {f"TT_WORD_{number}": word for number, word in enumerate(job.argv)}
    line = f'start "{job.title}" ' + " ".join(f'"%{name}%"' for name in words)
    yield Launcher("a new console", f'"{cmd_path(environment.variables)}" /d /v:off /s /c "{line}"', words)


def _shell_line(environment: Environment, job: Job) -> str:
    variables = environment.variables
    unset = [word for name in job.inherited if name not in variables for word in ("-u", name)]
    settings = [f"{name}={variables[name]}" for name in job.inherited if name in variables]
    # `env` would take a program with `=` in its path for one more setting.
    command = ["/usr/bin/env", *unset, *settings, "/bin/sh", "-c", 'exec "$0" "$@"', *job.argv]
    return f"cd {posix_word(str(environment.cwd))} && exec {' '.join(map(posix_word, command))}"


def _for_sh(environment: Environment, argv: Sequence[str]) -> list[str]:
    def spelt(word: str) -> str:
        # tt prints the home as `~`, which a shell understands only outside quotes.
        if Path(word).is_relative_to(environment.home):
            return "~/" + posix_word(str(Path(word).relative_to(environment.home)))
        return posix_word(word)

    return [f"cd {spelt(str(environment.cwd))}", " ".join(map(spelt, argv))]


def _for_powershell(environment: Environment, argv: Sequence[str]) -> list[str]:
    return [f"cd -LiteralPath {powershell_word(str(environment.cwd))}", "& " + " ".join(map(powershell_word, argv))]


def _program(environment: Environment, name: str) -> str | None:
    found = environment.platform.find_program(name, environment.variables)
    return str(found) if found else None
