import json
import plistlib
import shutil
import sys
import unicodedata
from pathlib import Path

import platformdirs
import pytest
from platformdirs.macos import MacOS as MacFolders

from tests.doctor.commands.desk import summary
from tests.lab import AWKWARD_USER
from tests.setups import CODEX_HOOKS, group, install, load
from tt_hooks.doctor.checks import commands, desktop
from tt_hooks.doctor.context import HostContext
from tt_hooks.environment import Environment
from tt_hooks.hosts.claude.smoke import ClaudeSmokeDriver
from tt_hooks.hosts.smoke import UnsafeTurnError
from tt_hooks.installer import runtime_copy
from tt_hooks.platform import posix
from tt_hooks.platform.shells import Dialect, Shell
from tt_hooks.runtime import system
from tt_hooks.runtime.project import find_project, locate

FRAMEWORK = "Frameworks/Python.framework/Versions/3.12/bin/python3.12"
CLAUDE_DESKTOP = "Library/Application Support/Claude/claude-code/2.1.300/claude.app/Contents/MacOS/claude"


def findings(mac, check, command, **settings):
    mac.file(".claude/settings.json", json.dumps({"hooks": {"Stop": [group(command)]}, **settings}))
    host = mac.host("claude")
    host.installation.binary = None
    return list(check.check(HostContext(mac.environment, host, host.load())))


def test_tt_lives_in_application_support(mac, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(platformdirs, "PlatformDirs", MacFolders)
    monkeypatch.setenv("HOME", "/Users/ann")
    environment = Environment.current()
    assert environment.platform.kernel_name == "Darwin"
    assert environment.data_folder == Path("/Users/ann/Library/Application Support/tt-hooks")
    assert environment.config_file == environment.data_folder / "config.toml"


@pytest.mark.parametrize(
    ("program", "file"),
    [("claude", "/Library/Application Support/ClaudeCode/managed-settings.json"), ("codex", "/etc/codex/hooks.json")],
)
def test_managed_hooks_are_found(mac, program, file):
    mac.file(file, json.dumps({"hooks": {"Stop": [group("audit")]}}))
    assert [(hook.command, hook.source.scope.name) for hook in mac.host(program).load().hooks] == [("audit", "MANAGED")]


def test_a_profile_that_sets_credentials_keeps_smoke_from_starting(mac):
    profile = plistlib.dumps({"apiKeyHelper": "/usr/local/bin/key"})
    mac.file("/Library/Managed Preferences/com.anthropic.claudecode.plist", profile)
    with pytest.raises(UnsafeTurnError, match="apiKeyHelper"):
        ClaudeSmokeDriver(mac.environment, mac.home / ".claude").host_command(
            Path("claude"), "http://127.0.0.1:1", mac.project
        )


@pytest.mark.parametrize(
    ("account", "expected"), [("/bin/zsh", "zsh"), ("/bin/bash", "bash"), ("/opt/homebrew/bin/fish", "zsh")]
)
def test_codex_uses_the_accounts_shell_or_else_zsh(mac, monkeypatch, account, expected):
    for shell in ("/bin/zsh", "/bin/bash", "/opt/homebrew/bin/fish"):
        mac.file(shell)
    monkeypatch.setattr(posix, "account_shell", lambda: Path(account))
    assert mac.platform.user_shell(mac.variables) == Shell(Path("/bin", expected), Dialect(expected))
    assert mac.platform.script_shell(mac.variables).dialect is Dialect.BASH


@pytest.mark.skipif(not shutil.which("zsh") or system.WINDOWS, reason="needs zsh")
def test_a_real_zsh_runs_the_hook_and_survives_its_loss(make_machine):
    machine = make_machine(AWKWARD_USER)
    machine.env["TT_HOME"] = str(machine.home / "Library/Application Support/tt-hooks")
    install(machine, "--host", "codex")
    command = load(machine, CODEX_HOOKS)["hooks"]["Stop"][0]["hooks"][0]["command"]
    payload = json.dumps({"hook_event_name": "Stop", "session_id": "s", "cwd": str(machine.project)})
    machine.run("zsh", "-c", command, stdin=payload)
    assert [event["kind"] for event in machine.events()] == ["stop"]
    shutil.rmtree(machine.env["TT_HOME"])
    done = machine.run("zsh", "-c", command, stdin=payload)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.parametrize("prefix", ["/opt/homebrew", "/usr/local"])
def test_homebrews_python_is_named_so_that_it_outlives_its_keg(mac, monkeypatch, prefix):
    keg = f"{prefix}/Cellar/python@3.12/3.12.4"
    started_as = mac.link(f"{prefix}/bin/python3", mac.file(f"{keg}/{FRAMEWORK}"))
    current = mac.link(f"{prefix}/opt/python@3.12", "../Cellar/python@3.12/3.12.4")
    monkeypatch.setattr(sys, "_base_executable", str(started_as))
    chosen = runtime_copy.base_interpreter(mac.environment)
    assert chosen == current / FRAMEWORK

    shutil.rmtree(keg)
    current.unlink()
    mac.file(f"{prefix}/Cellar/python@3.12/3.12.5_1/{FRAMEWORK}")
    current.symlink_to("../Cellar/python@3.12/3.12.5_1")
    assert chosen.exists()


def test_a_keg_without_its_link_keeps_its_own_name(mac):
    python = mac.file(f"/opt/homebrew/Cellar/python@3.12/3.12.4/{FRAMEWORK}")
    assert mac.platform.stable_python(python) == python


@pytest.mark.parametrize(
    "command", ["python3 ~/job.py", "/usr/bin/python3 ~/job.py", "env python3 ~/job.py", "~/job.py", "~/direct.py"]
)
@pytest.mark.parametrize(
    "tools", [None, "/Library/Developer/CommandLineTools", "/Applications/Xcode.app/Contents/Developer"]
)
def test_apples_python_is_a_stub_without_the_developer_tools(mac, command, tools):
    for program in ("/usr/bin/python3", "/usr/bin/env", *([f"{tools}/usr/bin/git"] if tools else [])):
        mac.file(program)
    mac.file("job.py", "#!/usr/bin/env python3\n")
    mac.file("direct.py", "#!/usr/bin/python3\n")
    found = findings(mac, commands, command)
    assert summary(found) == ([] if tools else ["fail program-missing"])
    assert tools or "Command Line Tools" in found[0].message


def test_a_real_python_ahead_of_the_stub_is_fine(mac):
    for file in ("/usr/bin/python3", "/opt/homebrew/bin/python3", "job.py"):
        mac.file(file)
    assert findings(mac, commands, "python3 ~/job.py") == []


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("node ~/job.js", ["warn program-missing"]),
        ("~/job.js", ["warn program-missing"]),
        ("python3 ~/job.js", ["warn program-missing"]),
        ("command -v node >/dev/null || exit 0; node ~/job.js", ["info program-missing"]),
        ("/opt/homebrew/bin/node ~/job.js", []),
        ('PATH="/opt/homebrew/bin:$PATH" node ~/job.js', []),
        ("absent-everywhere", []),
    ],
)
def test_a_hook_is_also_judged_with_the_path_of_the_dock(mac, command, expected):
    for file in (CLAUDE_DESKTOP, "/opt/homebrew/bin/node", "/opt/homebrew/bin/python3", "/usr/bin/python3"):
        mac.file(file)
    mac.file("/usr/bin/env")
    mac.file("job.js", "#!/usr/bin/env node\n")
    assert summary(findings(mac, desktop, command)) == expected


def test_without_the_desktop_app_its_path_does_not_matter(mac):
    mac.file("/opt/homebrew/bin/node")
    assert findings(mac, desktop, f"node {mac.file('job.js')}") == []


def test_a_decomposed_name_is_the_composed_one(mac, monkeypatch):
    monkeypatch.setattr(system, "IGNORES_CASE", True)
    on_disk = mac.file(unicodedata.normalize("NFD", "Café/příliš.md"))
    assert locate(find_project("/Users/ann/café").key, str(on_disk))[1] == "příliš.md"
