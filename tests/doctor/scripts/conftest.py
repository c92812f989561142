"""A made-up host, so that nothing here can lean on a real one's names."""

import json
from dataclasses import replace

import pytest

from tt_hooks.doctor.analysis.scripts import Setting
from tt_hooks.doctor.analysis.scripts.judging import Answer, Contract, Field, examine

RUNNERS = {"sh": "bash", "py": "python3", "js": "node", "mjs": "node", "ts": "bun"}


def read_answer(text):
    try:
        answer = json.loads(text)
    except ValueError:
        return Answer(defect="noise" if '{"' in text else None)
    if not isinstance(answer, dict) or answer.keys() <= {"verdict", "note"}:
        return Answer(refuses=isinstance(answer, dict) and answer.get("verdict") == "deny")
    return Answer(defect="unknown key")


GUARD = Contract(
    payloads=[
        {"tool": "Run", "input": {"line": Field.TEXT}, "folder": Field.TEXT},
        {"tool": "Save", "input": {"path": Field.TEXT}, "folder": Field.TEXT},
    ],
    read_answer=read_answer,
    blocking_status=2,
    is_guard=True,
    takes_context=True,
    tool_key="tool",
    is_tool=lambda name: name in ("Run", "Save", "Look"),
    aliases={"Store": "Save"},
    is_expected=lambda name: name.startswith("HOST_"),
    is_set_elsewhere=lambda name: name == "HOST_LOG",
    missing_devices=("/dev/stdin", "/dev/stderr", "/dev/tty"),
)
GATE = Contract([{"again": Field.TEXT, "session": Field.TEXT}], read_answer, blocking_status=2, repeat_key="again")


@pytest.fixture
def setting(scratch_home):
    return Setting(str(scratch_home), {"HOME": str(scratch_home)}, lambda name: not name.startswith(("gojq", "absent")))


@pytest.fixture
def faults(scratch_home, setting):
    def find(ending, text, contract=GUARD, files=None, **changes):
        for name, content in {f"hook.{ending}": text, **(files or {})}.items():
            (scratch_home / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return examine(f'{RUNNERS[ending]} "$HOME/hook.{ending}"', setting, replace(contract, **changes))

    return find
