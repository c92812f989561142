"""Times `tt doctor` beside `claude doctor`, and with many hooks and a long history.

    python benchmarks/doctor.py PATH_TO_CLAUDE PATH_TO_CODEX

On Linux, start it under `unshare --net`: `claude doctor` would otherwise use the network.
"""

import argparse
import json
import sys
from contextlib import ExitStack
from pathlib import Path

from timing import Call, User, medians, scratch_user

CLAUDE, PLAIN, HISTORY, SOME, MANY = "claude doctor", "tt doctor", "100,000 events", "200 hooks", "2,000 hooks"
_SPELLINGS = (
    'python3 "$HOME/hooks/{0}.py"',
    '[ -f "$HOME/hooks/{0}.py" ] || exit 0; exec python3 "$HOME/hooks/{0}.py"',
    'cd "$CLAUDE_PROJECT_DIR" && python3 ~/hooks/{0}.py --quiet',
    'cat | python3 "$HOME/hooks/{0}.py" || true',
)


def add_hooks(user: User, number: int) -> None:
    (user.home / "hooks").mkdir()
    events: dict[str, list[object]] = {"PreToolUse": [], "PostToolUse": []}
    for index in range(number):
        (user.home / "hooks" / f"{index}.py").touch()
        handler = {"type": "command", "command": _SPELLINGS[index % len(_SPELLINGS)].format(index)}
        events[list(events)[index % 2]].append({"matcher": "Bash|Edit", "hooks": [handler]})
    (user.home / ".claude" / "settings.json").write_text(json.dumps({"hooks": events}, indent=2))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("claude", type=Path)
    parser.add_argument("codex", type=Path)
    parser.add_argument("--rounds", type=int, default=50)
    options = parser.parse_args()
    path = f"{options.claude.absolute().parent}:{options.codex.absolute().parent}:/usr/bin:/bin"
    variables = {"PATH": path, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
    with ExitStack() as stack:
        users = {name: stack.enter_context(scratch_user()) for name in (PLAIN, HISTORY, SOME, MANY)}
        for user in users.values():
            Call(user, user.tt("install", "--yes", "--trust").argv, variables=variables).run()
        users[HISTORY].add_history(100_000)
        add_hooks(users[SOME], 200)
        add_hooks(users[MANY], 2000)
        calls = {name: Call(user, user.tt("doctor").argv, variables=variables) for name, user in users.items()}
        calls[CLAUDE] = Call(users[PLAIN], ["claude", "doctor"], variables=variables)
        took = medians(calls, options.rounds)
    for name, seconds in took.items():
        print(f"{name:<16}{seconds * 1000:7.0f} ms")
    targets = {
        "tt doctor / claude doctor": (took[PLAIN] / took[CLAUDE], 0.5),
        f"the same with {HISTORY}": (took[HISTORY] / took[CLAUDE], 0.5),
        f"{SOME} / none": (took[SOME] / took[PLAIN], 2),
        f"time added by {MANY} / by {SOME}": ((took[MANY] - took[PLAIN]) / (took[SOME] - took[PLAIN]), 10),
    }
    for name, (ratio, limit) in targets.items():
        print(f"{name:<42}{ratio:5.2f}  {'within' if ratio <= limit else 'OVER'} {limit}")
    return any(ratio > limit for ratio, limit in targets.values())


if __name__ == "__main__":
    sys.exit(main())
