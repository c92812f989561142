import json

import pytest

from tests.activity.support import ago, answer, by, journals_of, read, record


def line(kind, second=0, **fields):
    entry = {"t": kind, "ts": f"2026-03-01T10:00:{second:02}Z", "session": "s", "client": "claude", "schema_version": 1}
    return json.dumps(entry | fields)


def history(machine, *lines, name="history"):
    return machine.write(f"project/.trigger-tree/{name}.jsonl", "".join(f"{text}\n" for text in lines))


def imported(machine):
    return answer(machine, "import", "--yes")


def gist(machine):
    return [
        (event["kind"], event.get("path") or event.get("name") or event.get("outcome")) for event in machine.events()
    ]


def test_each_kind_comes_over_without_any_text(machine):
    history(
        machine,
        line("session", source="startup", git_head="abc"),
        line("prompt", prompt="SECRET", prompt_hash="SECRET"),
        line("read", tool="Read", path="docs\\a.md"),
        line("scan", tool="Grep", path=""),
        line("edit", path=str(machine.project / "b.md")),
        line("command", status="fail", command="SECRET", tool_use_id="1"),
        line("test", status="fail", tool_use_id="1"),
        line("test", status="pass", tool_use_id="2"),
        line("skill", skill="ship"),
        line("agent", agent_type="reviewer"),
        line("note", text="SECRET"),
        '{"t": "read", "ts": "2026-03-01T10:00:09Z", "session": "?", "path": "old.md"}',
    )
    outcome = imported(machine)
    assert gist(machine) == [
        *(("session-start", None), ("prompt", None), ("read", "docs/a.md"), ("search", "."), ("edit", "b.md")),
        *(("command", "fail"), ("command", "pass"), ("skill", "ship"), ("agent", "reviewer"), ("read", "old.md")),
    ]
    assert [event["host"] for event in machine.events()][-2:] == ["claude-code", "unknown"]
    assert (outcome["imported"], outcome["skipped"]["no_counterpart"], outcome["skipped"]["repeat"]) == (10, 1, 1)
    assert not any(b"SECRET" in path.read_bytes() for path in machine.data.rglob("*") if path.is_file())


def test_bad_lines_are_counted_and_skipped(machine):
    bad = ["{", "[]", line("read"), line("read", path=["x"]), line("read", path="a", ts="soon"), "x" * 3_000_000]
    outside = [line("read", path=path) for path in ("/etc/passwd", "../x", "C:\\x", ".git/config")]
    lines = [
        line("read", path="first"),
        *bad,
        *outside,
        "",
        line("prompt", schema_version=2),
        line("read", path="last"),
    ]
    machine.write("project/.trigger-tree/history.jsonl", b"\xef\xbb\xbf" + "\r\n".join(lines).encode() + b"\n\xff")
    skipped = imported(machine)["skipped"]
    assert (skipped["bad"], skipped["outside_project"], skipped["newer_format"]) == (7, 4, 1)
    assert gist(machine) == [("read", "first"), ("read", "last")]


def test_a_shell_read_that_was_logged_twice_counts_once(machine):
    shim, hook = {"tool": "Bash", "capture": "expanded-argv"}, {"tool": "Bash"}
    reads = [(shim, "a"), (hook, "a"), (shim, "a"), (hook, "a"), (shim, "b"), (shim, "b"), ({"tool": "Read"}, "b")]
    history(machine, *(line("read", second, path=path, **how) for second, (how, path) in enumerate(reads)))
    imported(machine)
    assert [path for _, path in gist(machine)] == ["a", "a", "b", "b", "b"]


def test_twice_changes_nothing_and_later_only_adds(machine):
    same = line("read", 5, path="a")
    live = history(machine, same, same)
    assert imported(machine)["imported"] == 2
    before = machine.snapshot()
    assert (imported(machine)["known"], machine.snapshot()) == (2, before)
    answer(machine, "stats")

    live.rename(live.with_name("history-20260301.jsonl"))
    history(machine, line("read", 5, path="a", tool="Read"), line("read", 6, path="newer"))
    history(machine, line("read", 1, path="older"), name="history-20260201")
    assert imported(machine)["imported"] == 3
    assert [path for _, path in gist(machine)] == ["older", "a", "a", "a", "newer"]
    assert by("path", answer(machine, "stats")["files"])["a"]["reads"] == 3


@pytest.mark.parametrize("client", ["claude", None])
def test_what_both_tools_recorded_counts_once(machine, client):
    now = ago()
    record(machine, read("both"), host="claude-desktop", at=now)
    history(
        machine, line("read", path="before"), line("read", path="both", client=client, ts=f"{now:%Y-%m-%dT%H:%M:%SZ}")
    )
    assert imported(machine)["known"] == 1
    assert gist(machine) == [("read", "before"), ("read", "both")]


def test_imported_events_never_make_a_host_look_alive(machine):
    machine.tt("install", "--yes", "--trust")
    history(machine, line("read", path="docs/a.md", client="codex", ts=f"{ago():%Y-%m-%dT%H:%M:%SZ}"))
    imported(machine)
    findings = by("id", machine.doctor("--host", "codex", env={"CODEX_SESSION_ID": "s"}))
    assert (findings["last-fired"]["status"], findings["session-live"]["status"]) == ("warn", "fail")
    [host] = answer(machine, "stats")["hosts"]
    assert (host["last_event"], host["imported_sessions"]) == (None, 1)
    assert (host["capture"]["read"]["status"], host["capture"]["agent"]["status"]) == ("captured", "capture-disabled")


def test_a_session_id_cannot_name_a_path(machine):
    history(machine, line("prompt", session="../../../x"), line("prompt", session="\ud800" * 500))
    assert imported(machine)["imported"] == 2
    assert {path.parent for path in machine.data.rglob("*.jsonl")} == {journals_of(machine)}


def test_nothing_is_written_without_consent(machine):
    history(machine, line("prompt"))
    before = machine.snapshot()
    assert "Would import 1 event" in machine.tt("import", "--dry-run").stdout
    refused = machine.tt("import")
    assert (refused.returncode, "--yes" in refused.stderr) == (1, True)
    assert machine.snapshot() == before


def test_a_missing_history_is_named(machine):
    done = machine.tt("import", "--yes")
    assert (done.returncode, ".trigger-tree" in done.stderr) == (1, True)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_history_that_was_saved_again_is_the_same_history(machine, encoding, ending):
    text = "\ufeff" + ending.join([line("prompt"), line("read", path="?.md").replace("?", "é"), ""])
    machine.write("project/.trigger-tree/history.jsonl", text.encode(encoding))
    imported(machine)
    assert gist(machine) == [("prompt", None), ("read", "é.md")]


def test_a_copied_file_or_a_call_that_was_logged_again_counts_once(machine):
    twice = line("read", path="twice")
    lines = [twice, twice, *(line("edit", 1, path=path, tool_use_id="1") for path in "ab")]
    history(machine, *lines, name="history - Copy")
    history(machine, *lines, line("edit", 2, path="a", tool_use_id="1"), line("edit", 3, path="a", tool_use_id="2"))
    assert imported(machine)["skipped"]["repeat"] == 5
    assert [path for _, path in gist(machine)] == ["twice", "twice", "a", "b", "a"]
    assert imported(machine)["imported"] == 0


def test_a_bad_line_is_pointed_at_and_a_foreign_file_is_refused(machine):
    history(machine, line("prompt"), "", line("prompt", ts="1971-01-01T00:00:00+05:00"), "{")
    assert "2 lines: bad, first at" in (told := machine.tt("import", "--dry-run").stdout)
    assert "history.jsonl:3" in told
    refused = machine.tt("import", "--yes", "docs/a.md")
    assert (refused.returncode, "no line is one of trigger-tree's" in refused.stderr) == (1, True)


def test_a_worktree_finds_the_history_of_its_repository(machine):
    history(machine, line("read", path=str(machine.project / "docs/a.md")))
    machine.git("worktree", "add", "-q", machine.home / "linked")
    answer(machine, "import", "--yes", cwd=machine.home / "linked")
    assert gist(machine) == [("read", "docs/a.md")]
