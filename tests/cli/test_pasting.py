"""What tt prints means what the real thing means."""

import json

import pytest

from tests.lab.machine import AWKWARD_USER
from tests.setups import CLAUDE_SETTINGS, group, handler, posix_only

pytestmark = posix_only


@pytest.mark.parametrize("user", ["user", AWKWARD_USER])
def test_advice_works_when_pasted(make_machine, user):
    machine = make_machine(user)
    machine.write("home/My Hooks/a.sh", "#!/bin/sh\n")
    machine.write(CLAUDE_SETTINGS, {"hooks": {"Stop": [group('"$HOME/My Hooks/a.sh"')]}})
    [in_json] = [found["fix"]["command"] for found in machine.doctor("--only", "script-not-executable")]
    assert f"  $ {in_json}\n" in machine.tt("doctor").stdout
    machine.sh(in_json)
    assert not machine.doctor("--only", "script-not-executable")


def test_a_working_hook_and_its_broken_twin_print_differently(machine):
    script = machine.home / "a.js"
    hooks = [f'node "{script}"', 'node "~/a.js"', handler("node", args=[str(script)]), handler("node", args=["~/a.js"])]
    machine.write(CLAUDE_SETTINGS, {"hooks": {"Stop": [group(*hooks)]}})
    expected = [f'node "{script}"', 'node "~/a.js"', "node ~/a.js", "node '~/a.js'"]
    assert [hook["command"] for hook in json.loads(machine.tt("hooks", "--json").stdout)["hooks"]] == expected
    assert [line.split("  ")[-1].strip() for line in machine.tt("hooks", "-v").stdout.splitlines()[2:6]] == expected


def test_a_diff_shows_what_will_be_written(machine):
    shown = machine.tt("install", "--host", "codex", "--dry-run").stdout
    changes = json.loads(machine.tt("install", "--host", "codex", "--dry-run", "--json").stdout)["changes"]
    machine.tt("install", "--host", "codex", "--yes")
    lines = [line for line in machine.path("home/.codex/hooks.json").read_text().splitlines() if "tt_hook" in line]
    assert lines
    assert all(line in shown and any(line in change["diff"] for change in changes) for line in lines)
