import json

import pytest

from tests.runtime.bench import tool, write


def completed(id="call_1", **fields):
    return json.dumps({"type": "event_msg", "payload": {"type": "item_completed", "item": {"id": id, **fields}}})


def run(bench, *lines):
    transcript = write(bench.root / "rollout.jsonl", "\n".join(lines))
    bench.fire(
        tool("Bash", command="cat a.md") | {"tool_use_id": "call_1", "transcript_path": str(transcript)}, "codex"
    )
    assert bench.failures() == []
    return bench.seen()


TRANSCRIPTS = {
    "success": ([completed(exit_code=0)], "pass"),
    "a signal": ([completed(exit_code=-1)], "fail"),
    "a parallel call": ([completed(exit_code=1), completed("call_10", exit_code=0, output="x" * 500_000)], "fail"),
    "output like a record": ([completed("other", exit_code=0, output=completed(exit_code=0), of="call_1")], "unknown"),
    "no status": ([completed(exit_code=None)], "unknown"),
    "half written": ([completed(exit_code=0)[:-4]], "unknown"),
    "too far back": ([completed(exit_code=0), "x" * (5 << 20)], "unknown"),
}


@pytest.mark.parametrize("case", TRANSCRIPTS)
def test_the_outcome_is_that_of_the_calls_own_record(bench, case):
    lines, outcome = TRANSCRIPTS[case]
    assert run(bench, *lines) == [f"command {outcome}"]


def test_paths_start_from_the_records_folder(bench):
    record = completed(exit_code=0, cwd=(bench.project / "docs").as_uri())
    assert run(bench, record) == ["read docs/a.md", "command pass"]


@pytest.mark.parametrize("url", ["file:///%zz", "file:///%00", "file://server/docs", "docs", 7])
def test_a_folder_that_is_not_on_this_machine_is_passed_over(bench, url):
    write(bench.project / "a.md")
    assert run(bench, completed(exit_code=0, cwd=url)) == ["read a.md", "command pass"]
