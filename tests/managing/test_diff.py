import shutil

import pytest

from tests.managing.support import change, changes, hooks
from tests.setups import (
    CLAUDE_SETTINGS,
    CODEX_HOOKS,
    group,
    handler,
    needs_symlinks,
    posix_only,
    statuses,
    uninstall,
)

PROJECT_SETTINGS = "project/.claude/settings.json"
GUARD = 'sh "$CLAUDE_PROJECT_DIR/tools/guard.sh"'


def on_stop(*handlers):
    return {"hooks": {"Stop": [group(each) for each in handlers]}}


def test_it_shows_what_is_new_changed_and_gone_until_that_is_accepted(machine):
    machine.write(CODEX_HOOKS, on_stop("same", "slower", "dropped"))
    assert "tt hooks accept" in hooks(machine, "diff", status=1)["error"]["hint"]
    change(machine, "accept")
    assert changes(machine, "--exit-code") == {}
    machine.write(CODEX_HOOKS, on_stop("added", handler("slower", timeout=9), {"command": "same", "type": "command"}))
    assert changes(machine, "--exit-code", status=1) == {"added": "new", "slower": "changed", "dropped": "gone"}
    assert statuses(machine.doctor(), "hook-changed") == ["warn"] * 3
    change(machine, "accept", "dropped", "added")
    assert changes(machine) == {"slower": "changed"}
    assert machine.git("status", "--porcelain").stdout == ""
    uninstall(machine, "--purge")
    assert not machine.data.exists()


@posix_only
def test_a_rewritten_or_deleted_script_counts_also_where_it_is_only_sourced(machine):
    script = machine.write("home/guard.sh", '. "$HOME/rules.sh"\n')
    rules = machine.write("home/rules.sh", "exit 2\n")
    machine.write(CODEX_HOOKS, on_stop('API_TOKEN=hunter2hunter2 sh "$HOME/guard.sh"'))
    change(machine, "accept")
    record = machine.path("data/accepted-hooks.json")
    assert "hunter2" not in record.read_text()
    assert record.stat().st_mode & 0o077 == 0
    rules.write_text("exit 0\n")
    assert hooks(machine, "diff")["hooks"][0]["scripts"] == [{"path": "~/rules.sh", "change": "changed"}]
    script.unlink()
    assert {"path": "~/guard.sh", "change": "gone"} in hooks(machine, "diff")["hooks"][0]["scripts"]


def test_another_folder_or_project_changes_nothing(machine):
    machine.write(CLAUDE_SETTINGS, on_stop("mine"))
    machine.write(PROJECT_SETTINGS, on_stop("ours"))
    change(machine, "accept")
    other = machine.write("home/other/.claude/settings.json", on_stop("theirs")).parents[1]
    assert changes(machine, cwd=other) == {"theirs": "new"}
    change(machine, "accept", cwd=other)
    assert changes(machine, cwd=machine.project / "docs") == {}
    machine.path(PROJECT_SETTINGS).unlink()
    assert changes(machine, cwd=machine.project / "docs") == {"ours": "gone"}


def test_a_damaged_record_is_no_pass(machine):
    change(machine, "accept")
    machine.write("data/accepted-hooks.json", "{}")
    assert "warn" in statuses(machine.doctor(), "hook-changed")
    hooks(machine, "diff", status=1)
    change(machine, "accept")
    assert changes(machine) == {}


@posix_only
def test_a_branch_is_compared_with_where_it_began(machine):
    machine.write(CLAUDE_SETTINGS, on_stop("mine"))
    machine.write("project/tools/guard.sh", "exit 2\n")
    machine.write(PROJECT_SETTINGS, on_stop(GUARD, "same"))
    machine.write("project/.codex/hooks.json", on_stop("dropped"))
    machine.write("project/.gitignore", "*.local.json\n")
    machine.commit("Add hooks")
    machine.git("branch", "work")
    machine.write(PROJECT_SETTINGS, on_stop(GUARD, "same", "later"))
    machine.commit("Go on")
    machine.git("checkout", "-q", "work")
    machine.write("project/.claude/settings.local.json", on_stop("private"))
    assert changes(machine, "--base", "main") == {}
    machine.write("project/tools/guard.sh", "exit 0\n")
    machine.write(PROJECT_SETTINGS, on_stop("added", GUARD, "same"))
    shutil.rmtree(machine.path("project/.codex"))
    machine.commit("Change hooks")
    expected = {"added": "new", "guard": "changed", "dropped": "gone"}
    assert changes(machine, "--base", "main", cwd=machine.project / "docs") == expected
    assert not machine.path("data/accepted-hooks.json").exists()


@needs_symlinks
def test_a_linked_folder_in_the_base_is_followed(machine):
    machine.write("project/agents/settings.json", on_stop("same", "dropped"))
    machine.path("project/.claude").symlink_to("agents", target_is_directory=True)
    machine.commit("Add hooks")
    machine.write("project/agents/settings.json", on_stop("same"))
    assert changes(machine, "--base", "HEAD") == {"dropped": "gone"}


@pytest.mark.parametrize("ref", ["absent", "--output=x"])
def test_an_unknown_base_is_an_error(machine, ref):
    assert ref in hooks(machine, "diff", f"--base={ref}", status=1)["error"]["message"]


def test_all_lists_what_a_clone_would_start_besides_hooks(machine):
    machine.write(PROJECT_SETTINGS, {"apiKeyHelper": "fetch-key", "statusLine": {"type": "command", "command": "bar"}})
    machine.write("project/.mcp.json", {"mcpServers": {"db": {"command": "npx", "args": ["db-server"]}}})
    found = {each["setting"]: each["command"] for each in hooks(machine, "--all")["commands"]}
    assert found == {"apiKeyHelper": "fetch-key", "statusLine": "bar", "mcpServers": "npx db-server"}
    assert "npx db-server" in machine.tt("hooks", "--all").stdout
    assert "db-server" not in machine.tt("hooks").stdout
