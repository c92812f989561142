import unicodedata

import pytest

from tests.runtime.bench import add_worktree, tool, write
from tests.setups import posix_only, windows_only
from tt_hooks.runtime import paths, system
from tt_hooks.runtime.project import find_project, locate


def test_a_subfolder_finds_its_checkout(bench):
    project = find_project(str(bench.project / "docs"))
    assert (project.root, project.main, project.is_repository) == (bench.project.as_posix(),) * 2 + (True,)
    assert paths.is_safe_name(project.key)


def test_a_plain_folder_keeps_its_history_through_git_init(tmp_path):
    before = find_project(str(tmp_path))
    assert (before.root, before.main, before.is_repository) == (tmp_path.as_posix(), tmp_path.as_posix(), False)
    write(tmp_path / ".git" / "HEAD")
    assert find_project(str(tmp_path)).key == before.key


def test_an_empty_git_folder_is_no_repository(bench):
    (bench.project / "docs" / ".git").mkdir()
    assert find_project(str(bench.project / "docs")).root == bench.project.as_posix()


def test_namesakes_have_histories_of_their_own(tmp_path):
    assert find_project(str(tmp_path / "a" / "app")).key != find_project(str(tmp_path / "b" / "app")).key


@pytest.mark.parametrize("place", ["Jiří 日本/.claude/worktrees/one", "beside"])
def test_worktrees_share_a_history(bench, place):
    worktree = add_worktree(bench.project, bench.home / place)
    assert find_project(str(worktree)).main == bench.project.as_posix()
    bench.fire(tool("Write", file_path=str(worktree / "w.md")))
    bench.fire(tool("Read", file_path=str(bench.project / "docs/a.md")) | {"cwd": str(worktree)})
    assert bench.seen() == bench.seen(worktree) == ["edit w.md", "read docs/a.md"]


def test_a_submodule_is_a_project_but_its_files_also_lie_in_the_outer_one(bench):
    inner = write(bench.project / "vendor" / ".git", "gitdir: ../.git/modules/vendor\r\n").parent
    outer, project = find_project(str(bench.project)), find_project(str(inner))
    assert project.root == project.main == inner.as_posix()
    assert locate(outer.key, f"{project.root}/x.c") == (outer.root, "vendor/x.c")
    assert locate(project.key, f"{outer.root}/docs/a.md") is None


def test_a_neighbour_with_a_longer_name_is_outside(bench):
    project = find_project(str(bench.project))
    assert locate(project.key, f"{project.root}2/a.md") is None


@posix_only
def test_links_are_followed(bench):
    (bench.root / "door").symlink_to(bench.project)
    (bench.project / "in.md").symlink_to("docs/a.md")
    (bench.project / "out.md").symlink_to(write(bench.root / "secret.md"))
    (bench.project / "loop").symlink_to("loop")
    bench.fire(tool("Bash", command="cat in.md out.md loop") | {"cwd": str(bench.root / "door")})
    assert bench.seen() == ["read docs/a.md", "command pass"]


def test_names_are_recorded_composed(bench):
    bench.fire(tool("Write", file_path=unicodedata.normalize("NFD", "příliš.md")))
    assert bench.seen() == ["edit příliš.md"]


def test_case_and_unicode_form_do_not_split_a_history_on_macos(tmp_path, monkeypatch):
    monkeypatch.setattr(system, "IGNORES_CASE", True)
    spellings = ["Café", "CAFÉ", unicodedata.normalize("NFD", "café")]
    assert len({find_project(str(tmp_path / name)).key for name in spellings}) == 1


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("docs\\..\\a.md", "C:/p/a.md"),
        ("d:\\x", "D:/x"),
        ("/d/x", "D:/x"),
        ("/cygdrive/d/x", "D:/x"),
        ("\\top\\x", "C:/top/x"),
        ("..\\..\\..", "C:/"),
        ("\\\\?\\C:\\x", "C:/x"),
        ("\\\\?\\UNC\\server\\share\\x", "//server/share/x"),
        ("\\\\server\\share\\..\\x", "//server/share/x"),
    ],
)
def test_windows_spellings(monkeypatch, typed, expected):
    monkeypatch.setattr(system, "WINDOWS", True)
    path = paths.normal(paths.absolute(typed, "C:/p"))
    assert path == expected
    assert paths.lineage(path)[-1] in ("C:/", "D:/", "//server/share/")


@windows_only
def test_every_windows_spelling_gives_the_same_event(bench):
    file = bench.project / "docs" / "a.md"
    git_bash = f"/{file.drive[0].lower()}{file.as_posix()[2:]}"
    for name in (str(file), str(file).upper(), str(file).lower(), git_bash, f"\\\\?\\{file}", "DOCS\\A.md"):
        bench.fire(tool("Read", file_path=name) | {"cwd": str(bench.project).lower()})
    bench.fire(tool("Bash", command="type .\\Docs\\*.MD"), "codex")
    assert bench.seen() == ["read docs/a.md"] * 7 + ["command unknown"]
