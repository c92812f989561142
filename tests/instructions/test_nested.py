"""tt's hooks pass on to Codex the files that it leaves out."""

import json

import pytest

from tests.instructions.support import rows
from tests.setups import needs_symlinks
from tt_hooks.hosts.fake_model import Read

ON = "[instructions]\nnested = true\n"


@pytest.fixture
def hook(machine):
    machine.write("config/config.toml", ON)
    machine.write("project/docs/AGENTS.md", "Write plainly.\n")

    def fire(event="PostToolUse", cwd=machine.project, **fields):
        read = {"tool_name": "Bash", "tool_input": {"command": f"cat '{(machine.project / 'docs/a.md').as_posix()}'"}}
        payload = {"hook_event_name": event, "session_id": "s", "cwd": str(cwd), **read, **fields}
        code = "import sys; from tt_hooks.runtime.hook import main; main(*sys.argv[1:])"
        arguments = ("codex", machine.data, machine.config / "config.toml")
        return machine.run(machine.tt_argv[0], "-c", code, *arguments, stdin=json.dumps(payload)).stdout

    machine.data.mkdir(parents=True, mode=0o700)
    return fire


def test_it_needs_trust_and_the_switch_and_comes_once_until_a_compaction(machine, hook):
    assert hook() == ""
    machine.trust_project("codex")
    machine.write("config/config.toml", ON.replace("true", "false"))
    assert hook() == ""
    machine.write("config/config.toml", ON)
    assert hook(cwd=machine.project / "docs") == ""
    assert "Write plainly." in hook()
    assert hook() == ""
    hook("SessionStart", source="compact")
    assert "Write plainly." in hook()


@needs_symlinks
def test_a_link_out_of_the_project_is_not_followed(machine, hook):
    machine.trust_project("codex")
    link = machine.path("project/docs/AGENTS.override.md")
    link.symlink_to(machine.write("home/private.md", "Mine."))
    assert hook() == ""
    link.unlink()
    assert "Write plainly." in hook()


def test_codex_gets_each_file_once_beside_a_note_and_a_long_one_is_cut(real):
    real.write("config/config.toml", ON)
    real.write("project/docs/AGENTS.md", "Write plainly.\n")
    real.write("project/api/AGENTS.md", "Be brief.\n" * 2000)
    real.write("project/api/b.py", "b\n")
    real.tt("install", "--yes", "--trust", "--host", "codex")
    real.tt("init", "--yes")
    real.tt("note", "--title", "Docs are built nightly", "--touches", "docs", stdin="At two.")
    assert rows(real, "codex")["project/docs/AGENTS.md"]["when"] == "touch"
    turn = real.codex([Read("docs/a.md"), Read("docs/a.md"), Read("api/b.py")])
    assert [json.dumps(request).count("Write plainly.") for request in turn.requests] == [0, 1, 1, 1]
    assert turn.model_saw("Docs are built nightly")
    assert turn.model_saw("Read that file for the rest.")
    assert not turn.model_saw("tokens truncated")
