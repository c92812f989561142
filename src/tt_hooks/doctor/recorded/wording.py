"""A recorded run in words that fit one line."""

import re
from datetime import datetime, timezone
from functools import lru_cache

from tt_hooks.activity.journals import time_text
from tt_hooks.doctor.recorded.attribution import Entry
from tt_hooks.errors import place
from tt_hooks.hosts.model import RegisteredHook
from tt_hooks.masking import mask_secrets
from tt_hooks.runtime.hook_runs import FAILED, TIMED_OUT, Run

_LONGEST = 200
_LONGEST_COMMAND = 40
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
# A traceback's cause stands at its end, and Node's in its middle.
_CAUSE = re.compile(r"[\w.]*(Error|Exception)\b.*: .*")


def name_of(entry: Entry) -> str:
    """A hook that is gone is shown by the start of its command."""
    if entry.hook:
        return entry.hook.name
    return f"({_one_line(entry.run.command, False, _LONGEST_COMMAND) or 'not named'})"


def place_of(entry: Entry) -> str:
    return _place(entry.hook) if entry.hook else entry.run.file


@lru_cache(256)
def _place(hook: RegisteredHook) -> str:
    return place(hook.source.path, hook.line)


def time_text_of(entry: Entry) -> str:
    return time_text(datetime.fromtimestamp(entry.time, timezone.utc))


def gist(run: Run) -> str:
    if run.outcome == TIMED_OUT and not run.message:
        return f"It was stopped after {run.timeout_ms / 1000:g} s." if run.timeout_ms else "It was stopped."
    return _one_line(run.message, run.outcome == FAILED or run.exit_code == 2)


@lru_cache(256)
def _one_line(message: str, may_be_a_crash: bool, longest: int = _LONGEST) -> str:
    """Masked before it is cut, since half a secret is not recognised."""
    lines = [line.strip() for line in mask_secrets(_COLOUR.sub("", message)).splitlines() if line.strip()]
    causes = [line for line in lines if may_be_a_crash and _CAUSE.match(line)]
    line = causes[-1] if causes else " ".join(lines)
    return line if len(line) <= longest else line[: longest - 3] + "..."
