import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tt_hooks.documents import dig, parse_json, parse_toml
from tt_hooks.documents.json_editor import JsonEditor
from tt_hooks.documents.toml_editor import TomlEditor

FILE = Path("file")
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=8,
)


@given(
    st.dictionaries(st.text(max_size=3), values, min_size=1, max_size=4),
    values,
    st.sampled_from([None, 0, 2, 4, "\t"]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_removing_a_json_member_undoes_adding_it(data, value, indent, newline):
    raw = json.dumps(data, indent=indent).replace("\n", newline).encode()
    editor = JsonEditor(parse_json(FILE, raw))
    editor.set(("added", "list", 0), value)
    assert json.loads(editor.to_bytes()) == {**data, "added": {"list": [value]}}
    editor.remove(("added",))
    assert editor.to_bytes() == raw


def test_added_json_follows_the_files_style():
    editor = JsonEditor(parse_json(FILE, b'{\r\n\t"a": [\r\n\t\t1\r\n\t],\r\n\t"b": []\r\n}'))
    editor.set(("a", 1), {"x": 1})
    editor.set(("b", 0), 2)
    editor.rename(("a",), "c")
    assert (
        editor.to_bytes()
        == b'{\r\n\t"c": [\r\n\t\t1,\r\n\t\t{\r\n\t\t\t"x": 1\r\n\t\t}\r\n\t],\r\n\t"b": [\r\n\t\t2\r\n\t]\r\n}'
    )


TOML_LAYOUTS = {
    "empty": "",
    "no final line end": 'model = "x"',
    "comments": '# top\nmodel = "x"  # why\n\n[tui]\n# last\n',
    "table": '[hooks.state."other"]\ntrusted_hash = "h"\n\n# about tui\n[tui]\na = 1\n',
    "parent table": '[hooks.state]\nother = { trusted_hash = "h" }\n[tui]\n',
    "inline": 'hooks = { state = { other = { trusted_hash = "h" } } }\nmodel = "x"\n',
    "inline over lines": 'hooks = {\n  state = {\n    other = { trusted_hash = "h" },  # why\n  },\n}\n',
    "inline state": "[hooks]\nstate = { }\n",
    "inline without state": "hooks = {}\n",
    "dotted": 'hooks.state.other.trusted_hash = "h"\nmodel = "x"\n[tui]\n',
    "dotted record": "[hooks]\nstate.'C:\\a.b:0'.enabled = true\n",
    "array of tables": '[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ncommand = """\n[x]\n"""\n',
    "byte order mark": '\ufeffmodel = "x"\n',
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("layout", TOML_LAYOUTS)
def test_removing_a_toml_key_undoes_adding_it(layout, newline):
    raw = TOML_LAYOUTS[layout].replace("\n", newline).encode()
    editor = TomlEditor(parse_toml(FILE, raw))
    records = [("hooks", "state", key) for key in ("C:\\a.b:0", 'é"')]
    added = [(*keys, "trusted_hash") if dig(editor.data, *keys) else keys for keys in records]
    for keys in records:
        editor.set((*keys, "trusted_hash"), "new")
    reread = parse_toml(FILE, editor.to_bytes())
    assert [dig(reread.data, *keys, "trusted_hash") for keys in records] == ["new", "new"]
    assert "\r" not in raw.decode() or "\n" not in reread.text.replace("\r\n", "")
    editor = TomlEditor(reread)
    for keys in reversed(added):
        editor.remove(keys)
    assert editor.to_bytes() == raw


def test_removing_a_toml_table_keeps_the_comment_of_the_next():
    editor = TomlEditor(parse_toml(FILE, b"a = 1\n\n[gone]\nb = 2\n\n# about next\n[next]\n"))
    editor.remove(("gone",))
    assert editor.to_bytes() == b"a = 1\n\n# about next\n[next]\n"


def test_toml_edits_reach_into_arrays():
    editor = TomlEditor(
        parse_toml(FILE, b"[[hooks.stop]]\nhooks = [{ a = 1 }, { a = 2 }]\n[[hooks.stop]]\nx = 1 # c\n")
    )
    editor.remove(("hooks", "stop", 0, "hooks", 0))
    editor.set(("hooks", "stop", 1, "x"), 5)
    editor.rename(("hooks", "stop"), "Stop")
    assert editor.to_bytes() == b"[[hooks.Stop]]\nhooks = [{ a = 2 }]\n[[hooks.Stop]]\nx = 5 # c\n"
