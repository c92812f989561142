"""Transcripts in the form that test_log_real_hosts.py sees Claude Code write."""

import json
import os
import re
import time
import uuid
from datetime import datetime, timezone

from tests.setups import CLAUDE_SETTINGS, group

TRACEBACK = "Traceback (most recent call last):\n  File \"lint.py\", line 1\nKeyError: 'path'"


def record(machine, ago=60, cwd=None, **fields):
    when = datetime.fromtimestamp(time.time() - ago, timezone.utc).isoformat(timespec="milliseconds")
    common = {"uuid": str(uuid.uuid4()), "timestamp": when.replace("+00:00", "Z"), "sessionId": "s"}
    whole = {"parentUuid": None, **fields, **common, "cwd": str(cwd or machine.project)}
    return json.dumps(whole, separators=(",", ":")) + "\n"


def attachment(machine, type, ago=60, cwd=None, **fields):
    attached = {"type": type, "hookName": "PostToolUse:Bash", "hookEvent": "PostToolUse", **fields}
    return record(machine, ago, cwd, attachment=attached, type="attachment")


def failure(machine, command, said=TRACEBACK, **fields):
    fields = {"stderr": f"Failed with non-blocking status code: {said}", "exitCode": 1, "durationMs": 40, **fields}
    return attachment(machine, "hook_non_blocking_error", command=command, **fields)


def transcript(machine, *records, name="s", cwd=None):
    folder = re.sub("[^a-zA-Z0-9]", "-", str(cwd or machine.project))
    return machine.write(f"home/.claude/projects/{folder}/{name}.jsonl", "".join(records))


def configure(machine, *handlers):
    """As it was an hour ago."""
    backdate(machine.write(CLAUDE_SETTINGS, {"hooks": {"PostToolUse": [group(*handlers)]}}))


def backdate(file):
    os.utime(file, (time.time() - 3600,) * 2)
    return file


def log(machine, *flags):
    done = machine.tt("log", "--json", *flags)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def warnings(findings):
    return [found for found in findings if (found["id"], found["status"]) == ("failed-recently", "warn")]
