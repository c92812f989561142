"""Which files `tt build` ships, and what it may write over."""

import json
import sys
import zipfile

import pytest

from tests.declared.support import GUARD, link, succeeds
from tests.lab.tools import require

KEY = "-----BEGIN OPENSSH PRIVATE KEY-----\n" + "A" * 70 + "\n"


def project(machine, files=None, *, plugin=None, **hook):
    tables = {"[plugin]": plugin or {}, "[[hook]]": {**GUARD, **hook}}
    lines = (
        [name, *(f"{key} = {json.dumps(value)}" for key, value in table.items())] for name, table in tables.items()
    )
    machine.write("project/tt.toml", "\n".join(line for table in lines for line in table))
    for name, text in {"hooks/guard.py": "", **(files or {})}.items():
        machine.write(f"project/{name}", text)


def build(machine, *flags):
    """The project's files that are shipped, and those that are said to be left out."""
    built = json.loads(succeeds(machine.tt("build", "--json", "--yes", *flags)).stdout)
    shipped = [name for name in built["files"] if not name.endswith(("-hooks.json", "plugin.json", "marketplace.json"))]
    return shipped, [each["path"] for each in built["left_out"]]


def refusal(machine, *flags, **options):
    before = machine.snapshot()
    done = machine.tt("build", "--yes", *flags, **options)
    assert (done.returncode, machine.snapshot()) == (1, before), done.stdout + done.stderr
    return done.stderr


@pytest.fixture
def with_git(machine):
    machine.require("git")
    return machine


@pytest.mark.parametrize("is_repository", [True, False])
def test_what_git_ignores_is_left_out(with_git, is_repository):
    rules = {".gitignore": "/hooks/tokens.json\nnode_modules/\n*.log\n!keep.log\n", "skills/a/.gitignore": "ř*\n"}
    names = ("hooks/tokens.json", "hooks/node_modules/a.js", "hooks/a.log", "hooks/keep.log", "skills/a/ř.md")
    project(with_git, rules | dict.fromkeys(names, ""))
    if not is_repository:
        with_git.path("project/.git").rename(with_git.root / "records")
    assert build(with_git) == (
        ["hooks/guard.py", "hooks/keep.log"],
        ["hooks/a.log", "hooks/node_modules", "hooks/tokens.json", "skills/a/ř.md"],
    )


def test_a_tracked_file_is_shipped_and_an_inner_repository_has_its_own_rules(with_git):
    project(with_git, {".gitignore": "*.log\n", "hooks/a.log": "", "skills/a/SKILL.md": "", "skills/a/mine": ""})
    with_git.git("add", "-f", "hooks/a.log")
    with_git.git("init", "-q", "skills/a")
    with_git.write("project/skills/a/.git/info/exclude", "mine\n")
    assert build(with_git) == (["hooks/a.log", "hooks/guard.py", "skills/a/SKILL.md"], ["skills/a/mine"])


def test_what_is_named_is_shipped_though_ignored(with_git):
    files = {".gitignore": "dist\nvendor\n", "dist/guard.js": "", "dist/other.js": "", "vendor/a/b.js": ""}
    project(with_git, files | {"vendor/prod.env": ""}, script="dist/guard.js", plugin={"include": ["vendor"]})
    assert build(with_git) == (["dist/guard.js", "vendor/a/b.js"], ["dist", "vendor/prod.env"])


def test_without_git_a_list_of_ignored_files_is_not_passed_over(machine):
    project(machine, {".gitignore": "tokens.json\n"})
    assert "only git can tell" in refusal(machine, env={"PATH": machine.bin})


def test_secrets_are_left_out_though_nobody_ignored_them(machine):
    quoted = json.dumps({"private_key": KEY})
    project(machine, {"hooks/prod.env": "", "hooks/id_rsa": "", "hooks/a.pem": KEY, "hooks/account.json": quoted})
    left_out = ["hooks/a.pem", "hooks/account.json", "hooks/id_rsa", "hooks/prod.env"]
    assert build(machine) == (["hooks/guard.py"], left_out)


def test_a_script_that_may_hold_a_token_is_pointed_out(machine):
    project(machine, {"hooks/guard.py": f"TOKEN = 'ghp_{'a' * 30}'"})
    assert "hooks/guard.py seems to hold a credential" in succeeds(machine.tt("build")).stdout


@pytest.mark.parametrize("target", [".env", ".git/config", ".aws/credentials", "tokens.json", "private", "gone"])
def test_a_link_does_not_carry_what_would_be_left_out(with_git, target):
    files = dict.fromkeys((".env", ".aws/credentials", "tokens.json", "private/a"), "")
    project(with_git, files | {".gitignore": "tokens.json\nprivate/\n"})
    link(with_git, "hooks/settings", f"../{target}")
    assert build(with_git) == (["hooks/guard.py"], ["hooks/settings"])


def test_links_to_shared_skills_are_followed_and_an_ignored_one_may_lead_anywhere(with_git):
    project(with_git, {".claude/skills/a/SKILL.md": "", ".gitignore": "python\n"})
    link(with_git, "skills", ".claude/skills")
    link(with_git, "hooks/python", sys.executable)
    link(with_git, "hooks/again", ".")
    assert build(with_git) == (["hooks/guard.py", "skills/a/SKILL.md"], ["hooks/python"])


@pytest.mark.parametrize("name", [".env", ".git", "key.pem"])
def test_naming_a_secret_is_refused(machine, name):
    project(machine, {".env": "", "key.pem": KEY}, plugin={"include": [name]})
    assert "no plugin may carry it" in refusal(machine)


def test_a_hosts_settings_beside_a_script_stay_behind(machine):
    names = (".claude/guard.py", ".claude/settings.json", ".claude/settings.local.json")
    project(machine, dict.fromkeys(names, "{}"), script=".claude/guard.py")
    assert build(machine) == ([".claude/guard.py"], [])


def test_a_file_in_the_arguments_is_shipped_unless_it_is_ignored(with_git):
    project(with_git, {"conf/a.toml": "", "conf/b.toml": ""}, args=["{here}/conf/a.toml", "{here}"])
    assert build(with_git) == (["conf/a.toml", "hooks/guard.py"], [])
    with_git.write("project/.gitignore", "conf\n")
    assert "needs conf/a.toml, but git ignores it" in refusal(with_git)


@pytest.mark.parametrize(
    ("program", "files"),
    [
        (
            sys.executable,
            {
                "guard.py": "import json, helper",
                "helper.py": "from lib.words import WORD\nprint(WORD)",
                "lib/__init__.py": "",
                "lib/words.py": "from .deep import WORD",
                "lib/deep.py": "WORD = 'found'",
            },
        ),
        (
            "node",
            {"hooks/a.js": "require('../lib')", "lib/index.js": "require('../b')", "b.js": "console.log('found')"},
        ),
        (
            "node",
            {"a.mjs": "import { word } from './b.mjs'; console.log(word)", "b.mjs": "export const word = 'found'"},
        ),
        ("bash", {"guard.sh": '. "$(dirname "$0")/lib.sh"\n', "lib.sh": "echo found\n"}),
    ],
    ids=["python", "commonjs", "module", "shell"],
)
def test_a_script_brings_what_it_imports(machine, program, files):
    script = next(iter(files))
    project(machine, files | {"setup.py": "", "lib/unused.txt": ""}, script=script)
    assert "setup.py" not in build(machine, "--out", "../out")[0]
    require(program)
    assert machine.run(program, f"../out/{script}").stdout == "found\n"


@pytest.mark.parametrize(
    ("flags", "told"),
    [
        (["docs/a.md"], "a.md: it is not a folder"),
        (["docs/a.md/plugin"], "a.md: it is not a folder"),
        (["docs/a.md", "--zip"], "a.md: it is not a folder"),
        (["mine.zip", "--zip"], "tt did not build this file"),
        (["hooks"], "the plugin is made from it"),
        (["skills/a"], "the plugin is made from it"),
        ([".git/hooks"], "git's own records"),
        ([".."], "a home folder"),
    ],
)
def test_a_place_that_serves_something_else_is_refused(machine, flags, told):
    project(machine, {"skills/a/SKILL.md": ""})
    with zipfile.ZipFile(machine.path("project/mine.zip"), "w") as archive:
        archive.writestr("mine", "")
    assert told in refusal(machine, "--out", *flags)


def test_a_link_to_the_sources_is_no_place_either(machine):
    project(machine)
    link(machine, "out", "hooks")
    assert "the plugin is made from it" in refusal(machine, "--out", "out")


def test_earlier_builds_are_not_shipped(machine):
    project(machine, plugin={"include": ["."]})
    for flags in (["--out", "hooks/built"], [], ["--zip"], ["--zip", "--out", "hooks"], ["--zip", "--out", "hooks"]):
        assert build(machine, *flags)[0] == ["docs/a.md", "hooks/guard.py", "tt.toml"]


def test_an_edit_in_the_built_plugin_is_not_written_over(machine):
    project(machine, {"hooks/guard.py": "first\n"})
    build(machine, "--out", "out")
    machine.write("project/out/hooks/guard.py", "edited\n")
    assert "edited after the last build" in refusal(machine, "--out", "out")
    machine.write("project/out/hooks/guard.py", "first\r\n")
    machine.write("project/hooks/guard.py", "second\n")
    build(machine, "--out", "out")
    assert machine.path("project/out/hooks/guard.py").read_bytes() == b"second\n"


def test_a_file_that_was_there_first_is_never_removed(machine):
    project(machine, {"hooks/notes.md": "same", "out/hooks/notes.md": "same"})
    build(machine, "--out", "out")
    machine.path("project/hooks/notes.md").unlink()
    build(machine, "--out", "out")
    assert machine.path("project/out/hooks/notes.md").read_text() == "same"
