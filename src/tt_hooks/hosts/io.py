"""What passes between a host and a hook: payloads in, and output that the host reads by its own rules."""

import json
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from packaging.version import Version

from tt_hooks.documents import dig, table_at
from tt_hooks.hosts.model import RegisteredHook

_ENVELOPE_KEYS = re.compile(r"""^\s*\{\s*["'](hookSpecificOutput|decision|continue|systemMessage)["']""", re.MULTILINE)
_TYPES = {
    **dict.fromkeys(("continue", "suppressOutput"), bool),
    **dict.fromkeys(("stopReason", "reason", "systemMessage", "additionalContext", "permissionDecisionReason"), str),
}


class SampleSession(NamedTuple):
    """The made-up session that sample payloads describe."""

    session: str
    cwd: Path
    transcript: Path
    file: Path
    text: str
    """What the user, the files and the tools say."""


class ParsedOutput(NamedTuple):
    """What the host makes of a hook's output."""

    block_reason: str | None = None
    """The hook's reason for blocking, denying or asking to continue."""
    invalid_because: str | None = None
    """Why the host rejects or ignores the output."""
    over_limit: str | None = None
    """By how much its context is over the cap."""


class HookIO(Protocol):
    tools: tuple[str, ...]
    """Those for which there are samples, the commonest first."""
    waits_for_output: bool
    """Whether a child that keeps the hook's output open holds up the host."""
    blocks_without_reason: bool
    """Whether exit status 2 blocks even with nothing on stderr."""
    reads_failed_hooks: bool
    """Whether it acts on the output of a hook that exits with another error."""
    runs_in_untrusted_folders: bool
    """Whether the user's own hooks run in a folder that they have not trusted."""

    def payload(self, event: str, subject: str, sample: SampleSession) -> dict[str, Any] | None:
        """`subject` is what the matcher was tried on. None where no harmless sample exists."""

    def read(self, hook: RegisteredHook, stdout: str, version: Version) -> ParsedOutput: ...


def as_object(stdout: str) -> dict[str, Any] | None:
    try:
        parsed = json.loads(stdout)
    except (ValueError, RecursionError):
        return None
    return parsed if isinstance(parsed, dict) else None


def hides_an_answer(stdout: str) -> bool:
    """Whether output that is not JSON was meant to be."""
    return bool(_ENVELOPE_KEYS.search(stdout))


def block_reason_in(answer: dict[str, Any]) -> str | None:
    specific = table_at(answer, "hookSpecificOutput")
    verdict = specific.get("decision")
    if answer.get("decision") == "block":
        return str(answer.get("reason", ""))
    if specific.get("permissionDecision") == "deny":
        return str(specific.get("permissionDecisionReason", ""))
    if isinstance(verdict, dict) and verdict.get("behavior") == "deny":
        return str(verdict.get("message", ""))
    return None


def envelope_defect(answer: dict[str, Any], event: str, accepted: Collection[str]) -> str | None:
    """`accepted` holds the values of `hookEventName` that the host takes for this event."""
    if "hookSpecificOutput" not in answer:
        misplaced = ("additionalContext", "permissionDecision", "updatedInput", "hookEventName")
        key = next((key for key in misplaced if key in answer), None)
        return key and f"`{key}` stands at the top level, not inside `hookSpecificOutput`"
    if str(dig(answer, "hookSpecificOutput", "hookEventName")) not in accepted:
        return f'`hookSpecificOutput` needs "hookEventName": "{event}"'
    return None


def type_defect(answer: dict[str, Any]) -> str | None:
    fields = answer | table_at(answer, "hookSpecificOutput")
    wrong = next((key for key, kind in _TYPES.items() if key in fields and not isinstance(fields[key], kind)), None)
    return wrong and f"`{wrong}` has the wrong type"
