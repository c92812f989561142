import os
from types import SimpleNamespace

import pytest

from tt_hooks.changes.privileges import refuse_root_at
from tt_hooks.errors import TtError

USER = 12345
WRITING = [
    ["init", "--yes"],
    ["install", "--project", "--yes"],
    ["report", "-o", "report.html"],
    ["note", "--title", "Prices are whole cents"],
]


def give_away(folder):
    try:
        for path in (folder, *folder.rglob("*")):
            os.lchown(path, USER, USER)
    except (OSError, AttributeError):
        pytest.skip("only root can give a folder away")


@pytest.fixture
def theirs(machine):
    machine.write("project/tt.toml", '[[hook]]\nname = "done"\nevent = "Stop"\nrun = ["true"]\n')
    give_away(machine.project)
    return machine


@pytest.mark.parametrize("arguments", WRITING, ids=lambda arguments: arguments[0])
def test_sudo_is_refused_in_the_users_project(theirs, arguments):
    before = sorted(theirs.project.rglob("*"))
    done = theirs.tt(*arguments, stdin="Floats drift.", env={"SUDO_UID": str(USER)})
    assert (done.returncode, sorted(theirs.project.rglob("*"))) == (1, before)
    assert "without sudo" in done.stderr


@pytest.mark.parametrize("arguments", WRITING, ids=lambda arguments: arguments[0])
def test_a_containers_root_leaves_a_mounted_checkout_to_its_owner(theirs, arguments):
    before = set(theirs.project.rglob("*"))
    done = theirs.tt(*arguments, stdin="Floats drift.")
    assert done.returncode == 0, done.stderr
    assert {path.lstat().st_uid for path in set(theirs.project.rglob("*")) - before} == {USER}


def test_sudo_is_refused_in_the_users_host_folder(machine):
    folder = machine.write("home/theirs/config.toml", "").parent
    give_away(folder)
    done = machine.tt("install", "--host", "codex", "--yes", env={"SUDO_UID": str(USER), "CODEX_HOME": str(folder)})
    assert (done.returncode, os.listdir(folder)) == (1, ["config.toml"])
    assert "without sudo" in done.stderr


def test_root_is_refused_in_an_accounts_home_without_sudo_too(tmp_path, monkeypatch):
    give_away(tmp_path)
    monkeypatch.setattr("pwd.getpwuid", lambda _: SimpleNamespace(pw_dir=str(tmp_path / "home")))
    refuse_root_at(tmp_path / "mounted" / "AGENTS.md")
    with pytest.raises(TtError, match=f"belongs to user {USER}"):
        refuse_root_at(tmp_path / "home" / "shop" / "AGENTS.md")
