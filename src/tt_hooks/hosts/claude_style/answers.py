"""The JSON in which a hook answers, and the ways in which people try to refuse."""

import json
import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from tt_hooks.documents import dig, table_at
from tt_hooks.hosts.answers import Answer, Decision, Outcome, failure
from tt_hooks.hosts.model import RegisteredHook

STOPS = ("Stop", "SubagentStop")

_ENVELOPE_KEYS = re.compile(
    r"""^[ \t\ufeff]*\{\s*["'](hookSpecificOutput|decision|continue|systemMessage)["']""", re.MULTILINE
)
_REFUSAL = re.compile(
    r"""["'](permission_?decision|decision|permission|behavior|action)["']\s*:\s*["'](block|deny|denied|reject|ask)"""
    r"""|["'](continue|allow|allowed|approved?)["']\s*:\s*["']?false|["'](block|blocked|deny)["']\s*:\s*true""",
    re.IGNORECASE,
)
_REFUSING_WORDS = re.compile(r"\b(blocked|denied|refus(ed|ing)|forbidden|not allowed)\b", re.IGNORECASE)
_CRASH = re.compile(r"^Traceback \(|^\w*Error\b|^\s+at .*:\d+|not found$|: Permission denied$|: error", re.MULTILINE)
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


def outcome_of(printed: dict[str, Any], event: str) -> Outcome:
    """What an object says that the host has accepted."""
    specific = table_at(printed, "hookSpecificOutput")
    verdict, request = specific.get("permissionDecision"), table_at(specific, "decision")
    outcome = Outcome(context=specific.get("additionalContext") or "")
    if printed.get("continue") is False:
        if event in STOPS:
            return Outcome()
        return replace(outcome, decision=Decision.BLOCK, reason=printed.get("stopReason") or "")
    if verdict in ("deny", "ask"):
        reason = specific.get("permissionDecisionReason") or printed.get("reason") or ""
        if verdict == "deny" or printed.get("decision") != "block":
            return replace(outcome, decision=Decision.BLOCK if verdict == "deny" else Decision.ASK, reason=reason)
    if printed.get("decision") == "block":
        return replace(outcome, decision=Decision.BLOCK, reason=printed.get("reason") or "")
    if event != "PermissionRequest":
        return outcome
    if request.get("behavior") == "deny":
        return Outcome(Decision.BLOCK, str(request.get("message") or ""))
    return Outcome(approves=request.get("behavior") == "allow")


def blocked_by_failure(answer: Answer, outcome: Outcome) -> Outcome:
    """For a hook that fails closed."""
    if outcome.decision is Decision.BLOCK or not (outcome.error or outcome.invalid_because):
        return outcome
    return replace(outcome, decision=Decision.BLOCK, reason=answer.stderr.strip(), blocks_by_failing=True)


def in_background(outcome: Outcome) -> Outcome:
    """The host has gone on by the time that such a hook answers."""
    if outcome.decision is Decision.ALLOW:
        return replace(outcome, approves=False)
    not_obeyed = "it is `async`, so the host does not wait for its answer"
    return Outcome(context=outcome.context, not_obeyed=not_obeyed, over_limit=outcome.over_limit)


def explained(hook: RegisteredHook, answer: Answer, outcome: Outcome, *, can_block: bool) -> Outcome:
    """Adds why a refusal stops nothing, where the hook evidently meant one."""
    if outcome.decision is not Decision.ALLOW or outcome.not_obeyed:
        return outcome
    why = _why_not_obeyed(hook, answer, outcome)
    if why and not can_block:
        is_evident = answer.status == 2 or _REFUSAL.search(answer.stdout)
        why = f"{hook.event} cannot be blocked" if is_evident else None
    return replace(outcome, not_obeyed=why)


def _why_not_obeyed(hook: RegisteredHook, answer: Answer, outcome: Outcome) -> str | None:
    status, stdout, stderr = answer
    if status is None:
        return "it ran out of time, and the host goes on without it" if _REFUSAL.search(stdout) else None
    if _REFUSAL.search(stdout):
        if hook.event in STOPS and dig(as_object(stdout), "continue") is False:
            return None
        if outcome.invalid_because:
            return f"its refusal is discarded: {outcome.invalid_because}"
        if status:
            return f"its JSON is not read after exit {status}; exit 0"
        return "the host does not know this form of refusal; exit 2 with a reason on stderr"
    if status == 2:
        return "exit 2 blocks only with a reason on stderr"
    if _REFUSAL.search(stderr):
        return "its refusal is on stderr, and JSON is read only from stdout"
    if _CRASH.search(stderr) or not 0 <= status < 126:
        return None
    if status:
        return f"exit {status} does not block; use 2" if (stdout + stderr).strip() else None
    if _REFUSING_WORDS.search(stdout + stderr) and not outcome.context:
        return "words alone do not block; exit 2 with the reason on stderr"
    return None


def failed(answer: Answer) -> Outcome:
    return Outcome(error=failure(answer))


def envelope_defect(printed: dict[str, Any], event: str, accepted: Collection[str]) -> str | None:
    """`accepted` holds the values of `hookEventName` that the host takes for this event."""
    if "hookSpecificOutput" not in printed:
        return misplaced_key(printed)
    if str(dig(printed, "hookSpecificOutput", "hookEventName")) not in accepted:
        return f'`hookSpecificOutput` needs "hookEventName": "{event}"'
    return None


def misplaced_key(printed: dict[str, Any]) -> str | None:
    misplaced = ("additionalContext", "permissionDecision", "updatedInput", "hookEventName")
    key = next(
        (key for key in misplaced if key in printed and key not in table_at(printed, "hookSpecificOutput")), None
    )
    return key and f"`{key}` stands at the top level, not inside `hookSpecificOutput`"


def type_defect(printed: dict[str, Any]) -> str | None:
    fields = printed | table_at(printed, "hookSpecificOutput")
    wrong = next((key for key, kind in _TYPES.items() if key in fields and not isinstance(fields[key], kind)), None)
    return wrong and f"`{wrong}` has the wrong type"
