import json
import os
import platform
import stat

import pytest

from tests.runtime.bench import START, copy_runtime, event, imports, tool, write
from tests.setups import needs_symlinks, posix_only
from tt_hooks.activity import journals
from tt_hooks.runtime import health, journal
from tt_hooks.runtime.project import find_project

READ = tool("Read", file_path="docs/a.md")
PROBE = b'{"hook_event_name": "TtProbe", "nonce": "abc"}'


def journal_path(bench):
    return bench.data / "journal" / find_project(str(bench.project)).key / "claude-code-s.jsonl"


def test_the_probe_answers_and_writes_nothing(bench):
    assert json.loads(bench.fire(PROBE)) == {"probe": "abc", "python": platform.python_version()}
    assert not bench.data.exists()


def test_the_probe_loads_every_module(bench):
    files = [path.relative_to(bench.runtime).with_suffix("") for path in bench.runtime.rglob("*.py")]
    assert {".".join(path.parts).removesuffix(".__init__") for path in files} <= imports(bench, PROBE)


def test_a_damaged_runtime_does_not_answer_the_probe(bench):
    bench.runtime = copy_runtime(bench.root / "damaged")
    (bench.runtime / "tt_runtime/shell/patterns.py").unlink()
    assert bench.fire(PROBE) == b""
    assert not bench.data.exists()
    bench.fire(tool("Bash", command="cat *"))
    assert bench.failures()[0].startswith("ModuleNotFoundError in tt_runtime.shell")


@pytest.mark.parametrize(("host", "payload"), [("claude-code", READ), ("codex", tool("Bash", command="cat d*/a.md"))])
def test_an_event_imports_nothing_slow(bench, host, payload):
    write(bench.config, "[capture]\nprompt = false\n")
    loaded = imports(bench, payload, host)
    assert "read docs/a.md" in bench.seen()
    assert {name for name in loaded if not name.startswith("tt_runtime")} <= {"_json", "msvcrt", "unicodedata"}
    assert ("tt_runtime.shell" in loaded) == (host == "codex")


@pytest.mark.parametrize(
    "data",
    [b"", b"\xff\0garbage", b"[]", b'{"hook_event_name": 3}', b'{"a": "\\x"}', b"[" * 100_000, b'{"hook_event_name"'],
    ids=lambda data: repr(data[:24]),
)
def test_garbage_is_noted(bench, data):
    assert bench.fire(data) == b""
    assert bench.failures() == ["the payload was not a hook event in JSON"]
    assert journals.last_fired(bench.data) == {}


def test_a_byte_order_mark_and_50_megabytes_are_read(bench):
    bench.fire(b"\xef\xbb\xbf\n " + bench.encode(READ | {"tool_response": "x" * 50_000_000}))
    assert bench.seen() == ["read docs/a.md"]


@pytest.mark.parametrize("session", ["../../out", "/etc/x", "C:\\x", "a:b", ".", "x" * 5000, "ř\0"], ids=range(7))
def test_a_session_id_cannot_name_a_path(bench, session):
    bench.fire(READ | {"session_id": session})
    assert [path.parent for path in bench.root.rglob("*.jsonl")] == [journal_path(bench).parent]
    assert journals.session_recorded(bench.data, "claude-code", session)


def test_only_a_session_that_was_seen_can_end(bench):
    bench.fire(event("SessionEnd"))
    assert not bench.data.exists()
    bench.fire(READ)
    bench.fire(event("SessionEnd", cwd=str(bench.home)))
    assert bench.seen() == ["read docs/a.md", "session-end"]


def test_a_step_outside_the_project_records_none_of_the_files_there(bench):
    outside = write(bench.root / "outside" / "secret.md").parent
    bench.fire(READ)
    bench.fire(tool("Bash", command=f"cat secret.md '{bench.project}/docs/a.md'") | {"cwd": str(outside)})
    assert bench.seen() == ["read docs/a.md", "read docs/a.md", "command pass"]
    assert bench.seen(outside) == []


def test_a_plain_folder_stays_the_project_after_cd(bench):
    plain = write(bench.root / "plain" / "sub" / "x.md").parents[1]
    bench.fire(event("SessionStart", cwd=str(plain), source="startup"))
    bench.fire(tool("Read", file_path="x.md") | {"cwd": str(plain / "sub")})
    assert bench.seen(plain) == ["session-start startup", "read sub/x.md"]


def test_parallel_writers_lose_nothing(bench):
    program = (
        "import sys; sys.path.insert(0, sys.argv[1]); from tt_runtime.journal import append; key = sys.stdin.read()\n"
        "for n in range(100): append(sys.argv[3], key, 'cli', 's', [{'kind': 'read', 'path': f'{sys.argv[2]}/{n}'}])"
    )
    writers = [bench.start(str(number), program) for number in range(16)]
    for writer in writers:
        writer.stdin.write(find_project(str(bench.project)).key.encode())
    for writer in writers:
        writer.stdin.close()
    for writer in writers:
        with writer:
            assert writer.stderr.read() == b""
    assert sorted(bench.seen()) == sorted(f"read {writer}/{n}" for writer in range(16) for n in range(100))
    assert b"\r" not in bench.stored()


def test_a_torn_line_costs_only_itself(bench):
    bench.fire(READ)
    with journal_path(bench).open("ab") as file:
        file.write(b'{"v":1,"time":"20')
    bench.fire(event("Stop"))
    assert bench.seen() == ["read docs/a.md", "stop"]


@posix_only
def test_files_are_private(bench):
    bench.fire(READ, program=f"import posix; posix.umask(0); {START}")
    assert {stat.S_IMODE(path.stat().st_mode) for path in [bench.data, *bench.data.rglob("*")]} == {0o600, 0o700}


@needs_symlinks
@pytest.mark.parametrize("depth", range(3))
def test_links_in_the_data_folder_are_refused(bench, depth):
    link = [journal_path(bench), *journal_path(bench).parents][depth]
    victim = write(bench.root / "victim" / "file", "mine")
    link.parent.mkdir(parents=True)
    link.symlink_to(victim.parent if depth else victim)
    bench.fire(READ)
    assert (list(victim.parent.iterdir()), victim.read_text()) == ([victim], "mine")
    assert bench.failures() == ["a symlink or junction stands in tt's data folder"]
    assert journals.inspect(bench.data, find_project(str(bench.project))).refused == (link,)


@pytest.mark.parametrize(("tag", "refused"), [(0xA0000003, True), (0x9000001A, False)], ids=["junction", "cloud"])
def test_reparse_points_that_lead_elsewhere_are_refused(tmp_path, monkeypatch, tag, refused):
    status = type("Status", (), {"st_mode": stat.S_IFDIR, "st_reparse_tag": tag})
    with monkeypatch.context() as patch:
        patch.setattr(os, "lstat", lambda path: status)
        try:
            journal.append(str(tmp_path), "key", "cli", "s", [{"kind": "stop"}])
        except OSError:
            assert refused
    assert (tmp_path / "journal").exists() != refused


@posix_only
def test_a_pipe_in_place_of_a_file_does_not_hang_the_hook(bench):
    journal_path(bench).parent.mkdir(parents=True)
    os.mkfifo(journal_path(bench))
    os.mkfifo(bench.config)
    bench.fire(READ)
    assert bench.failures() == ["a special file stands in tt's data folder"]


@posix_only
def test_a_full_disk_is_survived(bench):
    bench.fire(READ)
    room = journal_path(bench).stat().st_size + 10
    bench.fire(READ, program=f"import resource as r; r.setrlimit(r.RLIMIT_FSIZE, ({room}, {room})); {START}")
    bench.fire(event("Stop"))
    assert bench.seen() == ["read docs/a.md", "stop"]
    assert bench.failures() == ["could not write the event: File too large"]


def test_an_unusable_data_folder_is_survived(bench):
    write(bench.data, "a file")
    assert bench.fire(READ) == b""
    assert bench.data.read_text() == "a file"


def test_the_failure_log_is_bounded_and_quotes_no_message(bench):
    for _ in range(1000):
        health.note_failure(str(bench.data), "codex", ValueError("hunter2"))
    assert set(bench.failures()) == {"ValueError"}
    assert len(bench.stored()) < health.MAX_FAILURE_BYTES + 200
