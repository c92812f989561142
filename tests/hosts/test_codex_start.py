"""A file that keeps Codex from starting costs the hooks of every other file."""

import json

import pytest

HOOKS = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}


@pytest.mark.parametrize(
    ("name", "text", "loads"),
    [
        ("home/.codex/config.toml", "model = ", False),
        ("home/.codex/config.toml", "[hooks.Stop]\nhooks = []\n", False),
        ("project/.codex/config.toml", "model = ", True),
    ],
    ids=["unparseable", "rejected", "in an untrusted folder"],
)
def test_a_broken_config(machine, name, text, loads):
    machine.write("home/.codex/hooks.json", HOOKS)
    machine.write(name, text)
    [hook] = json.loads(machine.tt("hooks", "--host", "codex", "--json").stdout)["hooks"]
    assert hook["loaded"] is loads
