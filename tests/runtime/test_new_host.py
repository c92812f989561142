import ast
import json
import shutil
from pathlib import Path

import pytest

import tt_hooks.runtime
from tests.runtime.bench import copy_runtime, tool, write
from tt_hooks.activity import journals
from tt_hooks.hosts import HOST_TYPES
from tt_hooks.runtime import hosts
from tt_hooks.runtime.hosts.codex_skills import MAX_SKILLS
from tt_hooks.runtime.payload import Payload
from tt_hooks.runtime.shell.launchers import LAUNCHERS
from tt_hooks.runtime.shell.programs import is_file_tool

PROBE = b'{"hook_event_name": "TtProbe", "nonce": "abc"}'
NOTE = "---\nid: raw\ntitle: Stripe webhooks need the raw body\ntouches: [docs/a.md]\n---\nKeep it raw.\n"


@pytest.fixture
def fire(bench):
    """Fires the events of a host that was added with one module and one line."""
    bench.runtime = copy_runtime(bench.root / "extended")
    package = bench.runtime / "tt_runtime" / "hosts"
    shutil.copy(Path(__file__).with_name("other_host.py"), package / "other.py")
    registry = package / "__init__.py"
    write(registry, registry.read_text("utf-8").replace("ADAPTERS = {\n", 'ADAPTERS = {\n    "other": "other",\n'))

    def fire(event, chat="c", **fields):
        payload = {"on": event, "chat": chat, "dir": str(bench.project), **fields}
        return bench.fire(json.dumps(payload).encode(), "other")

    return fire


def test_a_new_host_is_recorded(bench, fire):
    fire("begin")
    fire("asked", text="hello")
    fire("used", viewed="docs/a.md")
    fire("done")
    assert bench.seen() == ["session-start other", "prompt", "read docs/a.md", "stop"]
    assert {(event["host"], event["session"]) for event in bench.events()} == {("other", "c")}
    assert bench.failures() == []
    assert json.loads(bench.fire(PROBE, "other"))["probe"] == "abc"


def test_a_new_host_gets_notes_in_its_own_envelope_once_it_trusts_the_folder(bench, fire):
    write(bench.project / ".tt/learnings/raw.md", NOTE)
    assert fire("used", viewed="docs/a.md") == b""
    write(bench.home / "other-trusts")
    assert "[raw]" in json.loads(fire("used", viewed="docs/a.md"))["tell"]
    assert "[raw]" in json.loads(fire("asked", chat="d", text="why does the stripe webhook fail?"))["tell"]


def test_an_unknown_host_is_a_noted_failure_and_fails_the_probe(bench):
    assert bench.fire(tool("Read", file_path="docs/a.md"), "other") == b""
    assert bench.seen() == []
    [failure] = journals.recent_failures(bench.data)
    assert failure.host == "other"
    assert "host that this version of tt does not know" in failure.reason
    assert bench.fire(PROBE, "other") == b""


def test_a_host_whose_module_is_missing_is_a_noted_failure(bench):
    bench.runtime = copy_runtime(bench.root / "damaged")
    (bench.runtime / "tt_runtime/hosts/codex.py").unlink()
    assert bench.fire(tool("Bash", command="ls"), "codex") == b""
    assert bench.failures()[0].startswith("ModuleNotFoundError")


def test_shared_code_spells_no_dialect():
    dialect = {"session_id", "cwd", "tool_name", "tool_input", "tool_response", "hookSpecificOutput", "Bash", "mcp__"}
    dialect |= {*hosts.ADAPTERS, *hosts.adapter_of("codex").ROLES}
    runtime = Path(tt_hooks.runtime.__file__).parent
    for file in set(runtime.rglob("*.py")) - set(runtime.glob("hosts/*.py")):
        texts = {node.value for node in ast.walk(ast.parse(file.read_bytes())) if isinstance(node, ast.Constant)}
        assert not texts & dialect, file


def test_codex_looks_at_a_limited_number_of_skills_and_at_the_users_first(bench):
    write(bench.home / ".agents/skills/mine/SKILL.md")
    skills = bench.project / ".agents/skills"
    for number in range(MAX_SKILLS):
        (skills / f"b{number}").mkdir(parents=True)
    write(skills / "a/SKILL.md")
    write(skills / "z/SKILL.md")
    bench.fire({"hook_event_name": "UserPromptSubmit", "prompt": "$mine $a $z"}, "codex")
    assert bench.seen() == ["prompt", "skill mine", "skill a"]


@pytest.mark.parametrize("host", HOST_TYPES, ids=lambda host: host.name)
def test_the_runtime_gives_a_recorded_event_the_role_that_the_hosts_rules_give_it(host):
    adapter = hosts.adapter_of(host.name)
    for event in (route.event for route in host.recorded_events):
        role = adapter(Payload({"hook_event_name": event})).role()
        assert role == host.hook_format.events[event].role.value


def test_no_file_tool_is_a_launcher():
    assert not list(filter(is_file_tool, LAUNCHERS))
