"""Made-up transcripts in Claude Code's form, all of one project and of the last six days."""

import json
import random
import re
import sysconfig
import time
from datetime import datetime, timezone
from pathlib import Path

from timing import User

COMMAND = 'python3 "$HOME/lint.py"'

_SESSIONS = 200
_SECONDS = 6 * 86_400
_OUTPUT_SIZES = (200, 200, 1000, 1000, 4000, 20_000)
_RUNS_PER_FAILURE = 5


def add_transcripts(user: User, size: int, calls_per_run: int = 10) -> Path:
    """Tool calls whose output is source code. A hook leaves a trace at some of them, and fails at a fifth of those."""
    folder = user.home / ".claude" / "projects" / re.sub("[^a-zA-Z0-9]", "-", str(user.project))
    folder.mkdir(parents=True)
    sources = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    code = "".join(file.read_text(encoding="utf-8", errors="replace") for file in sources)
    chance, start, calls = random.Random(0), time.time() - _SECONDS, 0
    for session in range(_SESSIONS):
        with (folder / f"{session}.jsonl").open("wb") as file:
            while (written := file.tell()) < size / _SESSIONS:
                calls += 1
                moment = datetime.fromtimestamp(start + (session / _SESSIONS + written / size) * _SECONDS, timezone.utc)
                common = {
                    "timestamp": moment.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
                    "cwd": str(user.project),
                    "sessionId": str(session),
                }
                at = chance.randrange(len(code))
                records = _tool_call(code[at : at + chance.choice(_OUTPUT_SIZES)])
                if calls % calls_per_run == 0:
                    records.append(_hook_run(calls, chance.randrange(20, 400), calls // calls_per_run))
                for number, record in enumerate(records):
                    whole = {"parentUuid": None, **record, "uuid": f"{calls}-{number}", **common}
                    file.write(json.dumps(whole, separators=(",", ":")).encode() + b"\n")
    return folder


def _tool_call(output: str) -> list[dict[str, object]]:
    call = {"type": "tool_use", "name": "Bash", "input": {"command": "cat module.py"}}
    result = {"type": "tool_result", "content": output}
    return [
        {"type": "assistant", "message": {"role": "assistant", "content": [call]}},
        {"type": "user", "message": {"role": "user", "content": [result]}, "toolUseResult": {"stdout": output}},
    ]


def _hook_run(call: int, ms: int, number: int) -> dict[str, object]:
    run = {"type": "hook_success", "stdout": "No problems.\n", "stderr": "", "exitCode": 0}
    if number % _RUNS_PER_FAILURE == 0:
        run = {"type": "hook_non_blocking_error", "stdout": "", "stderr": f"Bad line {call}\n", "exitCode": 1}
    named = {"hookName": "PostToolUse:Bash", "hookEvent": "PostToolUse", "command": COMMAND, "durationMs": ms}
    return {"attachment": run | named, "type": "attachment"}
