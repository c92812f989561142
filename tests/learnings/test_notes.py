import hashlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.learnings.exams import BILLING, EXAMS, HELD_OUT, deliveries, marks, note_text
from tests.runtime.bench import write
from tt_hooks.learnings import titles
from tt_hooks.learnings.secrecy import line_of_secret
from tt_hooks.runtime.hosts import claude_state, codex_state
from tt_hooks.runtime.learnings import touches, words
from tt_hooks.runtime.learnings.front_matter import NoteError
from tt_hooks.runtime.learnings.library import Library
from tt_hooks.runtime.learnings.note import Note, decode, id_for
from tt_hooks.runtime.learnings.table import Table

CLEAN = """\
---
title: Fix #12: café
touches:
  - src/a.ts
  - src/new b.ts#run
standing: true
cost:
  minutes: 5
  tokens: 12000
---
Body.
"""
BLOCK_LIST = "touches:\n  - src/a.ts\n  - src/new b.ts#run"
BLOCK_COST = "cost:\n  minutes: 5\n  tokens: 12000"


def reading(note):
    return note.title, note.touches, note.standing, note.cost, note.body


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", "  \n"),
        ("\n", "\n\n"),
        ("---\ntitle", "\n---\n# a comment\nTitle"),
        ("---\nBody", "...\nBody"),
        ("  ", "\t"),
        ("  - ", "- "),
        ("title: ", "title:"),
        ("standing: true", " standing : Yes # always"),
        ("Fix #12: café", '"Fix #12: caf\\u00e9"  # why'),
        ("Fix #12: café", "'Fix #12: café'"),
        ("Fix #12: café", "“Fix #12: café”"),
        ("Fix #12: café", ">-\n  Fix #12:\n  café"),
        ("Fix #12: café", "Fix #12:\n  café"),
        (BLOCK_LIST, "touches: src/a.ts, ./src/new b.ts#run"),
        (BLOCK_LIST, "touches: [\n  'src/a.ts',\n  \"src\\new b.ts#run\",\n]"),
        (BLOCK_LIST, "touches: [src/a.ts, src/new b.ts#run] #why"),
        (BLOCK_LIST, "touches: |\n  src/a.ts\n  src/new b.ts#run"),
        ("src/a.ts", "src/a.ts #why"),
        ("src/a.ts", "'src/a.ts'  #why"),
        ("src/a.ts", "src/a.ts:12-20"),
        ("  - ", "  -"),
        ("12000", "12000 #roughly"),
        ("Fix #12: café", '"Fix #12: café" #why'),
        ("Fix #12: café", "'Fix #12: café' # why"),
        (BLOCK_COST, "cost: {minutes: 5, tokens: 12,000}"),
        (BLOCK_COST, 'cost: {"tokens": 12k, "minutes": 5}'),
    ],
)
def test_front_matter_is_read_as_people_type_it(old, new):
    expected = ("Fix #12: café", ["src/a.ts", "src/new b.ts#run"], True, 12000, "Body.")
    assert reading(Note("a.md", CLEAN.replace(old, new))) == expected


def test_a_comment_is_no_part_of_an_id():
    note = Note("a.md", "---\ntitle: T\nid: l-2 #mine\nreplaces: l-1 #stale\n---\n")
    assert (note.id, note.replaces) == ("l-2", ["l-1"])


@given(st.text("a \"'#:,\\[é\u200d", min_size=1, max_size=12), st.sampled_from(["a #1.md", "a, b.md", "v1-2", "[id]"]))
def test_what_tt_writes_is_read_back(text, touch):
    title = " ".join(f"T{text}".split())
    fields = (
        f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in [("title", title), ("touches", [touch])]
    )
    note = Note("a.md", "\n".join(["---", *fields, "---"]))
    assert (note.title, note.touches) == (title, [touch])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_windows_encodings_are_read(encoding):
    assert decode(CLEAN.encode(encoding)) == CLEAN


@given(st.text("-:[]{}\"'#, \n\t>|atk1\\", max_size=40), st.sampled_from(["title", "touches", "cost", "id", "status"]))
def test_any_front_matter_is_read_or_refused(value, key):
    try:
        title = Note("a.md", f"---\n{key}: {value}\n{'title: T' * (key != 'title')}\n---\n").title
    except NoteError as error:
        title = str(error)
    assert title


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("Just text.", 1, "does not start with front matter"),
        ("---\ntitle: T\n", 1, "no closing"),
        ("---\nauthor: me\n---\n", 1, "no `title`"),
        ("---\ntitle: T\nstatus: retird\n---\n", 3, "`status`"),
        ("---\ntitle: T\nformat: 2\n---\n", 3, "`format`"),
        ("---\ntitle: T\ntitle: U\n---\n", 3, "twice"),
        ("---\ntitle: T\n---\n<<<<<<< a\n=======\n>>>>>>> b\n", 4, "merge conflict"),
        (CLEAN.encode("cp1252"), 2, "UTF-8"),
        (CLEAN + "x" * 70_000, 1, "64 KiB"),
    ],
    ids=range(9),
)
def test_a_bad_note_is_named_and_the_rest_work(tmp_path, content, line, cause):
    write(tmp_path / "bad.md", content)
    write(tmp_path / "good.md", CLEAN)
    library = Library([tmp_path.as_posix()])
    [(path, error)] = library.problems.items()
    assert (path, error.line, len(library.active)) == (f"{tmp_path.as_posix()}/bad.md", line, 1)
    assert cause in str(error)


def test_trails_ids_and_statuses(tmp_path):
    def trail_id(name, digits):
        return f"l-{hashlib.sha1(f'{name}.md'.encode()).hexdigest()[:digits]}"

    notes = {
        "first": {},
        "second": {"id": "l-2", "replaces": trail_id("first", 6)},
        "third": {"replaces": "l-2"},
        "kept": {"id": "l-4"},
        "held": {"status": "held", "replaces": "l-4"},
        "retired": {"status": "retired"},
    }
    for name, fields in notes.items():
        write(tmp_path / ".trail/learnings" / f"{name}.md", note_text(name, **fields))
    assert titles(tmp_path) == {trail_id("third", 6): "third", "l-4": "kept"}
    write(tmp_path / ".tt/learnings/fourth.md", note_text("fourth", id="l-5", replaces=trail_id("third", 8)))
    write(tmp_path / ".tt/learnings/copied.md", note_text("copied", id="l-5"))
    assert sorted(titles(tmp_path).values()) == ["copied", "fourth", "kept"]


def test_a_copy_does_not_take_the_id_of_its_original(tmp_path):
    id = id_for("1.md", 8)
    for name, title in (("1.md", "original"), ("2.md", "copy")):
        write(tmp_path / ".tt/learnings" / name, note_text(title, id=id))
    assert (titles(tmp_path)[id], len(titles(tmp_path))) == ("original", 2)


def test_notes_past_the_limit_are_not_dropped_silently(tmp_path):
    for number in range(150):
        write(tmp_path / f"{number}.md", note_text("T", "x" * 60_000))
    library = Library([tmp_path.as_posix()])
    [problem] = library.problems.values()
    assert f"it and {149 - len(library.active)} more are past the limit" in str(problem)


@pytest.mark.parametrize(
    ("touch", "expected"),
    [
        ("src/", ["src/a.ts", "src/x/b.ts", "src/[id].tsx"]),
        ("src/*.ts", ["src/a.ts"]),
        ("src/**/*.ts", ["src/a.ts", "src/x/b.ts"]),
        ("*.ts", ["src/a.ts", "src/x/b.ts", "src2/a.ts"]),
        ("src/[id].tsx#Page", ["src/[id].tsx"]),
        ("C#/a.cs", ["C#/a.cs"]),
    ],
)
def test_what_a_touch_covers(touch, expected):
    table = Table.of(touches.index([Note("a.md", note_text("T", files=[touch]))]))
    files = ["src/a.ts", "src/x/b.ts", "src/[id].tsx", "src2/a.ts", "C#/a.cs"]
    assert [file for file in files if touches.concerning(table, file)] == expected


@given(st.dictionaries(st.text("ab/é ", max_size=4), st.just(["x", "y"])), st.text("ab/é ", max_size=4))
def test_a_table_is_a_dictionary(rows, other):
    table = Table.of(rows)
    assert [table[key] for key in (*rows, other)] == [rows.get(key, []) for key in (*rows, other)]


@pytest.mark.parametrize("name", sorted(EXAMS))
def test_the_exams(name):
    least_delivered, least_silent = (0.65, 0.95) if name in ("billing", "fleet", "game") else (0.6, 0.9)
    delivered, silent = marks(EXAMS[name]["learnings"], EXAMS[name]["prompts"])
    assert delivered >= least_delivered
    assert silent >= least_silent


def test_the_held_out_exam_is_reported(record_property):
    titles = {note["title"] for note in HELD_OUT["learnings"]}
    assert {prompt["wants"] for prompt in HELD_OUT["prompts"]} <= {*titles, None}
    delivered, silent = marks(HELD_OUT["learnings"], HELD_OUT["prompts"])
    record_property(
        "Held-out exam", f"{delivered:.0%} of wanted notes delivered, {silent:.0%} of other prompts get none"
    )


@pytest.mark.parametrize("pair", ["minimised minimize", "colours color", "analysed analyzing"])
def test_british_and_american_spellings_match(pair):
    british, american = pair.split()
    assert words.terms(british) == words.terms(american)


@pytest.mark.parametrize(
    ("prompt", "is_delivered"),
    [
        ("rewrite this paragraph in the active voice, please", False),
        ("how many voices can play?", True),
        ("how do voices work?", True),
        ("upgrade FMOD on the consoles", True),
    ],
)
def test_one_shared_word_may_be_meant_in_another_sense(prompt, is_delivered):
    note = {"title": "Only 32 voices play at once in FMOD"}
    assert deliveries([note], [{"text": prompt}]) == [[note["title"]] * is_delivered]


def test_a_single_note_is_found():
    results = [
        marks([note], [prompt for prompt in BILLING["prompts"] if prompt["wants"] in (None, note["title"])])
        for note in BILLING["learnings"]
    ]
    delivered, silent = (sum(column) / len(results) for column in zip(*results, strict=True))
    assert delivered >= 0.65
    assert silent >= 0.95


def test_other_scripts_match():
    notes = [{"title": "請求書の番号は欠番禁止"}, {"title": "Faktury se nemažou"}]
    prompts = [{"text": "請求書の番号を変更して"}, {"text": "proč se faktury nemažou?"}]
    assert deliveries(notes, prompts) == [[note["title"]] for note in notes]


@pytest.mark.parametrize(
    ("text", "is_secret"),
    [
        ("use ghp_" + "a1" * 18, True),
        ("postgres://app:s3cret@db/app", True),
        ("password: hunter22", True),
        ("DB_PASSWORD=correcthorsebattery", True),
        ("aws_secret_access_key = wJalr/K7MDENG/bPxRfiCY" + "z" * 10, True),
        ("-----BEGIN RSA PRIVATE KEY-----\nMIIE", True),
        ("key: " + "a1B2" * 5, True),
        ("API key: abc123de", True),
        ("sk-proj-" + "a1B2" * 6, True),
        ("sk_live_" + "abcd" * 6, True),
        ("postgres://user:<password>@db/app, or redis://:***@db, or amqp://user:password@db", False),
        ("http://localhost:8080?user=a@example.com", False),
        ("The constraint pk_order_items_tenant_id is deferred", False),
        ("Partition key: region2; cache_key: user_id_v2; Auth: Auth0Client", False),
        ("token=getToken2(), from the secret: k8s/prod-db", False),
        ("The token: expires after 3600 seconds", False),
        ("Set API_KEY=$STRIPE_KEY, or api_key: S3_API_KEY", False),
        ("Send a Bearer header; cache_key = sha256(url)", False),
        ("The secret: config/v2/secrets.yml", False),
    ],
)
def test_only_obvious_secrets_are_secrets(text, is_secret):
    assert line_of_secret(f"First line.\n{text}") == (2 if is_secret else None)


def test_cached_input_is_no_part_of_a_cost():
    usage = b'"input_tokens":1,"cache_creation_input_tokens":20,"cache_read_input_tokens":4000,"output_tokens":300'
    lines = [b'{"message":{"id":"%s","usage":{%s}}}' % (id, usage) for id in (b"a", b"a", b"b")]
    assert claude_state.spent_tokens([*lines, b'{"usage": torn']) == 642
    total = (
        b'{"payload":{"info":{"total_token_usage":{"input_tokens":%d,"cached_input_tokens":400,"output_tokens":7}}}}'
    )
    assert codex_state.spent_tokens([total % 500, total % 900]) == 507
