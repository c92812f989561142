import json
from fnmatch import fnmatchcase

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.learnings.exams import note_text
from tests.runtime.bench import write
from tt_hooks.errors import TtError
from tt_hooks.learnings import places
from tt_hooks.runtime.learnings import globs, touches
from tt_hooks.runtime.learnings.library import Library
from tt_hooks.runtime.learnings.note import Note
from tt_hooks.runtime.learnings.table import Table

FILES = ["src/a.ts", "src/x/b.tsx", "src/c.js", "lib/v1.js", "app/[id]/page.tsx", "app/{{name}}/a,b.py"]


def table_of(touch):
    return Table.of(touches.index([Note("a.md", note_text("T", files=[touch]))]))


@pytest.mark.parametrize(
    ("touch", "expected"),
    [
        ("src/**/*.{ts,tsx}", ["src/a.ts", "src/x/b.tsx"]),
        ("{src/x,lib}", ["src/x/b.tsx", "lib/v1.js"]),
        ("{lib/,src/{a,c}.{js,ts}}", ["src/a.ts", "src/c.js", "lib/v1.js"]),
        ("*.ts{,x}", ["src/a.ts", "src/x/b.tsx", "app/[id]/page.tsx"]),
        ("src/?.?s", ["src/a.ts", "src/c.js"]),
        ("lib/v[0-9].js", ["lib/v1.js"]),
        ("src/[!a].*", ["src/c.js"]),
        ("app/[id]", ["app/[id]/page.tsx"]),
        ("app/[id]/*.{ts,tsx}#Page", ["app/[id]/page.tsx"]),
        ("app/{{name}}/a,b.py", ["app/{{name}}/a,b.py"]),
    ],
)
def test_what_a_glob_covers(touch, expected):
    assert [file for file in FILES if touches.concerning(table_of(touch), file)] == expected


@given(st.lists(st.sampled_from(["a", "b", "*", "?", "[ab]", "[!a]", "[a-c]", "[]a]"])), st.text("abc]", min_size=1))
def test_a_name_matches_as_in_fnmatch(tokens, name):
    glob = "".join(tokens)
    if glob:
        assert globs.covers(f"d/{glob}", f"d/{name}") == fnmatchcase(name, glob)
        assert globs.literal_part(glob) in name or not fnmatchcase(name, glob)


@pytest.mark.parametrize("written", ["[src/*.{ts,tsx}, lib]", "src/*.{ts,tsx}, lib", "\n  - src/*.{ts,tsx}\n  - lib"])
def test_braces_survive_a_list_typed_by_hand(written):
    assert Note("a.md", f"---\ntitle: T\ntouches: {written}\n---\n").touches == ["src/*.{ts,tsx}", "lib"]


def test_a_saved_glob_finds_its_files_from_any_folder(machine):
    machine.write("project/src/x/b.tsx", "")
    glob = "src/**/*.{ts,tsx}"
    saved = machine.tt("note", "--title", "Mind the gap", "--touches", glob, stdin="Text", cwd=machine.project / "docs")
    assert saved.returncode == 0
    assert "No file matches" not in saved.stdout
    assert "Mind the gap" in machine.tt("ask", "src/x/b.tsx").stdout
    assert [flag["kind"] for flag in json.loads(machine.tt("check", "--json").stdout)["flags"]] == ["touched"]


@pytest.mark.parametrize("glob", ["!docs/a.md", "docs/@(a|b).md", "docs/{1..9}.md", "[[:digit:]].md", "{a,b}" * 7])
def test_a_pattern_that_would_never_match_is_refused(machine, glob):
    done = machine.tt("note", "--title", "T", "--touches", glob, stdin="Text")
    assert done.returncode == 1
    assert "which tt does not match files with" in " ".join(done.stderr.split())
    assert not (machine.project / ".tt").exists()


@pytest.mark.parametrize(
    ("touch", "limit"),
    [("*{}*x", "characters of globs"), ("{{a,b}}" * 6 + "{}", "characters of globs"), ("f{}", "names")],
)
def test_notes_with_too_many_paths_are_named(tmp_path, touch, limit):
    for number in range(30):
        write(tmp_path / f"{number}.md", note_text("T", files=[touch.format(at) for at in range(1700)]))
    [problem] = Library([tmp_path.as_posix()]).problems.values()
    assert "past the limit" in str(problem)
    assert limit in str(problem)


def test_a_comparison_that_takes_too_long_is_an_error(monkeypatch):
    monkeypatch.setattr(places, "MATCHING_SECONDS", -1)
    with pytest.raises(TtError, match="could not be compared"), places.matching_deadline() as deadline:
        touches.concerning(table_of("*.ts"), "a.ts", deadline)
