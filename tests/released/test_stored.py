"""What the release left on a user's machine opens whole, upgrades in place and uninstalls cleanly."""

import json

import pytest

from tests.released import stored, use

RELEASED = use.recorded("stored")

pytestmark = use.linux_only


@pytest.fixture
def user(machine):
    use.prepare(machine)
    machine.before = _outside_tt(machine)
    stored.lay_out(machine, RELEASED["files"])
    return machine


def _outside_tt(machine):
    left_out = (".local", "project/.git/", "project/.tt")
    return {name: state for name, state in machine.snapshot().items() if not name.startswith(left_out)}


def _succeed(machine, line):
    output = use.run(machine, line)
    assert output["ok"], output
    return output


def test_the_history_opens_whole(user):
    events = use.run(user, "events")
    assert len(events) == len(RELEASED["events"])
    for released, today in zip(RELEASED["events"], events, strict=True):
        assert released.items() <= today.items()
    stats = use.run(user, "stats")
    assert (stats["events"], stats["capture"]["search"]["status"]) == (len(events), "capture-disabled")
    assert _succeed(user, "import --yes")["imported"] == 0


def test_notes_and_the_delivery_log_open_whole(user):
    notes = use.run(user, "ask cents tabs")["notes"]
    assert {note["title"]: note["body"] for note in notes} == {
        "Cents": "Money is integer cents.",
        "Tabs": "I like tabs.",
    }
    status = use.run(user, "statusline", json.dumps({"session_id": "claude-one", "cwd": str(user.project)}))
    assert status["notes"] == 2
    assert status["saved_tokens"] > 0


def test_an_upgrade_keeps_codex_s_trust_the_notes_and_what_sessions_were_given(user):
    codex = {name: user.path(name).read_bytes() for name in ("home/.codex/hooks.json", "home/.codex/config.toml")}
    _succeed(user, "install --yes")
    assert {name: user.path(name).read_bytes() for name in codex} == codex
    findings = {(found["id"], found["host"]): found["status"] for found in user.doctor()}
    assert findings["trust", "codex"] == findings["learnings", "codex"] == findings["learnings", "claude-code"] == "ok"
    assert not {"tt-config", "declaration-invalid", "learning-invalid", "check-crashed"} & {id for id, _ in findings}
    read = {"tool_name": "Bash", "tool_input": {"command": "cat docs/a.md"}}
    for host in use.HOSTS:
        assert "I like tabs." in use.fire(user, host, "SessionStart", "new", source="startup")
        assert "Money is integer cents." in use.fire(user, host, "PostToolUse", "new", **read)
        assert use.fire(user, host, "PostToolUse", "one", **read) == ""


def test_the_project_s_hooks_are_still_in_step(user):
    _succeed(user, "install --project --check")


@pytest.mark.parametrize("upgrade", [False, True], ids=["as-released", "upgraded"])
def test_uninstalling_gives_back_the_same_bytes(user, upgrade):
    if upgrade:
        for line in ("install --yes", "install --project --yes", "init --yes"):
            _succeed(user, line)
    for line in ("uninstall --project --yes", "init --undo --yes", "uninstall --yes --purge"):
        _succeed(user, line)
    assert _outside_tt(user) == user.before
    [kept] = [
        path for path in user.data.rglob("*") if not path.is_dir() and path.name not in ("install.lock", "owner.json")
    ]
    assert "I like tabs." in kept.read_text()
