import json
import re

import pytest

from tests.setups import CLAUDE_SETTINGS, CODEX_CONFIG, CODEX_HOOKS, group, posix_only

pytestmark = posix_only

FILES = {"codex": "project/.codex/hooks.json", "claude-code": "project/.claude/settings.json"}
SOUND = {"hooks": {"Stop": [group("true")]}}
BROKEN = {"hooks": {"Stop": [group("./gone.sh")]}}


def test_a_sound_project_is_silent_whatever_the_machine_holds(machine):
    for file in FILES.values():
        machine.write(file, SOUND)
    machine.write(CLAUDE_SETTINGS, {"disableAllHooks": True, **BROKEN})
    machine.write(CODEX_HOOKS, BROKEN)
    machine.write(CODEX_CONFIG, "not toml [")
    machine.write("config/config.toml", "not toml [")
    machine.write("project/.claude/settings.local.json", BROKEN)
    machine.fake_host("claude", "1.0.0")
    before = machine.snapshot()
    done = machine.tt("doctor", "--project", "--strict", "--json", env={"CLAUDE_CODE_SIMPLE": "1"})
    assert (done.returncode, json.loads(done.stdout)["findings"]) == (0, [])
    assert machine.snapshot() == before


@pytest.mark.parametrize("host", FILES)
def test_a_broken_project_fails_from_a_subfolder_with_no_host(machine, host):
    machine.write(FILES[host], BROKEN)
    for folder in (".codex", ".claude"):
        (machine.home / folder).rmdir()
    done = machine.tt("doctor", "--project", "--sarif", cwd=machine.project / "docs")
    (result,) = [each for each in json.loads(done.stdout)["runs"][0]["results"] if each["level"] == "error"]
    assert (done.returncode, result["ruleId"], result["properties"]["host"]) == (1, "script-missing", host)
    assert f"project/{result['locations'][0]['physicalLocation']['artifactLocation']['uri']}" == FILES[host]


def test_a_worktree_is_judged_by_its_own_files(machine):
    machine.write(FILES["codex"], SOUND)
    machine.commit("Add hooks")
    machine.git("worktree", "add", "-q", machine.home / "branch")
    machine.write("home/branch/.codex/hooks.json", BROKEN)
    assert machine.tt("doctor", "--project", cwd=machine.home / "branch").returncode == 1


def test_strict_fails_on_declared_hooks_that_were_never_written(machine):
    machine.write("project/tt.toml", '[[hook]]\nname = "hello"\nevent = "Stop"\nrun = ["git", "status"]\n')
    assert {found["id"] for found in machine.doctor("--project")} == {"declaration-out-of-step"}
    assert [machine.tt("doctor", "--project", *flags).returncode for flags in ([], ["--strict"])] == [0, 1]


def test_a_project_without_hooks_is_not_called_checked(machine):
    assert [found["status"] for found in machine.doctor("--project")] == ["skip"]


def test_markdown_keeps_a_repositorys_text_inside_code_spans(machine):
    event = "`` <img src=x> [a](https://example.invalid) @team\n# title"
    machine.write(FILES["claude-code"], {"hooks": {event: [group("true")]}})
    done = machine.tt("doctor", "--project", "--markdown", "--strict")
    assert done.returncode == 1
    assert "<img src=x>" in done.stdout
    outside = re.sub(r"(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)", "", done.stdout)
    assert not re.search(r"<img|example|@team|# title|`", outside)


def test_the_projects_status_line_is_checked_and_the_users_is_not(machine):
    for file, script in ((CLAUDE_SETTINGS, "/gone/mine.sh"), (FILES["claude-code"], "/gone/ours.sh")):
        machine.write(file, {"statusLine": {"type": "command", "command": script}})
    assert [found["hook"] for found in machine.doctor("--project")] == ["/gone/ours.sh"]
