"""Hosts and shells are found wherever their installers leave them, and never in the project."""

import json
import os
from pathlib import Path

import pytest
from packaging.version import Version

from tests.setups import group
from tt_hooks.platform.shells import Dialect

NPM = "AppData/Roaming/npm"
# The lines that matter in the shims of npm and of pnpm.
NPM_SHIM = 'IF EXIST "%dp0%\\node.exe" (SET "_prog=%dp0%\\node.exe")\r\n"%_prog%"  "%dp0%\\{}" %*\r\n'
PNPM_SHIM = '@IF EXIST "%~dp0\\node.exe" (\r\n  "%~dp0\\node.exe"  "%~dp0\\{}" %*\r\n)\r\n'


def package(computer, folder, name, version):
    computer.file(f"{folder}/node_modules/{name}/package.json", json.dumps({"name": name, "version": version}))
    return f"{folder}/node_modules/{name}"


@pytest.mark.parametrize(
    ("system", "path"),
    [
        ("linux", ".local/bin/claude"),
        ("linux", ".claude/local/claude"),
        ("linux", ".nvm/versions/node/v22.1.0/bin/codex"),
        ("linux", "/home/linuxbrew/.linuxbrew/bin/codex"),
        ("mac", "/usr/local/bin/codex"),
        ("mac", "/Applications/Codex.app/Contents/Resources/codex"),
        ("mac", "Applications/ChatGPT.app/Contents/Resources/codex-cli/bin/codex"),
        ("mac", "Library/Application Support/Claude/claude-code/2.1.300/claude.app/Contents/MacOS/claude"),
        ("windows", ".local/bin/claude.exe"),
        ("windows", "AppData/Local/OpenAI/Codex/bin/d7e8094c/codex.exe"),
        ("windows", "AppData/Roaming/Claude/claude-code/2.1.300/claude.exe"),
        ("windows", "AppData/Local/Packages/Claude_x/LocalCache/Roaming/Claude/claude-code/2.1.300/claude.exe"),
    ],
)
def test_a_host_off_path_is_found(request, system, path):
    computer = request.getfixturevalue(system)
    binary = computer.file(path)
    assert computer.host(binary.stem).binary == binary
    computer.variables["TT_HOSTS_ON_PATH_ONLY"] = "1"
    assert computer.host(binary.stem).binary is None


def test_path_comes_first_then_the_newest_copy(mac):
    copies = [mac.file(f"Library/Application Support/Claude/claude-code/{name}/claude") for name in ("2.9", "2.10")]
    os.utime(copies[0].parent, (1, 1))
    assert mac.host("claude").binary == copies[1]
    assert mac.file("/usr/bin/claude") == mac.host("claude").binary


@pytest.mark.parametrize(("system", "name"), [("linux", "codex"), ("windows", "codex.exe"), ("windows", "codex.cmd")])
@pytest.mark.parametrize("path", ["", ".", "bin"])
def test_a_project_cannot_supply_a_host(request, system, name, path):
    computer = request.getfixturevalue(system)
    computer.file(f"project/{name}")
    computer.file(f"project/bin/{name}")
    computer.variables["PATH"] = path
    assert computer.host("codex").binary is None


def test_windows_finds_only_what_it_can_start_and_only_on_path(windows):
    for file in ("project/git.exe", "C:/bin/git", "C:/bin/git.ps1"):
        windows.file(file)
    variables = {"PATH": r'.;;C:\bin;"C:\Program Files\Git\cmd"'}
    assert windows.platform.find_program("git", variables) is None
    assert windows.file("C:/Program Files/Git/cmd/git.exe") == windows.platform.find_program("git", variables)


@pytest.mark.parametrize("shim", [NPM_SHIM, PNPM_SHIM])
@pytest.mark.parametrize("is_nested", [True, False])
def test_a_cmd_shim_leads_to_codex_and_its_version(windows, shim, is_nested):
    launcher = package(windows, NPM, "@openai/codex", "0.166.0")
    windows.file(f"{launcher}/bin/codex.js")
    windows.file(f"{NPM}/codex.cmd", shim.format(r"node_modules\@openai\codex\bin\codex.js"))
    assert windows.host("codex").version == Version("0.166.0")

    build = package(windows, launcher if is_nested else NPM, "@openai/codex-win32-x64", "0.166.0-win32-x64")
    native = windows.file(f"{build}/vendor/x86_64-pc-windows-msvc/bin/codex.exe")
    assert (windows.host("codex").binary, windows.host("codex").version) == (native, Version("0.166.0"))


def test_a_cmd_shim_leads_to_claude_code_and_its_version(windows):
    native = windows.file(f"{package(windows, NPM, '@anthropic-ai/claude-code', '2.1.358')}/bin/claude.exe")
    windows.file(f"{NPM}/claude.cmd", '"%dp0%\\node_modules\\@anthropic-ai\\claude-code\\bin\\claude.exe"   %*\r\n')
    assert (windows.host("claude").binary, windows.host("claude").version) == (native, Version("2.1.358"))


def test_codex_from_nvm_needs_no_node_on_path(linux):
    node = ".nvm/versions/node/v22.1.0"
    launcher = package(linux, f"{node}/lib", "@openai/codex", "0.177.3")
    linux.link(f"{node}/bin/codex", linux.file(f"{launcher}/bin/codex.js"))
    native = linux.file(f"{launcher}/node_modules/@openai/codex-linux-x64/vendor/x86_64/bin/codex")
    assert linux.host("codex").binary == native


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({}, None),
        ({"CLAUDE_CODE_GIT_BASH_PATH": r"C:\tools\bash.exe"}, "C:/tools/bash.exe"),
        ({"CLAUDE_CODE_GIT_BASH_PATH": r"C:\gone\bash.exe"}, None),
        ({"CLAUDE_CODE_GIT_BASH_PATH": r"C:\bin\pwsh.exe"}, None),
        ({"CLAUDE_CODE_GIT_BASH_PATH": "bash.exe"}, None),
        ({"PATH": r"C:\Git\cmd"}, "C:/Git/bin/bash.exe"),
        ({"PATH": r"C:\Git\mingw64\bin"}, "C:/Git/bin/bash.exe"),
        ({"PROGRAMFILES": "C:\\"}, "C:/Git/bin/bash.exe"),
    ],
)
def test_the_shell_of_claude_codes_hooks_on_windows(windows, variables, expected):
    for file in ("tools/bash", "bin/pwsh", "Git/cmd/git", "Git/mingw64/bin/git", "Git/bin/bash"):
        windows.file(f"C:/{file}.exe")
    windows.file("project/bash.exe")
    windows.file(".claude/settings.json", json.dumps({"hooks": {"Stop": [group("job")]}}))
    windows.variables |= variables
    host = windows.host("claude")
    loaded = host.load()
    shell = host.launch(loaded.hooks[0], loaded).shell
    assert (shell.dialect, shell.program) == (
        (Dialect.BASH, Path(expected)) if expected else (Dialect.POWERSHELL, Path("C:/bin/pwsh.exe"))
    )


def test_scoops_python_is_named_through_its_junction(windows):
    versioned = windows.file("scoop/apps/python/3.12.4/python.exe")
    assert windows.platform.stable_python(versioned) == versioned
    current = windows.link("scoop/apps/python/current", versioned.parent) / "python.exe"
    assert windows.platform.stable_python(versioned) == windows.platform.stable_python(current) == current
