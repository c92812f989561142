"""Says of each step whether the host got through it and tt recorded it, and if not, why."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from tt_hooks.errors import place
from tt_hooks.findings import REINSTALL, Finding, Fix, Id, Status
from tt_hooks.hosts.base import Host
from tt_hooks.hosts.matching import MatcherError
from tt_hooks.hosts.model import RegisteredHook, Role
from tt_hooks.installer.ownership import is_own
from tt_hooks.redaction import Verbatim, mask_secrets, shorten_home
from tt_hooks.smoke.turn import FILE, TIMEOUT, TurnResult

_LONGEST_QUOTE = 300
_ASK_THE_DOCTOR = Fix("Look for the fault in your hooks and settings.", "tt doctor --run")


@dataclass(frozen=True)
class StepResult:
    name: str
    status: Status
    message: str
    fix: Fix | None = None
    file: Path | None = None
    line: int | None = None
    suspects: tuple[str, ...] = ()
    """Other people's hooks that ran at this point: the one that blocked, where the host names it."""


@dataclass(frozen=True)
class _Step:
    recorded_on: Role
    can_be_blocked_on: tuple[Role, ...]
    success: str


_TOOL_ROLES = (Role.BEFORE_TOOL, Role.PERMISSION, Role.AFTER_TOOL)
STEPS = {
    "session-start": _Step(Role.SESSION_START, (Role.SESSION_START,), "The session began, and tt recorded it."),
    "prompt": _Step(Role.PROMPT, (Role.PROMPT,), "The prompt reached the model, and tt recorded it."),
    "read": _Step(Role.AFTER_TOOL, _TOOL_ROLES, "The file reached the model, and tt recorded the read."),
    "edit": _Step(Role.AFTER_TOOL, _TOOL_ROLES, "The file was changed, and tt recorded the edit."),
    "stop": _Step(Role.STOP, (Role.STOP,), "The turn ended, and tt recorded it."),
}
"""By the kind of the event that each must leave."""


def judge(name: str, host: Host, turn: TurnResult, capture_off: Collection[str]) -> StepResult:
    step, reached = STEPS[name], _steps_reached(turn)
    if name not in reached:
        return StepResult(name, Status.SKIP, "The turn did not get this far.")
    if blockage := _blockage(name, turn, ended_here=name == reached[-1]):
        return StepResult(name, Status.FAIL, blockage, _ASK_THE_DOCTOR, suspects=_suspects(name, host, turn))
    if name in capture_off:
        return StepResult(name, Status.SKIP, "It went through, but your config turns its capture off.")
    if name not in turn.recorded:
        return _why_unrecorded(name, host, turn)
    if name == "stop" and turn.continuations:
        message = "A hook made the agent go on once before it could stop."
        return StepResult(name, Status.WARN, message, suspects=_suspects(name, host, turn))
    return StepResult(name, Status.OK, step.success)


def _steps_reached(turn: TurnResult) -> list[str]:
    """Each request to the model shows that one more step began."""
    has_started = turn.requests or turn.recorded or turn.exit_status == 0
    return list(STEPS)[: 2 + turn.requests if has_started else 1]


def _blockage(step: str, turn: TurnResult, *, ended_here: bool) -> str | None:
    status, complaint = turn.exit_status, turn.complaint
    if step == "stop" and turn.continuations > 1:
        return "A hook blocks the stop, again and again."
    if ended_here and status is None:
        return f"The host was still waiting after {TIMEOUT} seconds."
    if ended_here and status != 0:
        return _quoting(f"The host exited with status {status}", complaint)
    if ended_here and step != "stop":
        return _quoting("The prompt was blocked" if step == "prompt" else "The turn was cut short", complaint)
    if step == "read" and not turn.model_read_the_file:
        return _quoting("The read was blocked", turn.read_output)
    if step == "edit" and not (turn.edited and FILE in (turn.edit_output or "")):
        what = "The edit's result was blocked" if turn.edited else "The edit was blocked"
        return _quoting(what, turn.edit_output)
    return None


def _quoting(statement: str, words: str | None) -> str:
    # Masked first, since a secret that is cut in two may no longer look like one.
    quote = mask_secrets(" ".join((words or "").split()))
    if len(quote) > _LONGEST_QUOTE:
        quote = f"{quote[:_LONGEST_QUOTE]}..."
    return f"{statement}: {quote}" if quote else f"{statement}."


def _suspects(name: str, host: Host, turn: TurnResult) -> tuple[str, ...]:
    hooks = [
        hook
        for hook in turn.loaded.hooks
        if hook.active and not (is_own(hook) or hook.source.within) and _ran_at(name, host, turn, hook)
    ]
    said = {"read": turn.read_output, "edit": turn.edit_output}.get(name) or turn.complaint
    named = [hook for hook in hooks if f"[{hook.text}]" in said]
    home = Path.home()
    return tuple(
        Verbatim(f"{shorten_home(place(hook.source.path, hook.line), home)}: {shorten_home(hook.text, home)}")
        for hook in named or hooks
    )


def _ran_at(name: str, host: Host, turn: TurnResult, hook: RegisteredHook) -> bool:
    if hook.role not in STEPS[name].can_be_blocked_on:
        return False
    rules, kinds = host.events[hook.event], host.hook_format.tool_kinds
    if name == "edit" and hook.role is Role.AFTER_TOOL and not turn.edited:
        return False
    # A host with no tool for reading uses its shell.
    subjects = (kinds.get(name) or kinds.get("shell")) if rules.on_tools else rules.subjects
    if not subjects:
        return True
    if hook.condition and hook.condition.partition("(")[0] != subjects[0]:
        return False
    try:
        return host.matchers.matches(hook.matcher, subjects[0])
    except MatcherError:
        return False


def _why_unrecorded(name: str, host: Host, turn: TurnResult) -> StepResult:
    loaded, role = turn.loaded, STEPS[name].recorded_on
    own = [hook for hook in loaded.hooks if is_own(hook) and hook.role is role]
    if any(hook.active for hook in own):
        fix = Fix("Check tt's runtime and storage.", "tt doctor")
        return StepResult(name, Status.FAIL, "Not recorded, although tt's hook is in place.", fix)
    if cause := _cause(own, loaded.findings):
        return StepResult(name, Status.FAIL, f"Not recorded. {cause.message}", cause.fix, cause.file, cause.line)
    return StepResult(
        name, Status.FAIL, f"Not recorded: tt has no {host.event_for(role)} hook on this host.", REINSTALL
    )


def _cause(own: list[RegisteredHook], findings: list[Finding]) -> Finding | None:
    """The finding that stops tt's hook. Where there is no hook, it may stand in a file that does not parse."""
    reasons = {hook.dropped_by or hook.distrusted_by for hook in own} or {Id.CONFIG_UNPARSEABLE}
    causes = [found for found in findings if found.id in reasons]
    places = [(hook.source.path, hook.keys) for hook in own]
    return min(causes, key=lambda found: (found.file, found.keys) not in places, default=None)
