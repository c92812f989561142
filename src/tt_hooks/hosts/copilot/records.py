"""The runs of hooks in Copilot CLI's session records, which have one result for all the hooks of an event."""

import os
import re
from contextlib import suppress

from tt_hooks.hosts.copilot import rules
from tt_hooks.hosts.records import SessionRecords, Transcript, seconds_of
from tt_hooks.runtime.hook_runs import BLOCKED, CONTEXT, FAILED, TIMED_OUT, Run, RunReader
from tt_hooks.runtime.payload import Payload

_EXIT = re.compile(r"Error: Hook command failed with code (\d{1,10})\s*(?:Stderr: )?")
_TIMEOUT = re.compile(r"HookTimeoutError: Hook command timed out after (\d{1,9}(?:\.\d+)?) seconds")


class CopilotRunReader(RunReader):
    WORD = b'"hook.end"'
    MARKERS = FAILURE_MARKERS = (WORD,)
    RECORD_START = b'{"type"'

    def runs_in(self, record: Payload) -> list[Run]:
        if record.text("type") != "hook.end":
            return []
        data = record.section("data")
        event, output = data.text("hookType"), data.section("output")
        runs = []
        if data.is_false("success"):
            runs.append(_failure(event, data.section("error")))
        elif denials := [text for text in data.all_text("output") if text.startswith("Denied by ")]:
            runs.append(Run(event, BLOCKED, denials[0]))
        elif output.text("decision") == "block" or output.text("behavior") == "deny":
            runs.append(Run(event, BLOCKED, output.text("reason") or output.text("message")))
        if context := output.text("additionalContext"):
            runs.append(Run(event, CONTEXT, context))
        for number, run in enumerate(runs):
            run.time, run.host, run.record = record.text("timestamp"), rules.NAME, f"{record.text('id')}/{number}"
            run.session = os.path.basename(os.path.dirname(self.path))
        return runs


def _failure(event: str, error: Payload) -> Run:
    message = error.text("message")
    if late := _TIMEOUT.match(message):
        run = Run(event, TIMED_OUT)
        run.timeout_ms = round(float(late[1]) * 1000)
    elif exited := _EXIT.match(message):
        run = Run(event, FAILED, message[exited.end() :])
        run.exit_code = int(exited[1])
    else:
        run = Run(event, FAILED, message)
    run.file = error.text("source")
    return run


class CopilotRecords(SessionRecords):
    keeps_failures = True
    gaps = (
        "Copilot CLI keeps one result for all the hooks of an event: their context, a refusal, and the last failure "
        "with its file. It records no hook's command or time."
    )

    def transcripts(self, since: float = 0) -> list[Transcript]:
        found = []
        for path in self.folder.glob("session-state/*/events.jsonl"):
            with suppress(OSError):
                status = path.stat()
                if path.is_file() and status.st_mtime >= since:
                    found.append(Transcript(str(path), status.st_size, status.st_mtime))
        return [each for each in found if (cwd := self._first_text(each.path, "cwd")) and self._is_in_project(cwd)]

    def reader(self, path: str, offset: int = 0, *, failures_only: bool = False) -> RunReader:
        return CopilotRunReader(path, offset, failures_only=failures_only)

    def time_at(self, path: str, offset: int = 0) -> float | None:
        """A hook's input has a `timestamp` too, but as a number."""
        return seconds_of(self._first_text(path, "timestamp", offset))

    def event_of(self, event: str) -> str:
        return rules.CAMEL_CASE.get(event, event)

    def is_from(self, file: str, path: str) -> bool:
        """A project's file is named from the repository's root."""
        return str(self.environment.root / file) == path
