import json

import pytest

from tests.lab import HOSTS
from tests.learnings.exams import note_text
from tests.learnings.support import saved_tokens, set_up, tt_in_shell
from tests.learnings.terminal import interactive
from tests.setups import posix_only
from tt_hooks.hosts.codex.instructions import DEFAULT_BUDGET
from tt_hooks.hosts.fake_model import Call, Read, Say, Shell, Write

both_hosts = pytest.mark.parametrize("host", HOSTS)

DIGGING = [Shell(f"grep -c {number} docs/a.md; true") for number in range(10)]


def add(machine, id, title, files=(), **fields):
    text = note_text(title, f"BODY-OF-{id}.", files, id=id, cost={"tokens": 1000}, **fields)
    machine.write(f"project/.tt/learnings/{id}.md", text)


def times_seen(requests, text):
    return json.dumps(requests[-1]).count(json.dumps(text)[1:-1])


def of_kind(machine, kind):
    return [event for event in machine.events() if event["kind"] == kind]


@posix_only
@both_hosts
def test_each_route_reaches_the_model_once_and_a_script_is_not_nudged(any_real, host):
    machine = set_up(any_real)
    add(machine, "rule", "Use tabs", standing=True)
    add(machine, "old", "Stripe webhooks take JSON", ["docs/a.md"])
    add(machine, "asked", "Stripe webhooks need the raw body", replaces="old")
    add(machine, "read", "Generated text", ["docs/a.md"])
    add(machine, "made", "Naming of pages", ["docs/new-*.md"])
    steps = [Read("docs/a.md"), Write("docs/new-1.md", "x\n"), *DIGGING, Say("THE ANSWER")]
    turn = machine.turn(host, steps, prompt="why does the stripe webhook fail?")
    seen = {id: times_seen(turn.requests, f"BODY-OF-{id}.") for id in ("rule", "asked", "read", "made", "old")}
    assert seen == {"rule": 1, "asked": 1, "read": 1, "made": 1, "old": 0}
    assert [event["via"] for event in of_kind(machine, "learning")] == ["session-start", "prompt", "touch", "touch"]
    assert turn.process.stdout.strip() == "THE ANSWER"


@both_hosts
def test_a_fresh_clone_is_heard_only_once_the_host_trusts_it(real, host):
    real.tt("install", "--yes", "--trust")
    add(real, "rule", "Use tabs", standing=True)
    # With full access, Codex 0.166.0 on Windows marks the project as trusted by itself.
    flags = ["-s", "read-only"] if host == "codex" else []
    assert not real.turn(host, flags=flags).model_saw("BODY-OF-rule")
    assert "learnings-untrusted" in [found["id"] for found in real.doctor("--host", host)]
    real.trust_project(host)
    assert real.turn(host).model_saw("BODY-OF-rule")
    assert "learnings-untrusted" not in [found["id"] for found in real.doctor("--host", host)]


@both_hosts
def test_a_full_budget_arrives_whole(real, host):
    for number in range(6):
        text = note_text(f"Part {number}", f"{'語' * 390} END-{number}", ["docs/a.md"])
        real.write(f"project/.tt/learnings/{number}.md", text)
    turn = set_up(real).turn(host, [Read("docs/a.md")])
    assert sum(turn.model_saw(f"END-{number}") for number in range(6)) == 4
    assert turn.model_saw("left out for room: 2.")


@pytest.mark.parametrize(("size", "is_heard"), [(DEFAULT_BUDGET - 1000, True), (DEFAULT_BUDGET, False)])
def test_the_doctor_knows_how_much_of_its_instructions_codex_reads(real, size, is_heard):
    real.write("project/AGENTS.md", "Be brief.\n" * (size // 10))
    real.tt("init", "--yes")
    real.trust_project("codex")
    assert real.codex().model_saw("Without either, search that folder.") == is_heard
    [status] = [found["status"] for found in real.doctor() if found["id"] == "learnings-instructions"]
    assert status == ("ok" if is_heard else "warn")


@posix_only
@both_hosts
def test_an_agent_saves_and_asks_from_its_shell(any_real, host):
    machine, tt = set_up(any_real), tt_in_shell(any_real)
    add(machine, "a", "Kafka is keyed")
    steps = [
        Shell(f"{tt} ask kafka; {tt} ask keyed | head -20"),
        Shell(f"echo 'By vehicle.' | {tt} note --title 'Partitions hold order' --touches docs/a.md"),
        Shell(f"echo 'Mine.' | {tt} note --title 'My shell' --personal"),
    ]
    turn = machine.turn(host, steps)
    assert "BODY-OF-a." in turn.outputs[0]
    # Only Codex has a sandbox here.
    assert ("personal notes are kept in your home" in turn.outputs[2]) == (host == "codex")
    [file] = machine.path("project/.tt/learnings").glob("*partitions*")
    assert 'cost: {"tokens": ' in file.read_text()
    events = [event for event in machine.events() if event["kind"] in ("ask", "note", "learning")]
    assert sorted(event["kind"] for event in events) == [
        "ask",
        "ask",
        "learning",
        "note",
        *["note"] * (host != "codex"),
    ]
    assert {event["host"] for event in events} == {{"claude": "claude-code"}.get(host, host)}
    assert saved_tokens(machine, events[0]["session"]) == 994


@posix_only
@both_hosts
def test_a_subagents_notes_count_for_its_session(real, host):
    add(set_up(real), "read", "Generated text", ["docs/a.md"])
    steps = {
        "claude": [Call("Agent", {"description": "Look", "prompt": "look around", "run_in_background": False})],
        "codex": [
            Call("spawn_agent", {"message": "look around"}, "multi_agent_v1"),
            Call("wait_agent", {"targets": ["$AGENT_ID"]}, "multi_agent_v1"),
        ],
    }
    assert real.turn(host, steps[host], subagent=[Read("docs/a.md")]).model_saw("BODY-OF-read.")
    assert saved_tokens(real, of_kind(real, "session-start")[0]["session"]) == 994


@posix_only
@both_hosts
def test_a_person_gets_one_nudge_and_notes_again_after_a_compaction(real, host):
    add(set_up(real), "rule", "Use tabs", standing=True)
    with interactive(real, host) as terminal:
        terminal.enter("look into it", [*DIGGING, Say("FIRST"), *[Say("NOTHING TO SAVE")] * 2])
        screen = terminal.wait_for("NOTHING TO SAVE")
        assert "that took some digging" in json.dumps(terminal.model.requests)
        assert "reported a problem" not in screen
        terminal.enter("and further", [*DIGGING, Say("SECOND")])
        terminal.wait_for("SECOND")
        terminal.enter("/compact")
        terminal.wait_for("ompacted")
        terminal.enter("go on", [Say("THIRD")] * 2)
        terminal.wait_for("THIRD")
        assert times_seen(terminal.model.requests, "BODY-OF-rule.") == 1
    stops = [event for event in real.events() if event["kind"] in ("prompt", "stop")]
    assert [event["kind"] for event in stops[:6]] == ["prompt", "stop", "stop", "prompt", "stop", "prompt"]
    assert len(of_kind(real, "learning")) == 1


@posix_only
def test_the_status_line_joins_the_users_own_and_gives_it_back(real):
    own = {"statusLine": {"type": "command", "command": "grep -q session_id && echo 'MY OWN LINE' # mine"}}
    settings = real.write("home/.claude/settings.json", own)
    before = settings.read_bytes()
    machine = set_up(real, "--statusline")
    add(machine, "read", "Generated text", ["docs/a.md"])
    with interactive(machine, "claude") as terminal:
        terminal.enter("read it", [Read("docs/a.md")])
        assert "MY OWN LINE" in terminal.wait_for("tt: own hooks ok | 1 note | est. 994 tokens (~$")
    machine.tt("uninstall", "--yes")
    assert settings.read_bytes() == before
