"""Measures what rules cost the installed hooks and tt stats, in CPU time.

    python benchmarks/rules.py [--rounds N] [--events N]

Exits with 1 if a target is missed. Needs git and bash.
"""

import argparse
import json
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import replace

from hook import CODEX, MOST_TIMES_THE_FLOOR, hook_calls
from timing import Call, User, medians, scratch_user

from tt_hooks.activity.journals import read_events
from tt_hooks.runtime import journal
from tt_hooks.runtime.jsontext import Fields
from tt_hooks.runtime.project import find_project

_HOOKS = '[[hook]]\nname = "check"\nevent = "Stop"\nrun = "scripts/check.sh"\n' * 5
_RULE = '[[rule]]\nname = "{}"\nwhen_edited = ["src/**"]\nread_first = {}\nthen_run = {}\n'
_RULES = "".join(_RULE.format(name, ["docs/a.md"], ["pytest"]) for name in "abc")
_SLOW_GLOBS = [f"**/{'*?' * 40}{'{a,b,c}' * 4}"] * 8
_ORDINARY = {
    "No tt.toml": "",
    "Hooks, and no rules": _HOOKS,
    "Three rules": _HOOKS + _RULES,
}
_HOSTILE = {
    "50 rules of slow globs": "".join(_RULE.format(n, _SLOW_GLOBS, ["pytest"] * 15) for n in range(50)),
    "64 KiB of values": _RULE.format("a", ["docs/a.md"], ["pytest"]) + f"x = [{'1,' * 32_000}]",
    "100 MB": _RULE.format("a", ["docs/a.md"], ["pytest"]) * 1_200_000,
}
_TESTS = "Codex running pytest"
_MOST_WITHOUT_RULES = 1.03
_MOST_HOSTILE_SECONDS = 0.3
_MOST_TIMES_THE_DOCTOR = 3
_TURNS_PER_SESSION = 20
_TURN: list[Fields] = [
    {"kind": "prompt"},
    *[{"kind": "read", "path": "docs/a.md", "read_for": ["a", "b", "c"]}] * 4,
    *[{"kind": "edit", "path": "src/a.py", "needs_read": ["a", "b", "c"], "needs_run": ["a", "b", "c"]}] * 3,
    {"kind": "command", "outcome": "pass", "passed_for": ["a"], "unknown_for": ["b"]},
    {"kind": "stop"},
]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument("--events", type=int, default=1_000_000)
    options = parser.parse_args()
    return int(not all([_hooks(options.rounds), _stats(options.events)]))


def _calls(user: User, text: str) -> dict[str, Call]:
    user.tt("install", "--yes").run()
    if text:
        (user.project / "tt.toml").write_text(text)
    calls = hook_calls(user, user.home / ".claude/skills/tt/hooks/hooks.json", user.home / ".codex/hooks.json", {})
    return calls | {_TESTS: replace(calls[CODEX], stdin=calls[CODEX].stdin.replace(b"cat docs/a.md", b"uv run pytest"))}


def _hooks(rounds: int) -> bool:
    with ExitStack() as cleanup:
        users = {setting: cleanup.enter_context(scratch_user()) for setting in _ORDINARY | _HOSTILE}
        calls = {setting: _calls(users[setting], text) for setting, text in (_ORDINARY | _HOSTILE).items()}
        cases = list(calls["No tt.toml"])
        first = calls["No tt.toml"][cases[0]]
        floor = {"floor": Call(first.user, [first.argv[0], "-I", "-S", "-c", "pass"])}
        seconds = {}
        for settings, times in ((_HOSTILE, 3), (_ORDINARY, rounds)):
            chosen = {f"{setting} {case}": calls[setting][case] for setting in settings for case in cases}
            seconds |= medians(chosen | floor, times, in_cpu_time=True)
        ruled = users["Three rules"]
        if not any("passed_for" in event for event in read_events(ruled.data, find_project(str(ruled.project)))):
            sys.exit("The hook applied no rule.")
    print(f"Multiples of Python's start ({seconds['floor'] * 1000:.1f} ms)\n")
    print(f"| tt.toml | {' | '.join(cases)} | Target |\n|---|--:|--:|--:|---|")
    all_met = True
    for setting in calls:
        costs = {case: seconds[f"{setting} {case}"] for case in cases}
        if setting in _HOSTILE:
            limits = dict.fromkeys(cases, _MOST_HOSTILE_SECONDS)
        elif setting == "Three rules":
            limits = {
                case: seconds["floor"] * MOST_TIMES_THE_FLOOR.get(case, MOST_TIMES_THE_FLOOR[CODEX]) for case in cases
            }
        else:
            limits = {case: seconds[f"No tt.toml {case}"] * _MOST_WITHOUT_RULES for case in cases}
        met = all(costs[case] <= limits[case] for case in cases)
        all_met &= met
        cells = " | ".join(f"{cost / seconds['floor']:.2f}" for cost in costs.values())
        print(f"| {setting} | {cells} | {'met' if met else 'missed'} |")
    return all_met


def _stats(events: int) -> bool:
    with scratch_user() as user:
        _calls(user, _RULES)
        key, sessions = find_project(str(user.project)).key, events // (len(_TURN) * _TURNS_PER_SESSION)
        for session in range(sessions):
            journal.append(str(user.data), key, "codex", f"old-{session}", _TURN * _TURNS_PER_SESSION)
        stats = user.tt("stats", "--json")
        answer = json.loads(subprocess.check_output(stats.argv, cwd=user.project, env=user.variables))
        if answer["rules"][0]["kept"] != sessions * _TURNS_PER_SESSION:
            sys.exit("tt stats did not judge every turn.")
        seconds = medians({"stats": stats, "doctor": user.tt("doctor", "--host", "claude")}, 3, in_cpu_time=True)
    ratio = seconds["stats"] / seconds["doctor"]
    print(f"\ntt stats on {events:,} events: {seconds['stats']:.2f} s, {ratio:.2f}x the doctor")
    return ratio <= _MOST_TIMES_THE_DOCTOR


if __name__ == "__main__":
    sys.exit(main())
