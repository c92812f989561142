"""In the tables, `a` stands for a read of a.md, `?docs` for a search of docs and `!x` for an edit of x."""

import os

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from tests.runtime.bench import write
from tt_hooks.runtime.project import find_project, locate
from tt_hooks.runtime.shell import MAX_LENGTH, effects, file_events

FILES = ("a.md", "b.md", "5", ".hidden.md", "my notes.txt", "docs/c.md", "docs/d.md", "docs/deep/e.md", "src/a.md")
PATCH = "*** Begin Patch\n*** Add File: x\n+cat a.md\n*** End Patch"

PROGRAMS = {
    "cat a.md b.md missing.md docs": "a b",
    "/bin/cat -n -- a.md": "a",
    "nl -ba a.md | sed -n '1,5p'": "a",
    "head -n 5 a.md; tail -n5 b.md; head --lines 5 a.md; tail -qc 5 b.md": "a b",
    "head -5 5": "5",
    "bat -r 5 --style=plain a.md": "a",
    "sed -n 1p a.md": "a",
    "sed -ne 1p -e 5 a.md": "a",
    "sed -i s/x/y/ a.md; sed -Ei.bak s/x/y/ a.md; sed --in-place=.b 1d a.md; sed -i '' 1d a.md": "",
    "awk -F: -v n=5 5 a.md": "a",
    "gawk -i inplace 1 a.md": "",
    "jq --arg x a.md 5 b.md; jq -n 5 a.md": "b",
    "perl -ne print a.md; perl -pi -e 1 b.md; perl b.md": "a",
    "sort -o b.md a.md; uniq a.md b.md; dd if=a.md of=b.md": "a",
    "diff -U 5 a.md b.md": "a b",
    "echo cat a.md; rm b.md; cp a.md x; ls a.md; wc -l a.md; python a.md; type a.md; cat --help a.md": "",
    "git show HEAD:a.md; git -C docs show main:./c.md; cd docs; git cat-file -p HEAD:b.md": "a docs/c b",
    "git show HEAD -- a.md; git add a.md; git commit -m x:a.md; git cat-file -e HEAD:a.md": "",
    "git blame -L 5 a.md": "a",
    "grep a.md b.md": "?b b",
    "grep -A 5 -e a.md -- b.md": "?b b",
    "grep -rn a.md": "?.",
    "rg -g a.md -t md b.md docs": "?docs",
    "rg a.md": "?.",
    "rg x docs/c.md docs/deep": "?docs docs/c",
    "rg --files docs | rg a.md": "?docs",
    "ps | grep a.md; rg x missing": "",
    "git grep -n a.md HEAD -- docs": "?docs",
    "find docs -name a.md -exec cat {} +; fd a.md src": "?docs ?src",
    f"cd docs && apply_patch <<'E'\n{PATCH}\nE": "!docs/x",
    f"cat <<E | apply_patch\n{PATCH}\nE": "!x",
}
WORDS = {
    "cat 'my notes.txt'": "my notes.txt",
    'cat my\\ no"tes".txt': "my notes.txt",
    "c\\at $'a.md' \\\n b.md": "a b",
    "echo 'x; cat a.md' \"| cat a.md\" '$(cat a.md)' \"\\$(cat a.md)\"": "",
    "cat a.md # b.md\n# cat b.md": "a",
    "cat *.md": "a b",
    "cat '*.md' \\*.md \"docs/{c,d}.md\"": "",
    "cat */[b-c].m? docs/[!c]*": "docs/c docs/d",
    "cat {a,docs/{c,deep/e}}.md {4..6}": "a docs/c docs/deep/e 5",
    'echo "$(cat a.md)" `head b.md`': "a b",
    "x=$(<a.md); diff <(sort b.md) $x": "a b",
    'f=docs; cat $f/c.md "${f}/d.md"': "docs/c docs/d",
    "f='a.md b.md'; cat \"$f\"": "",
    "export f='a.md b.md'; cat $f": "a b",
    "f=a.md cat $f $UNSET/a.md ${UNSET}b.md $(make)a.md": "",
    'cd docs; cat "$(git rev-parse --show-toplevel)/a.md" $PWD/c.md $(pwd)/d.md': "a docs/c docs/d",
    "list=(cat a.md); echo $((1 << 5)); ((n > 5)); cat b.md": "b",
}
REDIRECTIONS = {
    "cat <a.md; <b.md tr x y": "a b",
    "cat a.md >> b.md 2>5": "a",
    "cat a.md 2>&1 >/dev/null": "a",
    "cat a.md < b.md; python < b.md": "a",
    "cat > a.md <<EOF\ncat b.md\nEOF": "",
    "cat <<-'A' <<B\n\t$(cat a.md)\n\tA\n$(cat b.md)\nB\nhead 5": "b 5",
    "git commit -m \"$(cat <<'E'\nit's (cat b.md\nE\n)\" && cat a.md": "a",
    "cat <<< a.md": "",
    "while read -r line; do echo $line; done < a.md": "a",
    "head -1 a.md\nrm b.md": "a",
}
WRAPPERS = {
    "bash -lc 'cd docs && cat c.md'; cat a.md": "docs/c a",
    "sh -euo pipefail -c \"zsh -c 'cat a.md'\"": "a",
    "sh -c 'cat \"$1\"' _ a.md": "a",
    "bash <<'E'\ncat a.md\nE": "a",
    "bash b.md <<'E'\ncat a.md\nE": "",
    "X=1 env -u Y Z=2 timeout -k 1 5 nice -n 5 sudo -u me command cat a.md": "a",
    "env -C docs cat c.md; time cat a.md; command -v cat b.md": "docs/c a",
    "eval 'cat a.md'": "a",
    "echo a.md b.md | xargs -n 1 cat": "a b",
    "ls docs/*.md | xargs -I{} head {}": "docs/c docs/d",
    "git ls-files | xargs cat; xargs rm < a.md; echo a.md | cat; echo a.md >x | xargs cat": "",
    'pwsh -NoProfile -Command "gc a.md"; cmd.exe /c type b.md': "a b",
}
FLOW = {
    "cd docs && cat c.md a.md": "docs/c",
    "(cd docs; cat c.md); cat a.md": "docs/c a",
    "{ cd docs; }; cat c.md": "docs/c",
    "cd src | cat a.md": "a",
    "cd src & cat a.md": "a",
    "x=$(cd src); cat a.md": "a",
    "cd src; cd ../docs; cd -; cat a.md": "src/a",
    "pushd docs; cat c.md; popd; cat a.md": "docs/c a",
    "cd $SOMEWHERE/..; cat a.md": "",
    "cd missing && cat a.md": "",
    "cd missing; cat a.md": "a",
    "cd missing || exit 1; cat a.md": "",
    "make || exit 1; cat a.md": "a",
    "false && cat a.md; true || cat a.md; ! true && cat a.md": "",
    "make && cat a.md || cat b.md": "a b",
    "cat a.md || cat b.md": "a",
    "diff -r docs src && tail +5 a.md && cat */c.md && cat b.md": "a docs/c b",
    "cat missing && cat a.md || cat b.md": "b",
    "cat gone && cat a.md && rm gone": "a",
    "cat a.md < missing": "",
    "(exit 1); cat a.md; exit; cat b.md": "a",
    "exec cat a.md; cat b.md": "a",
    "set -e; false && true; cat a.md; cd missing; cat b.md": "a",
    "if [ -f missing ]; then cat a.md; elif [[ -f b.md && 1 < 2 ]]; then cat b.md; fi": "b",
    "if make; then cat a.md; else cd src; exit; fi; cat b.md": "a b",
    "while false; do cat a.md; done; until true; do cat a.md; done": "",
    'for f in docs/*.md missing; do [ -f "$f" ] || continue; cat "$f"; done': "docs/c docs/d",
    "for f in a b\ndo cat $f.md; break; done": "a",
    "for ((i=0; i<5; i++)); do cat a.md; done": "a",
    "case $x in a.md|cat) cat b.md;; (*) exit;; esac; cat 5": "b 5",
    "show() { cat a.md; }": "",
    'function show { cat "$@"; return; cat b.md; }; show a.md 5': "a 5",
    "cat a.md\ncat b.md; echo 'open": "a",
    "cat a.md; )": "",
}
POWERSHELL = {
    "Get-Content a.md; GC docs\\c.md; type .\\b.md; cat 5": "a docs/c b 5",
    "Get-Content -TotalCount 5 -Path a.md -Raw": "a",
    "Get-Content -Enc utf8 -Tail 5 -LiteralPath:'my notes.txt'": "my notes.txt",
    "gc a.md, 'b.md' | Select-Object -First 5": "a b",
    "gc 'docs\\*.md'; gc -LiteralPath *.md": "docs/c docs/d",
    '(Get-Content a.md)[0..5] -join "`n"; "$(gc b.md)"': "a b",
    "$lines = Get-Content a.md; $P = 'docs'; gc \"$p/c.md\" 2>$null; gc (Join-Path $p d.md)": "a docs/c docs/d",
    "foreach ($f in 'a.md','b.md') { gc $f }": "a b",
    "if (Test-Path a.md) { gc a.md } else { exit 1 }; gc b.md > 5": "a b",
    "[System.IO.File]::ReadAllText('a.md')": "a",
    "Select-String a.md b.md; sls -Path 5 -Pattern a.md,b.md -Context 5": "?b b ?5 5",
    "gc a.md | Select-String b.md": "a",
    "Get-ChildItem docs -Recurse -Filter *.md; ls src": "?docs",
    "Set-Location -Path docs; gc c.md; cd ..; Push-Location src; Pop-Location; gc a.md": "docs/c a",
    "& rg.exe -n a.md docs 2>&1; git show HEAD:b.md": "?docs b",
    "cd missing && gc a.md": "",
    "Write-Host 'gc a.md; it''s' # gc a.md\n<# gc a.md #> Set-Content a.md x": "",
    "@'\ngc a.md\n'@ | Set-Content b.md; function f { gc a.md }": "",
    "gc `\n a.md": "a",
    "gc a.md; 'open": "",
    f"@'\n{PATCH}\n'@ | apply_patch": "!x",
}
POSIX = PROGRAMS | WORDS | REDIRECTIONS | WRAPPERS | FLOW


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = tmp_path_factory.mktemp("shell")
    for name in (*FILES, ".git/HEAD"):
        write(root / name)
    return find_project(str(root))


def effects_of(project, command, folder=".", **options):
    signs = {"read": "", "search": "?", "edit": "!"}
    events = file_events(command, f"{project.root}/{folder}", **options)
    texts = [signs[event["kind"]] + locate(project.key, event["path"])[1].removesuffix(".md") for event in events]
    return " ".join(dict.fromkeys(texts))


@pytest.mark.parametrize("command", POSIX)
def test_posix(project, command):
    assert effects_of(project, command) == POSIX[command]


@pytest.mark.parametrize("command", POWERSHELL)
def test_powershell(project, command):
    assert effects_of(project, command, powershell=True) == POWERSHELL[command]


@pytest.mark.parametrize(
    ("command", "end", "expected"),
    [
        ("cat a.md && cd src && cat a.md", "src", "a src/a"),
        ("cd docs && cd deep && cat e.md", "docs/deep", "docs/deep/e"),
        ("cat c.md && cd .. && cat a.md", ".", "docs/c a"),
        ("cd ../.. && cat a.md", ".", "a"),
        ("cd ../docs && cat c.md", "docs", "docs/c"),
        ("cd docs && cat c.md && cd ..", ".", "docs/c"),
        ("cd docs && cat c.md", ".", "docs/c"),
    ],
)
def test_the_start_is_worked_out_from_the_end(project, command, end, expected):
    assert effects_of(project, command, end, ended_there=True) == expected


def test_the_home_folder_is_expanded(project, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setitem(os.environ, name, project.root)
    assert effects_of(project, "cat ~/a.md \"$HOME/b.md\" '~/5'", "docs") == "a b"


@pytest.mark.parametrize(
    "bomb",
    [
        "cat " + "{a,b}" * 50,
        "cat " + "*a" * 200 + "b",
        "cat " + "*/../" * 50 + "x",
        "f() { f; f; }; f",
        "x=a; " + "x=$x$x; " * 100 + "echo $x",
        "for a in {1..999}; do for b in {1..999}; do for c in {1..999}; do :; done; done; done",
        "eval '" + "$(" * 5000 + "'",
        "x='eval $x'; eval $x",
    ],
    ids=range(8),
)
def test_work_is_bounded_and_what_came_before_is_kept(project, bomb):
    assert effects_of(project, f"cat a.md\n{bomb}") == "a"


def test_limits(project):
    assert len(file_events("cat a.md\n" * 600, project.root)) == effects.MAX_EVENTS
    assert file_events("cat a.md #".ljust(MAX_LENGTH + 1), project.root) == []


PIECES = sorted(
    {piece for command in POSIX | POWERSHELL for piece in command.split(" ")} | set("'\"`$(){}[]<>|&;\\\n#@,\0")
)


@seed(1)
@settings(max_examples=1000, deadline=5000, database=None)
@given(
    pieces=st.lists(st.tuples(st.sampled_from(PIECES) | st.text(max_size=3), st.sampled_from([" ", " ", ""]))),
    powershell=st.booleans(),
)
def test_no_text_raises_hangs_or_invents_a_file(project, pieces, powershell):
    command = "".join(piece + gap for piece, gap in pieces)
    events = file_events(command, project.root, powershell=powershell, ended_there=True)
    assert all(os.path.isfile(event["path"]) for event in events if event["kind"] == "read")
