"""What Claude Code does with a hook that has finished."""

import re
from dataclasses import replace
from typing import Any

from packaging.version import Version

from tt_hooks.documents import dig, table_at
from tt_hooks.hosts.answers import Answer, Decision, Outcome, failure
from tt_hooks.hosts.claude.rules import ON_FAILURE_SINCE
from tt_hooks.hosts.claude_style import answers as style
from tt_hooks.hosts.claude_style.answers import STOPS
from tt_hooks.hosts.model import RegisteredHook
from tt_hooks.runtime.text import BOM

CONTEXT_CHARACTERS = 10_000

_TEXT_IS_CONTEXT = ("SessionStart", "UserPromptSubmit", "UserPromptExpansion")
_WITHOUT_ENVELOPE = ("SessionEnd", "PreCompact", "PostCompact", "StopFailure")
_UNBLOCKABLE = ("SessionStart", "SessionEnd", "SubagentStart", "Notification", "PostCompact", "StopFailure", "Setup")
_AFTER_THE_TOOL = ("PostToolUse", "PostToolUseFailure")
_STOP_CONTEXT_SINCE = Version("2.1.163")
_MISSING_SCRIPT_LOOPS_IN = Version("2.1.139")
_KEYS = ("hookSpecificOutput", "additionalContext", "permissionDecision", "systemMessage", "updatedInput")
_TOP_KEYS = ("continue", "suppressOutput", "stopReason", "decision", "reason", "terminalSequence", *_KEYS)
_ONLY_BEFORE_A_TOOL = "only PreToolUse takes a `permissionDecision`"
_MISSING_SCRIPT = re.compile(r"no such file|can't open", re.IGNORECASE)


def judge(hook: RegisteredHook, answer: Answer, version: Version, fails_closed: bool) -> Outcome:
    event = hook.event
    first_line, _, rest = answer.stdout.lstrip().partition("\n")
    fails_closed = fails_closed or (hook.fails_closed and version >= ON_FAILURE_SINCE)
    detaches = dig(style.as_object(first_line), "async") is True and not fails_closed
    if detaches:
        answer = answer._replace(stdout=rest)
    outcome = _awaited(event, answer, version)
    if hook.wakes_agent and answer.status == 2:
        return Outcome(context=(answer.stderr or answer.stdout).strip())
    if hook.is_async or detaches:
        outcome = style.in_background(outcome)
        if answer.status == 2:
            # The model is told later that it blocked nothing.
            outcome = replace(outcome, context=answer.stderr.strip())
    elif fails_closed and event not in _UNBLOCKABLE:
        outcome = style.blocked_by_failure(answer, outcome) if _counts_as_failure(answer, outcome) else outcome
    if event in _AFTER_THE_TOOL and outcome.decision is Decision.BLOCK:
        outcome = replace(outcome, context=outcome.context or outcome.reason)
    outcome = style.explained(hook, answer, outcome, can_block=event not in _UNBLOCKABLE)
    return replace(outcome, over_limit=_excess(outcome.context))


def _counts_as_failure(answer: Answer, outcome: Outcome) -> bool:
    """Output that it merely passes over is no failure."""
    printed = style.as_object(answer.stdout.removeprefix(BOM))
    return bool(outcome.error) or (printed is not None and outcome.invalid_because != _passed_over(printed))


def _awaited(event: str, answer: Answer, version: Version) -> Outcome:
    if answer.status is None:
        return style.failed(answer)
    text = answer.stdout.removeprefix(BOM).strip()
    printed = style.as_object(text)
    outcome = _text(event, text, answer.status) if printed is None else _object(event, printed, version)
    if answer.status == 0 or outcome.decision is Decision.BLOCK:
        return outcome
    if answer.status != 2 or event in _UNBLOCKABLE:
        return replace(outcome, error=failure(answer))
    if event == "PermissionRequest":
        return replace(outcome, error=failure(answer), not_obeyed=f"{event} ignores exit 2; print a denial in JSON")
    if event in STOPS and version > _MISSING_SCRIPT_LOOPS_IN and not text and _MISSING_SCRIPT.search(answer.stderr):
        return Outcome(error=failure(answer), not_obeyed="it looks like a missing script, which does not block a stop")
    return Outcome(Decision.BLOCK, answer.stderr.strip(), outcome.context)


def _text(event: str, text: str, status: int) -> Outcome:
    outcome = Outcome(context=text if event in _TEXT_IS_CONTEXT and status == 0 else "")
    if text.startswith("{") and text.endswith("}") and not style.hides_an_answer(text):
        return Outcome(invalid_because="it looks like a JSON object, but does not parse")
    if style.hides_an_answer(text):
        return replace(outcome, invalid_because="it holds JSON, but is not one JSON object and nothing else")
    return outcome


def _object(event: str, printed: dict[str, Any], version: Version) -> Outcome:
    specific = table_at(printed, "hookSpecificOutput")
    if "permissionDecision" in specific and event != "PreToolUse":
        rest = {key: value for key, value in specific.items() if key != "permissionDecision"}
        outcome = _object(event, printed | {"hookSpecificOutput": rest}, version)
        return Outcome(invalid_because=_ONLY_BEFORE_A_TOOL) if outcome == Outcome() else outcome
    defect = style.type_defect(printed) or _unsupported(printed, event, version)
    if not defect and "hookSpecificOutput" in printed:
        defect = style.envelope_defect(printed, event, [event])
    if defect:
        return Outcome(invalid_because=defect)
    if event == "PreToolUse" and printed.get("continue") is False:
        outcome = style.outcome_of(printed | {"continue": True}, event)
        if outcome.decision is not Decision.ALLOW:
            return outcome
        return replace(
            outcome, ends_turn=True, not_obeyed="`continue: false` ends the turn only after the tool has run"
        )
    outcome = style.outcome_of(printed, event)
    if event in STOPS and outcome.context and outcome.decision is Decision.ALLOW:
        # On a stop, context is one more way to ask for another turn.
        return replace(outcome, decision=Decision.BLOCK, reason=outcome.context)
    if outcome.decision is Decision.BLOCK and event in _UNBLOCKABLE:
        return Outcome(context=outcome.context, invalid_because=f"{event} cannot be blocked")
    if outcome == Outcome():
        return Outcome(invalid_because=_passed_over(printed))
    return outcome


def _unsupported(printed: dict[str, Any], event: str, version: Version) -> str | None:
    specific = table_at(printed, "hookSpecificOutput")
    if printed.get("decision", "block") not in ("approve", "block"):
        return "`decision` must be approve or block"
    if specific.get("permissionDecision", "allow") not in ("allow", "deny", "ask", "defer"):
        return "`permissionDecision` must be allow, deny, ask or defer"
    if not isinstance(specific.get("updatedInput", {}), dict):
        return "`updatedInput` is not an object"
    if specific and (event in _WITHOUT_ENVELOPE or (event in STOPS and version < _STOP_CONTEXT_SINCE)):
        return f"{event} takes no `hookSpecificOutput`"
    return None


def _passed_over(printed: dict[str, Any]) -> str | None:
    """Unknown keys are dropped without a word, and the rest of the object still counts."""
    specific = table_at(printed, "hookSpecificOutput")
    if misplaced := style.misplaced_key(printed):
        return misplaced
    if isinstance(specific.get("decision"), str):
        return "`decision` belongs at the top level, not inside `hookSpecificOutput`"
    spellings = {key.lower(): key for key in _KEYS}
    for key in (*printed, *specific):
        meant = spellings.get(key.replace("_", "").lower(), key)
        if meant not in printed and meant not in specific:
            return f"it knows no `{key}`, only `{meant}`"
    if printed and printed.keys().isdisjoint(_TOP_KEYS):
        return f"it knows none of its keys, such as `{next(iter(printed))}`"
    return None


def _excess(context: str) -> str | None:
    length = len(context.encode("utf-16-le", "surrogatepass")) // 2
    return f"{length:,} characters where the cap is {CONTEXT_CHARACTERS:,}" if length > CONTEXT_CHARACTERS else None
