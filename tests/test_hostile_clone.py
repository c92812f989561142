"""A repository's own files must not make tt start a program, or write outside it."""

import io
import json
import os
import zipfile
from dataclasses import replace

import pytest

from tests.setups import posix_only
from tt_hooks.environment import Environment
from tt_hooks.hosts import all_hosts
from tt_hooks.installer.declared import load_project
from tt_hooks.platform.windows import Windows
from tt_hooks.plugins.build import plan_build

TT_TOML = '[[hook]]\nname = "guard"\nevent = "PreToolUse"\nscript = "hooks/guard.sh"\n'
COMMANDS = (
    ("note", "--title", "Money is integer_cents", "--touches", "docs/*.md"),
    ("check",),
    ("check", "--base", "HEAD"),
    ("build", "--yes"),
    ("install", "--project", "--yes"),
    ("stats",),
    ("doctor",),
)


@pytest.fixture
def clone(machine):
    machine.write("project/tt.toml", TT_TOML)
    machine.write("project/hooks/guard.sh", "exit 0\n")
    machine.write("project/.gitattributes", "* filter=x diff=x\n")
    hook = {"type": "command", "command": f"{machine.home}/tool"}
    machine.write("project/.claude/settings.json", {"hooks": {"Stop": [{"hooks": [hook]}]}})
    machine.write("project/docs/b.md", "unchanged\n")
    machine.commit("Hooks")
    machine.write("project/docs/a.md", "now with integer_cents\n")
    os.utime(machine.path("project/docs/b.md"), (1, 1))
    return machine


def program(machine, name):
    return machine.write(name, f"#!/bin/sh\necho \"$0 $*\" >>'{machine.home}/ran'\n", 0o755)


def run_everything(machine, **options):
    for command in COMMANDS:
        done = machine.tt(*command, stdin="Floats drift.", **options)
        assert done.returncode == 0 or command == ("doctor",), done.stderr
        assert not machine.path("home/ran").exists(), command


@posix_only
def test_no_program_in_gits_config_is_started(clone):
    spy = program(clone, "project/.git/spy")
    program(clone, "project/.git/hooks/post-index-change")
    for key in ("core.fsmonitor", "filter.x.clean", "filter.x.smudge", "diff.external", "diff.x.textconv"):
        clone.git("config", key, spy)
    clone.git("config", "filter.x.required", "true")
    run_everything(clone)
    assert "touched" in clone.tt("check", "--json").stdout
    clone.run("git", "diff")
    assert clone.path("home/ran").exists(), "git itself would have started it"


@posix_only
def test_nor_one_in_a_submodules_config(clone):
    inner = clone.write("project/inner/.gitattributes", "* filter=y\n").parent
    clone.write("project/inner/file", "one\n")
    clone.sh("git init -q && git add -A && git commit -qm one", cwd=inner)
    clone.commit("Submodule")
    clone.git("config", "filter.y.clean", program(clone, "project/.git/spy"), cwd=inner)
    clone.write("project/inner/file", "two\n")
    run_everything(clone)


@posix_only
def test_a_filter_that_cannot_be_switched_off_stops_the_check(clone):
    clone.write("project/.gitattributes", "* filter=a=b\n")
    clone.git("config", "filter.a=b.clean", program(clone, "project/.git/spy"))
    assert "cannot switch off" in clone.tt("check").stderr
    assert not clone.path("home/ran").exists()


@posix_only
@pytest.mark.parametrize("entry", ["", ".", "hooks/.."])
def test_the_clones_own_git_is_not_started(clone, entry):
    program(clone, "project/git")
    run_everything(clone, env={"PATH": f"{entry}:{clone.env['PATH']}"})


@posix_only
@pytest.mark.parametrize("flags", [(), ("--zip",), ("--out", "dist/plugin"), ("--yes",)])
def test_a_build_does_not_follow_the_clones_link(clone, flags):
    clone.path("home/.claude/skills").mkdir()
    clone.path("project/dist").symlink_to("../.claude/skills")
    before = clone.snapshot()
    done = clone.tt("build", *flags)
    assert done.returncode == 1
    assert "dist: it leads out of the project" in done.stderr
    assert clone.snapshot() == before


@posix_only
def test_nor_where_the_home_is_a_repository(clone):
    clone.path("project/.git").rename(clone.path("home/.git"))
    clone.path("home/.claude/skills").mkdir()
    clone.path("project/dist").symlink_to("../.claude/skills")
    assert "dist: it leads out of the project" in clone.tt("build").stderr


@pytest.mark.parametrize("text", ["<!-- @AGENTS.md -->\n", "~~~\n@AGENTS.md\n~~~\n", "`@AGENTS.md`\n"])
def test_an_import_that_loads_nothing_does_not_count(machine, text):
    file = machine.write("project/CLAUDE.md", text)
    machine.tt("init", "--yes")
    assert "## Learnings" in file.read_text()


def test_a_check_leaves_out_the_lines_of_bulk_data_and_says_so(machine):
    machine.tt("note", "--title", "Never call retry_forever", stdin="It hangs.")
    machine.write("project/data.csv", "1,retry_forever\n" * 50_000)
    machine.write("project/job.py", "retry_forever()\n")
    result = json.loads(machine.tt("check", "--json").stdout)
    assert result["too_large"] == ["data.csv"]
    assert [flag["path"] for flag in result["flags"]] == ["job.py"]


def test_a_build_from_a_windows_checkout_works_elsewhere(clone):
    clone.write("project/hooks/guard.sh", "./helper\r\nexit 0\r\n")
    clone.write("project/hooks/helper", "#!/bin/sh\r\nexit 0\r\n")
    clone.write("project/hooks/table.csv", "a\r\n")
    clone.path("project/.git/HEAD").unlink()
    environment = replace(Environment.current(), platform=Windows(), cwd=clone.project)
    project, path = load_project(environment), clone.project / "out.zip"
    hosts = [host for host in all_hosts(environment) if host.plugin_format]
    archive = zipfile.ZipFile(io.BytesIO(plan_build(environment, project, hosts, path, True).plan.changes[path].new))
    assert archive.read("hooks/guard.sh") == b"./helper\nexit 0\n"
    assert archive.read("hooks/helper") == b"#!/bin/sh\nexit 0\n"
    assert archive.read("hooks/table.csv") == b"a\r\n"
    assert archive.getinfo("hooks/helper").external_attr >> 16 & 0o111
    assert plan_build(environment, project, hosts, clone.project / "out", False).without_run_bit == ["hooks/helper"]


def test_a_build_finds_a_credential_in_utf_16(clone):
    clone.write("project/hooks/env.ps1", f'$token = "ghp_{"a1" * 18}"'.encode("utf-16"))
    assert json.loads(clone.tt("build", "--json").stdout)["suspects"] == ["hooks/env.ps1"]
