"""The JSON in which a hook answers."""

import json
import re
from collections.abc import Collection
from typing import Any

from tt_hooks.documents import dig, table_at

_ENVELOPE_KEYS = re.compile(r"""^\s*\{\s*["'](hookSpecificOutput|decision|continue|systemMessage)["']""", re.MULTILINE)
_TYPES = {
    **dict.fromkeys(("continue", "suppressOutput"), bool),
    **dict.fromkeys(("stopReason", "reason", "systemMessage", "additionalContext", "permissionDecisionReason"), str),
}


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
