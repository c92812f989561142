import pytest

from tt_hooks.runtime.text import BOM, decode

ENCODINGS = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


@pytest.mark.parametrize("has_bom", [False, True])
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_text_comes_with_how_it_was_saved(encoding, has_bom):
    text = "[a]\r\nJiří 日本 🙂"
    assert decode(((BOM if has_bom else "") + text).encode(encoding)) == (text, encoding, has_bom)


@pytest.mark.parametrize("data", [b"", b"a", b"\0\0\0\0text after a crash"])
def test_anything_else_is_utf8(data):
    assert decode(data) == (data.decode(), "utf-8", False)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_commands_read_the_config_that_the_hook_obeys(machine, encoding):
    machine.write("config/config.toml", "[capture]\r\nprompt = false\r\n".encode(encoding))
    assert machine.tt("install", "--yes", "--trust").returncode == 0
    findings = machine.doctor()
    assert [found for found in findings if found["id"] == "tt-config" and found["status"] == "fail"] == []
    assert any(found["id"] == "capture" and "prompt" in found["message"] for found in findings)
