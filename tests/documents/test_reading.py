import json
import os
from pathlib import Path

import pytest

from tt_hooks.documents import DEPTH_LIMIT, SIZE_LIMIT, DocumentError, parse_json, parse_toml, read_json
from tt_hooks.documents.front_matter import front_matter_of

FILE = Path("settings.json")


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('{\n"a": 1,\n}', 2, "trailing comma"),
        ('{\n"a": [1,\n\n]}', 2, "trailing comma"),
        ('{\n\n// note\n"a": 1}', 3, "comment"),
        ("{\n“a”: 1}", 2, "straight double quotes"),
        ('{"a": NaN}', 1, "NaN"),
        ('{\n"a": 1\n"b": 2}', 3, "delimiter"),
        ("[" * (DEPTH_LIMIT + 2) + "]" * (DEPTH_LIMIT + 2), 1, "nested deeper"),
        pytest.param("[" * 500_000, 1, "nested deeper|not valid JSON", id="very deep"),
    ],
)
def test_bad_json_names_the_line_and_the_cause(text, line, cause):
    with pytest.raises(DocumentError, match=cause) as raised:
        parse_json(FILE, text.encode())
    assert raised.value.line == line


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_a_document_is_written_back_as_it_was_saved(encoding, mark):
    raw = (mark + '{\r\n "é": 1}').encode(encoding)
    document = parse_json(FILE, raw)
    assert document.data == {"é": 1}
    assert document.encode(document.text) == raw


def test_json_lines():
    document = parse_json(FILE, json.dumps({"a": [{"x": "]"}, {'q"': 2}]}, indent=1).encode())
    assert [document.line(*keys) for keys in [("a",), ("a", 1), ("a", 1, 'q"'), ("a", 1, "absent")]] == [2, 6, 7, 6]


def test_toml_lines():
    text = '''# [[hooks.Stop]]
note = """
[[hooks.Stop]]"""
[[hooks.Stop]]
[[hooks.Stop.hooks]]
command = 'a'
[[hooks.Stop]]
hooks = [
  { command = "b" },  # first
  { command = "c", timeout = 1.5 },
]
[hooks.state."a.b"]
enabled = false
'''
    document = parse_toml(FILE, text.encode())
    places = [("Stop", 0), ("Stop", 0, "hooks", 0, "command"), ("Stop", 1, "hooks", 1), ("state", "a.b", "enabled")]
    assert [document.line("hooks", *keys) for keys in places] == [4, 6, 10, 13]


def test_a_file_past_the_limit_is_refused(tmp_path):
    (tmp_path / "big.json").write_bytes(b" " * (SIZE_LIMIT + 1))
    with pytest.raises(DocumentError, match="larger than the 4 MiB"):
        read_json(tmp_path / "big.json")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_named_pipe_is_not_waited_on(tmp_path):
    os.mkfifo(tmp_path / "pipe.json")
    with pytest.raises(DocumentError, match="not a regular file"):
        read_json(tmp_path / "pipe.json")


@pytest.mark.parametrize(("encoding", "is_read"), [("utf-8", True), ("utf-8-sig", True), ("utf-16", False)])
def test_front_matter_is_read_in_utf8_only(tmp_path, encoding, is_read):
    file = tmp_path / "SKILL.md"
    file.write_bytes("---\r\nname: café\r\n---\r\n".encode(encoding))
    assert front_matter_of(file) == ("name: café\n" if is_read else None)
