"""tt check --base, tt ask --all, and a note whose file has moved."""

import json
import re
import time

import pytest

from tests.learnings.support import saved
from tests.setups import group, posix_only


def write(machine, files):
    for name, content in files.items():
        machine.write(f"project/{name}", content)


def commit_as(machine, author, days_ago=0):
    machine.git("add", "-A")
    machine.git("commit", "-qm", "Work", f"--author={author}", f"--date={int(time.time()) - days_ago * 86_400} +0000")


def start_branch(machine, files):
    write(machine, files)
    commit_as(machine, "Ada <ada@example.com>")
    machine.git("branch", "base")


def check(machine, *options, **more):
    done = machine.tt("check", *options, **more)
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout) if "--json" in options else done.stdout


def review(machine, **more):
    return check(machine, "--base", "base", "--json", **more)


def affected(machine, files, changed):
    start_branch(machine, files)
    write(machine, dict.fromkeys(changed, "changed = 1\n"))
    return {each["path"]: each["steps"] for each in review(machine)["affected"]}


def test_python_imports_are_followed_for_two_steps(machine):
    files = {
        "src/shop/__init__.py": "",
        "src/shop/money.py": "",
        "src/shop/cart.py": "from . import (\n  other,  # not (this)\n  money as m,\n)\n",
        "src/shop/pay/__init__.py": "from ..money import cents\n",
        "src/shop/wide.py": "import os, \\\r\n  shop.money\r\n".encode("utf-16"),
        "src/shop/broken.py": "def f(:\n    from shop.money import *\n",
        "src/shop/api.py": "from shop.pay import charge\n",
        "src/shop/far.py": "import shop.api\n",
        "src/shop/quoted.py": '"""\nimport shop.money\n"""\n# import shop.money\nimport money\n',
        "tests/test_cart.py": "from shop import cart\n",
        "scripts/run.py": "import helper\n",
        "scripts/helper.py": "",
        "other/run.py": "import helper\n",
        "other/helper.py": "",
    }
    direct = ["src/shop/cart.py", "src/shop/pay/__init__.py", "src/shop/wide.py", "src/shop/broken.py"]
    expected = dict.fromkeys([*direct, "scripts/run.py"], 1) | {"src/shop/api.py": 2, "tests/test_cart.py": 2}
    assert affected(machine, files, ["src/shop/money.py", "scripts/helper.py"]) == expected


def test_of_two_packages_with_one_name_the_nearer_is_meant(machine):
    files = {}
    for service in ("a", "b"):
        files |= {f"{service}/app/__init__.py": "", f"{service}/app/db.py": ""}
        files[f"{service}/tests/test_db.py"] = "from app.db import open"
    assert affected(machine, files, ["b/app/db.py"]) == {"b/tests/test_db.py": 1}


def test_javascript_and_typescript_imports_are_followed(machine):
    importers = {
        "web/src/compiled.ts": 'import type { A } from "./money/index.js"',
        "web/src/folder.tsx": "import {\n  a,\n} from './money'\nconst b = <p>it's</p>",
        "web/src/money/dot.ts": "export * from '.'",
        "web/src/alias.ts": 'import a from "@/money"',
        "web/src/base.ts": 'import "src/money"',
        "web/src/late.mjs": "async function f() {\n  await import(/* lazy */ `./money`)\n}",
        "web/old.cjs": 'const a = require("./src/money/index")',
        "admin/main.ts": 'import a from "@shop/web"',
    }
    others = {
        "web/src/money/index.ts": "",
        "web/package.json": {"name": "@shop/web", "exports": {".": {"import": "./dist/money/index.js"}}},
        "base.json": '\ufeff{ // shared\n "compilerOptions": {"baseUrl": "web", "paths": {"@/*": ["src/*"],}}}',
        "web/tsconfig.json": {"extends": "../base"},
        "web/src/quoted.js": '/*\nimport "./money"\n*/\nlet a = `\nimport "./money"\n`\na.require("./money")',
        "admin/no_alias.ts": 'import a from "@/money"',
    }
    assert affected(machine, importers | others, ["web/src/money/index.ts"]) == dict.fromkeys(importers, 1)


def test_a_whole_review(machine):
    hooks = {"hooks": {"Stop": [group("sh guard.sh")]}}
    files = {"a.py": "", "test_a.py": "import a", "main.go": "", "guard.sh": "", ".claude/settings.json": hooks}
    saved(machine, "Cents for @team <b>", "--touches", machine.write("project/a.py", ""))
    start_branch(machine, files | {"api/AGENTS.md": "Old", "big.py": "#" * 2**21})
    machine.git("rm", "-q", "a.py", "api/AGENTS.md")
    write(machine, {"main.go": "package main", "guard.sh": "exit 2", "CLAUDE.md": "New", "b_test.py": ""})
    commit_as(machine, "Bob <bob@example.com>")
    found = review(machine)
    assert found["affected"] == [{"path": "test_a.py", "steps": 1, "imports": "a.py", "folder": ".", "test": True}]
    assert {(hook["change"], hook["event"]) for hook in found["hooks"]} == {("changed", "Stop")}
    assert found["instructions"] == ["CLAUDE.md", "api/AGENTS.md"]
    assert (found["changed_tests"], found["not_read"]) == (["b_test.py"], ["big.py"])
    assert "main.go" in found["not_analysed"]
    text = check(machine, "--base", "base", "--markdown")
    for shown in ("Cents for @team <b>", "the script guard.sh is changed", "CLAUDE.md", "test_a.py", "Ada", "big.py"):
        assert f"` {shown} `" in text
    assert str(machine.project) not in text
    assert set(check(machine, "--json")) == {"schema", "ok", "flags", "skipped", "too_large"}


def test_a_hook_file_that_does_not_parse_is_no_all_clear(machine):
    start_branch(machine, {"a.txt": ""})
    write(machine, {".claude/settings.json": "{"})
    text = check(machine, "--base", "base", "--markdown")
    assert "could not be read" in text
    assert "changes no hook" not in text


def test_recent_authors_come_first_without_bots_or_the_branchs_own(machine):
    history = [
        *[("Old Hand <old@example.com>", 240)] * 2,
        ("nn <nn@laptop>", 0),
        ("dependabot[bot] <1@example.com>", 0),
        ("Me At Home <me@example.com>", 0),
        ("eve@example.com <eve@example.com>", 360),
    ]
    for number, (author, days_ago) in enumerate(history):
        write(machine, {"lib/a.go": str(number)})
        commit_as(machine, author, days_ago)
    start_branch(machine, {".mailmap": "New Name <new@example.com> <nn@laptop>\n"})
    write(machine, {"lib/new.go": ""})
    commit_as(machine, "Me <me@example.com>")
    authors = [(each["name"], each["commits"], each["share"]) for each in review(machine)["authors"]]
    assert authors == [("New Name", 1, 0.615), ("Old Hand", 2, 0.308), ("eve", 1, 0.077)]


def test_a_shallow_clone_names_nobody(machine):
    start_branch(machine, {"a.py": ""})
    machine.git("commit", "-q", "--allow-empty", "-m", "More")
    machine.git("clone", "-q", "--depth=1", machine.project.as_uri(), clone := machine.root / "clone")
    (clone / "a.py").write_text("x = 1")
    found = check(machine, "--base", "HEAD", "--json", cwd=clone)
    assert found["authors"] is None
    assert "shallow" in found["not_checked"]["authors"]


@posix_only
def test_paths_and_names_stay_text(machine):
    name = "``[x](y) @all\n# <img>"
    write(machine, {"a.py": "", f"{name}/b.py": "import a", f"{name}/AGENTS.md": ""})
    commit_as(machine, "@all `*x*` <x@example.com>")
    machine.git("branch", "base")
    write(machine, {"a.py": "x = 1", f"{name}/AGENTS.md": "New"})
    text = check(machine, "--base", "base", "--markdown")
    assert text.count("<img>") == 3
    assert not re.search(r"[@<\[]|\*x", re.sub(r"(`+) .*? \1(?!`)", "", text))


@posix_only
def test_reading_history_starts_no_program_of_gits_config(machine):
    start_branch(machine, {"a.py": ""})
    header, _, message = machine.git("cat-file", "commit", "HEAD").stdout.partition("\n\n")
    signed = f"{header}\ngpgsig -----BEGIN PGP SIGNATURE-----\n \n -----END PGP SIGNATURE-----\n\n{message}"
    machine.git("reset", "-q", machine.git("hash-object", "-wt", "commit", "--stdin", stdin=signed).stdout.strip())
    machine.git("config", "gpg.program", machine.write("home/spy", f"#!/bin/sh\n: >'{machine.home}/ran'\n", 0o755))
    machine.git("config", "log.showSignature", "true")
    write(machine, {"a.py": "x = 1"})
    assert check(machine, "--base", "HEAD", "--json")["authors"][0]["name"] == "Ada"
    assert not machine.path("home/ran").exists()
    machine.run("git", "log")
    assert machine.path("home/ran").exists(), "git itself would have started it"


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_moved_path_is_offered(machine, is_committed):
    write(machine, {"one.py": "one\n", "lib/two.py": "two\n", "lost.py": "lost\n"})
    touches = ("one.py", "lib", "lib/*.py", "lost.py")
    saved(machine, "Cents", *(f"--touches={path}" for path in touches))
    machine.commit("Files")
    machine.git("mv", "one.py", "between.py")
    machine.commit("First move")
    machine.sh("git mv between.py uno.py && git mv lib core && git rm -q lost.py")
    if is_committed:
        machine.commit("Second move")
    gone = [flag for flag in check(machine, "--json")["flags"] if flag["kind"] == "gone"]
    assert [flag.get("moved_to") for flag in gone] == ["uno.py", "core", "core/*.py", None]
    assert "It moved to uno.py" in check(machine)


def test_ask_all_lists_every_note(machine):
    for number in range(7):
        machine.write(f"project/.tt/learnings/n{number}.md", f"---\ntitle: Refund rule {number}\n---\nSo.\n")
    for options, expected in ((["--all"], 7), (["--all", "refund"], 7), (["--all", "--limit=2"], 2), (["refund"], 5)):
        assert len(json.loads(machine.tt("ask", "--json", *options).stdout)["notes"]) == expected


def test_a_service_without_packages_imports_from_its_own_folder(machine):
    files = {}
    for service in ("a", "b"):
        files[f"{service}/app/db.py"] = ""
        files |= dict.fromkeys([f"{service}/app/main.py", f"{service}/tests/test_db.py"], "from app.db import x")
    assert affected(machine, files, ["b/app/db.py"]) == {"b/app/main.py": 1, "b/tests/test_db.py": 1}


def test_the_scripts_of_components_are_followed(machine):
    files = {
        "money.ts": "",
        "Cart.vue": "<template>it's</template>\n<script setup lang='ts'>\nimport a from './money'\n</script>",
        "Pay.svelte": "<script>import a from './money'</script>",
        "Page.astro": "---\nimport Cart from './Cart.vue'\n---\n<Cart/>",
        "Text.vue": "<p>import a from './money'</p><!-- <script>import './money'</script> -->",
    }
    assert affected(machine, files, ["money.ts"]) == {"Cart.vue": 1, "Pay.svelte": 1, "Page.astro": 2}


def test_a_declared_hook_is_shown_without_its_wrapper_unless_that_was_edited(machine):
    declared = '[[hook]]\nname = "guard"\nevent = "PreToolUse"\nscript = "hooks/{}.py"\n'
    write(machine, {"tt.toml": declared.format("g"), "hooks/g.py": "", "hooks/h.py": ""})
    machine.tt("install", "--project", "--yes")
    start_branch(machine, {})

    def details():
        return set(re.findall(r"(?m)^  - ` (.*) `", check(machine, "--base", "base", "--markdown").replace("\\", "/")))

    write(machine, {"hooks/g.py": "pass"})
    assert details() == {"python3 -X utf8 hooks/g.py", "the script hooks/g.py is changed"}
    write(machine, {"tt.toml": declared.format("h")})
    machine.tt("install", "--project", "--yes")
    assert details() == {"python3 -X utf8 hooks/h.py", "its command changed"}
    settings = json.loads((machine.project / ".claude/settings.json").read_text())
    settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"] = "other-program"
    write(machine, {".claude/settings.json": settings})
    assert any(each.startswith("other-program") for each in details())
