"""What Codex does with a hook that has finished."""

from dataclasses import replace
from typing import Any

from packaging.version import Version

from tt_hooks.documents import table_at
from tt_hooks.hosts.answers import Answer, Decision, Outcome
from tt_hooks.hosts.claude_style import answers as style
from tt_hooks.hosts.claude_style.answers import STOPS
from tt_hooks.hosts.codex.rules import CANNOT_BLOCK, DEFAULT_CONTEXT_TOKENS, EVENTS, ON_FAILURE_SINCE
from tt_hooks.hosts.model import RegisteredHook

_BYTES_PER_TOKEN = 4
_TEXT_IS_CONTEXT = ("SessionStart", "UserPromptSubmit", "SubagentStart")
_COMMON_KEYS = {"continue", "stopReason", "suppressOutput", "systemMessage"}
_DECIDING = {"decision", "reason"}
_ANSWER_KEYS = {
    "SessionStart": _COMMON_KEYS | {"hookSpecificOutput"},
    "SubagentStart": _COMMON_KEYS | {"hookSpecificOutput"},
    "UserPromptSubmit": _COMMON_KEYS | _DECIDING | {"hookSpecificOutput"},
    "PreToolUse": _COMMON_KEYS | _DECIDING | {"hookSpecificOutput"},
    "PostToolUse": _COMMON_KEYS | _DECIDING | {"hookSpecificOutput"},
    "PermissionRequest": _COMMON_KEYS | {"hookSpecificOutput"},
    "Stop": _COMMON_KEYS | _DECIDING,
    "SubagentStop": _COMMON_KEYS | _DECIDING,
    "PreCompact": _COMMON_KEYS,
    "PostCompact": _COMMON_KEYS,
}
_CONTEXT = {"additionalContext"}
_SPECIFIC_KEYS = {
    "PreToolUse": {"additionalContext", "permissionDecision", "permissionDecisionReason", "updatedInput"},
    "PermissionRequest": {"decision"},
}


def judge(hook: RegisteredHook, answer: Answer, version: Version, fails_closed: bool) -> Outcome:
    event = hook.event
    outcome = _awaited(event, answer)
    if hook.is_async:
        outcome = style.in_background(outcome)
    elif (fails_closed or (hook.fails_closed and version >= ON_FAILURE_SINCE)) and event not in CANNOT_BLOCK:
        outcome = style.blocked_by_failure(answer, outcome) if _counts_as_failure(event, answer) else outcome
    outcome = style.explained(hook, answer, outcome, can_block=bool(EVENTS[event].exit_2))
    return replace(outcome, over_limit=_excess(hook, outcome.context))


def _counts_as_failure(event: str, answer: Answer) -> bool:
    """Output that it merely passes over is no failure."""
    return answer.status != 0 or event in STOPS or answer.stdout.lstrip().startswith(("{", "["))


def _awaited(event: str, answer: Answer) -> Outcome:
    if answer.status == 2 and answer.stderr.strip() and EVENTS[event].exit_2:
        return Outcome(Decision.BLOCK, answer.stderr.strip())
    if answer.status != 0:
        return style.failed(answer)
    text = answer.stdout.strip()
    if not text or event not in _ANSWER_KEYS:
        return Outcome()
    printed = style.as_object(text)
    if printed is None:
        return _text(event, text)
    if "permissionDecision" in table_at(printed, "hookSpecificOutput") and printed.get("decision") == "approve":
        # The newer form of a decision takes the place of the older.
        printed = {key: value for key, value in printed.items() if key not in _DECIDING}
    if invalid_because := _defect(printed, event):
        return Outcome(invalid_because=invalid_because)
    return style.outcome_of(printed, event)


def _text(event: str, text: str) -> Outcome:
    if text.startswith(("{", "[")):
        return Outcome(invalid_because="it starts like JSON, but is not one JSON object")
    outcome = Outcome(context=text if event in _TEXT_IS_CONTEXT else "")
    if style.hides_an_answer(text):
        return replace(outcome, invalid_because="it holds JSON, but is not one JSON object and nothing else")
    if event in STOPS:
        return Outcome(invalid_because=f"{event} takes JSON or nothing, not plain text")
    return outcome


def _defect(given: dict[str, Any], event: str) -> str | None:
    unknown = given.keys() - _ANSWER_KEYS[event]
    unknown |= table_at(given, "hookSpecificOutput").keys() - {"hookEventName"} - _SPECIFIC_KEYS.get(event, _CONTEXT)
    printed = _without_nulls(given)
    if "hookSpecificOutput" in _ANSWER_KEYS[event] and (
        invalid_because := style.envelope_defect(printed, event, EVENTS)
    ):
        return invalid_because
    if unknown:
        return f"{event} does not take the key `{min(unknown)}`"
    return style.type_defect(printed) or _unsupported(printed, event)


def _without_nulls(printed: dict[str, Any]) -> dict[str, Any]:
    """To Codex null is the same as absent, except in a switch."""
    kept = (
        (key, value) for key, value in printed.items() if value is not None or key in ("continue", "suppressOutput")
    )
    return {key: _without_nulls(value) if isinstance(value, dict) else value for key, value in kept}


def _unsupported(printed: dict[str, Any], event: str) -> str | None:
    """Much that Claude Code takes parses here too, and then fails the hook."""
    specific, on_tools = table_at(printed, "hookSpecificOutput"), EVENTS[event].on_tools
    verdict, block_reason = (
        specific.get("permissionDecision"),
        style.outcome_of(printed | {"continue": True}, event).block_reason,
    )
    is_guard = event in ("PreToolUse", "PermissionRequest")
    rewrites = verdict == "allow" and "updatedInput" in specific
    if on_tools and printed.get("suppressOutput"):
        return f"{event} does not take `suppressOutput`"
    if is_guard and (printed.get("continue") is False or "stopReason" in printed):
        return f"{event} cannot stop the turn"
    if reserved := table_at(specific, "decision").keys() - {"behavior", "message"}:
        return f"{event} does not take `{min(reserved)}`"
    if verdict == "deny" and "updatedInput" in specific:
        return "a denial takes no `updatedInput`"
    if verdict == "ask":
        return "Codex cannot ask; `permissionDecision` must be deny"
    if verdict != "deny" and not rewrites and specific.keys() & (_SPECIFIC_KEYS["PreToolUse"] - _CONTEXT):
        return "`permissionDecision` must be deny, or allow with `updatedInput`"
    if printed.get("decision", "block") != "block":
        return "the only `decision` that it takes is block"
    if on_tools and "reason" in printed and "decision" not in printed:
        return "`reason` needs a `decision`"
    if block_reason is not None and not block_reason.strip() and event != "PermissionRequest":
        return "a block or denial needs a reason"
    return None


def _excess(hook: RegisteredHook, context: str) -> str | None:
    limit = hook.handler.get("additionalContextLimit")
    limit = DEFAULT_CONTEXT_TOKENS if limit is None else limit
    tokens = -(-len(context.encode(errors="replace")) // _BYTES_PER_TOKEN)
    return f"about {tokens:,} tokens where `additionalContextLimit` is {limit:,}" if 0 < limit < tokens else None
