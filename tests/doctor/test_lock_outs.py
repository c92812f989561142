"""--fix always offers a way out of a lock-out, and never takes it unasked for a guard that fails closed."""

import json
import shlex

import pytest

from tests.cli.test_output import on_a_terminal
from tests.setups import CLAUDE_SETTINGS, CODEX_HOOKS, group, handler, posix_only, trust_everything

pytestmark = posix_only
FAILS_CLOSED = {"hooks": {"UserPromptSubmit": [group("sh /gone/gate.sh || exit 2")]}}


def lock_outs(findings):
    return [found for found in findings if found["impact"] == "lock-out"]


@pytest.mark.parametrize("file", [CLAUDE_SETTINGS, CODEX_HOOKS])
def test_a_guess_at_the_new_name_does_not_keep_the_user_locked_out(machine, file):
    machine.require("python3")
    machine.write("home/hooks/gate2.py", "")
    machine.write(file, {"hooks": {"UserPromptSubmit": [group("python3 ~/hooks/gate.py")]}})
    if file == CODEX_HOOKS:
        trust_everything(machine)
    report = json.loads(machine.tt("doctor", "--fix", "--yes", "--json").stdout)
    assert not lock_outs(report["findings"])
    assert "tt hooks on gate" in report["notes"][-1]
    machine.tt("hooks", "on", "gate", "--yes")
    assert lock_outs(machine.doctor())


@pytest.mark.parametrize(
    ("file", "hook"),
    [
        (CLAUDE_SETTINGS, "sh /gone/gate.sh || exit 2"),
        (CLAUDE_SETTINGS, """sh /gone/gate.sh || echo '{"decision": "block", "reason": "no gate"}'"""),
        ("project/.claude/settings.json", "sh -c 'if'"),
        ("home/.claude/skills/x/hooks/hooks.json", handler("/gone/gate.sh", onFailure="block")),
    ],
)
def test_yes_keeps_such_a_hook_and_prints_a_command_that_works(machine, file, hook):
    machine.write("home/.claude/skills/x/.claude-plugin/plugin.json", {"name": "x"})
    machine.write(file, {"hooks": {"UserPromptSubmit": [group(hook)]}})
    machine.git("add", ".")
    machine.trust_project("claude")
    report = json.loads(machine.tt("doctor", "--fix", "--yes", "--json").stdout)
    [found] = lock_outs(report["findings"])
    command = found["way_out"]["command"]
    assert (report["changes"], command in report["notes"][-1]) == ([], True)
    assert machine.tt(*shlex.split(command)[1:], "--yes").returncode == 0
    assert not lock_outs(machine.doctor())


@pytest.mark.parametrize(("typed", "stays"), [("n\n", True), ("y\n", False)])
def test_a_terminal_is_asked_about_a_guard_that_fails_closed(machine, typed, stays):
    machine.write(CLAUDE_SETTINGS, FAILS_CLOSED)
    shown = on_a_terminal(machine, "doctor", "--fix", typed=typed)
    assert shown.index("written to fail closed") < shown.index("Switch it off all the same?")
    assert ("gate.sh" in machine.path(CLAUDE_SETTINGS).read_text()) == stays
