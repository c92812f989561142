"""Starts the hooks of one made-up event, as their host would."""

import json
import re
import tempfile
import uuid
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tt_hooks.doctor.context import HostContext
from tt_hooks.doctor.run_hooks.selection import may_run_here
from tt_hooks.hosts.answers import Answer, Outcome, failure
from tt_hooks.hosts.io import HookIO, Payload, SampleSession
from tt_hooks.hosts.model import Launch, RegisteredHook
from tt_hooks.manifests.relays import HIDDEN_STATUS
from tt_hooks.platform.processes import run_bounded
from tt_hooks.platform.scratch import empty_repository, kill_descendants

PLAIN_TEXT = "Notes on the project layout"
ACCENTED_TEXT = "Notes from the café in Plzeň: 日本語 🙂"
SAMPLE_FILE_PREFIX = "tt-doctor-sample-"
_MOST_AT_ONCE = 16
_HIDDEN_STATUS = re.compile(rf"\r?\n{HIDDEN_STATUS}(-?\d{{1,10}})\Z")


class Run(NamedTuple):
    hook: RegisteredHook
    payload: Payload
    answer: Answer
    """With the work's own status, where a declared hook's wrapper hides it from the host."""
    outcome: Outcome
    seconds: float


@contextmanager
def new_sample(context: HostContext, io: HookIO, text: str = PLAIN_TEXT) -> Iterator[SampleSession]:
    session = str(uuid.uuid4())
    with tempfile.TemporaryDirectory(prefix="tt-", ignore_cleanup_errors=True) as scratch:
        cwd = context.environment.cwd if may_run_here(context) else empty_repository(Path(scratch, "project"))
        transcript, file = Path(scratch, f"{session}.jsonl"), cwd / f"{SAMPLE_FILE_PREFIX}{session[:8]}.md"
        sample = SampleSession(session, cwd, transcript, file, text)
        transcript.write_bytes(b"".join(_encoded(record) + b"\n" for record in io.transcript(sample)))
        yield sample


@contextmanager
def sample_file(sample: SampleSession, payload: Payload) -> Iterator[None]:
    """A formatter needs a real file that is none of the user's, and a guard wants it inside the project."""
    with ExitStack() as stack:
        if sample.file.name.encode() in _encoded(payload):
            with suppress(OSError), sample.file.open("x", encoding="utf-8") as file:
                stack.callback(sample.file.unlink, missing_ok=True)
                file.write(f"{sample.text}\n")
        yield


def run_hooks(
    context: HostContext,
    io: HookIO,
    hooks: Sequence[RegisteredHook],
    payload: Payload,
    sample: SampleSession,
    longest_seconds: float,
) -> list[Run]:
    """Side by side. Afterwards all that they started is ended."""

    def run(hook: RegisteredHook, mark: Mapping[str, str]) -> Run:
        launch = _launch(context, hook, sample).in_session(sample.session)
        launch = replace(launch, variables={**launch.variables, **mark})
        answer, seconds = _answer(context, io, launch, payload, min(hook.timeout, longest_seconds))
        outcome = io.judge(hook, answer, context.host.rules_version, launch.fails_closed)
        if answer.status == 0 and (hidden := _HIDDEN_STATUS.search(answer.stderr)):
            answer = Answer(int(hidden[1]), answer.stdout, answer.stderr[: hidden.start()])
            outcome = replace(outcome, error=failure(answer))
        return Run(hook, payload, answer, outcome, seconds)

    if not hooks:
        return []
    # In this order, an interruption ends the hooks before it waits for their threads.
    with ThreadPoolExecutor(_MOST_AT_ONCE) as pool, kill_descendants("TT_DOCTOR_RUN") as mark:
        return list(pool.map(lambda hook: run(hook, mark), hooks))


def _launch(context: HostContext, hook: RegisteredHook, sample: SampleSession) -> Launch:
    host, loaded = context.host, context.loaded
    if not may_run_here(context):
        host = host.at(replace(context.environment, cwd=sample.cwd))
    return host.launch(hook, loaded if loaded.project_trusted else replace(loaded, variables=loaded.own_variables))


def _answer(context: HostContext, io: HookIO, launch: Launch, payload: Payload, timeout: float) -> tuple[Answer, float]:
    if launch.refusal:
        return Answer(1, "", launch.refusal.cause), 0
    try:
        status, stdout, stderr, seconds = run_bounded(
            context.environment.platform,
            launch.invocation,
            variables=launch.variables,
            cwd=launch.cwd,
            stdin=_encoded(payload) + io.payload_ending,
            timeout=timeout,
            waits_for_output=io.waits_for_output,
            uses_sockets=io.uses_sockets,
        )
    except (OSError, ValueError) as error:
        return Answer(127, "", str(error)), 0
    # A host that waits for the output gives up on a hook whose child keeps it open.
    is_late = io.waits_for_output and seconds >= timeout
    return Answer(
        None if is_late else status, stdout.decode(errors="replace"), stderr.decode(errors="replace")
    ), seconds


def _encoded(payload: Payload) -> bytes:
    return json.dumps(payload, ensure_ascii=False, separators=(",", ":"), default=str).encode(errors="replace")
