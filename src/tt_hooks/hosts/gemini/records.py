"""What Gemini CLI's transcripts tell of hooks: only the tool calls that one denied."""

import os
import re

from tt_hooks.hosts.gemini import rules
from tt_hooks.hosts.records import SessionRecords, Transcript, seconds_of
from tt_hooks.runtime import system
from tt_hooks.runtime.hook_runs import BLOCKED, Run, RunReader
from tt_hooks.runtime.payload import Payload

_DENIAL = re.compile(r"Tool (execution|result) blocked: ")
_EVENTS = {"execution": "BeforeTool", "result": "AfterTool"}
_LONGEST_PATH = 4096


class GeminiRunReader(RunReader):
    WORD = b" blocked: "
    MARKERS = (WORD,)
    RECORD_START = b'{"id"'
    session = ""

    def runs_in(self, record: Payload) -> list[Run]:
        runs = []
        for call in record.sections("toolCalls"):
            for part in call.sections("result"):
                error = part.section("functionResponse").section("response").text("error")
                if denial := _DENIAL.match(error):
                    run = Run(_EVENTS[denial[1]], BLOCKED, error[denial.end() :])
                    run.time, run.host, run.session = call.text("timestamp"), rules.NAME, self.session
                    run.subject, run.record = call.text("name"), f"{record.text('id')}/{call.text('id')}"
                    runs.append(run)
        return runs


class GeminiRecords(SessionRecords):
    keeps_failures = False
    gaps = "Gemini CLI records only the tool calls that a hook denied, and not which hook. Failures were not checked."

    def transcripts(self, since: float = 0) -> list[Transcript]:
        found: list[Transcript] = []
        for name in system.names_in(str(self.folder / "tmp")):
            folder = self.folder / "tmp" / name
            start = os.fsdecode(system.read(str(folder / ".project_root"), _LONGEST_PATH)).strip()
            if start and self._is_in_project(start):
                found += self._files_below(folder / "chats", since)
        return found

    def reader(self, path: str, offset: int = 0, *, failures_only: bool = False) -> RunReader:
        reader = GeminiRunReader(path, offset, failures_only=failures_only)
        reader.session = self._first_text(path, "sessionId") or ""
        return reader

    def time_at(self, path: str, offset: int = 0) -> float | None:
        return seconds_of(self._first_text(path, "timestamp", offset))
