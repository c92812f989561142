"""What the written commands answer when a script denies, or cannot be read."""

import json
import os

import pytest

from tests.declared.support import CLAUDE_FILE, GUARD, groups, install_declared
from tests.lab import CHECKOUT
from tests.setups import posix_only

pytestmark = posix_only

SCRIPTS = {
    "py": "import sys; print({out!r}); print({err!r}, file=sys.stderr); sys.exit(2)",
    "js": "console.log({out!r}); console.error({err!r}); process.exitCode = 2",
    "sh": "echo {out!r}; echo {err!r} >&2; exit 2",
}


def answers(machine, suffix, script, mode=0o644):
    """Claude Code's command, then Copilot CLI's."""
    machine.write(f"project/own.{suffix}", script, mode)
    install_declared(machine, {**GUARD, "script": f"own.{suffix}"})
    handler = groups(machine, CLAUDE_FILE)[0]["hooks"][0]
    words = [word.replace("${CLAUDE_PROJECT_DIR}", str(machine.project)) for word in handler.get("args", ())]
    claudes = (handler["command"], *words) if words else ("sh", "-c", handler["command"])
    variables = {"CLAUDE_PROJECT_DIR": machine.project}
    return [machine.run(*argv, env=variables) for argv in (claudes, ("bash", "-c", handler["bash"]))]


@pytest.mark.parametrize("suffix", SCRIPTS)
@pytest.mark.parametrize(("out", "err", "reason"), [("{debug: 1}", "Not here.", "Not here."), ("", "", "Denied by")])
def test_a_denial_always_carries_a_reason_as_json(machine, suffix, out, err, reason):
    for done in answers(machine, suffix, SCRIPTS[suffix].format(out=out, err=err)):
        answer = json.loads(done.stdout)
        assert done.returncode == 2
        assert answer.get("hookSpecificOutput", answer)["permissionDecisionReason"].startswith(reason)


@pytest.mark.skipif(hasattr(os, "geteuid") and os.geteuid() == 0, reason="root reads every file")
@pytest.mark.every_python
def test_a_script_that_cannot_be_read_blocks_nobody(machine):
    assert [done.returncode for done in answers(machine, "py", "", mode=0)] == [0, 0]


PATCH = "*** Begin Patch\n*** Update File: a\n*** Move to: sub/../.env\n*** End Patch\n"


@pytest.mark.parametrize(
    ("tool", "given", "status"),
    [
        ("Write", {"file_path": "/p/.env"}, 2),
        ("Edit", {"path": "/p/.env"}, 2),
        ("replace", {"file_path": ".env"}, 2),
        ("apply_patch", {"command": PATCH}, 2),
        ("Edit", PATCH, 2),
        ("Write", {"file_path": "/p/a.md", "content": PATCH}, 0),
        ("mcp__docs__get", {"path": ".env"}, 0),
    ],
)
def test_the_examples_recipe_reads_every_hosts_edit(machine, tool, given, status):
    payload = json.dumps({"cwd": "/p", "tool_name": tool, "tool_input": given})
    guard = CHECKOUT / "examples/team-hooks/hooks/protect_env.py"
    assert machine.run(machine.tt_argv[0], "-B", guard, stdin=payload).returncode == status
