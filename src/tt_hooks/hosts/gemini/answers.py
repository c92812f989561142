"""What Gemini CLI makes of a hook's answer."""

import json
from dataclasses import replace
from typing import Any

from tt_hooks.documents import table_at
from tt_hooks.hosts.answers import Answer, Decision, Outcome, failure
from tt_hooks.hosts.claude_style.answers import explained, hides_an_answer, misplaced_key
from tt_hooks.hosts.gemini.rules import EVENTS
from tt_hooks.hosts.model import RegisteredHook

_DENIALS = ("deny", "block")


def judge(hook: RegisteredHook, answer: Answer) -> Outcome:
    can_block = bool(EVENTS[hook.event].exit_2) or hook.event == "AfterTool"
    outcome = _read(hook.event, answer)
    if outcome.decision is not Decision.ALLOW and not can_block:
        outcome = Outcome(context=outcome.context, error=failure(answer))
    return explained(hook, answer, outcome, can_block=can_block)


def _read(event: str, answer: Answer) -> Outcome:
    status, text = answer.status, answer.stdout.strip() or answer.stderr.strip()
    if status is None or not text:
        return Outcome(error=failure(answer))
    try:
        printed = json.loads(text)
        if isinstance(printed, str):
            printed = json.loads(printed)
    except (ValueError, RecursionError):
        return _read_text(event, answer, text)
    outcome = _read_object(event, printed) if isinstance(printed, dict) else Outcome()
    if outcome.decision is not Decision.ALLOW or not status:
        return outcome
    if status == 2:
        return replace(outcome, not_obeyed=outcome.not_obeyed or "JSON that denies nothing outranks exit 2")
    return replace(outcome, error=failure(answer))


def _read_text(event: str, answer: Answer, text: str) -> Outcome:
    if answer.status == 2:
        return Outcome(Decision.BLOCK, text)
    if (answer.status or 0) > 2:
        return Outcome(Decision.BLOCK, text, error=failure(answer), blocks_by_failing=True)
    if answer.status:
        return Outcome(error=failure(answer))
    if hides_an_answer(text):
        return Outcome(invalid_because="it is not one JSON value and nothing else")
    if answer.stdout.strip() and event in ("SessionStart", "BeforeAgent"):
        return Outcome(invalid_because="plain text is shown to the user, and never reaches the model")
    return Outcome()


def _read_object(event: str, printed: dict[str, Any]) -> Outcome:
    specific = table_at(printed, "hookSpecificOutput")
    context, reason = specific.get("additionalContext"), str(printed.get("stopReason") or printed.get("reason") or "")
    outcome = Outcome(context=context if isinstance(context, str) and EVENTS[event].takes_context else "")
    if printed.get("continue") is False:
        return Outcome() if event == "AfterAgent" else replace(outcome, decision=Decision.BLOCK, reason=reason)
    if printed.get("decision") in _DENIALS:
        return replace(outcome, decision=Decision.BLOCK, reason=reason)
    if printed.get("decision") == "ask" and event == "BeforeTool":
        return Outcome(Decision.ASK, reason)
    if (specific | printed).get("permissionDecision") in ("deny", "ask"):
        advice = '`permissionDecision` means nothing to it; print {"decision": "deny", "reason": "..."}'
        return replace(outcome, not_obeyed=advice)
    if context and not outcome.context:
        return Outcome(invalid_because=f"{event} takes no such `additionalContext`")
    if "additionalContext" in printed:
        return replace(outcome, invalid_because=misplaced_key(printed))
    return outcome
