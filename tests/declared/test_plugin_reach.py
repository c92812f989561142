"""`tt doctor --plugin` is not green about what it did not check, or what only the author's machine has."""

import shutil

import pytest

from tests.declared.support import GUARD, declare, findings_of_note, link, succeeds


def plugin(machine, folder, script="${CLAUDE_PLUGIN_ROOT}/a.py"):
    handler = {"type": "command", "command": shutil.which("python3") or "python", "args": [script]}
    machine.write(f"project/{folder}/.claude-plugin/plugin.json", {"name": "theirs", "version": "1.0.0"})
    machine.write(f"project/{folder}/hooks/hooks.json", {"hooks": {"Stop": [{"hooks": [handler]}]}})
    machine.write(f"project/{folder}/a.py", "")


def said(machine, path, id):
    return [found for found in findings_of_note(machine.doctor("--plugin", path)) if found["id"] == id]


@pytest.mark.parametrize("is_packed", [False, True])
def test_several_plugins_are_named_and_none_vouches_for_the_rest(machine, is_packed):
    plugin(machine, "market/a")
    plugin(machine, "market/b")
    folder = machine.path("project/market")
    [found] = said(
        machine, shutil.make_archive(folder, "zip", folder) if is_packed else folder, "plugin-manifest-invalid"
    )
    assert found["fix"]["text"].endswith(": a, b.")


def test_the_only_plugin_in_an_archive_is_found(machine):
    plugin(machine, "market/main/plugins/a")
    folder = machine.path("project/market")
    assert "routes" in [found["id"] for found in machine.doctor("--plugin", shutil.make_archive(folder, "zip", folder))]


@pytest.mark.parametrize(
    ("script", "count"), [("${CLAUDE_PLUGIN_ROOT}/../b.py", 1), ("PROJECT/b.py", 1), ("${CLAUDE_PLUGIN_ROOT}/a.py", 0)]
)
@pytest.mark.parametrize("is_tracked", [False, True])
def test_a_script_outside_the_plugin_is_reported_once(machine, script, count, is_tracked):
    plugin(machine, "p", script.replace("PROJECT", str(machine.project)))
    machine.write("project/b.py", "")
    if is_tracked:
        machine.git("add", ".")
    assert len(said(machine, "p", "path-not-portable")) == count


def test_a_file_from_the_arguments_that_is_gone_is_reported(machine):
    machine.write("project/it's a.toml", "")
    declare(machine, {**GUARD, "args": ["{here}/it's a.toml"]})
    succeeds(machine.tt("build", "--out", "out"))
    assert said(machine, "out", "script-missing") == []
    machine.path("project/out/it's a.toml").unlink()
    assert [found["host"] for found in said(machine, "out", "script-missing")] == ["codex", "claude-code"]


def test_a_loop_of_links_is_no_plugin(machine):
    link(machine, "loop", "loop")
    done = machine.tt("doctor", "--plugin", "loop")
    assert (done.returncode, "no such folder" in done.stderr) == (1, True)
