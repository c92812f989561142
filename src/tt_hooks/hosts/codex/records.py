"""The runs of hooks in Codex's rollouts, which keep only what the model was told."""

import os
import re

from tt_hooks.hosts.codex import rules
from tt_hooks.hosts.records import SessionRecords, Transcript, seconds_of
from tt_hooks.runtime.hook_runs import BLOCKED, CONTEXT, Run, RunReader
from tt_hooks.runtime.payload import Payload

_REFUSAL = re.compile(r"(?:Script error:\s*)?(?:Command|Tool call) blocked by (\w+) hook: (.*)", re.DOTALL)
# Older versions add the call, which is the agent's text and not the hook's.
_CALL = re.compile(r"\. (?:Command|Tool): ")
_THREAD_ID_LENGTH = 36


class CodexRunReader(RunReader):
    WORD = b"hook"
    MARKERS = (b"hook: ", b'hookRunId"', b'hooks.additional_context"')
    RECORD_START = b'{"timestamp"'

    def runs_in(self, record: Payload) -> list[Run]:
        payload = record.section("payload")
        match payload.text("type"):
            case "function_call_output" | "custom_tool_call_output":
                refusals = filter(None, map(_REFUSAL.match, payload.all_text("output")))
                runs = [Run(found[1], BLOCKED, _CALL.split(found[2])[0]) for found in refusals]
            case "item_completed" if payload.section("item").text("type") == "HookPrompt":
                runs = [_refused_stop(fragment) for fragment in payload.section("item").sections("fragments")]
            case "message":
                kinds = payload.section("internal_chat_message_metadata_passthrough").texts("content_item_kinds")
                parts = zip(kinds, payload.sections("content"), strict=False)
                runs = [
                    Run("", CONTEXT, part.text("text")) for kind, part in parts if kind == "hooks.additional_context"
                ]
            case _:
                return []
        id = payload.text("id") or payload.section("item").text("id")
        for number, run in enumerate(runs):
            run.time, run.host, run.record = record.text("timestamp"), rules.NAME, id and f"{id}/{number}"
            run.session = os.path.basename(self.path).removesuffix(".jsonl")[-_THREAD_ID_LENGTH:]
        return runs


def _refused_stop(fragment: Payload) -> Run:
    """The id is such as `subagent-stop:3:/path/hooks.json`."""
    event, _, rest = fragment.text("hookRunId").partition(":")
    run = Run(event.title().replace("-", ""), BLOCKED, fragment.text("text"))
    run.file = rest.partition(":")[2]
    return run


class CodexRecords(SessionRecords):
    keeps_failures = False
    gaps = (
        "Codex keeps no record of a hook's failure, timeout or time. "
        "It records only added context and the refusal of a tool call or a stop, without the hook's command."
    )

    def transcripts(self, since: float = 0) -> list[Transcript]:
        folders = (self.folder / "sessions", self.folder / "archived_sessions")
        rollouts = (rollout for folder in folders for rollout in self._files_below(folder, since))
        return [each for each in rollouts if (cwd := self._first_text(each.path, "cwd")) and self._is_in_project(cwd)]

    def reader(self, path: str, offset: int = 0, *, failures_only: bool = False) -> RunReader:
        return CodexRunReader(path, offset, failures_only=failures_only)

    def time_at(self, path: str, offset: int = 0) -> float | None:
        return seconds_of(self._first_text(path, "timestamp", offset))
