"""The runs of hooks in Claude Code's transcripts."""

from .. import jsontext, system
from ..hook_runs import BLOCKED, CONTEXT, FAILED, OK, TIMED_OUT, Run, RunReader
from ..payload import Payload
from .claude import ClaudeAdapter

_FAILURE_LEAD = "Failed with non-blocking status code: "
_TAKE_PLAIN_CONTEXT = ("SessionStart", "UserPromptSubmit", "UserPromptExpansion")
_STOPS = ("Stop", "SubagentStop")
_REFUSAL_MARKERS = (b"hook error: ", b"hook feedback:", b"hook:")
_FAILED_CLOSED = {"failed; blocking because ": FAILED, "timed out; blocking because ": TIMED_OUT}
_MAX_REMEMBERED = 256


class ClaudeRunReader(RunReader):
    WORD = b"hook"
    MARKERS = (b'hookEvent"', b'hookInfos"', b'hook"', *_REFUSAL_MARKERS)
    FAILURE_MARKERS = (
        b'hook_non_blocking_error"',
        b'hook_cancelled"',
        b"hook_error_during",
        b'hook_response"',
        b'hook_blocking_error"',
        *_REFUSAL_MARKERS,
    )
    RECORD_START = b'{"parentUuid"'
    INTERRUPTION = b"[Request interrupted by user"

    def __init__(self, path: str, offset: int = 0, *, failures_only: bool = False) -> None:
        super().__init__(path, offset, failures_only=failures_only)
        # One run can leave two records: its own, and then the context that it gave or the summary of a stop.
        self._contexts: set[int] = set()
        self._at_this_stop: list[Run] = []

    def runs_in(self, record: Payload) -> list[Run]:
        match record.text("type"):
            case "attachment":
                runs = self._without_repeats(self._attached(record.section("attachment")))
            case "user":
                runs = self._without_repeats(_refusals(record))
            case "system" if record.text("subtype") == "stop_hook_summary":
                runs = self._silent_at_stop(record)
            case "system":
                runs = _refused_prompt(record.text("content"))
            case _:
                return []
        label = record.text("entrypoint")
        for number, run in enumerate(runs):
            run.time, run.session = record.text("timestamp"), record.text("sessionId")
            if run.event == "Stop" and record.is_true("isSidechain"):
                run.event = "SubagentStop"
            run.host = label if label in ClaudeAdapter.LABELS else ClaudeAdapter.LABELS[0]
            run.record = record.text("uuid") and f"{record.text('uuid')}/{number}"
        return runs

    def _attached(self, attachment: Payload) -> list[Run]:
        event, _, subject = attachment.text("hookName").partition(":")
        event = attachment.text("hookEvent") or event
        if attachment.text("type") == "hook_additional_context":
            runs = [Run(event, CONTEXT, text) for text in attachment.texts("content") if self._is_new_context(text)]
        else:
            runs = [run] if (run := self._run_of(event, attachment)) else []
        for run in runs:
            run.subject, run.command = subject, attachment.text("command") or run.command
            run.ms = attachment.integer("durationMs")
            if (exit_code := attachment.integer("exitCode")) is not None and not run.started_no_process:
                run.exit_code = exit_code
        return runs

    def _run_of(self, event: str, attachment: Payload) -> Run | None:
        match attachment.text("type"):
            case "hook_success":
                return self._success(event, attachment)
            case "hook_non_blocking_error":
                said = attachment.text("stderr").removeprefix(_FAILURE_LEAD)
                run = Run(event, FAILED, said.removeprefix(f"[{attachment.text('command')}]: "))
                run.started_no_process = attachment.integer("exitCode") == 0 and not attachment.has("command")
                return run
            case "hook_error_during_execution":
                return Run(event, FAILED, attachment.text("content"))
            case "hook_cancelled" if not attachment.is_false("timedOut"):
                run = Run(event, TIMED_OUT)
                run.timeout_ms = attachment.integer("timeoutMs")
                run.may_be_interrupted = not attachment.is_true("timedOut")
                return run
            case "hook_blocking_error":
                refusal = attachment.section("blockingError")
                run = _refusal(event, refusal.text("blockingError"))
                run.command = refusal.text("command") or run.command
                return run
            case "hook_stopped_continuation":
                return Run(event, BLOCKED, attachment.text("message"))
            case "hook_permission_decision":
                return Run(event, BLOCKED if attachment.text("decision") == "deny" else OK)
            case "async_hook_response":
                has_failed = attachment.integer("exitCode")
                run = Run(event, FAILED if has_failed else OK, attachment.text("stderr" if has_failed else "stdout"))
                run.is_async = True
                return run
        return None

    def _success(self, event: str, attachment: Payload) -> Run:
        printed = attachment.text("stdout")
        answer = Payload(jsontext.decode(printed.encode(errors="replace")) if printed.startswith("{") else None)
        if context := answer.section("hookSpecificOutput").text("additionalContext"):
            if len(self._contexts) >= _MAX_REMEMBERED:
                self._contexts.clear()
            self._contexts.add(hash(context))
            return Run(event, CONTEXT, context)
        if event in _TAKE_PLAIN_CONTEXT and attachment.text("content"):
            return Run(event, CONTEXT, attachment.text("content"))
        return Run(event, OK, answer.text("systemMessage") or printed or attachment.text("stderr"))

    def _is_new_context(self, text: str) -> bool:
        is_new = hash(text) not in self._contexts
        self._contexts.discard(hash(text))
        return is_new

    def _without_repeats(self, runs: list[Run]) -> list[Run]:
        """A stop that is refused in JSON is written twice, and only the second record names the hook."""
        if not runs or runs[0].event not in _STOPS:
            return runs
        if runs[0].outcome == BLOCKED and runs[0].command:
            for earlier in self._at_this_stop:
                if (earlier.outcome, earlier.message, earlier.command) == (BLOCKED, runs[0].message, ""):
                    earlier.command = runs[0].command
                    return []
        self._at_this_stop = [*self._at_this_stop[-_MAX_REMEMBERED:], *runs]
        return runs

    def _silent_at_stop(self, summary: Payload) -> list[Run]:
        told, self._at_this_stop = {run.command for run in self._at_this_stop}, []
        runs = []
        for info in summary.sections("hookInfos"):
            if info.text("command") not in told and info.integer("durationMs") is not None:
                run = Run("Stop", OK)
                run.command, run.ms = info.text("command"), info.integer("durationMs")
                runs.append(run)
        return runs


def count_failures(transcript: str, limit: int) -> tuple[int, bool] | None:
    """In a session and its subagents, and whether `limit` bytes were enough for all of it."""
    if not system.is_file(transcript):
        return None
    folder = transcript.removesuffix(".jsonl") + "/subagents"
    subagents = [f"{folder}/{name}" for name in system.names_in(folder) if name.endswith(".jsonl")]
    failures, is_whole = 0, True
    for path in (transcript, *subagents):
        size = system.state_of(path, follow_links=True)[0]
        start = max(size - limit, 0)
        limit -= size - start
        is_whole = is_whole and not start
        try:
            failures += sum(1 for _ in ClaudeRunReader(path, start, failures_only=True).read())
        except OSError:
            is_whole = False
    return failures, is_whole


def _refusals(record: Payload) -> list[Run]:
    """The user's own words and a tool's output stand in such records too, and may quote a refusal."""
    message = record.section("message")
    event, is_feedback, said = message.text("content").partition(" hook feedback:\n")
    if is_feedback and record.is_true("isMeta") and event.isalpha():
        return [_refusal(event, said)]
    runs = []
    for result in message.sections("content"):
        if not result.is_true("is_error"):
            continue
        name, is_framed, said = result.text("content").partition(" hook error: ")
        event, _, subject = name.partition(":")
        if is_framed and event == "PreToolUse" and " " not in subject:
            runs.append(_refusal(event, said))
            runs[-1].subject = subject
        elif (decision := record.section("permissionDecision")).text("source") == "hook":
            event = decision.text("reasonCode").partition(":")[2] or "PreToolUse"
            runs.append(_refusal(event, result.text("content")))
    return runs


def _refused_prompt(notice: str) -> list[Run]:
    event, is_refusal, said = notice.partition(" operation blocked by hook:\n")
    return [_refusal(event, said.partition("\n\nOriginal prompt: ")[0])] if is_refusal and event.isalpha() else []


def _refusal(event: str, said: str) -> Run:
    """After exit status 2, or a failure of a hook that fails closed, the text is `[command]: stderr`."""
    command, is_named, reason = said[1:].partition("]: ")
    if not (said.startswith("[") and is_named):
        return Run(event, BLOCKED, said)
    outcome = next((outcome for lead, outcome in _FAILED_CLOSED.items() if reason.startswith(lead)), BLOCKED)
    run = Run(event, outcome, reason.partition("\nThis hook comes from the ")[0])
    run.command, run.exit_code = command, 2 if outcome == BLOCKED else None
    return run
