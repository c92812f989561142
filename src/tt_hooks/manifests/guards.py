"""The commands of a declared hook. Each checks that its work can start, then passes on its streams and its status.

Trust records hash this text, and projects commit it. A change costs every teammate a new review, so the form of
tt's first release can still be written, to recognise it and to keep it.
"""

import json
from dataclasses import dataclass, replace
from pathlib import PurePath
from subprocess import list2cmdline

from tt_hooks.hosts.formats import Answers, HookCommand
from tt_hooks.manifests.declaration import Declaration
from tt_hooks.manifests.program import NODE, PYTHON, anchored
from tt_hooks.manifests.relays import EXEC_RELAYS, HIDDEN_STATUS, first_posix_relay, posix_relay
from tt_hooks.platform.shells import BATCH_SHIMS, posix_word, powershell_word, survives_powershell

# Given a missing script, Python exits 2, which hosts take as "block". So the script is opened from inside.
_EXEC_GUARDS = {
    PYTHON: (
        "-c",
        "import os, sys; del sys.argv[0]; __file__ = sys.argv[0]; os.path.isfile(__file__) or sys.exit(); "
        "sys.path[0] = os.path.dirname(os.path.realpath(__file__)); "
        "exec(compile(open(__file__, 'rb').read(), __file__, 'exec'))",
    ),
    NODE: ("-e", "if (require('fs').existsSync(process.argv[1])) require('module').runMain()", "--"),
}

_PYTHON_NAMES = ("python3", "python", "py")
_BASH_NAMES = ("git", "bash")
_NAMES_ON_WINDOWS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("python3", "python"), _PYTHON_NAMES),
    **dict.fromkeys(("bash", "sh"), _BASH_NAMES),
    "pwsh": ("pwsh", "powershell"),
}
_PREFERENCES: dict[tuple[str, ...], str] = {
    # What lies in WindowsApps may be only the Microsoft Store's stub, so it comes last.
    _PYTHON_NAMES: "($found -notlike '*WindowsApps*') + $found",
    # Windows' own bash.exe starts WSL. Git's is not on PATH, but lies beside the folder that is.
    _BASH_NAMES: (
        r"$found -replace 'cmd\\git.exe$','bin\bash.exe' -match 'bash(.exe)?$' -notmatch 'System32|WindowsApps'"
    ),
}
# There `python3` and `python` are often the Store's stubs, which would let everything through.
_PYTHON_IN_GIT_BASH = '[ -n "$WINDIR" ] && command -v py'
_UNLESS_A_STUB = '{{ [ -z "$WINDIR" ] || {0} -V >/dev/null 2>&1 && command -v {0}; }}'
_STORE_STUB_STATUS = 9009
_STARTS_ON_WINDOWS = (".exe", ".cmd", ".bat")
_COMPLAINT = "Hook %s blocks because %s is missing; see its if_missing setting"
_DEFAULT_REASON = "Denied by hook %s."
_ITS_INTERPRETER = "a program that its script needs"
_PROCESS_START = "[Diagnostics.Process]::Start"
_BY_ITS_FIRST_LINE = ("bash", "-c", 'exec "$0" "$@"')


@dataclass(frozen=True)
class BaseFolder:
    """How a command finds the folder from which scripts are named."""

    posix: str = ""
    powershell: str = ""
    placeholder: str | None = ""
    """For exec form; None where it takes a shell."""
    folder: str = ""

    @classmethod
    def in_variable(cls, name: str) -> "BaseFolder":
        return cls(f'"${name}"/', f"$env:{name} + '/' + ", f"${{{name}}}/")

    @classmethod
    def in_checkout(cls, folder: PurePath) -> "BaseFolder":
        # PowerShell would decode git's answer in the console's code page, so it climbs by itself.
        powershell = (
            "$($here = $up = [Environment]::CurrentDirectory; while ($up -and "
            "(Test-Path -LiteralPath ($up + '/.git'),($up + '/.git/HEAD') -PathType Leaf) -notcontains $true) "
            "{ $up = Split-Path $up }; if ($up) { $up } else { $here }) + '/' + "
        )
        return cls('"$(git rev-parse --show-toplevel 2>/dev/null || pwd)"/', powershell, None, folder.as_posix())

    @classmethod
    def here(cls) -> "BaseFolder":
        return cls('"$(pwd)"/', "(Get-Location).Path + '/' + ", None)

    @classmethod
    def at(cls, folder: PurePath) -> "BaseFolder":
        return cls(folder=folder.as_posix())

    def path(self, script: str) -> str:
        return PurePath(self.folder, script).as_posix()


@dataclass(frozen=True)
class _Expression:
    """PowerShell that gives a path. On Windows no path holds a double quote."""

    code: str


def guarded(declared: Declaration, base_folder: BaseFolder, answers: Answers | None = None) -> HookCommand:
    posix, windows = _posix(declared, base_folder), _powershell(declared, base_folder, answers or Answers())
    if answers is None:
        return HookCommand(posix, windows, _argv(declared, base_folder))
    argv = None if answers.ignores_exit_2 else _argv(declared, base_folder, answers.denial)
    return HookCommand(posix_relay(posix, answers, _DEFAULT_REASON % declared.name), windows, argv)


def first_guarded(declared: Declaration, base_folder: BaseFolder, answers: Answers | None = None) -> HookCommand:
    posix = _posix(declared, base_folder, is_first_form=True)
    if answers and answers.denial and answers.ignores_exit_2:
        windows = _powershell(declared, base_folder, answers, is_first_form=True)
        return HookCommand(first_posix_relay(posix, answers.denial), windows)
    return HookCommand(
        posix, _powershell(declared, base_folder, Answers(), is_first_form=True), _argv(declared, base_folder)
    )


def in_folder(command: HookCommand, variable: str) -> HookCommand:
    """Starts it in the folder that a variable names."""
    return replace(
        command,
        posix=f'cd "${variable}" 2>/dev/null; {command.posix}',
        windows=f"if ($env:{variable}) {{ Set-Location -LiteralPath $env:{variable} }}; {command.windows}",
    )


def needs_full_language(command: HookCommand) -> bool:
    """Whether PowerShell's constrained language mode keeps it from starting its work."""
    return _PROCESS_START in command.windows


def program_names(declared: Declaration) -> tuple[str, ...]:
    """What the POSIX and exec forms look for on PATH, in order.

    Git Bash runs the POSIX form too, and there the lack of a `python3` must not lock anyone out.
    """
    return _PYTHON_NAMES if declared.runner == PYTHON and declared.blocks_if_missing else declared.runner[:1]


def windows_program_names(declared: Declaration) -> tuple[str, ...]:
    """What the PowerShell form looks for on PATH."""
    program = _windows_runner(declared)[:1]
    return _NAMES_ON_WINDOWS.get(program[0], program) if program else ()


def _windows_runner(declared: Declaration) -> tuple[str, ...]:
    """Windows goes by a file's suffix, so any other script that starts by itself is left to Git Bash."""
    is_native = (declared.script or "").lower().endswith(_STARTS_ON_WINDOWS)
    return declared.runner or (() if is_native else _BY_ITS_FIRST_LINE)


def _argv(declared: Declaration, base_folder: BaseFolder, denial: str | None = None) -> tuple[str, ...] | None:
    runner, args = declared.runner, declared.args
    # A host lets everything through when it cannot start a program, and fills placeholders into any argument.
    if declared.blocks_if_missing or any("${" in word or anchored(word) for word in (*runner, *args)):
        return None
    if declared.script is None:
        return None if runner[0] in BATCH_SHIMS else (*runner, *args)
    if runner not in _EXEC_GUARDS or base_folder.placeholder is None:
        return None
    guard = (*EXEC_RELAYS[runner], denial) if denial else _EXEC_GUARDS[runner]
    return (*runner, *guard, base_folder.placeholder + base_folder.path(declared.script), *args)


def _posix(declared: Declaration, base_folder: BaseFolder, *, is_first_form: bool = False) -> str:
    def give_up(missing: str) -> str:
        # A host may quote the whole command in every denial, where a finished sentence would mislead the model.
        complaint = " ".join(map(posix_word, (_COMPLAINT, declared.name, missing)))
        return f"{{ printf {complaint} >&2; exit 2; }}" if declared.blocks_if_missing else "exit 0"

    def place(path: str) -> str:
        return base_folder.posix + posix_word(base_folder.path(path))

    def spelt(word: str) -> str:
        return found[0] + place(found[1]) if (found := anchored(word)) else posix_word(word)

    steps, words = [], [spelt(word) for word in declared.runner]
    if declared.script:
        steps.append(f"tt_script={place(declared.script)}")
        steps.append(f'[ -{"f" if declared.runner else "x"} "$tt_script" ] || {give_up(declared.script)}')
        if declared.runner and not is_first_form:
            steps.append(f'[ -r "$tt_script" ] || {give_up(declared.script)}')
        words.append('"$tt_script"')
    steps += (f"[ -e {place(path)} ] || {give_up(path)}" for path in declared.files)
    searches = [f"command -v {posix_word(name)}" for name in program_names(declared)]
    if len(searches) > 1:
        if not is_first_form:
            searches = [_UNLESS_A_STUB.format(name) for name in program_names(declared)]
        steps.append(f"tt_program=$({' || '.join([_PYTHON_IN_GIT_BASH, *searches])}) || {give_up(declared.runner[0])}")
        words[0] = '"$tt_program"'
    elif searches:
        steps.append(f"{searches[0]} >/dev/null || {give_up(declared.runner[0])}")
    call = " ".join([*words, *map(spelt, declared.args)])
    if declared.runner or not declared.blocks_if_missing:
        return "; ".join([*steps, f"exec {call}"])
    no_interpreter = f"(126|127) {give_up(_ITS_INTERPRETER)};;"
    return "; ".join([*steps, call, "tt_status=$?", f"case $tt_status in {no_interpreter} esac", "exit $tt_status"])


def _powershell(
    declared: Declaration, base_folder: BaseFolder, answers: Answers, *, is_first_form: bool = False
) -> str:
    def give_up(missing: str) -> str:
        if not declared.blocks_if_missing:
            return "{ exit 0 }"
        return _powershell_denial(_COMPLAINT % (declared.name, missing), answers, is_first_form)

    def place(path: str) -> str:
        return base_folder.powershell + powershell_word(base_folder.path(path))

    def spelt(word: str) -> str | _Expression:
        found = anchored(word)
        return _Expression(f"({powershell_word(found[0])} + {place(found[1])})") if found else word

    steps, runner = [], _windows_runner(declared)
    if declared.script:
        steps.append(f"$file = {place(declared.script)}")
        steps.append(f"if (-not (Test-Path -LiteralPath $file -PathType Leaf)) {give_up(declared.script)}")
    steps += (f"if (-not (Test-Path -LiteralPath ({place(path)}))) {give_up(path)}" for path in declared.files)
    if names := windows_program_names(declared):
        listed = ",".join(map(powershell_word, names))
        steps.append(f"$found = @(Get-Command {listed} -Type Application -ErrorAction Ignore | ForEach-Object Source)")
        steps.append(f"$program = {_PREFERENCES.get(names, '$found')} | Select-Object -First 1")
        steps.append(f"if (-not $program) {give_up(runner[0])}")
    script = [_Expression("$file")] if runner and declared.script else []
    words = [*map(spelt, runner[1:]), *script, *map(spelt, declared.args)]
    steps.append(_powershell_call("$program" if runner else "$file", words, is_first_form))
    if names == _PYTHON_NAMES:
        steps.append(f"if ($LASTEXITCODE -eq {_STORE_STUB_STATUS}) {give_up(runner[0])}")
    if declared.blocks_if_missing and not declared.runner:
        steps.append(f"if ($LASTEXITCODE -in 126,127) {give_up(_ITS_INTERPRETER)}")
    if answers.ignores_exit_2:
        denial = _powershell_denial(_DEFAULT_REASON % declared.name, answers, is_first_form)
        steps.append(f"if ($LASTEXITCODE -eq 2) {denial}")
    if answers.denies_on_failure:
        say = f"[Console]::Error.Write([Environment]::NewLine + '{HIDDEN_STATUS}' + $LASTEXITCODE)"
        steps.append(f"if ($LASTEXITCODE -notin 0,2) {{ try {{ {say} }} catch {{ }} }}")
        steps.append("if ($LASTEXITCODE -ne 2) { exit 0 }")
    # Left to itself, PowerShell turns any failure into 1, and so a denial into a mere error.
    return "; ".join([*steps, "exit $LASTEXITCODE"])


def _powershell_denial(reason: str, answers: Answers, is_first_form: bool) -> str:
    if answers.denial:
        return f"{{ {powershell_word(answers.denial % json.dumps(reason)[1:-1])}; exit {answers.denial_status} }}"
    complaint = f"[Console]::Error.WriteLine({powershell_word(reason)})"
    if not is_first_form:
        # Constrained language mode has no [Console].
        complaint = f"try {{ {complaint} }} catch {{ Write-Error {powershell_word(reason)} }}"
    return f"{{ {complaint}; exit 2 }}"


def _powershell_call(program: str, words: list[str | _Expression], is_first_form: bool) -> str:
    if all(survives_powershell(word) for word in words if isinstance(word, str)):
        spelt = (powershell_word(word) if isinstance(word, str) else word.code for word in words)
        return " ".join(["&", program, *spelt])
    pieces = (
        powershell_word(list2cmdline([word])) if isinstance(word, str) else f"""('"' + {word.code} + '"')"""
        for word in words
    )
    line = f"@({', '.join(pieces)}) -join ' '"
    if not is_first_form:
        # After --%, and up to the end of the line, every version fills in variables and leaves the rest alone.
        return (
            f"$env:tt_arguments = {line}; $PSNativeCommandArgumentPassing = 'Legacy'; & {program} --% %tt_arguments%\n"
        )
    start = f"[Diagnostics.ProcessStartInfo]@{{ FileName = {program}; Arguments = {line}; UseShellExecute = $false }}"
    return f"$child = {_PROCESS_START}({start}); $child.WaitForExit(); $LASTEXITCODE = $child.ExitCode"
