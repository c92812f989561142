"""What the real hosts send for shell calls, which recorded payloads cannot keep true."""

import pytest

from tests.runtime.bench import summary
from tests.setups import posix_only
from tt_hooks.hosts.fake_model import Call, Shell

pytestmark = posix_only


@pytest.fixture
def installed(any_real):
    done = any_real.tt("install", "--yes", "--trust")
    assert done.returncode == 0, done.stdout + done.stderr
    return any_real


def shell_events(machine):
    return [summary(event) for event in machine.events() if event["kind"] in ("read", "command")]


def test_claude_code_is_followed_from_folder_to_folder(installed):
    commands = ["cd docs && cat a.md", "cat a.md && cd ..", "cd docs; cat a.md; exit 3", "grep absent docs/a.md"]
    installed.claude([Shell(command) for command in commands])
    outcomes = ["pass", "pass", "fail", "unknown"]
    assert shell_events(installed) == [text for one in outcomes for text in ("read docs/a.md", f"command {one}")]


def test_codex_reads_through_the_shell(installed):
    installed.codex([Shell("cd docs && nl -ba a.md | sed -n 1p"), Shell("echo cat docs/a.md")])
    assert shell_events(installed) == ["read docs/a.md", "command pass", "command pass"]


def test_codex_without_a_transcript_tells_no_outcome(installed):
    installed.codex([Shell("false")], flags=["--ephemeral"])
    assert shell_events(installed) == ["command unknown"]


def test_codex_tells_how_and_where_a_command_ended(installed):
    folder = installed.write("project/my döcs/b.md", "b\n").parent
    elsewhere = Call("exec_command", {"cmd": "cat b.md; exit 7", "workdir": str(folder)})
    installed.codex([elsewhere, Shell("seq 1 900000"), Shell("seq 1 900000; false")])
    assert shell_events(installed) == ["read my döcs/b.md", "command fail", "command pass", "command fail"]
