"""Starts one hook on one made-up event, as its host would."""

import json
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from tt_hooks.doctor.run_hooks.selection import RunnableHook, may_run_here
from tt_hooks.hosts.io import SampleSession
from tt_hooks.platform.processes import Finished, run_bounded
from tt_hooks.platform.scratch import empty_repository, kill_descendants

LONGEST_SECONDS = 20
PLAIN_TEXT = "Notes on the project layout"
ACCENTED_TEXT = "Notes from the café in Plzeň: 日本語 🙂"
SAMPLE_FILE_PREFIX = "tt-doctor-sample-"


@contextmanager
def new_sample(runnable: RunnableHook, text: str) -> Iterator[SampleSession]:
    session = str(uuid.uuid4())
    with tempfile.TemporaryDirectory(prefix="tt-", ignore_cleanup_errors=True) as scratch:
        transcript = Path(scratch, f"{session}.jsonl")
        turns = (
            {"type": role, "message": {"role": role, "content": [{"type": "text", "text": text}]}}
            for role in ("user", "assistant")
        )
        transcript.write_text("".join(json.dumps(turn, ensure_ascii=False) + "\n" for turn in turns), encoding="utf-8")
        cwd = runnable.context.environment.cwd
        if not may_run_here(runnable.context):
            cwd = empty_repository(Path(scratch, "project"))
        yield SampleSession(session, cwd, transcript, cwd / f"{SAMPLE_FILE_PREFIX}{session[:8]}.md", text)


def run_once(runnable: RunnableHook, payload: dict[str, Any], sample: SampleSession) -> Finished:
    context, hook = runnable.context, runnable.hook
    host, loaded = context.host, context.loaded
    if not may_run_here(context):
        host = host.at(replace(context.environment, cwd=sample.cwd))
    launch = host.launch(hook, loaded if loaded.project_trusted else replace(loaded, variables=loaded.own_variables))
    stdin = json.dumps(payload, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
    with ExitStack() as stack:
        # A formatter needs a real file that is none of the user's, and a guard wants it inside the project.
        if sample.file.name.encode() in stdin:
            with suppress(OSError), sample.file.open("x", encoding="utf-8") as file:
                stack.callback(sample.file.unlink, missing_ok=True)
                file.write(f"{sample.text}\n")
        try:
            return run_bounded(
                context.environment.platform,
                launch.invocation,
                variables={**launch.variables, **stack.enter_context(kill_descendants("TT_DOCTOR_RUN"))},
                cwd=launch.cwd,
                stdin=stdin,
                timeout=min(hook.timeout, LONGEST_SECONDS),
                waits_for_output=runnable.io.waits_for_output,
            )
        except (OSError, ValueError) as error:
            return Finished(127, b"", str(error).encode(errors="replace"), 0)
