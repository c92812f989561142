"""A project's files, as its hooks' arguments name them and as its links lead to them."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from tests.declared.support import (
    CLAUDE_FILE,
    CODEX_FILE,
    GUARD,
    START,
    declare,
    findings_of_note,
    fired,
    install_declared,
    link,
    read,
    review,
    succeeds,
)
from tests.lab import HOSTS
from tests.lab.tools import missing
from tests.lab.variables import WINDOWS
from tt_hooks.hosts.fake_model import Shell
from tt_hooks.manifests.guards import BaseFolder, guarded

# Found before the tests' scratch PATH is in place.
SHELLS = {name: shutil.which(name) for name in ("sh", "zsh", "pwsh")}


@pytest.mark.parametrize("awkward", [[], ['"', ""]], ids=["plain", "awkward"])
@pytest.mark.parametrize("shell", SHELLS)
def test_an_argument_finds_its_file_and_is_guarded(machine, shell, awkward):
    if not SHELLS[shell]:
        missing(shell)
    folder, name = machine.home / "O'B’s [1] & $x", "a b.toml"
    (folder / "sub").mkdir(parents=True)
    (folder / name).touch()
    echo = "import json, sys; print(json.dumps(sys.argv[1:]))"
    run = [sys.executable, "-c", echo, f"{{here}}/{name}", f"--config={{here}}/{name}", "{here}", *awkward]
    [hook] = read(f'{START}run = {json.dumps(run)}\nif_missing = "block"').hooks
    command = guarded(hook, BaseFolder.in_variable("ROOT"))
    words = ["-NoProfile", "-Command", command.windows] if shell == "pwsh" else ["-c", command.posix]

    def start():
        return machine.run(SHELLS[shell], *words, cwd=folder / "sub", env={"ROOT": folder})

    file, option, root, *rest = json.loads(succeeds(start()).stdout)
    assert (Path(file), option, Path(root), rest) == (folder / name, f"--config={file}", folder, awkward)
    (folder / name).unlink()
    done = start()
    assert (done.returncode, f"because {name} is missing" in done.stderr) == (2, True)


@pytest.mark.skipif(sys.platform == "win32", reason="it starts env and a link to Python")
@pytest.mark.parametrize("host", HOSTS)
def test_no_way_of_naming_a_script_locks_out_a_session_in_a_subfolder(real, host):
    link(real, "venv/python", shutil.which("python3"))
    works = [
        {"run": ["env", "A=1", "python3", "hooks/guard.py"]},
        {"run": ["venv/python", "hooks/guard.py"]},
        {"run": ["python3"], "args": ["hooks/guard.py"]},
        {"run": ["sh", "hooks/guard"]},
        {"script": "hooks/guard.py", "args": ["--rules={here}/docs/a.md"]},
    ]
    install_declared(
        real, *({"name": f"h{number}", "event": "PreToolUse", **work} for number, work in enumerate(works))
    )
    review(real, host)
    real.turn(
        host, [Shell("cd docs"), Shell("touch made")], cwd=real.path("project/docs" if host == "codex" else "project")
    )
    assert real.path("project/docs/made").exists()
    assert sorted(record["args"] for record in fired(real)) == [[]] * 8 + [[f"--rules={real.project}/docs/a.md"]] * 2
    assert not [found for found in findings_of_note(real.doctor("--host", host)) if found["id"] != "hook-duplicated"]
    shutil.rmtree(real.path("project/hooks"))
    real.turn(host, [Shell("touch made")])
    assert real.path("project/made").exists()
    assert [found["id"] for found in findings_of_note(real.doctor("--host", host))].count("script-missing") == len(
        works
    )


@pytest.mark.parametrize("host", HOSTS)
def test_a_plugin_finds_the_file_in_its_arguments(real, host):
    if WINDOWS and host == "claude":
        pytest.skip("there Claude Code's form of this hook is for Git Bash")
    declare(real, {**GUARD, "args": ["{here}/docs/a.md"]})
    succeeds(real.tt("build", "--out", "../out"))
    assert not [found for found in real.doctor("--plugin", "../out") if found["status"] == "fail"]
    succeeds(real.run(host, "plugin", "marketplace", "add", real.home / "out"))
    succeeds(real.run(host, "plugin", {"codex": "add", "claude": "install"}[host], "project@project"))
    real.path("project/docs/a.md").unlink()
    review(real, host)
    real.turn(host, [Shell("echo fine")])
    assert [Path(record["args"][0]).read_text() for record in fired(real)] == ["hello a\n"]


@pytest.mark.parametrize(
    ("word", "told"),
    [
        ("docs/a.md", "write `{here}/docs/a.md`"),
        ("--config=./docs/a.md", "write `--config={here}/docs/a.md`"),
        ("${CLAUDE_PROJECT_DIR}/a", "arrives as written"),
        ("{here}/docs/b.md", "There is no docs/b.md, so it is skipped for now. Did you mean `a.md`?"),
        ("docs", None),
        ("./", None),
        ("{here}/docs/a.md", None),
    ],
)
def test_an_argument_that_will_not_find_its_file_is_pointed_out(machine, word, told):
    said = install_declared(machine, {**GUARD, "args": [word]}).stdout
    assert told in said if told else "guard: " not in said


def test_files_that_git_would_not_commit_are_pointed_out(machine):
    machine.require("git")
    machine.write("project/.gitignore", ".claude/\n")
    [line] = [line for line in install_declared(machine, GUARD).stdout.splitlines() if "Git ignores" in line]
    assert "settings.json" in line


@pytest.mark.parametrize(
    ("name", "target", "told"),
    [
        (".claude/settings.json", "../package.json", "does not look like a host's settings"),
        (".codex/hooks.json", "../package.json", "does not look like a host's settings"),
        (".claude", ".vscode", "does not look like a host's settings"),
        (".claude/settings.json", "../.codex/hooks.json", "each needs its own entries"),
        (".codex", ".git", "leads out of the project"),
        (".claude/settings.json", "settings.json", "settings.json"),
    ],
)
def test_a_link_to_a_file_that_serves_something_else_is_refused(machine, name, target, told):
    declare(machine, GUARD)
    machine.write("project/package.json", {"name": "mine"})
    machine.write("project/.vscode/settings.json", {"editor.tabSize": 4})
    if ".codex" in target:
        machine.write(CODEX_FILE, {"hooks": {}})
    link(machine, name, target)
    before = machine.snapshot()
    done = machine.tt("install", "--project", "--yes")
    assert (done.returncode, machine.snapshot()) == (1, before)
    assert told in done.stderr


def test_a_link_to_the_hosts_settings_is_written_through_and_stays(machine):
    shared = machine.write("project/config/claude.json", '{"hooks": {}}')
    link(machine, ".claude/settings.json", "../config/claude.json")
    install_declared(machine, GUARD)
    assert "guard (tt.toml)" in shared.read_text()
    succeeds(machine.tt("uninstall", "--project", "--yes"))
    assert (shared.read_text(), machine.path(CLAUDE_FILE).is_symlink()) == ('{"hooks": {}}', True)
