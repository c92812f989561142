"""What the hook makes of a repository's rules."""

import shutil
import subprocess

import pytest

from tests.runtime.bench import add_worktree, imports, tool, write
from tests.setups import posix_only
from tt_hooks.runtime.project import rule_file
from tt_hooks.runtime.rules import rules_in
from tt_hooks.runtime.shell.outcomes import Script, plain_words

RULE = '[[rule]]\nname = "tests"\nwhen_edited = ["src/**"]\nthen_run = ["pytest"]\n'

PROVED_BY_SUCCESS = [
    "pytest",
    "X=1 pytest -q tests 2>&1 >/dev/null",
    "lint && pytest",
    "pytest && echo done",
    "lint; pytest",
    "cd . && pytest",
    "cd . || exit 1; pytest",
    "(pytest)",
    "time pytest",
    "env X=1 pytest",
    "bash -c 'pytest -x'",
    "pytest || exit 1; echo done",
    "set -euo pipefail; pytest | tail -5",
    "bash -o pipefail -c 'pytest | tail'",
    "check() { pytest; }; check",
]
HIDDEN = [
    "pytest | tail",
    "pytest 2>&1 | grep -c passed",
    "pytest || true",
    "pytest; echo done",
    "pytest &",
    "! pytest",
    "lint || pytest",
    "echo $(pytest)",
    "if pytest; then echo yes; fi",
    "for i in 1 2; do pytest; done",
    "lint && exit 0; pytest",
    "trap 'exit 0' EXIT; pytest",
    "set -e; { pytest; } || true",
    "set -o pipefail; set +o pipefail; pytest | tail",
    "set -o pipefail; bash -c 'pytest | tail'",
    "$PYTHON -m pytest",
    "cd /elsewhere && pytest",
    "pytest && apply_patch <<END\nEND",
]
NOT_RUN = [
    "echo pytest",
    'echo "todo: pytest"',
    "true # pytest",
    "cat <<END\npytest\nEND",
    "grep pytest notes",
    "command -v pytest",
    "pip install pytest",
    "uv add pytest",
    "uv run --with pytest app.py",
    "python -c 'import pytest'",
    "pytest-watch",
    "pytest --version",
    "pytest --collect-only",
    "false && pytest",
    "pytest() { true; }; pytest",
    "git commit -m 'run pytest'",
]


def outcome(text, status="pass", wanted="pytest", powershell=False):
    script = Script(text, "/project", status, powershell, lambda folder: "elsewhere" not in folder)
    return script.outcome_of([plain_words(wanted)])


@pytest.mark.parametrize(("texts", "expected"), [(PROVED_BY_SUCCESS, "pass"), (HIDDEN, "unknown"), (NOT_RUN, None)])
def test_what_a_successful_script_proves(texts, expected):
    assert {text: outcome(text) for text in texts} == dict.fromkeys(texts, expected)


@posix_only
@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_bash_never_succeeds_where_a_pass_would_be_claimed_for_a_failure(tmp_path):
    for name, status in (("pytest", 1), ("lint", 0)):
        write(tmp_path / name, f"#!/bin/sh\nexit {status}\n").chmod(0o755)
    variables = {"HOME": str(tmp_path), "PATH": f"{tmp_path}:/usr/bin:/bin"}
    for text in PROVED_BY_SUCCESS:
        assert subprocess.run(["bash", "-c", text], cwd=tmp_path, env=variables, capture_output=True).returncode == 1


@pytest.mark.parametrize(
    ("text", "status", "expected"),
    [
        ("pytest", "fail", "fail"),
        ("cd sub && lint && pytest && echo done", "fail", "fail"),
        ("pytest && lint", "fail", "unknown"),
        ("pytest; lint", "fail", "unknown"),
        ("pytest", "unknown", "unknown"),
        ("echo pytest", "unknown", None),
        ("true;" * 40_000 + "pytest", "pass", "unknown"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_other_endings(text, status, expected):
    assert outcome(text, status) == expected


@pytest.mark.parametrize(
    ("wanted", "text", "counts"),
    [
        ("pytest", ".venv/bin/pytest", True),
        ("pytest", "python3.12 -m pytest -c x.ini", True),
        ("pytest", "timeout 60 uv run --frozen python -m pytest", True),
        ("jest", "npx jest", True),
        ("scripts/check.sh", "bash ./scripts/check.sh", True),
        ("scripts/check.sh", "bash -n scripts/check.sh", False),
        ("python scripts/check.py", "python3 ./scripts/check.py --all", True),
        ("npm test", "npm test -- --ci", True),
        ("npm test", "npm install", False),
        ("ruff format", "ruff check", False),
    ],
)
def test_spellings_of_a_command(wanted, text, counts):
    assert outcome(text, wanted=wanted) == ("pass" if counts else None)


def test_powershell():
    texts = [r"& .\.venv\Scripts\pytest.exe -q", "pytest | Select-Object -Last 5", "Write-Output pytest"]
    assert [outcome(text, powershell=True) for text in texts] == ["pass", "unknown", None]


@pytest.mark.parametrize(
    "content",
    [
        RULE.encode("utf-8-sig"),
        RULE.replace("\n", "\r\n").encode("utf-16"),
        b"rule = [{ name = 'tests', when_edited = ['src/**'], then_run = [\"py\\u0074est\"] }]",
        b"[[hook]]\nrun = '''\n[[rule]]\nname = 'no'\n'''\n"
        b"[[ 'rule' ]] # why\nname = '''\ntests'''\nwhen_edited = [\n 'src/**', # code\n]\nthen_run = ['pytest']\n"
        b"[[test]]\nname = 'other'",
    ],
)
def test_rules_as_people_write_them(tmp_path, content):
    write(tmp_path / "tt.toml", content)
    assert [vars(rule) for rule in rules_in(rule_file(tmp_path.as_posix()))] == [
        {"name": "tests", "when_edited": ["src/**"], "read_first": [], "then_run": ["pytest"]}
    ]


def test_the_journal_gets_the_name_and_no_command(bench):
    write(bench.project / "tt.toml", RULE)
    bench.fire(tool("Bash", command="pytest -k private"))
    assert bench.events()[0]["passed_for"] == ["tests"]
    assert b"pytest" not in bench.stored()
    assert b"private" not in bench.stored()


def test_a_worktree_has_its_own_rules(bench):
    worktree = add_worktree(bench.project, bench.home / "branch")
    write(worktree / "tt.toml", RULE)
    for root in (worktree, bench.project):
        bench.fire(tool("Edit", file_path=str(root / "src/a.py")))
    assert [event.get("needs_run") for event in bench.events()] == [["tests"], None]


def test_a_project_without_rules_loads_nothing_more(bench):
    call = tool("Bash", command="pytest")
    plain = imports(bench, call)
    write(bench.project / "tt.toml", '# One rule: no [[rule]] yet\n[[hook]]\nrun = "rule.sh"\n')
    assert imports(bench, call) == plain
    assert "tt_runtime.rules" not in plain


@pytest.mark.parametrize(
    "text",
    [RULE + "a={\n" * 15_000, RULE + f"[{'a.' * 15_000}a]\n" + "a=1\n" * 8000, RULE + "#" * 70_000, RULE + "a='"],
    ids=["deep", "long-key", "large", "cut-short"],
)
def test_a_file_that_cannot_be_used_costs_no_event(bench, text):
    write(bench.project / "tt.toml", text)
    bench.fire(tool("Edit", file_path="src/a.py"))
    assert (bench.seen(), bench.failures()) == (["edit src/a.py"], [])
    assert b"needs_run" not in bench.stored()


def test_rules_that_take_too_long_are_given_up(bench):
    globs = [f"**/{'*?' * 40}{'{a,b,c}' * 4}"] * 10
    write(bench.project / "tt.toml", RULE.replace('["src/**"]', str(globs)) * 50)
    bench.fire(tool("Edit", file_path="/".join(["x" * 100] * 2)))
    assert bench.events()[0]["rules_unchecked"] == 1


@pytest.mark.parametrize(
    ("wanted", "counted", "not_counted"),
    [
        (
            "pytest",
            ["pytest -n 4", "coverage run -m pytest", "python -m coverage run --source src -m pytest -q"],
            ["pytest -h", "pytest -V", "pytest --fixtures", "coverage run -m pytest -h", "uv run --help pytest"],
        ),
        (
            "make test",
            ["make -j4 test", "make -j 4 lint test", "make V=1 test"],
            ["make test -n", "make -sn test", "make -i test", "make -C test", "make -C docs test", "make lint"],
        ),
        ("make -C api test", ["make test -C api"], ["make -C web test", "make test"]),
        ("cargo test", ["cargo test -q"], ["cargo test --no-run"]),
        ("cargo test --no-run", ["cargo test --no-run"], ["cargo test"]),
        ("go test", ["go test -v ./..."], ["go test -list=. ./..."]),
        ("npm test", ["npm run test", "npm t", "npm run -s test"], ["npm run test:e2e", "npm run"]),
        ("npm run ci", ["npm run-script ci"], ["npm ci"]),
        ("pnpm run lint", ["pnpm lint"], ["pnpm test"]),
    ],
)
def test_each_spelling_of_a_command_counts_unless_it_runs_nothing(wanted, counted, not_counted):
    expected = dict.fromkeys(counted, "pass") | dict.fromkeys(not_counted)
    assert {text: outcome(text, wanted=wanted) for text in expected} == expected
