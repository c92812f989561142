import pytest

from tt_hooks.config import Ignore, load_config
from tt_hooks.errors import TtError


def test_settings_are_read(tmp_path):
    text = 'format = 1\ncapture.read = false\n[doctor]\nignore = ["path-relative", { command = "x.sh" }]\n'
    (tmp_path / "config.toml").write_text(text, encoding="utf-8-sig")
    config = load_config(tmp_path / "config.toml")
    assert config.capture_off == ("read",)
    assert config.ignores == (Ignore(id="path-relative"), Ignore(command="x.sh"))


@pytest.mark.parametrize(
    ("text", "line", "hint"),
    [
        ("\n[captur]\n", 2, "`capture`"),
        ("[capture]\nreads = false\n", 2, "`read`"),
        ('[capture]\n\nread = "false"\n', 3, "without quotes"),
        ('[doctor]\nignore = "trust"\n', 2, "ignore = \\["),
        ("[doctor]\nignore = [\n{},\n]\n", 3, "command ="),
        ("format = 2\n", 1, "Upgrade"),
    ],
)
def test_a_mistake_gets_its_line_and_a_hint(tmp_path, text, line, hint):
    (tmp_path / "config.toml").write_text(text)
    with pytest.raises(TtError) as raised:
        load_config(tmp_path / "config.toml")
    assert raised.value.line == line
    assert hint.replace("\\", "") in raised.value.hint
