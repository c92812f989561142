"""Times the hooks, and weighs them, beside a huge ~/.claude.json and in repositories whose notes are made to be slow.

    python benchmarks/worst_case.py [--rounds N]

Exits with 1 if a target is missed. Needs git and bash.
"""

import argparse
import json
import os
import platform
import random
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from hook import CLAUDE, CODEX, hook_calls
from timing import Call, User, scratch_user

from tt_hooks.activity.journals import recent_failures
from tt_hooks.runtime import note_folders

PROMPT, ASKING = "Prompt", "Shell call of tt ask"
MOST_TIMES_THE_FLOOR = {CLAUDE: 2.0, CODEX: 2.0, ASKING: 2.0, PROMPT: 4.0}
MOST_FOR_A_FULL_SEARCH = 4.0
MOST_HOOK_MB = 40
MOST_COMMAND_SECONDS, MOST_COMMAND_MB = 30, 400

_STATE_BYTES = 50_000_000
_TITLE = "Stripe webhooks need the raw body"
# A child's peak memory starts at its parent's, so a small process starts each one.
_LAUNCHER = """import os, sys
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss, os.waitstatus_to_exitcode(status), file=sys.stderr)"""


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    mb: float
    output: bytes


def _ideographs(number: int) -> str:
    return "".join(map(chr, random.Random(number).choices(range(0x4E00, 0x9FFF), k=180)))


def _listing(key: str, items: list[str]) -> str:
    return f"title: T\n{key}: [{','.join(items)}]\n---"


# How many notes, and each one's text after its first line.
_SLOW_NOTES: dict[str, tuple[int, Callable[[int], str]]] = {
    "10,000 globs a note": (120, lambda _: _listing("touches", [f"*{at}" for at in range(10_000)])),
    "Globs that nearly match": (120, lambda number: _listing("touches", [f"{'**/' * 300}?{number}"] * 60)),
    "Braces": (120, lambda number: _listing("touches", [f"{'{*,?}' * 6}{number}-{at}" for at in range(1500)])),
    "Notes that replace each other": (220, lambda _: _listing("replaces", list(map(str, range(220))))),
    "Endless front matter": (130, lambda _: "title: T\nx:\n" + " a\n" * 21_000 + "---"),
    "No word twice": (
        5000,
        lambda n: f"title: {_ideographs(n)}\ntouches: {_ideographs(-n)}\n---\n{_ideographs(n << 16)}",
    ),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=30)
    rounds = parser.parse_args().rounds

    print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, medians of {rounds} rounds")
    print("\n| Setting | Call | CPU time | Times the floor | Memory | Target |\n|---|---|--:|--:|--:|---|")
    verdicts = [*_large_state(rounds), *_slow_notes(rounds)]
    return int(not all(verdicts))


def _large_state(rounds: int) -> Iterator[bool]:
    with scratch_user() as user:
        calls = _installed(user)
        del calls[CODEX], calls[ASKING]
        _write_notes(user, 1, lambda _: f"title: {_TITLE}\ntouches: docs/a.md\n---")
        for standing, is_trusted in {"trusted": True, "declined": False, "not listed": None}.items():
            _write_state(user, is_trusted, _STATE_BYTES)
            setting = f"50 MB state, {standing}"
            if (_TITLE.encode() in _measure(_in_new_session(calls[PROMPT], setting)).output) != bool(is_trusted):
                sys.exit("The hook did not follow the host's trust.")
            yield from _hook_rows(setting, calls, rounds)
            # Only a search of the whole file shows that the project is still not in it, and a prompt makes one.
            limits = dict(MOST_TIMES_THE_FLOOR)
            if is_trusted is None:
                limits[PROMPT] = MOST_FOR_A_FULL_SEARCH
            rewrite = (user.home / ".claude.json").touch
            yield from _hook_rows(f"{setting}, just rewritten", calls, rounds, rewrite, limits)


def _slow_notes(rounds: int) -> Iterator[bool]:
    for name, (count, text_of) in _SLOW_NOTES.items():
        with scratch_user() as user:
            calls = _installed(user)
            _write_notes(user, count, text_of)
            yield from _hook_rows(f"{name}, untrusted", calls, rounds)
            _write_state(user, is_trusted=True, size=0)
            commands = {
                "First prompt": calls[PROMPT],
                "Next Read": calls[CLAUDE],
                "tt ask": user.tt("ask", "docs/a.md", "stripe"),
                "tt ask ID": user.tt("ask", "0"),
                "tt check": user.tt("check"),
                "tt doctor": user.tt("doctor"),
            }
            for case, call in commands.items():
                cost = _measure(call)
                is_met = cost.cpu_seconds < MOST_COMMAND_SECONDS and cost.mb < MOST_COMMAND_MB
                yield _row(f"{name}, trusted", case, cost.cpu_seconds, "", cost.mb, is_met)
            if recent_failures(user.data):
                sys.exit("A hook failed.")


def _installed(user: User) -> dict[str, Call]:
    user.tt("install", "--yes", "--trust").run()
    calls = hook_calls(user, user.home / ".claude/skills/tt/hooks/hooks.json", user.home / ".codex/hooks.json", {})
    read = json.loads(calls[CLAUDE].stdin)
    prompt = read | {"hook_event_name": "UserPromptSubmit", "prompt": "why does the stripe webhook fail?"}
    asking = read | {"tool_name": "Bash", "tool_input": {"command": "tt ask stripe"}}
    return calls | {
        PROMPT: replace(calls[CLAUDE], stdin=json.dumps(prompt).encode()),
        ASKING: replace(calls[CLAUDE], stdin=json.dumps(asking).encode()),
    }


def _in_new_session(call: Call, session: str) -> Call:
    return replace(call, stdin=json.dumps(json.loads(call.stdin) | {"session_id": session}).encode())


def _write_notes(user: User, count: int, text_of: Callable[[int], str]) -> None:
    folder = user.project / note_folders.TEAM
    folder.mkdir(parents=True)
    for number in range(count):
        (folder / f"{number}.md").write_text(f"---\n{text_of(number)}\n", encoding="utf-8")
    Call(user, ["git", "add", note_folders.TEAM]).run()
    Call(user, ["git", "-c", "user.name=A", "-c", "user.email=a@example.invalid", "commit", "-qm", "Notes"]).run()


def _write_state(user: User, is_trusted: bool | None, size: int) -> None:
    """As Claude Code writes it, with prompts pasted in other projects. This project's entry comes last."""
    pasted = json.dumps({"file": f"{user.home}/other/src/app.ts", "text": 'if (a) { return "b"; } // and so on\n' * 25})
    entry = {"history": [{"display": pasted}] * 100, "hasTrustDialogAccepted": True}
    others = {f"{user.home}/other{number}": entry for number in range(size // len(json.dumps(entry)))}
    projects = others if is_trusted is None else others | {str(user.project): {"hasTrustDialogAccepted": is_trusted}}
    (user.home / ".claude.json").write_text(json.dumps({"projects": projects}, indent=2))


def _hook_rows(
    setting: str,
    calls: dict[str, Call],
    rounds: int,
    before_each: Callable[[], None] = lambda: None,
    limits: dict[str, float] = MOST_TIMES_THE_FLOOR,
) -> Iterator[bool]:
    calls = calls | {"floor": Call(calls[CLAUDE].user, [calls[CLAUDE].argv[0], "-I", "-S", "-c", "pass"])}
    costs: dict[str, list[Cost]] = {case: [] for case in calls}
    _measure(calls[CLAUDE])
    for _ in range(rounds):
        for case, call in calls.items():
            before_each()
            costs[case].append(_measure(call))
    floor = statistics.median(cost.cpu_seconds for cost in costs.pop("floor"))
    for case, samples in costs.items():
        seconds, mb = statistics.median(cost.cpu_seconds for cost in samples), max(cost.mb for cost in samples)
        is_met = seconds / floor <= limits[case] and mb < MOST_HOOK_MB
        yield _row(setting, case, seconds, f"{seconds / floor:.2f}", mb, is_met)


def _row(setting: str, case: str, seconds: float, ratio: str, mb: float, is_met: bool) -> bool:
    cells = (setting, case, f"{seconds * 1000:,.0f} ms", ratio, f"{mb:.0f} MB", "met" if is_met else "missed")
    print(f"| {' | '.join(cells)} |", flush=True)
    return is_met


def _measure(call: Call) -> Cost:
    argv = [sys.executable, "-I", "-S", "-c", _LAUNCHER, *call.argv]
    variables = {**call.user.variables, **call.variables}
    done = subprocess.run(argv, input=call.stdin, cwd=call.user.project, env=variables, capture_output=True, check=True)
    seconds, peak, status = done.stderr.splitlines()[-1].split()
    if int(status) not in (0, 1):
        sys.exit(f"{call.argv} exited with {int(status)}:\n{os.fsdecode(done.stderr)}")
    return Cost(float(seconds), int(peak) * (1 if sys.platform == "darwin" else 1024) / 1e6, done.stdout)


if __name__ == "__main__":
    sys.exit(main())
