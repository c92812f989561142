import subprocess
import sys

import pytest

from tests.hosts.modelling import findings_of, fired, marker, subject_of
from tests.setups import CLAUDE_SETTINGS, CODEX_HOOKS, group, handler, posix_only
from tt_hooks.findings import Status
from tt_hooks.hosts.fake_model import Shell, Write

FILES = {"codex": CODEX_HOOKS, "claude": CLAUDE_SETTINGS}
DEAD_ON_BOTH = [
    "bash",
    "^bash$",
    "(edit|write)",
    "Bash(git commit*)",
    "Bash(cat:*)",
    "MultiEdit",
    "Bash Edit",
    "mcp__github",
]
DEAD_ON_BOTH += ['tool == "Bash"', r".*\.py$", "Write(*.ts)", "(Bash", "**"]
DEAD = {"codex": [*DEAD_ON_BOTH, "Bash, Edit", "Bash | Edit", "Read", "exec_command", "(?=Bash)"]}
DEAD["codex"] += ["mcp__my-docs__.*"]
DEAD["claude"] = [*DEAD_ON_BOTH, "apply_patch", "(?i)bash", "mcp__my-server"]
LIVE_ON_BOTH = ["", "*", "Bash", "Edit|Write|MultiEdit", "^(Bash|shell)$", "[Bb]ash", "Bash(.*)", "Bash|bash", "Bash ?"]
LIVE = {
    "codex": [*LIVE_ON_BOTH, "(?i)bash", "Read|Bash", "Bas|a-b"],
    "claude": [*LIVE_ON_BOTH, "Bash, Edit", "^(?!Read)"],
}
UNKNOWN = ["NewTool", "mcp__github__.*", "mcp__github__*", "mcp__a__b", ".*write.*"]


def verdicts(machine, host, event, *groups):
    machine.write(FILES[host], {"hooks": {event: groups}})
    found = [found for found in findings_of(machine, host) if found.id.startswith("matcher-")]
    return {finding.keys[2]: finding.status for finding in found}


@pytest.mark.parametrize("host", FILES)
def test_only_dead_matchers_are_named(machine, host):
    groups = [group(f"echo {n}", matcher=matcher) for n, matcher in enumerate(DEAD[host] + LIVE[host] + UNKNOWN)]
    assert verdicts(machine, host, "PreToolUse", *groups) == dict.fromkeys(range(len(DEAD[host])), Status.FAIL)


@posix_only
@pytest.mark.parametrize("host", FILES)
def test_the_real_host_fires_what_the_model_matches(any_real, host):
    matchers = dict(enumerate(DEAD[host] + LIVE[host]))
    groups = [group(marker(number), matcher=matcher) for number, matcher in matchers.items()]
    any_real.write(FILES[host], {"hooks": {"PreToolUse": groups}})
    any_real.trust_codex_hooks()
    any_real.turn(host, [Shell("echo hi"), Write("b.txt", "b\n")])
    rules, tools = subject_of(any_real, host).host.matchers, ["Bash", "apply_patch" if host == "codex" else "Write"]
    ours = {m for m in matchers.values() if not rules.refusal(m) and any(rules.matches(m, tool) for tool in tools)}
    assert {matchers[int(number)] for number in fired(any_real)} == ours
    assert ours.isdisjoint(DEAD[host])


@pytest.mark.parametrize("host", FILES)
def test_closed_events_and_half_dead_lists(machine, host):
    groups = [group("true", matcher=matcher) for matcher in ("Bash", "startup|Resume", "startup|resume|future")]
    assert verdicts(machine, host, "SessionStart", *groups) == {0: Status.FAIL, 1: Status.WARN}
    assert verdicts(machine, host, "Stop", *groups) == {}


def test_conditions_that_cannot_hold(machine):
    conditions = ["Bash|Edit", "Bash(a *) || Bash(b *)", "bash(git *)", "Edit(*.py)", "Bash(git *)", "Bash", ""]
    groups = [group(handler("true", **{"if": condition}), matcher="Bash") for condition in conditions]
    assert list(verdicts(machine, "claude", "PreToolUse", *groups)) == [0, 1, 2, 3]
    assert list(verdicts(machine, "claude", "Stop", groups[4])) == [0]


def test_everyday_matchers_need_no_regex_engine():
    script = """
import sys
from tt_hooks.hosts.codex.rules import MATCHERS
assert MATCHERS.matches("^(Bash|mcp__.*)$", "Bash")
assert "pydantic_core" not in sys.modules
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
