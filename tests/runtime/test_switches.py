import json

import pytest
import tomlkit
from hypothesis import given, seed
from hypothesis import strategies as st

from tests.runtime.bench import tool, write
from tt_hooks.runtime.switches import switched_off
from tt_hooks.runtime.toml import false_keys


@pytest.mark.parametrize(
    "text",
    [
        "[capture]\nread = false\nedit = true",
        "\ufeff[ capture ] # mine\r\n\tread=false# off\r\n",
        "capture.read = false",
        "'capture' . \"re\\u0061d\" = false",
        "capture = { edit = true, read = false }",
        "capture = {\n  read = false, # off\n}",
        "[capture]\n# edit = false\nread = false\n[other]\nedit = false\n[capture.deep]\nedit = false",
        "note = '''\n[capture]\nedit = false\n'''\ncapture.read = false",
        'a = """\\"""\ncapture.edit = false"""""\ncapture.read = false',
        "[capture]\nedit = 'false'\nagent = [\n  false,\n  ['x'],\n]\nread = false\n[[list]]\nskill = false",
        '[capture]\nthis line is broken\nedit = "open\nread = false\n[broken\nskill = false',
        "[capture]\r\nread = false".encode("utf-16"),
    ],
)
def test_every_spelling_switches_off(tmp_path, text):
    assert switched_off(str(write(tmp_path / "config.toml", text)), "capture") == {"read"}


def test_everything_is_on_without_a_config(tmp_path):
    assert switched_off(str(tmp_path / "missing"), "capture") == switched_off(str(tmp_path), "capture") == set()


KEYS = st.text("ab.# =[]'\"", min_size=1, max_size=3)
TABLES = st.recursive(
    st.booleans() | st.integers() | st.text("false\n\"'\\#[]= ") | st.lists(st.booleans()),
    lambda values: st.dictionaries(KEYS, values, max_size=3),
)


def falses(value, key=()):
    if isinstance(value, dict):
        return {found for name, inner in value.items() for found in falses(inner, (*key, name))}
    return {key} if value is False else set()


@seed(1)
@given(st.dictionaries(KEYS, TABLES, max_size=3))
def test_agrees_with_a_full_parser(document):
    assert {key for key in false_keys(tomlkit.dumps(document)) if "[]" not in key} == {
        key for key in falses(document) if "[]" not in key
    }


@seed(1)
@given(st.text("a=.,[]{}\"'\\#\n "))
def test_no_text_raises(text):
    assert false_keys(text) == []


def test_a_session_remembers_what_was_off_and_when(bench):
    read = tool("Read", file_path="docs/a.md")
    bench.fire(read)
    write(bench.config, "[capture]\nread = false\nstop = false")
    bench.fire(read)
    bench.fire(read)
    bench.fire(tool("Bash", command="cat docs/a.md"))
    bench.config.unlink()
    bench.fire(read)

    (path,) = bench.data.glob("journal/*/*")
    lines = [(line["kind"], line.get("off")) for line in map(json.loads, path.read_text().splitlines())]
    assert lines == [("read", None), ("capture", ["read"]), ("command", ["read"]), ("read", None)]
    assert bench.seen() == ["read docs/a.md", "command pass", "read docs/a.md"]
