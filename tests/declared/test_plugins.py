"""`tt build` and `tt doctor --plugin`."""

import gzip
import io
import json
import os
import shutil
import tarfile
import zipfile
from pathlib import Path

import pytest

from tests.declared.support import GUARD, copy_example, declare, findings_of_note, link, succeeds
from tests.lab.variables import WINDOWS
from tests.setups import needs_symlinks
from tt_hooks.doctor.archive import ENTRY_LIMIT, SIZE_LIMIT, unpack
from tt_hooks.errors import TtError


def build(machine, *flags):
    return json.loads(succeeds(machine.tt("build", "--json", *flags)).stdout)


def judged(findings):
    """On Windows the doctor follows only the plainest of commands, and says so."""
    return [found for found in findings if not (WINDOWS and found["id"] == "command-not-analysed")]


def handmade(machine, command, manifest=".codex-plugin"):
    machine.write(f"project/p/{manifest}/plugin.json", {"name": "theirs", "version": "2.3.4"})
    machine.write(
        "project/p/hooks/hooks.json", {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}}
    )


def test_a_plugin_holds_what_its_hooks_need_and_no_more(machine):
    declare(machine, GUARD, plugin={"include": ["docs"]})
    for name in ("hooks/.env", "hooks/__pycache__/a.pyc", "hooks/hooks.json", "skills/a/SKILL.md", "other.py"):
        machine.write(f"project/{name}", "{}")
    built = build(machine)
    assert (built["name"], built["version"], Path(built["path"])) == (
        "project",
        "0.1.0",
        Path("~/project/dist/project"),
    )
    assert built["files"] == [
        *(".agents/plugins/marketplace.json", ".claude-plugin/marketplace.json"),
        *(".claude-plugin/plugin.json", ".codex-plugin/plugin.json", "docs/a.md"),
        *("hooks/claude-hooks.json", "hooks/codex-hooks.json"),
        *("hooks/guard", "hooks/guard.js", "hooks/guard.py", "hooks/guard.sh", "skills/a/SKILL.md"),
    ]
    assert os.access(machine.path("project/dist/project/hooks/guard"), os.X_OK)
    assert build(machine)["changes"] == []


def test_a_second_build_removes_only_what_the_first_wrote(machine):
    declare(machine, GUARD)
    build(machine, "--out", "out")
    mine = machine.write("project/out/hooks/mine.txt", "mine")
    assert machine.tt("build", "--out", "out", "--host", "codex").returncode == 1
    build(machine, "--out", "out", "--host", "codex", "--yes")
    assert mine.exists()
    assert not machine.path("project/out/.claude-plugin").exists()


def test_a_project_can_be_its_own_plugin(machine):
    declare(machine, GUARD)
    build(machine, "--out", ".")
    declare(machine)
    build(machine, "--out", ".", "--yes")
    assert machine.path("project/hooks/guard.py").exists()
    assert not machine.path("project/hooks/codex-hooks.json").exists()


@pytest.mark.parametrize(
    ("mishap", "told"),
    [
        (lambda m: m.path("project/hooks/guard.py").unlink(), "there is no hooks/guard.py"),
        (lambda m: link(m, "hooks/config", m.path("home/.gitconfig")), "leads out of the project"),
        (lambda m: m.write("project/out/hooks/guard.py", "mine"), "tt did not build this file"),
        (lambda m: link(m, "out/hooks", m.path("home/.codex")), "leads out of the plugin's folder"),
        (lambda m: m.write("project/out/.tt-build.json", {"format": 1, "files": {"../docs/a.md": ""}}), "leads out"),
    ],
)
def test_a_refused_build_changes_nothing(machine, mishap, told):
    declare(machine, GUARD)
    mishap(machine)
    before = machine.snapshot()
    done = machine.tt("build", "--out", "out", "--yes")
    assert (done.returncode, machine.snapshot()) == (1, before)
    assert told in done.stderr


def test_an_archive_is_reproducible_and_for_its_host_alone(machine, make_machine):
    other, name = make_machine(user="other"), "project/dist/team-hooks-1.0.0-codex.zip"
    for each in (machine, other):
        copy_example(each)
    for file in other.path("project/hooks").iterdir():
        os.utime(file, (10**9, 10**9))
        file.chmod(0o600)
    files = [build(each, "--host", "codex", "--zip")["files"] for each in (machine, other)]
    assert machine.path(name).read_bytes() == other.path(name).read_bytes()
    assert not [file for file in files[0] if "claude" in file]
    findings = judged(machine.doctor("--plugin", machine.path(name)))
    assert [(found["id"], found["status"], found["host"]) for found in findings] == [
        ("routes", "ok", "codex"),
        ("plugin-version", "ok", None),
    ]
    assert Path(findings[0]["file"]) == Path(f"~/{name}/hooks/codex-hooks.json")


def test_a_built_plugin_is_told_only_what_the_build_said(machine):
    declare(machine, GUARD, {**GUARD, "name": "shell", "script": "hooks/guard.sh", "if_missing": "block"})
    build(machine, "--out", "out")
    if not WINDOWS:  # There it hangs on the Python and the Git Bash that the machine has.
        found = findings_of_note(machine.doctor("--plugin", "out"))
        told = [(each["id"], each["status"], each["host"]) for each in found]
        assert told == [("windows-store-python", "warn", "claude-code")]
    machine.path("project/out/hooks/guard.py").unlink()
    missing = [
        each["host"] for each in findings_of_note(machine.doctor("--plugin", "out")) if each["id"] == "script-missing"
    ]
    assert missing == ["codex", "claude-code"]


@pytest.mark.parametrize("form", [None, "zip", "gztar"])
def test_anyones_plugin_is_checked_without_running_it(machine, form):
    handmade(machine, 'touch ~/ran; python3 "${PLUGIN_ROOT}/gone.py" 2>/dev/null')
    path = shutil.make_archive(machine.path("project/a"), form, machine.project, "p") if form else "p"
    before = machine.snapshot()
    findings = {found["id"]: found for found in machine.doctor("--plugin", path)}
    assert (findings["script-missing"]["status"], findings["windows-wrong-shell"]["status"]) == ("fail", "warn")
    assert os.path.join("~", "project", "") in findings["script-missing"]["message"]
    assert "2.3.4" in findings["plugin-version"]["message"]
    assert {found["host"] for found in findings.values()} == {"codex", None}
    assert machine.snapshot() == before
    assert not list((machine.root / "t").iterdir())


def test_manifests_that_are_absent_broken_or_at_odds(machine):
    def ids():
        return [found["id"] for found in findings_of_note(judged(machine.doctor("--plugin", "p")))]

    machine.path("project/p").mkdir()
    assert ids() == ["plugin-manifest-invalid"]
    handmade(machine, "echo {}")
    machine.write("project/p/.claude-plugin/plugin.json", "{")
    assert ids() == ["plugin-manifest-invalid"]
    machine.write("project/p/.claude-plugin/plugin.json", {"name": "theirs", "version": "1.0.0"})
    assert ids() == ["plugin-version"]


def test_sarif_points_into_the_repository(machine):
    handmade(machine, "python3 ${CLAUDE_PLUGIN_ROOT}/gone.py", ".claude-plugin")
    done = machine.tt("doctor", "--plugin", "../p", "--sarif", cwd=machine.path("project/docs"))
    log = json.loads(done.stdout)
    [run] = log["runs"]
    result = next(result for result in run["results"] if result["ruleId"] == "script-missing")
    place = result["locations"][0]["physicalLocation"]
    assert (done.returncode, log["version"], result["level"]) == (1, "2.1.0", "error")
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == ("p/hooks/hooks.json", 6)
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == "script-missing"
    assert str(machine.home) not in done.stdout + machine.tt("doctor", "--sarif").stdout


def tar_of(path, entries):
    """Each entry is a name, with a link's target or None for a file."""
    with tarfile.open(path, "w") as archive:
        for name, target in entries:
            info = tarfile.TarInfo(name)
            info.type, info.linkname = (tarfile.SYMTYPE, target) if target else (tarfile.REGTYPE, "")
            archive.addfile(info, io.BytesIO())
    return path


@pytest.fixture
def scratch(tmp_path):
    (folder := tmp_path / "around" / "scratch").mkdir(parents=True)
    yield folder
    assert os.listdir(folder.parent) == ["scratch"]


@pytest.mark.parametrize(
    "entries",
    [
        [("../out", None)],
        [("a\\..\\..\\out", None)],
        [("{around}/out", None)],
        pytest.param([("up", "..")], marks=needs_symlinks),
        pytest.param([("up", ".."), ("up/out", None)], marks=needs_symlinks),
        pytest.param([("up", ".."), ("up/out", "x")], marks=needs_symlinks),
        pytest.param([("a", "b/.."), ("b", ".")], marks=needs_symlinks),
        pytest.param([("loop", "loop"), ("loop/a", "x")], marks=needs_symlinks),
    ],
)
def test_an_archive_cannot_reach_outside_its_folder(tmp_path, scratch, entries):
    named = [(name.format(around=scratch.parent), target) for name, target in entries]
    with pytest.raises(TtError):
        unpack(tar_of(tmp_path / "a.tar", named), scratch)


@needs_symlinks
def test_a_link_within_an_archive_is_kept(tmp_path, scratch):
    unpack(tar_of(tmp_path / "a.tar", [("b/link", "../a"), ("a", None)]), scratch)
    assert (scratch / "b/link").is_file()


@pytest.mark.parametrize(
    "entries", [[("big", SIZE_LIMIT + 1)], [(f"{n}/", 0) for n in range(ENTRY_LIMIT + 1)]], ids=["size", "count"]
)
@pytest.mark.slow
def test_an_archive_past_the_limit_is_refused(tmp_path, scratch, entries):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, size in entries:
            archive.writestr(name, bytes(size))
    with pytest.raises(TtError, match="past the limit"):
        unpack(tmp_path / "a.zip", scratch)
    assert not os.listdir(scratch)


def test_a_small_tar_that_inflates_past_the_limit_is_refused(tmp_path, scratch):
    (tmp_path / "a.tgz").write_bytes(gzip.compress(bytes(SIZE_LIMIT + 1), 1))
    with pytest.raises(TtError, match="past the limit"):
        unpack(tmp_path / "a.tgz", scratch)


def test_a_file_that_is_no_archive_is_named_as_such(machine):
    done = machine.tt("doctor", "--plugin", "docs/a.md")
    assert (done.returncode, "not a zip, tar or tar.gz archive" in done.stderr) == (1, True)
