"""A host is one folder, one runtime module and a line in each registry: a copy of tt gets just those, and is used."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

import tt_hooks

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the toy hosts start their hooks in a POSIX shell")

HERE = Path(__file__).parent
GUARD = '[[hook]]\nname = "guard"\nevent = "PreToolUse"\ntools = ["shell"]\nscript = "guard.sh"\ntimeout = "10s"\n'
USER_FILES = {"toy": "home/.toy/settings.json", "flat": "home/.flat/tt.json"}
PROJECT_FILES = {"toy": "project/.toy/settings.json", "flat": "project/.flat/tt.json"}


@pytest.fixture(scope="module")
def with_toys(tmp_path_factory):
    package = shutil.copytree(Path(tt_hooks.__file__).parent, tmp_path_factory.mktemp("source") / "tt_hooks")
    (package / "hosts/toy").mkdir()
    shutil.copy(HERE / "host.py", package / "hosts/toy/__init__.py")
    for name in USER_FILES:
        shutil.copy(HERE / "adapter.py", package / f"runtime/hosts/{name}.py")
    listed = "HOST_TYPES: tuple[type[Host], ...] = ("
    replace_in(package / "hosts/__init__.py", listed, f"from .toy import FlatToy, Toy\n{listed}Toy, FlatToy, ")
    replace_in(package / "runtime/hosts/__init__.py", "ADAPTERS = {", 'ADAPTERS = {"toy": "toy", "flat": "flat",')
    start = f"import sys; sys.path.insert(0, {str(package.parent)!r}); from tt_hooks.cli import main; main()"
    return (sys.executable, "-c", start)


@pytest.fixture(params=USER_FILES)
def host(request, machine, with_toys):
    machine.tt_argv = with_toys
    machine.path(f"home/.{request.param}").mkdir()
    return request.param


def replace_in(file, old, new):
    text = file.read_text(encoding="utf-8")
    assert text.count(old) == 1
    file.write_text(text.replace(old, new), encoding="utf-8")


def succeed(machine, *args):
    done = machine.tt(*args)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def file_of(host, commands):
    """A file with one hook for each event, from its command and milliseconds."""
    if host == "flat":
        return {"hooks": {event: [{"run": run, "waitMs": ms}] for event, (run, ms) in commands.items()}}
    handlers = {event: {"type": "command", "command": run, "timeout": ms} for event, (run, ms) in commands.items()}
    return {"hooks": {event: [{"hooks": [handler]}] for event, handler in handlers.items()}}


def first_hook(machine, name, event):
    """Its matcher, command and timeout, as written."""
    entry = json.loads(machine.path(name).read_text())["hooks"][event][0]
    if "run" in entry:
        return entry.get("only"), entry["run"], entry["waitMs"]
    return entry.get("matcher"), entry["hooks"][0]["command"], entry["hooks"][0]["timeout"]


def problems(machine, host):
    return {found["id"] for found in machine.doctor("--host", host) if found["status"] in ("warn", "fail")}


def test_install_records_an_event_and_uninstall_leaves_nothing(machine, host):
    theirs = machine.write(f"home/.{host}/settings.json", file_of(host, {"Finish": ("true", 1000)}))
    before = theirs.read_bytes()
    succeed(machine, "install", "--host", host, "--yes")
    _, command, timeout = first_hook(machine, USER_FILES[host], "AfterTool")
    assert timeout == 10_000

    payload = {"on": "AfterTool", "chat": "s1", "where": str(machine.project), "opened": "docs/a.md"}
    machine.sh(command, stdin=json.dumps(payload))
    assert [(event["host"], event["kind"], event["path"]) for event in machine.events()] == [
        (host, "read", "docs/a.md")
    ]
    assert problems(machine, host) == set()

    succeed(machine, "uninstall", "--yes")
    assert [path for path in theirs.parent.rglob("*") if path.is_file()] == [theirs]
    assert theirs.read_bytes() == before


def test_a_declared_hook_gets_the_hosts_event_tool_and_unit(machine, host):
    machine.write("project/guard.sh", "#!/bin/sh\necho no >&2\nexit 2\n", 0o755)
    machine.write("project/tt.toml", f'{GUARD}hosts = ["{host}"]\n')
    succeed(machine, "install", "--project", "--yes")
    matcher, command, timeout = first_hook(machine, PROJECT_FILES[host], "BeforeTool")
    assert (matcher, timeout) == ("run_line", 10_000)
    assert machine.run("sh", "-c", command, env={"TOY_PROJECT": machine.project}).returncode == 2
    succeed(machine, "install", "--project", "--check")
    assert "declaration-out-of-step" not in problems(machine, host)

    replace_in(machine.path("project/tt.toml"), "10s", "20s")
    assert "declaration-out-of-step" in problems(machine, host)
    succeed(machine, "uninstall", "--project", "--yes")
    assert not machine.path(PROJECT_FILES[host]).exists()


def test_fix_keeps_milliseconds_and_repairs_in_them(machine, host):
    name = f"home/.{host}/settings.json"
    machine.write(name, file_of(host, {"AfterTool": ("true", 5000), "Finish": ("true", 9000)}))
    assert problems(machine, host) & {"timeout-capped", "timeout-implausible"} == {"timeout-capped"}
    machine.tt("doctor", "--host", host, "--fix", "--yes")
    assert json.loads(machine.path(name).read_text()) == file_of(
        host, {"AfterTool": ("true", 5000), "Finish": ("true", 2000)}
    )


def test_a_new_host_changes_no_project_that_does_not_name_it(machine, with_toys):
    machine.write("project/guard.sh", "#!/bin/sh\n", 0o755)
    machine.write("project/tt.toml", GUARD)
    succeed(machine, "install", "--project", "--yes")
    built = json.loads(succeed(machine, "build", "--dry-run", "--json"))["files"]
    machine.tt_argv = with_toys
    succeed(machine, "install", "--project", "--check")
    assert json.loads(succeed(machine, "build", "--dry-run", "--json"))["files"] == built


def test_a_file_that_tt_writes_whole_never_loses_anothers_hook(machine, with_toys):
    machine.tt_argv = with_toys
    machine.write("project/tt.toml", f'{GUARD}hosts = ["flat"]\n')
    theirs = machine.write(PROJECT_FILES["flat"], file_of("flat", {"Finish": ("true", 1000)}))
    before = theirs.read_bytes()
    done = machine.tt("install", "--project", "--yes")
    assert (done.returncode, theirs.read_bytes()) == (1, before)
    assert "did not declare" in done.stderr
