"""A sound install passes every step, and each kind of fault fails the right step with its cause."""

import shutil

import pytest

from tests.lab import HOSTS, NEWEST
from tests.smoke.support import ALL_OK, HOOK_FILES, STEPS, hook_for, install_beside, install_for, row_statuses, smoke

ALL_FAIL = dict.fromkeys(STEPS, "fail")
BLOCK = "print(json.dumps({'decision': 'block', 'reason': 'NOT-TODAY'}))"
DENY = (
    "print(json.dumps({'hookSpecificOutput': {'hookEventName': 'PreToolUse',"
    " 'permissionDecision': 'deny', 'permissionDecisionReason': 'NOT-TODAY'}}))"
)

each_host = pytest.mark.parametrize("host", HOSTS)


@pytest.mark.real_host
def test_both_hosts_pass_under_an_awkward_name(make_machine):
    machine = make_machine(user="Jiří O'B & co (x86)", hosts=NEWEST)
    temporary = machine.write("home/a.b & c/keep", "").parent
    machine.env.update(TMPDIR=temporary, TEMP=temporary, TMP=temporary)
    assert machine.tt("install", "--yes", "--trust").returncode == 0
    done = machine.tt("smoke", "--yes", "--ascii")
    lines = done.stdout.splitlines()
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Your other hooks will run too" in lines[0]
    assert [line.split()[1] for line in lines if line.startswith("  + ")] == STEPS * 2
    assert lines[-1] == "10 steps passed."


@each_host
def test_a_host_folder_that_was_moved_is_used(real, host):
    real.env.update(CODEX_HOME=real.home / "x", CLAUDE_CONFIG_DIR=real.home / "y")
    install_for(real, host)
    assert row_statuses(smoke(real, host, env={"CODEX_HOME": "../x", "CLAUDE_CONFIG_DIR": "../y"})) == ALL_OK


@each_host
def test_without_an_install_every_step_fails(real, host):
    rows = smoke(real, host)
    assert row_statuses(rows) == ALL_FAIL
    assert rows["read"]["fix"]["command"] == "tt install"


def test_trust_is_not_bypassed(any_real):
    any_real.write(HOOK_FILES["codex"], hook_for(any_real, "SessionStart", "(pathlib.Path.home() / 'fired').touch()"))
    install_for(any_real, "codex", trust=False)
    rows = smoke(any_real, "codex")
    assert row_statuses(rows) == ALL_FAIL
    assert "review" in rows["stop"]["message"]
    assert rows["stop"]["file"].endswith("hooks.json")
    assert not any_real.path("home/fired").exists()


@pytest.mark.parametrize(
    ("variables", "settings", "cause"),
    [
        ({}, {"disableAllHooks": True}, "disableAllHooks"),
        ({"CLAUDE_CODE_SIMPLE": "1"}, {}, "CLAUDE_CODE_SIMPLE"),
    ],
)
def test_a_switch_that_silences_hooks_is_named(real, variables, settings, cause):
    install_for(real, "claude")
    real.write(HOOK_FILES["claude"], settings)
    row = smoke(real, "claude", env=variables)["prompt"]
    assert row["status"] == "fail"
    assert cause in row["message"]


@each_host
def test_a_missing_runtime_fails_without_blocking(real, host):
    install_for(real, host)
    shutil.rmtree(real.data / "runtime")
    rows = smoke(real, host)
    assert row_statuses(rows) == ALL_FAIL
    assert all(row["message"].startswith("Not recorded") for row in rows.values())


@each_host
def test_a_blocked_prompt_names_the_hook(any_real, host):
    install_beside(any_real, host, hook_for(any_real, "UserPromptSubmit", BLOCK))
    rows = smoke(any_real, host)
    assert list(row_statuses(rows).values()) == ["ok", "fail", "skip", "skip", "skip"]
    assert rows["prompt"]["message"].startswith("The prompt was blocked")
    [suspect] = rows["prompt"]["hooks"]
    assert suspect.endswith("UserPromptSubmit.py")


@each_host
def test_a_denied_edit_fails_that_step_alone(any_real, host):
    install_beside(any_real, host, hook_for(any_real, "PreToolUse", DENY, matcher="Edit"))
    rows = smoke(any_real, host)
    assert row_statuses(rows) == ALL_OK | {"edit": "fail"}
    assert "NOT-TODAY" in rows["edit"]["message"]


@each_host
def test_only_hooks_whose_matcher_took_the_call_are_suspects(real, host):
    hooks = hook_for(real, "PreToolUse", DENY, matcher="Edit")
    bystander = {"type": "command", "command": "echo bystander"}
    hooks["hooks"]["PreToolUse"].append({"matcher": "Read|Bash", "hooks": [bystander]})
    install_beside(real, host, hooks)
    [suspect] = smoke(real, host)["edit"]["hooks"]
    assert suspect.endswith("PreToolUse.py")


def test_output_that_a_hook_keeps_from_the_model_counts_as_blocked(real):
    install_beside(real, "codex", hook_for(real, "PostToolUse", BLOCK))
    assert row_statuses(smoke(real, "codex")) == ALL_OK | {"read": "fail", "edit": "fail"}


@each_host
def test_a_stop_hook_that_loops_fails(any_real, host):
    install_beside(any_real, host, hook_for(any_real, "Stop", BLOCK))
    rows = smoke(any_real, host)
    assert row_statuses(rows) == ALL_OK | {"stop": "fail"}
    assert "again and again" in rows["stop"]["message"]


@each_host
def test_a_stop_hook_that_asks_once_is_a_warning(real, host):
    install_beside(real, host, hook_for(real, "Stop", f"if not json.load(sys.stdin)['stop_hook_active']: {BLOCK}"))
    assert row_statuses(smoke(real, host)) == ALL_OK | {"stop": "warn"}


def test_hooks_that_ask_the_model_do_not_use_up_the_script(any_real):
    judges = [{"type": kind, "prompt": "Is this fine?"} for kind in ("prompt", "agent")]
    install_beside(any_real, "claude", {"hooks": {"PreToolUse": [{"hooks": judges}], "Stop": [{"hooks": judges}]}})
    assert row_statuses(smoke(any_real, "claude")) == ALL_OK


def test_a_default_agent_without_the_tools_is_set_aside(any_real):
    any_real.write("home/.claude/agents/finder.md", "---\nname: finder\ndescription: Finds\ntools: Grep\n---\nFind.")
    install_beside(any_real, "claude", {"agent": "finder"})
    assert row_statuses(smoke(any_real, "claude")) == ALL_OK


def test_a_kind_that_is_not_captured_is_not_checked(real):
    real.env["TT_HOME"] = real.home / "tt"
    install_for(real, "codex")
    real.write("home/tt/config.toml", "[capture]\nread = false\n")
    assert row_statuses(smoke(real, "codex")) == ALL_OK | {"read": "skip"}


def test_a_host_that_will_not_start_is_quoted(real):
    install_for(real, "codex")
    config = real.path("home/.codex/config.toml")
    config.write_bytes(b"model_reasoning_summary = 7\n" + config.read_bytes())
    rows = smoke(real, "codex")
    assert list(row_statuses(rows).values()) == ["fail", "skip", "skip", "skip", "skip"]
    assert "config.toml" in rows["session-start"]["message"]


@pytest.mark.parametrize(("host", "file"), [("codex", ".codex/config.toml"), ("claude", ".claude/settings.json")])
def test_settings_that_cannot_be_read_keep_the_host_from_being_started(machine, host, file):
    machine.fake_host(host, NEWEST[host])
    machine.write(f"home/{file}", "{\n,")
    row = smoke(machine, host)["session-start"]
    assert row["status"] == "fail"
    assert row["message"].startswith("Not played")
    assert row["file"].replace("\\", "/") == f"~/{file}"
