"""What Copilot CLI does with a hook that has finished."""

from dataclasses import replace
from typing import Any

from tt_hooks.documents import table_at
from tt_hooks.hosts.answers import Answer, Decision, Outcome
from tt_hooks.hosts.claude_style import answers as style
from tt_hooks.hosts.copilot.rules import EVENTS
from tt_hooks.hosts.model import RegisteredHook, Role

_ENVELOPE, _CONTEXT = "hookSpecificOutput", "additionalContext"
_BLOCKED_BY_DECISION = (Role.PROMPT, Role.AFTER_TOOL, Role.STOP, Role.SUBAGENT_STOP)
_MOST_BYTES_AFTER_A_TOOL = 10 * 1024
_HOW_TO_REFUSE = {
    Role.BEFORE_TOOL: '{"permissionDecision": "deny", "permissionDecisionReason": "..."}',
    Role.PERMISSION: '{"behavior": "deny", "message": "..."}',
    **dict.fromkeys(_BLOCKED_BY_DECISION, '{"decision": "block", "reason": "..."}'),
}


def judge(hook: RegisteredHook, answer: Answer) -> Outcome:
    role = _role(hook.event)
    outcome = style.explained(hook, answer, _outcome(hook.event, answer), can_block=role in _HOW_TO_REFUSE)
    if outcome.not_obeyed and role in _HOW_TO_REFUSE and answer.status is not None:
        cause = f"exit {answer.status} blocks nothing here" if answer.status else "it does not act on this refusal"
        outcome = replace(outcome, not_obeyed=f"{cause}; exit 0 and print only {_HOW_TO_REFUSE[role]}")
    size = len(outcome.context.encode(errors="replace"))
    if role is Role.AFTER_TOOL and size > _MOST_BYTES_AFTER_A_TOOL:
        return replace(outcome, over_limit=f"{size:,} bytes where it takes {_MOST_BYTES_AFTER_A_TOOL:,}")
    return outcome


def heard(event: str, outcomes: list[Outcome]) -> list[Outcome]:
    speaking = [index for index, outcome in enumerate(outcomes) if outcome.context]
    displaced = speaking[:-1] if EVENTS[event].role is Role.PROMPT else []
    lost = "on a prompt only the last hook's context is kept"
    return [
        replace(outcome, context="", invalid_because=lost) if index in displaced else outcome
        for index, outcome in enumerate(outcomes)
    ]


def _role(event: str) -> Role:
    """A hook on the finished prompt can rewrite it, but not refuse it."""
    return Role.OTHER if event == "userPromptTransformed" else EVENTS[event].role


def _outcome(event: str, answer: Answer) -> Outcome:
    if answer.status == 0:
        return _printed(event, answer.stdout)
    if answer.status is None or not EVENTS[event].fails_closed:
        return style.failed(answer)
    if answer.status == 2:
        # The reason on stderr is not passed on.
        return Outcome(Decision.BLOCK, _printed(event, answer.stdout).reason)
    return replace(style.failed(answer), decision=Decision.BLOCK, blocks_by_failing=True)


def _printed(event: str, stdout: str) -> Outcome:
    printed = style.as_object(stdout)
    if printed is None:
        is_meant = stdout.lstrip().startswith("{") or style.hides_an_answer(stdout) or f'"{_CONTEXT}"' in stdout
        return Outcome(invalid_because="it is not one JSON object and nothing else" if is_meant else None)
    enveloped = table_at(printed, _ENVELOPE)
    if event == "PreToolUse":
        printed = enveloped | printed
    outcome = _decided(_role(event), printed)
    if isinstance(context := printed.get(_CONTEXT), str) and EVENTS[event].takes_context:
        outcome = replace(outcome, context=context)
    ignored = [key for key in (_CONTEXT, "permissionDecision", "decision") if enveloped.get(key) and key not in printed]
    if ignored and outcome.decision is Decision.ALLOW:
        return replace(outcome, invalid_because=f"{event} takes `{ignored[0]}` only at the top level")
    return outcome


def _decided(role: Role, printed: dict[str, Any]) -> Outcome:
    if role is Role.BEFORE_TOOL and (verdict := printed.get("permissionDecision")) in ("deny", "ask"):
        decision = Decision.BLOCK if verdict == "deny" else Decision.ASK
        return Outcome(decision, str(printed.get("permissionDecisionReason") or ""))
    if role is Role.PERMISSION and printed.get("behavior") == "deny":
        return Outcome(Decision.BLOCK, str(printed.get("message") or ""))
    if role in _BLOCKED_BY_DECISION and printed.get("decision") == "block":
        return Outcome(Decision.BLOCK, str(printed.get("reason") or ""))
    return Outcome(approves=role is Role.PERMISSION and printed.get("behavior") == "allow")
