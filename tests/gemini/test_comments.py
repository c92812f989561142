"""JSON with comments is read with its line numbers, and edited without losing them."""

import re
from pathlib import Path

import pytest

from tt_hooks.documents import DocumentError, parse_json
from tt_hooks.documents.json_editor import JsonEditor

TEXTS = [
    '// top\n{\n  "url": "http://a/*b*/", // one "\n  /* two, } */\n  "list": [1, 2] // three\n}\n',
    '{\r\n  // one\r\n  "list": [\r\n    // two\r\n  ]\r\n}',
    '{"list": [/* one */ 1 /* two */, // three\n 2], "b": {} /* four */}',
    '{"list": [1 // one\n, 2 // two\n]}',
]


def editor_of(text):
    return JsonEditor(parse_json(Path("settings.json"), text.encode(), comments=True))


def comments_in(text):
    return re.findall("top|one|two|three|four", text)


def test_comments_are_refused_unless_asked_for_and_keep_line_numbers():
    assert parse_json(Path("a.json"), TEXTS[0].encode(), comments=True).line("list") == 5
    assert editor_of(TEXTS[0]).data == {"url": "http://a/*b*/", "list": [1, 2]}
    with pytest.raises(DocumentError, match="a comment"):
        parse_json(Path("a.json"), TEXTS[0].encode())


@pytest.mark.parametrize("text", TEXTS)
def test_adding_and_removing_keeps_every_comment(text):
    editor = editor_of(text)
    data = editor.data
    places = [("hooks",), ("list", len(data["list"]))]
    for keys in places:
        editor.set(keys, {"a": [1]})
    assert editor.data == data | {"hooks": {"a": [1]}, "list": [*data["list"], {"a": [1]}]}
    for keys in places:
        editor.remove(keys)
    assert editor.to_bytes().decode() == text


@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize("end", [0, -1])
def test_emptying_a_list_keeps_every_comment(text, end):
    editor = editor_of(text)
    expected = editor.data
    while expected["list"]:
        editor.remove(("list", end % len(expected["list"])))
        del expected["list"][end]
        assert editor.data == expected
    assert comments_in(editor.to_bytes().decode()) == comments_in(text)
