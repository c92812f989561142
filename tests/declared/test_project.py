"""`tt install --project`, the user's own declarations, and what the doctor says about both."""

import json
import re
import shutil
import sys
from itertools import product
from pathlib import Path

import pytest

from tests.declared.support import (
    CLAUDE_FILE,
    CODEX_FILE,
    GUARD,
    declare,
    findings_of_note,
    groups,
    install_declared,
    succeeds,
)
from tests.lab import CHECKOUT
from tests.lab.variables import WINDOWS
from tests.setups import needs_symlinks, posix_only
from tt_hooks.platform import current_platform

CONFIG, LOCAL_FILE = "config/config.toml", "project/.claude/settings.local.json"
FORMAT = {"name": "format", "event": "PreToolUse", "run": ["hostname" if WINDOWS else "true", "format"]}
THEIRS = '{\r\n\t"hooks": {"PreToolUse": [ {"hooks": [{"type": "command", "command": "echo ř"}]} ], "Stop": []}\r\n}'


def files_in(machine, top):
    return {name: state for name, state in machine.snapshot().items() if name.startswith(top)}


def said(machine, id, *args, **options):
    return [found for found in machine.doctor(*args, **options) if found["id"] == id]


def test_the_files_are_the_same_on_every_machine(machine, make_machine):
    other = make_machine(user="Jiří N")
    other.fake_host("claude", "2.1.139")
    hooks = GUARD, FORMAT, {**FORMAT, "name": "recent", "event": "Interrupt"}
    install_declared(machine, *hooks)
    declare(other, *hooks)
    succeeds(other.tt("install", "--project", "--yes", cwd=other.path("project/docs")))
    for file in (CODEX_FILE, CLAUDE_FILE):
        assert machine.path(file).read_bytes() == other.path(file).read_bytes()


@pytest.mark.parametrize("has_receipt", [True, False])
@pytest.mark.parametrize("file", [CODEX_FILE, CLAUDE_FILE])
def test_other_entries_keep_their_bytes(machine, file, has_receipt):
    machine.write(file, THEIRS)
    install_declared(machine, GUARD, FORMAT)
    assert len(groups(machine, file)) == 3
    if not has_receipt:
        shutil.rmtree(machine.data)
    install_declared(machine, GUARD)
    install_declared(machine)
    assert machine.path(file).read_bytes() == THEIRS.encode()


def test_uninstalling_gives_the_project_back_and_leaves_the_user_alone(machine):
    succeeds(machine.tt("install", "--yes", "--trust"))
    declare(machine, GUARD, FORMAT)
    machine.write(CLAUDE_FILE, '{"hooks": {}}')
    before = files_in(machine, ("project", ".codex", ".claude"))
    succeeds(machine.tt("install", "--project", "--yes", "--trust"))
    assert files_in(machine, ".codex").items() <= before.items()
    succeeds(machine.tt("uninstall", "--project", "--yes"))
    assert files_in(machine, ("project", ".codex", ".claude")) == before


def test_check_tells_when_the_files_are_out_of_step_and_writes_nothing(machine):
    install_declared(machine, GUARD)
    succeeds(machine.tt("install", "--project", "--check"))
    declare(machine, {**GUARD, "timeout": "5s"})
    before = machine.snapshot()
    done = machine.tt("install", "--project", "--check", "--json")
    assert (done.returncode, len(json.loads(done.stdout)["changes"])) == (1, 2)
    assert len(said(machine, "declaration-out-of-step")) == 2
    assert machine.tt("install", "--project").returncode == 1
    assert '"timeout": 5' in succeeds(machine.tt("install", "--project", "--dry-run")).stdout
    assert machine.snapshot() == before


def test_each_pre_commit_hook_fails_on_its_own_fault(machine):
    def run(id):
        return machine.tt(*entries[id].split())

    listed = (CHECKOUT / ".pre-commit-hooks.yaml").read_text()
    entries = dict(re.findall(r"- id: (\S+)\n.*\n  entry: tt-hooks (.*)", listed))
    declare(machine, GUARD, test=[{"shell": "touch forbidden", "expect": "block"}])
    assert "out of step" in run("tt-check").stdout
    succeeds(machine.tt("install", "--project", "--yes"))
    machine.commit("Hooks")
    assert {id: run(id).returncode for id in entries} == {"tt-check": 0, "tt-doctor": 0, "tt-test": 0}
    machine.write("project/hooks/guard.py", "")
    assert run("tt-test").returncode == 1
    machine.path("project/hooks/guard.py").unlink()
    assert run("tt-doctor").returncode == 1


def test_editing_one_hook_keeps_the_trust_of_the_others(real):
    last = {**FORMAT, "name": "last"}
    install_declared(real, GUARD, FORMAT, last)
    real.trust_project("codex")
    real.trust_codex_hooks()
    install_declared(real, last, {**FORMAT, "args": ["more"]}, {**GUARD, "event": "PostToolUse"})
    statuses = {hook["statusMessage"].split()[0]: hook["trustStatus"] for hook in real.codex_hooks()}
    assert statuses == {"last": "trusted", "format": "modified", "guard": "untrusted"}


@pytest.mark.parametrize("text", ['{"hooks": {},}', "[]", '{"hooks": []}', '{"hooks": {"PreToolUse": 5}}'])
@pytest.mark.parametrize("file", [CODEX_FILE, CLAUDE_FILE])
def test_a_broken_file_is_reported_and_left(machine, file, text):
    declare(machine, GUARD)
    machine.write(file, text)
    before = machine.snapshot()
    done = machine.tt("install", "--project", "--yes")
    assert (done.returncode, machine.snapshot()) == (1, before)
    assert f"{Path(file)}:1" in done.stderr


@needs_symlinks
@pytest.mark.parametrize("target", ["home/.claude", "home/elsewhere"])
def test_a_repository_cannot_redirect_the_writes(machine, target):
    declare(machine, GUARD)
    machine.path(target).mkdir(exist_ok=True)
    machine.path("project/.claude").symlink_to(machine.path(target))
    before = machine.snapshot()
    assert (machine.tt("install", "--project", "--yes").returncode, machine.snapshot()) == (1, before)


def test_a_project_in_a_subfolder_finds_its_own_scripts(machine):
    declare(machine, GUARD, file="project/docs/tt.toml")
    succeeds(machine.tt("install", "--project", "--yes", cwd=machine.path("project/docs")))
    [handler] = groups(machine, "project/docs/.codex/hooks.json")[0]["hooks"]
    if WINDOWS:
        argv = current_platform().user_shell(machine.env).invocation(handler["commandWindows"])
    else:
        argv = ["sh", "-c", handler["command"]]
    assert machine.run(*argv, stdin="forbidden", cwd=machine.path("project/docs/hooks")).returncode == 2


def test_a_misspelt_script_is_pointed_out(machine):
    assert "Did you mean `guard.py`?" in install_declared(machine, {**GUARD, "script": "hooks/gaurd.py"}).stdout


def test_a_local_form_stands_in_only_where_the_committed_one_cannot_start(machine):
    assert "--local" in install_declared(machine, GUARD, FORMAT).stdout
    install_declared(machine, GUARD, FORMAT, flags=["--local"])
    assert not machine.path(LOCAL_FILE).exists()
    without_python = {"PATH": machine.bin}
    succeeds(machine.tt("install", "--project", "--local", "--yes", env=without_python))
    [group] = groups(machine, LOCAL_FILE)
    handler = group["hooks"][0]
    assert machine.run(handler["command"], *handler["args"], stdin="forbidden", env=without_python).returncode == 2
    succeeds(machine.tt("install", "--project", "--check"))
    install_declared(machine, FORMAT)
    assert not machine.path(LOCAL_FILE).exists()


def test_a_plain_install_takes_the_users_hooks_and_never_a_repositorys(machine):
    machine.write("project/tt.toml", "not even TOML")
    declare(machine, GUARD, {**FORMAT, "name": "tt", "event": "Stop"}, file=CONFIG)
    before = files_in(machine, ("project", ".codex", ".claude"))
    assert "hooks/guard.py" in succeeds(machine.tt("install", "--yes", "--trust")).stdout
    assert len(groups(machine, "home/.codex/hooks.json", "Stop")) == 2
    assert {found["id"] for found in findings_of_note(machine.doctor())} == {"declaration-invalid"}
    declare(machine, GUARD, file=CONFIG)
    assert len(said(machine, "declaration-out-of-step")) == 2
    succeeds(machine.tt("install", "--yes"))
    assert not said(machine, "declaration-out-of-step")
    assert not said(machine, "hook-untrusted")
    succeeds(machine.tt("uninstall", "--yes"))
    assert files_in(machine, ("project", ".codex", ".claude")) == before


def test_yes_alone_trusts_none_of_the_users_hooks(machine):
    declare(machine, GUARD, file=CONFIG)
    succeeds(machine.tt("install", "--yes"))
    assert len(said(machine, "hook-untrusted")) == 1


def test_the_doctor_reports_what_a_guard_hides(machine):
    install_declared(machine, {**GUARD, "if_missing": "block"})
    machine.path("project/hooks/guard.py").unlink()
    [found] = said(machine, "script-missing", "--host", "codex")
    assert (found["status"], Path(found["file"]).name) == ("fail", "tt.toml")
    assert "every matching tool call is blocked" in found["message"]


@posix_only
def test_the_doctor_reports_a_missing_run_bit_behind_a_guard(machine):
    install_declared(machine, {**GUARD, "script": "hooks/guard"})
    machine.path("project/hooks/guard").chmod(0o644)
    [found] = said(machine, "script-not-executable", "--host", "codex")
    assert (found["status"], Path(found["file"]).name) == ("fail", "tt.toml")


def test_the_doctor_notices_entries_whose_declarations_are_gone(machine):
    install_declared(machine, GUARD)
    machine.path("project/tt.toml").unlink()
    assert [found["fix"]["command"] for found in said(machine, "declaration-out-of-step")] == [
        "tt uninstall --project"
    ] * 2


def test_the_doctor_says_that_claude_reads_no_settings_from_a_subfolder(machine):
    install_declared(machine, GUARD)
    machine.trust_project("claude")
    found = findings_of_note(machine.doctor("--host", "claude", cwd=machine.path("project/docs")))
    assert [each["id"] for each in found] == ["file-not-read"]


def test_the_doctor_loads_none_of_this_where_nothing_is_declared(machine):
    imported = machine.run(sys.executable, "-X", "importtime", "-m", "tt_hooks", "doctor").stderr
    assert "manifests.labels" in imported
    assert "manifests.declaration" not in imported


@posix_only
def test_no_guarded_command_raises_a_false_alarm(machine):
    works = [{"script": f"hooks/{name}"} for name in ("guard.py", "guard.sh", "guard")] + [{"run": ["true"]}]
    modes = product(("PreToolUse", "PermissionRequest", "UserPromptSubmit"), ("skip", "block"), ([], ["it's", '"']))
    hooks = [
        {"name": f"h{number}", "event": event, "if_missing": choice, "args": [str(number), *args], **work}
        for number, ((event, choice, args), work) in enumerate(product(modes, works))
    ]
    install_declared(machine, *hooks)
    machine.git("add", "-A")
    succeeds(machine.tt("build", "--out", "out"))
    machine.trust_project("claude")
    machine.trust_project("codex")
    routine = {"hook-untrusted", "other-hooks", "host-version", "tt-not-installed", "windows-store-python"}
    routine.add("failed-recently")  # Only to say that Codex keeps no record.
    for findings in (machine.doctor(), machine.doctor("--plugin", "out")):
        assert [found for found in findings if found["status"] != "ok" and found["id"] not in routine] == []
