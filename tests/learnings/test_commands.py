import asyncio
import json

import pytest
from mcp import Client, StdioServerParameters

from tests.lab import NEWEST
from tests.learnings.exams import note_text
from tests.learnings.support import saved, saved_tokens
from tests.setups import needs_symlinks, posix_only
from tt_hooks.activity.journals import session_recorded
from tt_hooks.learnings.instructions import START, Instructions

IN_CLAUDE = {"CLAUDE_CODE_SESSION_ID": "s"}


def asked(machine, *words, **options):
    return [note["title"] for note in json.loads(machine.tt("ask", *words, "--json", **options).stdout)["notes"]]


def flagged(machine, *options):
    flags = json.loads(machine.tt("check", "--json", *options).stdout)["flags"]
    return sorted((flag["kind"], flag["title"], flag["path"], flag["line"]) for flag in flags)


def warnings(machine):
    return [
        found["id"] for found in machine.doctor() if found["id"].startswith("learning") and found["status"] == "warn"
    ]


def project_files(machine):
    return {name: state for name, state in machine.snapshot().items() if name.startswith("project/")}


@pytest.mark.parametrize("text", [None, "", "# A\n", "# A", "# A\r\n\r\n", "a\r\nb", "a\nb\r\n", "a\r\nb\n", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
def test_the_part_comes_out_as_it_went_in(tmp_path, text, encoding):
    def reread(content):
        return Instructions(tmp_path, content.decode(encoding), encoding)

    added = Instructions(tmp_path, text, encoding).with_part()
    assert reread(added).is_current
    assert reread(added).with_part() == added
    assert reread(added).without_part() == (None if text is None else text.encode(encoding))


def test_init_tells_every_agent_and_can_be_undone(machine):
    machine.write("project/CLAUDE.md", b"caf\xe9, and `@AGENTS.md` is only mentioned\r\n")
    machine.write("project/.github/copilot-instructions.md", "Be brief.")
    before = project_files(machine)
    assert "+## Learnings" in machine.tt("init", "--dry-run").stdout
    assert (machine.tt("init").returncode, project_files(machine)) == (1, before)
    machine.tt("init", "--yes", cwd=machine.project / "docs")
    told = [name for name, state in project_files(machine).items() if START in str(state)]
    assert told == ["project/.github/copilot-instructions.md", "project/AGENTS.md", "project/CLAUDE.md"]
    assert "already in place" in machine.tt("init").stdout
    assert warnings(machine) == []
    gemini = machine.write("project/GEMINI.md", "Hello\n")
    assert warnings(machine) == ["learnings-instructions"]
    gemini.unlink()
    machine.tt("init", "--undo", "--yes")
    assert project_files(machine) == before


def test_init_leaves_an_import_alone_and_refuses_a_broken_fence(machine):
    importing = machine.write("project/CLAUDE.md", "See @AGENTS.md\n")
    machine.tt("init", "--yes")
    assert importing.read_text() == "See @AGENTS.md\n"
    machine.write("project/AGENTS.md", f"Mine\n{START}\nAlso mine\n")
    assert "AGENTS.md:2: the fence" in machine.tt("init", "--yes").stderr


@needs_symlinks
def test_links_inside_the_project_are_kept_and_a_linked_folder_is_refused(machine):
    machine.path("project/CLAUDE.md").symlink_to("AGENTS.md")
    shared = machine.write("project/AGENTS.md", "Mine\n")
    machine.tt("init", "--yes")
    assert (shared.read_text().count(START), machine.path("project/CLAUDE.md").is_symlink()) == (1, True)
    machine.path("project/.tt").rename(machine.home / "elsewhere")
    machine.path("project/.tt").symlink_to(machine.home / "elsewhere")
    assert "behind a link" in machine.tt("note", "--title", "T", stdin="x").stderr


@needs_symlinks
@pytest.mark.parametrize("name", ["AGENTS.md", "GEMINI.md", "CLAUDE.local.md"])
def test_a_link_out_of_the_project_is_left_alone_and_stops_nothing(machine, name):
    outside = machine.write("home/.profile", "mine")
    machine.path(f"project/{name}").symlink_to(outside)
    before = project_files(machine)
    done = machine.tt("init", "--yes")
    assert (done.returncode, outside.read_text()) == (0, "mine")
    assert f"{name} leads out of the project" in done.stdout
    assert [found["status"] for found in machine.doctor() if found["id"] == "learnings-instructions"] == ["skip"]
    machine.tt("init", "--undo", "--yes")
    assert project_files(machine) == before


def test_the_home_folder_is_no_project(machine):
    machine.write("home/.claude/CLAUDE.md", "For every project.\n")
    before = machine.snapshot()
    for command in (["init", "--yes"], ["note", "--title", "T"]):
        assert "home folder" in machine.tt(*command, stdin="x", cwd=machine.home).stderr
    assert machine.snapshot() == before


def test_a_correction_of_a_corrected_note_is_the_only_one_left_and_still_stands(machine):
    first = saved(machine, "First", "--standing")
    saved(machine, "Second", "--replaces", first)
    third = saved(machine, "Third", "--replaces", first)
    assert asked(machine, "--standing") == asked(machine, f"[{first}]") == ["Third"]
    saved(machine, "Fourth", "--replaces", third, "--no-standing")
    assert (asked(machine, "--standing"), asked(machine, first)) == ([], ["Fourth"])


def test_wildcards_and_variables_reach_a_note_as_they_were_typed(machine):
    title = "Quote $HOME and %PATH%"
    saved(machine, title, "--touches", "docs/*.md")
    assert asked(machine, "docs/later.md") == [title]


def test_saving_says_what_would_keep_a_note_from_arriving(machine):
    machine.require("git")

    def advice(*touches):
        return machine.tt("note", "--title", "T", *(f"--touches={touch}" for touch in touches), stdin="x").stdout

    assert "`tt init`" in advice()
    machine.tt("init", "--yes")
    assert advice("docs/a.md:12", "docs/*.md", "docs/*.{md,txt}", "docs/*.{js,ts}", "b.md").splitlines()[1:] == [
        "Commit it with your change.",
        "No file matches docs/*.{js,ts} yet.",
        "No file matches b.md yet.",
    ]


def test_notes_in_a_subfolder_are_named_and_a_readme_is_not(machine):
    machine.require("git")
    for name in ("backend/a.md", ".archive/a.md", "Readme.md"):
        machine.write(f"project/.tt/learnings/{name}", "text")
    [skipped] = json.loads(machine.tt("check", "--json").stdout)["skipped"]
    assert "backend: it is a subfolder" in skipped


def test_an_answer_masks_secrets_and_nothing_else(machine):
    machine.write("project/.tt/learnings/b.md", note_text("Kafka password", "password: hunter22"))
    machine.write("project/.tt/learnings/a.md", note_text("Kafka token", "The token: lasts an hour."))
    for options in ([], ["--json"]):
        answer = machine.tt("ask", "kafka", *options).stdout
        assert ("The token: lasts an hour." in answer, "password: ***" in answer) == (True, True)


def test_a_note_is_found_by_words_path_and_id_until_it_is_replaced(machine):
    title = 'Yes: "Kafka" # is keyed, [always]'
    old = saved(machine, title, "--touches", "a.md", "--standing", cwd=machine.project / "docs")
    saved(machine, "Unrelated")
    machine.write("project/.tt/learnings/bad.md", "no front matter")
    for question in ("kafka keys", "docs/a.md", old, "--standing"):
        assert asked(machine, question) == [title]
    assert "bad.md:1: it does not start" in machine.tt("ask", "kafka").stderr
    assert "learning-invalid" in warnings(machine)
    saved(machine, "Topics are gone", "--replaces", old)
    assert (asked(machine, "kafka"), asked(machine, "docs/a.md")) == ([], ["Topics are gone"])
    assert {(event["host"], event["kind"]) for event in machine.events()} == {("cli", "note"), ("cli", "ask")}


@pytest.mark.parametrize(
    ("options", "body", "cause"),
    [
        ([], "", "no text"),
        ([], "fine\nkey: AKIA" + "A1" * 8, "Line 2 of the note seems to hold a secret"),
        ([], b"caf\xe9", "not UTF-8"),
        ([], "x" * 70_000, "64 KiB"),
        (["--touches", "../elsewhere"], "x", "inside the project"),
        (["--replaces", "l-0"], "x", "no note l-0"),
    ],
    ids=range(6),
)
def test_a_refused_note_leaves_nothing(machine, options, body, cause):
    before = machine.snapshot()
    done = machine.tt("note", "--title", "T", *options, stdin=body)
    assert (done.returncode, machine.snapshot()) == (1, before)
    assert cause in done.stderr


@posix_only
def test_a_person_writes_in_the_editor(machine):
    import pty

    editor = machine.write("home/editor", '#!/bin/sh\necho "Typed by hand." > "$1"\n', 0o755)
    with open(pty.openpty()[0], "rb") as terminal:
        assert (
            machine.start(*machine.tt_argv, "note", "--title", "Kafka", stdin=terminal, env={"EDITOR": editor}).wait()
            == 0
        )
    assert "> Typed by hand." in machine.tt("ask", "kafka").stdout


def test_a_personal_note_stays_out_of_the_repository_and_outlives_a_purge(machine):
    before = project_files(machine)
    saved(machine, "Kafka runs locally", "--personal")
    machine.tt("uninstall", "--purge", "--yes")
    assert (project_files(machine), asked(machine, "kafka")) == (before, ["Kafka runs locally"])


def test_a_sessions_tokens_are_the_cost_of_one_note_only(machine):
    for title, spent in (("Kafka first", 5000), ("Kafka second", 7000), ("Kafka third", 7000)):
        machine.write("home/.claude/projects/p/s.jsonl", json.dumps({"message": {"usage": {"input_tokens": spent}}}))
        saved(machine, title, env=IN_CLAUDE)
    for session in ("s", "reader", "reader"):
        asked(machine, "kafka", env={"CLAUDE_CODE_SESSION_ID": session})
    assert (saved_tokens(machine, "s"), saved_tokens(machine, "reader")) == (None, 7000 - 5 - 5)
    assert saved_tokens(machine, "idle") == 0
    assert not session_recorded(machine.data, "claude-code", "reader")


def test_check(machine):
    notes = [
        ("About a", "Text.", ["docs/a.md"]),
        ("Money is integer cents", "Never call parseFloat.", []),
        ("Coupons do not stack", "One a cart.", []),
        ("Update the order in one request", "The user data must be valid; call useState first.", []),
        ("Lost", "Text.", ["src/gone.ts#run", "docs/*.md"]),
    ]
    for number, note in enumerate(notes):
        machine.write(f"project/.tt/learnings/{number}.md", note_text(*note))
    for number in range(11):
        machine.write(f"project/src/view{number}.ts", "useState()\n")
    machine.commit("Notes")
    machine.git("branch", "start")
    lost = ("gone", "Lost", "src/gone.ts", None)
    assert flagged(machine) == [lost]
    machine.write("project/src/view0.ts", "useState()\nuseState(update(order, request, user.data))\nparseFloat(x)\n")
    machine.write("project/src/new file.ts", "// coupons\nstackCoupons(cart)\n")
    machine.git("mv", "docs/a.md", "a.txt")
    machine.write("project/docs/a.md", "new\n")
    expected = [
        lost,
        ("may-contradict", "Coupons do not stack", "src/new file.ts", 2),
        ("may-contradict", "Money is integer cents", "src/view0.ts", 3),
        ("touched", "About a", "docs/a.md", None),
        ("touched", "Lost", "docs/a.md", None),
    ]
    assert flagged(machine) == expected
    assert [machine.tt("check", *options).returncode for options in ([], ["--strict"], ["--base", "nope"])] == [0, 1, 1]
    machine.commit("Change")
    assert flagged(machine, "--base", "start") == expected


def test_check_counts_lines_whatever_gits_settings(machine):
    machine.write("project/.tt/learnings/a.md", note_text("Money is integer cents", "Never call parseFloat."))
    machine.write("project/a.ts", "a\nb\nc\nd\n")
    machine.commit("Notes")
    machine.git("config", "diff.interHunkContext", "5")
    machine.write("project/a.ts", "z\nb\nc\nparseFloat(d)\n")
    assert flagged(machine) == [("may-contradict", "Money is integer cents", "a.ts", 4)]


def with_line(command):
    return {"statusLine": {"type": "command", "command": command}}


@pytest.mark.parametrize("own", [None, "my-line"])
@pytest.mark.parametrize("edit", ["{}", "echo mine; {}", "{}; echo mine"])
def test_a_status_line_that_the_user_has_edited_is_theirs(make_machine, own, edit):
    machine = make_machine(user="o'neil smith")
    machine.fake_host("claude", NEWEST["claude"])
    settings = machine.write("home/.claude/settings.json", with_line(own) if own else {})

    def command_after(*arguments):
        assert machine.tt(*arguments, "--yes").returncode == 0
        return json.loads(settings.read_text()).get("statusLine", {}).get("command")

    edited = edit.format(command_after("install", "--statusline"))
    machine.write("home/.claude/settings.json", with_line(edited) | {"model": "opus"})
    assert command_after("install", "--statusline") == edited
    assert command_after("uninstall") == (own if edit == "{}" else edited)


def over_mcp(machine, options, *calls):
    async def converse():
        program, *arguments = (*machine.tt_argv, "mcp", *options)
        server = StdioServerParameters(command=program, args=arguments, env=machine.env, cwd=machine.home)
        async with Client(server) as client:
            assert [tool.name for tool in (await client.list_tools()).tools] == ["ask", "note", "doctor"]
            return [await client.call_tool(*call) for call in calls]

    return [(result.is_error, result.content[0].text) for result in asyncio.run(converse())]


def test_an_mcp_client_saves_asks_and_diagnoses(machine):
    note = {"title": "Kafka is keyed", "body": "By vehicle.", "touches": ["docs/a.md"]}
    calls = [
        ("note", note),
        ("ask", {"query": "kafka"}),
        ("doctor", {}),
        ("note", note | {"body": "password: hunter22"}),
    ]
    saving, answer, diagnosis, refusal = over_mcp(machine, ["--project", str(machine.project)], *calls)
    assert [result[0] for result in (saving, answer, diagnosis, refusal)] == [False, False, False, True]
    assert "Kafka is keyed (docs/a.md)\n> By vehicle." in answer[1]
    assert "warn [tt-not-installed]" in diagnosis[1]
    assert "secret" in refusal[1]
    assert len(list(machine.path("project/.tt/learnings").iterdir())) == 1
    assert [(event["host"], event["kind"]) for event in machine.events()] == [
        ("mcp", kind) for kind in ("note", "ask", "learning")
    ]


def test_a_server_outside_any_repository_saves_nothing(machine):
    [(is_error, text)] = over_mcp(machine, [], ("note", {"title": "T", "body": "B"}))
    assert (is_error, machine.path("home/.tt").exists()) == (True, False)
    assert "--project" in text
