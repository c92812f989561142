"""Times `tt log` on 1 GB of transcripts beside grep, and measures its memory. For Linux and macOS.

python benchmarks/log.py
"""

import argparse
import json
import os
import subprocess
import sys

from timing import Call, medians, scratch_user
from transcripts import COMMAND, add_transcripts

GREP = "grep -r hookEvent"
_MAX_RATIO, _MAX_MIB = 3, 150
_FLAGS = ((), ("--json",), ("--failed",), ("--summary",))


def peak_mib(call: Call) -> float:
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        call.argv, cwd=call.user.project, env=call.user.variables, stdout=quiet, stderr=quiet
    ) as child:
        usage = os.wait4(child.pid, 0)[2]
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--calls-per-run", type=int, default=10, help="tool calls for each recorded run of a hook")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, which a busy machine distorts less")
    options = parser.parse_args()
    with scratch_user() as user:
        folder = add_transcripts(user, 10**9, options.calls_per_run)
        hooks = {"PostToolUse": [{"hooks": [{"type": "command", "command": COMMAND}]}]}
        (user.home / ".claude" / "settings.json").write_text(json.dumps({"hooks": hooks}))
        calls = {" ".join(["tt log", *flags]): user.tt("log", *flags) for flags in _FLAGS}
        # A child starts with its parent's peak, so this comes before any output is kept here.
        memory = {name: peak_mib(call) for name, call in calls.items()}
        took = medians(
            calls | {GREP: Call(user, [*GREP.split(), str(folder)])}, options.rounds, in_cpu_time=options.cpu
        )
    print(f"{GREP:<18}{took[GREP]:6.2f} s")
    for name, mib in memory.items():
        print(f"{name:<18}{took[name]:6.2f} s {took[name] / took[GREP]:5.2f}x grep {mib:5.0f} MiB")
    is_over = any(took[name] > _MAX_RATIO * took[GREP] or mib > _MAX_MIB for name, mib in memory.items())
    print(f"{'OVER' if is_over else 'within'} {_MAX_RATIO}x grep and {_MAX_MIB} MiB")
    return is_over


if __name__ == "__main__":
    sys.exit(main())
