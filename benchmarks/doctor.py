"""Times `tt doctor` beside `claude doctor`, and with many hooks, a long history and 1 GB of transcripts.

    python benchmarks/doctor.py PATH_TO_CLAUDE PATH_TO_CODEX

On Linux, start it under `unshare --net`: `claude doctor` would otherwise use the network.
"""

import argparse
import json
import shutil
import sys
from contextlib import ExitStack
from pathlib import Path

from timing import Call, User, medians, scratch_user
from transcripts import add_transcripts

CLAUDE, PLAIN, HISTORY, SOME, MANY = "claude doctor", "tt doctor", "100,000 events", "200 hooks", "2,000 hooks"
TRANSCRIPTS = "1 GB of transcripts"
_SPELLINGS = (
    '{0} "$HOME/hooks/{1}"',
    '[ -f "$HOME/hooks/{1}" ] || exit 0; exec {0} "$HOME/hooks/{1}"',
    'cd "$CLAUDE_PROJECT_DIR" && {0} ~/hooks/{1} --quiet',
    'cat | {0} "$HOME/hooks/{1}" || true',
)
_PYTHON = """import json
import re
import sys

RULES = [(r"rm -rf /NUMBER", "deletes too much"), (r"git push .*--force", "rewrites history")]


def reason_against(command):
    for pattern, reason in RULES:
        if re.search(pattern, command):
            return reason
    return None


payload = json.load(sys.stdin)
if reason := reason_against(payload.get("tool_input", {}).get("command", "")):
    print(f"Refused: it {reason}.", file=sys.stderr)
    sys.exit(2)
"""
_SHELL = """set -eu
payload=$(cat)
case "$payload" in
  *secret-NUMBER* | *.env*)
    echo "Refused: that file is private." >&2
    exit 2
    ;;
esac
if printf %s "$payload" | grep -q 'git push .*--force'; then
  echo "Refused: it rewrites history." >&2
  exit 2
fi
"""
_JAVASCRIPT = """const fs = require("fs");

const payload = JSON.parse(fs.readFileSync(0, "utf8"));
const path = payload.tool_input?.file_path ?? "";
for (const folder of ["vendor-NUMBER/", "dist/"]) {
  if (path.includes(folder)) {
    console.error(`Refused: ${folder} is generated.`);
    process.exit(2);
  }
}
"""
_SCRIPTS = (("python3", ".py", _PYTHON), ("sh", ".sh", _SHELL), ("node", ".js", _JAVASCRIPT))


def add_hooks(user: User, number: int) -> None:
    (user.home / "hooks").mkdir()
    events: dict[str, list[object]] = {"PreToolUse": [], "PostToolUse": []}
    for index in range(number):
        program, suffix, code = _SCRIPTS[index % len(_SCRIPTS)]
        # Each differs from the rest, so that none is read for another.
        (user.home / "hooks" / f"{index}{suffix}").write_text(code.replace("NUMBER", str(index)))
        handler = {
            "type": "command",
            "command": _SPELLINGS[index % len(_SPELLINGS)].format(program, f"{index}{suffix}"),
        }
        events[list(events)[index % 2]].append({"matcher": "Bash|Edit", "hooks": [handler]})
    (user.home / ".claude" / "settings.json").write_text(json.dumps({"hooks": events}, indent=2))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("claude", type=Path)
    parser.add_argument("codex", type=Path)
    parser.add_argument("--rounds", type=int, default=50)
    parser.add_argument("--cpu", action="store_true", help="count CPU time, which a busy machine distorts less")
    options = parser.parse_args()
    programs = (options.claude, options.codex, Path(shutil.which("node") or sys.exit("This needs node on PATH.")))
    path = ":".join([*(str(program.absolute().parent) for program in programs), "/usr/bin", "/bin"])
    variables = {"PATH": path, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
    with ExitStack() as stack:
        users = {name: stack.enter_context(scratch_user()) for name in (PLAIN, HISTORY, TRANSCRIPTS, SOME, MANY)}
        for user in users.values():
            Call(user, user.tt("install", "--yes", "--trust").argv, variables=variables).run()
        users[HISTORY].add_history(100_000)
        add_transcripts(users[TRANSCRIPTS], 10**9)
        add_hooks(users[SOME], 200)
        add_hooks(users[MANY], 2000)
        calls = {name: Call(user, user.tt("doctor").argv, variables=variables) for name, user in users.items()}
        calls[CLAUDE] = Call(users[PLAIN], ["claude", "doctor"], variables=variables)
        took = medians(calls, options.rounds, in_cpu_time=options.cpu)
    for name, seconds in took.items():
        print(f"{name:<20}{seconds * 1000:7.0f} ms")
    targets = {
        "tt doctor / claude doctor": (took[PLAIN] / took[CLAUDE], 0.5),
        f"the same with {HISTORY}": (took[HISTORY] / took[CLAUDE], 0.5),
        f"{TRANSCRIPTS} / none": (took[TRANSCRIPTS] / took[PLAIN], 1.5),
        f"{SOME} with scripts / claude doctor": (took[SOME] / took[CLAUDE], 1),
        f"time added by {MANY} / by {SOME}": ((took[MANY] - took[PLAIN]) / (took[SOME] - took[PLAIN]), 10),
    }
    for name, (ratio, limit) in targets.items():
        print(f"{name:<42}{ratio:5.2f}  {'within' if ratio <= limit else 'OVER'} {limit}")
    return any(ratio > limit for ratio, limit in targets.values())


if __name__ == "__main__":
    sys.exit(main())
