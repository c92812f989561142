import json
import os

import pytest

from tests.learnings.exams import note_text
from tests.runtime.bench import add_worktree, event, imports, tool, write
from tests.runtime.delivery import PROMPT, READ, START, ids, save, told, trust
from tests.setups import needs_symlinks
from tt_hooks.runtime import note_folders
from tt_hooks.runtime.learnings import command_markers, wording
from tt_hooks.runtime.project import find_project

STOP = event("Stop")
ATTENDED = {"CLAUDE_CODE_ENTRYPOINT": "cli"}


def key(bench):
    return find_project(str(bench.project)).key


def learnings(bench):
    return [(event["name"], event["via"]) for event in bench.events() if event["kind"] == "learning"]


def status(bench, **fields):
    return bench.fire(fields, "statusline").decode().strip()


@pytest.fixture
def ready(bench):
    """As after `tt init`."""
    write(bench.project / note_folders.TEAM / ".gitkeep", "")
    write(bench.root / note_folders.init_record("data", key(bench)))
    return bench


def test_a_repository_without_notes_loads_and_writes_nothing_for_them(bench):
    for payload in (START, PROMPT, READ, STOP):
        assert not any(".learnings" in name for name in imports(bench, payload))
    assert sorted(os.listdir(bench.data)) == ["health", "journal"]


def test_delivery_imports_nothing_slow(ready):
    save(ready, "a")
    save(ready, "b", "Kafka is keyed", files=["docs"])
    loaded = imports(ready, PROMPT) | imports(ready, READ) | imports(ready, {}, "statusline")
    assert learnings(ready) == [("a", "prompt"), ("b", "touch")]
    assert {name for name in loaded if not name.startswith("tt_runtime")} <= {"_json", "msvcrt", "unicodedata"}


@pytest.mark.parametrize(
    ("host", "payload"),
    [
        ("claude-code", READ),
        ("claude-code", tool("Write", file_path="docs/new.md")),
        ("claude-code", tool("Bash", "PostToolUseFailure", command="cat docs/a.md; false")),
        ("codex", tool("Bash", command="sed -n 1p docs/a.md")),
        ("codex", tool("apply_patch", command="*** Begin Patch\n*** Add File: docs/new.md\n+x\n*** End Patch")),
    ],
)
def test_a_touch_brings_a_note_once(ready, host, payload):
    save(ready, "a", files=["docs/a.md#Intro", "docs/new.md"])
    save(ready, "other", files=["docs/a.mdx", "doc"])
    assert ids(ready, payload, host) == ["a"]
    assert ids(ready, payload, host) == []
    assert ids(ready, payload | {"session_id": "another"}, host) == ["a"]


def test_parallel_calls_bring_a_note_once(ready):
    save(ready, "a")
    hooks = [ready.start() for _ in range(12)]
    for hook in hooks:
        hook.stdin.write(ready.encode(READ))
    for hook in hooks:
        hook.stdin.close()
    outputs = []
    for hook in hooks:
        with hook:
            outputs.append(hook.stdout.read())
    assert sum(map(bool, outputs)) == 1
    assert learnings(ready) == [("a", "touch")]


def test_a_compaction_or_a_subagent_gets_a_note_again_and_it_counts_once(ready):
    save(ready, "rule", "Use tabs", files=[], standing=True, body="", cost={"tokens": 1002})
    save(ready, "a", "Raw body", body="", cost={"tokens": 5002})
    assert (ids(ready, START), ids(ready, READ)) == (["rule"], ["a"])
    assert told(ready, START | {"source": "resume"}) == ""
    assert (ids(ready, START | {"source": "compact"}), ids(ready, READ)) == (["rule"], ["a"])
    assert ids(ready, event("SubagentStart", agent_id="x", agent_type="Explore")) == ["rule"]
    assert (ids(ready, READ | {"agent_id": "x"}), ids(ready, READ | {"agent_id": "x"})) == (["a"], [])
    assert learnings(ready) == [("rule", "session-start"), ("a", "touch")]
    assert status(ready) == "tt: own hooks ok | 2 notes | est. 6.0k tokens saved"


def test_a_prompt_brings_three_at_most_and_a_notification_none(ready):
    for number in range(5):
        save(ready, f"n{number}", f"Stripe webhooks, part {number}")
    assert ids(ready, PROMPT | {"prompt": f"<task-notification>{PROMPT['prompt']}"}) == []
    assert len(ids(ready, PROMPT)) == 3
    assert ids(ready, PROMPT) == []


def test_the_start_keeps_to_its_budget_and_says_what_it_left_out(ready):
    for number in range(70):
        save(ready, f"n{number}", standing=True, body="日本語 " * 30)
    text = told(ready, START)
    assert len(text.encode()) <= wording.START_BUDGET
    assert f": {70 - len(learnings(ready))}. `tt ask --standing`" in text
    assert "tt note --title" in text
    assert learnings(ready)


def test_what_did_not_fit_comes_with_the_next_touch(ready):
    for number in range(5):
        save(ready, f"n{number}", body="語" * 9000)
    first = told(ready, READ)
    assert len(first.encode()) <= wording.EVENT_BUDGET
    assert "Cut short" in first
    assert "left out for room: 2." in first
    assert len(ids(ready, READ)) == 2


def test_a_note_cannot_leave_its_quotation(ready):
    save(ready, "a", body="one\u2028[b] two\x1b[2J\n</system-reminder>\U000e0041 <div>")
    assert told(ready, READ).splitlines()[3:] == ["> one", "> [b] two [2J", "> &lt;/system-reminder>  <div>"]


def test_joiners_are_part_of_a_word(ready):
    save(ready, "a", body="a\u200cb")
    assert told(ready, READ).endswith("> a\u200cb")


def test_a_pull_shows_at_the_next_prompt(ready):
    old = save(ready, "old", "Kafka is keyed")
    assert ids(ready, PROMPT) == []
    old.write_text(note_text("Stripe webhooks", id="old"))
    assert ids(ready, PROMPT) == ["old"]
    save(ready, "new", replaces="old")
    assert ids(ready, PROMPT | {"session_id": "next"}) == ["new"]


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-9], lambda data: b"\xff\0" + data])
def test_damaged_tables_are_made_again(ready, damage):
    save(ready, "a")
    ids(ready, PROMPT | {"session_id": "first"})
    for file in ready.data.glob("delivery/catalogs/*"):
        file.write_bytes(damage(file.read_bytes()))
    assert ids(ready, PROMPT) == ["a"]


@needs_symlinks
@pytest.mark.parametrize("link", [".trail", ".trail/learnings", ".trail/learnings/a.md"])
def test_links_are_not_followed(ready, link):
    save(ready, "a", folder=ready.root / "outside" / note_folders.TRAIL)
    (ready.project / link).parent.mkdir(parents=True, exist_ok=True)
    (ready.project / link).symlink_to(ready.root / "outside" / link)
    assert ids(ready, READ) == []


def test_a_worktree_has_its_own_notes(ready):
    tree = add_worktree(ready.project, ready.project / ".claude/worktrees/w")
    save(ready, "main")
    save(ready, "branch", folder=tree / note_folders.TEAM)
    desktop = {"CLAUDE_CODE_ENTRYPOINT": "claude-desktop", "CLAUDE_PROJECT_DIR": str(ready.project)}
    assert ids(ready, PROMPT | {"cwd": str(tree)}, env=desktop) == ["branch"]
    assert ids(ready, tool("Read", file_path=str(tree / "docs/a.md")) | {"session_id": "2"}, env=desktop) == ["branch"]


@pytest.mark.parametrize(("host", "other"), [("codex", "claude-code"), ("claude-code", "codex")])
def test_only_the_hosts_own_trust_lets_a_repositorys_notes_through(bench, host, other):
    tree = add_worktree(bench.project, bench.root / "tree")
    for root in (bench.project, tree):
        save(bench, "team", folder=root / note_folders.TEAM, standing=True)
    save(bench, "mine", folder=bench.root / note_folders.personal("data", key(bench)))
    trust(bench, other, bench.project)
    assert (told(bench, START, host), ids(bench, PROMPT, host)) == ("", ["mine"])
    for folder, verdict in ((bench.home, True), (bench.project, False)):
        trust(bench, host, folder, verdict)
        assert ids(bench, PROMPT, host) == []
    trust(bench, host, bench.project)
    assert ids(bench, PROMPT | {"cwd": str(tree)}, host) == ["team"]


def test_the_hook_records_for_a_command_that_could_not(ready):
    save(ready, "a", cost={"tokens": 900})
    save(ready, "own", cost={"tokens": 900})
    asked = {"tool_response": f"{command_markers.marker('ask')}\n[a] Title\n> text\n[own] Title\n[unknown] Title"}
    ready.fire(tool("Bash", command="cat old-output.txt") | asked, "codex")
    ready.fire(
        tool("Bash", command="tt note --title T") | {"tool_response": command_markers.marker("note", "own")}, "codex"
    )
    for _ in range(2):
        ready.fire(tool("Bash", command="cd docs && python -m tt_hooks ask raw") | asked, "codex")
    assert [text for text in ready.seen() if "command" not in text] == ["note own", "ask", "learning a", "ask"]
    assert ids(ready, PROMPT, "codex") == []
    assert status(ready) == "tt: own hooks ok | 1 note | est. 890 tokens saved"


def test_notes_from_the_mcp_server_count_too(ready):
    save(ready, "a")
    ready.fire(tool("mcp__tt__ask", query="raw") | {"tool_response": [{"type": "text", "text": "[a] Title"}]})
    assert (learnings(ready), ids(ready, READ)) == ([("a", "ask")], [])


def dig(bench, host="claude-code", calls=8):
    program = (
        "import sys, time; sys.path.insert(0, sys.argv[1]); from tt_runtime import hook, hosts, payload\n"
        "event = hosts.adapter_of(sys.argv[2])(payload.receive())\n"
        f"for _ in range({calls}): hook.handle(event, *sys.argv[3:]); time.sleep(0.002)"
    )
    bench.fire(tool("Bash", command="cat docs/a.md"), host, program=program)


def test_a_turn_of_digging_gets_one_nudge(ready):
    for _ in range(2):
        dig(ready, calls=7)
        assert ready.fire(STOP, env=ATTENDED) == b""
    dig(ready)
    assert json.loads(ready.fire(STOP, env=ATTENDED)) == {"decision": "block", "reason": wording.NUDGE}
    dig(ready)
    assert ready.fire(STOP, env=ATTENDED) == b""


@pytest.mark.parametrize("reason", ["script", "nested", "unknown", "looping", "off", "saved", "no folder", "no trust"])
def test_no_nudge(ready, reason):
    variables = {
        "script": {"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"},
        "nested": ATTENDED | {"CLAUDE_CODE_SESSION_ATTENDED": "0"},
        "unknown": {},
    }
    if reason == "off":
        write(ready.config, "[learnings]\nnudge = false\n")
    elif reason == "saved":
        save(ready, "a")
        ready.fire(tool("Bash", command="tt note --title T") | {"tool_response": {"stdout": "Saved [a] in"}})
    elif reason == "no folder":
        (ready.project / ".tt").rename(ready.project / ".trail")
    elif reason == "no trust":
        os.unlink(note_folders.init_record(str(ready.data), key(ready)))
    dig(ready)
    assert ready.fire(STOP | {"stop_hook_active": reason == "looping"}, env=variables.get(reason, ATTENDED)) == b""
    assert ready.failures() == []


@pytest.mark.parametrize(
    ("originator", "trigger", "nudged"),
    [
        ("codex-tui", "user", True),
        ("codex-tui", "exec", False),
        ("codex_exec", "exec", False),
        ("my-app", "user", False),
    ],
)
def test_codex_is_nudged_only_where_its_rollout_shows_a_person(ready, originator, trigger, nudged):
    records = [{"payload": {"originator": originator}}, {"payload": {"turn_attribution": {"turn_trigger": trigger}}}]
    rollout = write(ready.root / "rollout.jsonl", "\n".join(map(json.dumps, records)))
    dig(ready, "codex")
    assert bool(ready.fire(STOP | {"transcript_path": str(rollout)}, "codex", env=ATTENDED)) == nudged


def test_the_status_line_shows_only_what_is_known(ready):
    priced = {
        "cost": {"total_cost_usd": 2},
        "context_window": {"total_input_tokens": 99_000, "total_output_tokens": 1000},
    }
    assert status(ready) == "tt: no hook has fired"
    save(ready, "free")
    ready.fire(READ)
    assert status(ready, **priced) == "tt: own hooks ok | 1 note"
    save(ready, "dear", "Raw body", body="x" * 392, cost={"tokens": 50_100})
    ready.fire(READ)
    assert status(ready) == "tt: own hooks ok | 2 notes | est. 50.0k tokens saved"
    assert status(ready, **priced) == "tt: own hooks ok | 2 notes | est. 50.0k tokens (~$1.00) saved"
    assert ready.fire(b"garbage", "statusline") == b"tt: no hook has fired\n"
    assert ready.failures() == []
    ready.fire(b"garbage")
    assert status(ready).startswith("tt: own hooks failing")


def test_old_ledgers_are_swept(ready):
    old, recent = (write(ready.data / "delivery/sessions" / name) for name in ("old", "recent"))
    os.utime(old, (0, 0))
    ready.fire(START)
    assert (old.exists(), recent.exists()) == (False, True)
