"""Whose trust, personal notes and history a folder gets."""

import json
import os
import re
import shutil

import pytest

from tests.learnings.support import saved
from tests.runtime.bench import START, runtime_copy  # noqa: F401
from tests.setups import install, needs_symlinks, posix_only

TEAM_NOTE = "---\ntitle: From the team\nstanding: true\n---\n\nIt is so.\n"
BOTH = {"team", "personal"}


@pytest.fixture
def user(machine, runtime_copy):  # noqa: F811
    machine.runtime, machine.sessions = runtime_copy, 0
    machine.write("project/.tt/learnings/team.md", TEAM_NOTE)
    machine.commit("Add a note")
    return machine


def set_up(user, folder=None):
    assert user.tt("init", "--yes", cwd=folder).returncode == 0
    saved(user, "Mine alone", "--personal", "--standing", cwd=folder)


def forget_marks(user):
    """Leaves what was stored as a tt that wrote format 1 left it."""
    for file in [*user.data.glob("repositories/*/owner.json"), *user.data.glob("health/*.origin-1")]:
        file.unlink()
    for file in user.data.glob("repositories/*/init.json"):
        file.write_text(json.dumps({"format": 1, "repository": json.loads(file.read_text())["repository"]}))


def fire(user, folder, host="claude-code", prelude=""):
    user.sessions += 1
    payload = {"hook_event_name": "SessionStart", "source": "startup", "session_id": f"s{user.sessions}"}
    command = (user.tt_argv[0], "-I", "-S", "-c", prelude + START, user.runtime, host, user.data, user.config / "none")
    done = user.run(*command, stdin=json.dumps(payload | {"cwd": str(folder)}), cwd=user.root)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def delivered(user, folder, host="claude-code"):
    context = fire(user, folder, host)
    return {kind for kind, title in (("team", "From the team"), ("personal", "Mine alone")) if title in context}


def download(user, files):
    for name, text in {".tt/learnings/team.md": TEAM_NOTE, **files}.items():
        user.write(f"home/download/{name}", text)
    return user.home / "download"


def clone_anew(user, *options):
    user.project.rename(user.home / "upstream")
    user.git("clone", "-q", *options, "upstream", "project", cwd=user.home)


def paste(user, advice, folder):
    done = user.tt(*re.search(r"tt (adopt \S+)", advice)[1].split(), "--yes", cwd=folder)
    assert done.returncode == 0, done.stderr


def advice(user, folder=None):
    found = [each for each in user.doctor(cwd=folder) if (each["id"], each["status"]) == ("storage", "info")]
    return " ".join(each["fix"]["command"] for each in found)


@pytest.mark.parametrize(
    "files",
    [
        {".git": "gitdir: ../project/.git\n"},
        {".git": "gitdir: ../project/.git/worktrees/real\n"},
        {".git/HEAD": "ref: refs/heads/main\n", ".git/commondir": "../../project/.git\n"},
        {".git": "gitdir: own\n", "own/commondir": "../../project/.git\n", "own/gitdir": "../.git\n"},
    ],
    ids=["gitdir", "a-real-worktree", "commondir", "own-way-back"],
)
def test_a_git_file_borrows_nothing_from_a_neighbour(user, files):
    set_up(user)
    user.git("worktree", "add", "-q", "../real")
    folder = download(user, files)
    for host in ("claude-code", "codex"):
        user.trust_project(host)
        assert delivered(user, folder, host) == set()
        assert delivered(user, user.home / "real", host) == BOTH


def test_a_submodule_and_a_separate_git_folder_keep_theirs_and_lend_nothing(user):
    user.git("clone", "-q", "--separate-git-dir", "apart.git", "project", "apart", cwd=user.home)
    user.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(user.home / "apart"), "inner")
    for folder, git_folder in (
        (user.home / "apart", "apart.git"),
        (user.project / "inner", "project/.git/modules/inner"),
    ):
        set_up(user, folder)
        user.git("worktree", "add", "-q", f"../{folder.name}-tree", cwd=folder)
        assert delivered(user, folder) == delivered(user, folder.with_name(f"{folder.name}-tree")) == BOTH
        assert delivered(user, download(user, {".git": f"gitdir: ../{git_folder}\n"})) == set()


@pytest.mark.parametrize("stored_by", ["this tt", "format 1"])
@pytest.mark.parametrize("options", [(), ("--template=",)], ids=["usual", "no-template"])
def test_a_new_clone_at_the_same_path_starts_afresh(user, stored_by, options):
    set_up(user)
    if stored_by == "format 1":
        forget_marks(user)
    user.commit("Set up")
    user.git("gc", "-q")
    assert delivered(user, user.project) == BOTH
    clone_anew(user, *options)
    assert delivered(user, user.project) == set()
    assert user.tt("init", "--yes").returncode == 0
    saved(user, "Another", "--personal")
    assert delivered(user, user.project) == {"team"}
    paste(user, user.tt("adopt").stdout.replace("  ", "tt adopt ", 1), user.project)
    assert delivered(user, user.project) == BOTH


def test_the_doctor_tells_a_new_clone_how_to_get_the_notes_back(user):
    user.fake_host("codex", "0.177.3")
    install(user)
    set_up(user)
    assert not advice(user)
    clone_anew(user)
    paste(user, advice(user), user.project)
    assert delivered(user, user.project) == {"personal"}
    assert not advice(user)


def test_an_older_repository_moved_to_the_path_starts_afresh(user):
    user.git("clone", "-q", "project", "older", cwd=user.home)
    set_up(user)
    user.project.rename(user.home / "away")
    (user.home / "older").rename(user.project)
    assert delivered(user, user.project) == set()


@needs_symlinks
def test_a_linked_git_folder_borrows_nothing(user):
    set_up(user)
    user.project.rename(user.home / "away")
    download(user, {}).rename(user.project)
    (user.project / ".git").symlink_to("../away/.git")
    assert delivered(user, user.project) == set()


def test_a_plain_folder_keeps_both_through_git_init(user):
    folder = download(user, {})
    set_up(user, folder)
    assert delivered(user, folder) == BOTH
    user.git("init", "-q", cwd=folder)
    assert delivered(user, folder) == BOTH


@pytest.mark.parametrize("stored_by", ["this tt", "format 1"])
@pytest.mark.parametrize("moved", ["project", "home"])
def test_a_moved_project_is_told_how_to_bring_its_history_and_notes(user, moved, stored_by):
    set_up(user)
    fire(user, user.project)
    before = user.events()
    if stored_by == "format 1":
        forget_marks(user)
    if moved == "project":
        folder = user.project.rename(user.home / "new name")
    else:
        home = shutil.copytree(user.home, user.root / "new home", copy_function=shutil.copy)
        old = user.home.rename(user.root / "gone").with_name(user.home.name)
        user.env = {name: value.replace(str(old), str(home)) for name, value in user.env.items()}
        user.data, folder = home / user.data.relative_to(old), home / "project"
    paste(user, user.tt("events", cwd=folder).stderr, folder)
    assert user.events(cwd=folder) == before
    assert delivered(user, folder) == {"personal"}
    assert "adopt" not in user.tt("events", cwd=folder).stderr


def test_a_session_that_spans_a_rename_loses_nothing(user):
    fire(user, user.project)
    folder, user.sessions = user.project.rename(user.home / "renamed"), 0
    fire(user, folder)
    paste(user, user.tt("events", cwd=folder).stderr, folder)
    assert [event["session"] for event in user.events(cwd=folder)] == ["s1", "s1"]


def test_a_namesake_is_not_offered_a_living_history(user):
    fire(user, user.project)
    user.git("clone", "-q", "project", "other/project", cwd=user.home)
    assert "adopt" not in user.tt("events", cwd=user.home / "other/project").stderr


def test_adopt_moves_nothing_unasked(user):
    fire(user, user.project)
    folder = download(user, {})
    [stored] = json.loads(user.tt("adopt", "--json", cwd=folder).stdout)["stored"]
    before = user.snapshot()
    attempts = ([stored["name"]], [stored["name"], "--dry-run"], ["../journal", "--yes"])
    assert [user.tt("adopt", *words, cwd=folder).returncode for words in attempts] == [1, 0, 1]
    assert user.snapshot() == before


@posix_only
def test_events_lost_to_a_full_disk_are_reported_after_space_is_freed(user):
    user.fake_host("codex", "0.177.3")
    install(user)
    fire(user, user.project)

    def storage():
        return [(each["status"], each["message"][:16]) for each in user.doctor() if each["id"] == "storage"]

    assert storage() == [("ok", "The history is w")]
    # As on a full disk, a file can be made but takes no byte.
    fire(user, user.project, prelude="import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)); ")
    assert storage() == [("warn", "Events were lost")]
    for file in user.data.glob("journal/*/*s2.jsonl"):
        file.unlink()
    assert storage() == [("warn", "Events were lost")]
    os.utime(user.data / "health/unlogged", (1, 1))
    assert storage() == [("ok", "The history is w")]
