"""What is already on users' machines: a change to these texts costs every user a new review."""

import json
from pathlib import PurePosixPath, PureWindowsPath

from tt_hooks.hosts.codex.formats import HOOKS
from tt_hooks.hosts.codex.rules import RECORDED_EVENTS
from tt_hooks.installer.receipt import Receipt
from tt_hooks.manifests.own_hook import OwnHook, is_tt


def test_the_posix_command():
    data = PurePosixPath("/home/O'B/tt")
    command = OwnHook(PurePosixPath("/usr/bin/python3"), data / "python3", data / "runtime/tt_hook.py", "").command(
        "codex"
    )
    quoted = "'/home/O'\"'\"'B/tt"
    assert command.posix == f"{quoted}/python3' -I -S {quoted}/runtime/tt_hook.py' codex 2>/dev/null || true"
    assert is_tt(HOOKS.read({"command": command.posix}))


def test_the_windows_command():
    python, stub = PureWindowsPath("C:/a b/python.exe"), PureWindowsPath("C:/tt/runtime/tt_hook.py")
    assert OwnHook(python, python, stub, "cmd.exe").command("codex").windows == (
        f'cmd.exe /d /c echo --% >nul & if exist "{python}" if exist "{stub}" "{python}" -I -S "{stub}" codex 2>nul'
        " & exit 0"
    )


def test_codexs_definitions():
    events = ("SessionStart", "UserPromptSubmit", "PostToolUse", "SubagentStart", "Stop")
    expected = [*((event, None, 10) for event in events), ("SessionEnd", None, 3)]
    assert [(route.event, route.matcher, route.timeout) for route in RECORDED_EVENTS] == expected


def test_a_receipt_of_format_1_opens_whole(tmp_path):
    shared = {"existed": True, "containers": [["hooks"]], "before": "e30=", "after": "0"}
    body = {
        "interpreter": "/usr/bin/python3",
        "earlier_interpreters": [],
        "installs": [["codex", ""]],
        "files": {"f": shared},
        "folders": ["d"],
    }
    stored = {
        "format": 1,
        "checksum": "9502bc3f210523d70601246dd34881496529679517ddbf2edc9307d99a7560ad",
        "receipt": body,
    }
    (tmp_path / "receipt.json").write_text(json.dumps(stored))
    assert json.loads(Receipt.load(tmp_path).to_bytes()) == stored
