"""tt log, and the same records in the doctor, the status line, the watch view and the report."""

import json
import subprocess
import threading

import pytest

from tests.activity.transcripts import attachment, backdate, configure, failure, log, record, transcript, warnings
from tests.setups import handler, posix_only

pytestmark = posix_only

LINT = 'python3 "$HOME/lint.py"'
SECRET = "ghp_" + "a1B2" * 9


@pytest.fixture
def linted(machine):
    backdate(machine.write("home/lint.py", "import sys\nimport rules\nsys.stdin.read()\n"))
    backdate(machine.write("home/rules.py", "LIMIT = 1\n"))
    configure(machine, LINT)
    return machine


@pytest.mark.parametrize("edited", ["home/lint.py", "home/rules.py"])
def test_the_doctor_reports_a_failure_until_the_script_changes(linted, edited):
    transcript(linted, failure(linted, LINT, ago=200), failure(linted, LINT, f"KeyError: {SECRET}"))
    transcript(linted, failure(linted, LINT, ago=300), name="s/subagents/agent-1")
    before = linted.snapshot()
    [found] = warnings(linted.doctor())
    assert (found["file"], found["name"]) == ("~/.claude/settings.json", "lint")
    assert "failed 3 times in real sessions, last 1 minute ago" in found["message"]
    assert "KeyError" in found["message"]
    assert SECRET not in json.dumps(found)
    assert linted.snapshot() == before
    linted.write(edited, "pass\n")
    assert warnings(linted.doctor()) == []


def test_only_an_edit_of_the_hook_itself_ends_the_warning(machine):
    hooks = [handler("sleep 9", timeout=1), handler("sleep 8", timeout=1), handler("true", statusMessage="Lint")]
    timeouts = [
        attachment(machine, "hook_cancelled", command=command, timedOut=True, timeoutMs=1000)
        for command in ("sleep 9", "sleep 8", "sleep 7")
    ]
    transcript(machine, *timeouts, failure(machine, "Lint"))
    configure(machine, *hooks)
    assert len(warnings(machine.doctor())) == 3
    hooks[0]["timeout"] = 20
    machine.write("home/.claude/settings.json", {"hooks": {"PostToolUse": [{"hooks": hooks}]}})
    assert [found["hook"] for found in warnings(machine.doctor())] == ["sleep 8"]


def test_a_named_fault_gains_the_evidence(machine):
    configure(machine, "~/gone.sh")
    transcript(machine, failure(machine, "~/gone.sh", "gone.sh: not found", exitCode=127))
    findings = machine.doctor()
    [named] = [found for found in findings if found["id"] == "script-missing"]
    assert "failed once in real sessions" in named["message"]
    assert warnings(findings) == []
    assert len(warnings(machine.doctor("--only", "failed-recently"))) == 1


def test_the_doctor_says_where_it_stopped_reading(linted):
    talk = record(linted, 120, type="assistant", text="x" * 100_000)
    transcript(linted, failure(linted, LINT, ago=500), talk * 100)
    [found] = [found for found in linted.doctor() if found["id"] == "failed-recently"]
    assert (found["status"], "going back to" in found["message"]) == ("info", True)
    assert len(log(linted, "--failed")) == 1


def test_sessions_are_merged_and_a_bad_record_costs_only_itself(linted):
    def said(text, ago, **fields):
        return failure(linted, LINT, text, ago=ago, **fields)

    first = said("1", 50)
    odd = [
        said("torn", 45)[:150] + "\n",
        '["hookEvent"]\n{"type":"attachment","attachment":{"hookEvent":7,"type":["hook"]}}\n',
        said("undated", 44).replace('"timestamp":"', '"timestamp":"x'),
        attachment(linted, "hook_of_the_future"),
        record(linted, type="user", message={"content": "Stop hook feedback:\n[x]: typed"}),
        record(linted, type="assistant", text="hook: " * 2_000_000),
        attachment(linted, "hook_cancelled"),
        record(linted, type="user", message={"content": "[Request interrupted by user]"}),
    ]
    transcript(linted, first, *odd, said("torn", 41)[:150], said("3", 30).replace("\n", "\r\n"), said("5", 10)[:-1])
    transcript(linted, first, said("2", 40), said("4", 20), name="fork")
    neighbour = linted.home / "project-docs"
    transcript(linted, said("other", 15, cwd=neighbour), cwd=neighbour)
    transcript(linted, said("6", 5, cwd=linted.project / "src"), cwd=linted.project / "src")
    assert [run["message"] for run in log(linted)] == list("123456")


def test_options_choose_and_count_runs(linted):
    runs = [attachment(linted, "hook_success", command=LINT, stdout="\x1b[2Jhi", durationMs=ms) for ms in (10, 900)]
    transcript(linted, failure(linted, "old.sh", f"token={SECRET}", ago=7200), failure(linted, LINT), *runs)
    assert [run["hook"] for run in log(linted, "--failed")] == [None, "lint"]
    assert len(log(linted, "--since", "1h")) == 3
    assert log(linted, "--host", "codex") == []
    [summary] = log(linted, "--summary", "--hook", "lint")
    assert [summary[key] for key in ("runs", "failures", "blocks", "median_ms", "worst_ms")] == [3, 1, 0, 40, 900]
    done = linted.tt("log")
    assert "lint  ~/.claude/settings.json:6  exit 1: KeyError: 'path'" in done.stdout
    assert "(old.sh)" in done.stdout
    assert not {SECRET, "\x1b"} & {*done.stdout.replace("=", " ").split(), *done.stdout}
    assert "Codex keeps no record" in done.stderr
    assert "lint" in linted.tt("log", "--hook", "lnit").stderr


def test_the_status_line_counts_this_sessions_failures(linted):
    file = transcript(linted, failure(linted, LINT), attachment(linted, "hook_success", command=LINT))
    transcript(linted, failure(linted, LINT), name="s/subagents/agent-1")
    transcript(linted, failure(linted, LINT), name="another")
    payload = json.dumps({"session_id": "s", "transcript_path": str(file)})
    assert "2 hook failures, run tt log --failed" in linted.tt("statusline", stdin=payload).stdout
    status = json.loads(linted.tt("statusline", "--json", stdin=payload).stdout)
    assert (status["health"], status["failures"]) == ("failing", 2)


def test_the_report_lists_failures_as_text(linted):
    transcript(linted, failure(linted, LINT, f"<script>{SECRET}"))
    section = linted.tt("report", "--output", "-").stdout.partition('id="hook-failures"')[2].partition("</section>")[0]
    assert "<b>lint</b> on claude-code: 1 failure" in section
    assert "&lt;script&gt;" in section
    assert SECRET not in section


def test_watch_shows_a_failure_as_it_happens(linted):
    file, seen = transcript(linted, failure(linted, LINT, "old")), threading.Event()

    def keep_failing():
        while not seen.wait(0.3):
            with file.open("a") as out:
                out.write(failure(linted, LINT, ago=0))
        watch.kill()

    with linted.start(*linted.tt_argv, "watch", "--json", stdout=subprocess.PIPE) as watch:
        threading.Thread(target=keep_failing).start()
        deadline = threading.Timer(60, seen.set)
        deadline.start()
        line = watch.stdout.readline()
        deadline.cancel()
        seen.set()
    event = json.loads(line)
    assert (event["kind"], event["name"], event["message"]) == ("hook-failed", "lint", "KeyError: 'path'")
