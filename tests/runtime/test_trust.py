"""One rule of folder trust for each host: the hook's, which the doctor asks too."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.learnings.exams import note_text
from tests.runtime.bench import imports, tool, write
from tests.runtime.delivery import PROMPT, READ, START, ids, save, trust
from tests.setups import posix_only
from tt_hooks.hosts.fake_model import Read
from tt_hooks.runtime import note_folders
from tt_hooks.runtime.hosts import claude_projects
from tt_hooks.runtime.hosts.claude_state import LARGE_FILE_BYTES
from tt_hooks.runtime.learnings import command_markers

HOSTS = ["claude-code", "codex"]
FLAG = "hasTrustDialogAccepted"
HOOKS = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "echo from the project"}]}]}}


@pytest.mark.parametrize("host", HOSTS)
def test_trust_that_is_given_or_withdrawn_shows_at_the_next_call(bench, host):
    call = tool("Bash", command="cat docs/a.md")
    for number, verdict in enumerate([False, True, False, True]):
        trust(bench, host, bench.project, verdict)
        for _ in range(2):
            for old in bench.project.glob(f"{note_folders.TEAM}/*"):
                old.unlink()
            save(bench, id := f"n{number}-{_}")
            assert ids(bench, call, host) == ([id] if verdict else [])


@pytest.mark.parametrize("host", HOSTS)
def test_an_untrusted_repositorys_notes_are_never_opened(bench, host):
    save(bench, "team", standing=True)
    asked = tool("Bash", command="tt ask raw") | {"tool_response": f"{command_markers.marker('ask')}\n[team] Title"}
    noted = tool("Bash", command="tt note") | {"tool_response": command_markers.marker("note", "l-0123abcd")}
    for payload in (START, PROMPT, READ, asked, noted):
        bench.fire(payload, host)
    assert not (bench.data / "delivery/catalogs").exists()
    assert {"ask", "note l-0123abcd"} <= set(bench.seen())


def test_an_unchanged_state_file_is_not_searched_again(bench):
    save(bench, "team")
    trust(bench, "claude-code", bench.project)
    searched = ["tt_runtime.hosts.claude_projects" in imports(bench, READ) for _ in range(2)]
    assert searched == [True, False]


def test_a_large_state_file_that_said_no_is_searched_again_only_at_a_prompt(bench):
    def rewrite(projects):
        write(bench.home / ".claude.json", json.dumps({"padding": "x" * LARGE_FILE_BYTES, "projects": projects}))

    save(bench, "team")
    rewrite({})
    assert ids(bench, READ) == []
    rewrite({bench.project.as_posix(): {FLAG: True}})
    assert "tt_runtime.hosts.claude_projects" not in imports(bench, READ)
    assert ids(bench, PROMPT) == ["team"]
    rewrite({})
    assert ids(bench, READ | {"session_id": "later"}) == []


FOLDER = '/home/Jiří "J"/app'
NAMES = st.sampled_from([FLAG, "history", FOLDER + "/", f'"{FOLDER}'])
TEXTS = st.lists(st.sampled_from(['"', "\\", "{", "}", ",", "!", json.dumps({FOLDER: {FLAG: True}})])).map("".join)
VALUES = st.recursive(
    st.booleans() | TEXTS, lambda inner: st.lists(inner) | st.dictionaries(NAMES, inner), max_leaves=8
)


@given(st.dictionaries(st.just(FOLDER) | NAMES, st.dictionaries(NAMES, VALUES)), st.booleans(), st.integers(0, 300))
def test_the_search_agrees_with_a_json_parser(tmp_path_factory, projects, as_claude_writes, near):
    options = {"indent": 2, "ensure_ascii": False} if as_claude_writes else {}
    file = write(tmp_path_factory.getbasetemp() / "state.json", json.dumps({"projects": projects}, **options))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(claude_projects, "_BLOCK", 256)
        trusted, _ = claude_projects.look_up(str(file), [FOLDER], near)
    assert trusted == (projects.get(FOLDER, {}).get(FLAG) is True)


@pytest.mark.parametrize("filler", ["x", "\\", '"', ",", "{"])
def test_the_flag_is_found_behind_a_long_history(tmp_path, filler):
    for verdict in (True, False):
        entry = {"history": [{"display": filler * 400_001, FLAG: True}], FLAG: verdict}
        file = write(tmp_path / "state.json", json.dumps({"projects": {FOLDER: entry, "/next": {FLAG: True}}}))
        assert claude_projects.look_up(str(file), [FOLDER])[0] == verdict


def with_a_note(machine):
    machine.write(f"project/{note_folders.TEAM}/a.md", note_text("Mind the gap", files=["docs/a.md"]))
    assert machine.tt("install", "--yes", "--trust").returncode == 0


def doctor_says_delivered(machine, host):
    [verdict] = [
        found["id"]
        for found in machine.doctor()
        if found["host"] == host and found["id"] in ("learnings", "learnings-untrusted")
    ]
    return verdict == "learnings"


@posix_only
@pytest.mark.parametrize(
    ("file", "ending", "trusted"),
    [
        ("home/.codex/config.toml", "/", False),
        ("etc/codex/config.toml", "", True),
        ("etc/codex/managed_config.toml", "", True),
    ],
)
def test_codex_the_hook_and_the_doctor_agree(real, file, ending, trusted):
    real.write(file, f'[projects."{real.project}{ending}"]\ntrust_level = "trusted"\n')
    with_a_note(real)
    real.write("project/.codex/hooks.json", HOOKS)
    assert any(hook["source"] == "project" for hook in real.codex_hooks()) == trusted
    assert doctor_says_delivered(real, "codex") == trusted
    assert real.codex([Read("docs/a.md")], flags=["-s", "read-only"]).model_saw("Mind the gap") == trusted


@posix_only
@pytest.mark.parametrize(("ending", "trusted"), [("", True), ("/", False)])
def test_claude_code_the_hook_and_the_doctor_agree(real, ending, trusted):
    real.write("home/.claude.json", {"projects": {f"{real.project}{ending}": {FLAG: True}}})
    with_a_note(real)
    # Claude Code loads a project's plugin folder only where it trusts the project.
    real.write("project/.claude/skills/p/.claude-plugin/plugin.json", {"name": "p"})
    real.write("project/.claude/skills/p/hooks/hooks.json", HOOKS)
    assert any("from the project" in hook["commandText"] for hook in real.claude_hooks()) == trusted
    assert doctor_says_delivered(real, "claude-code") == trusted
    assert real.claude([Read("docs/a.md")]).model_saw("Mind the gap") == trusted
