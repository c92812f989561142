"""What the hosts themselves run after each command."""

import pytest

from tests.managing.support import change, hooks
from tests.setups import CLAUDE_SETTINGS, CODEX_CONFIG, CODEX_HOOKS, group, posix_only

pytestmark = posix_only


def marker(machine, name):
    return f'sh "{machine.write(f"home/{name}.sh", f"echo {name} >> ~/fired")}"'


def fired(machine, host):
    log = machine.write("home/fired", "")
    turn = machine.turn(host)
    assert turn.process.returncode == 0, turn.process.stderr
    return sorted(log.read_text().split())


@pytest.mark.parametrize(
    ("host", "file", "edited"), [("codex", CODEX_HOOKS, CODEX_CONFIG), ("claude", CLAUDE_SETTINGS, CLAUDE_SETTINGS)]
)
def test_only_the_named_hooks_stop_and_neighbours_keep_their_trust(real, host, file, edited):
    a, b, c, d = (marker(real, name) for name in "abcd")
    real.write(file, {"hooks": {"UserPromptSubmit": [group(a), group(b, c), group(d)]}})
    if host == "codex":
        real.trust_project(host)
        real.trust_codex_hooks()
    before = real.path(edited).read_bytes()
    change(real, "off", "a", "b")
    assert fired(real, host) == ["c", "d"]
    change(real, "on", "a", "b")
    assert real.path(edited).read_bytes() == before
    assert fired(real, host) == ["a", "b", "c", "d"]
    change(real, "off", "b")
    change(real, "remove", "a", "b")
    assert fired(real, host) == ["c", "d"]


def test_a_plugin_goes_off_hook_by_hook_in_codex_and_whole_in_claude_code(real):
    listing = {"name": "shop", "owner": {"name": "x"}, "plugins": [{"name": "kit", "source": "./kit"}]}
    shop = real.write("home/shop/.claude-plugin/marketplace.json", listing).parents[1]
    real.write("home/shop/kit/.claude-plugin/plugin.json", {"name": "kit", "version": "1.0.0"})
    events = {"UserPromptSubmit": [group(marker(real, "a"), marker(real, "b"))]}
    real.write("home/shop/kit/hooks/hooks.json", {"hooks": events})
    for program, verb in (("codex", "add"), ("claude", "install")):
        assert real.run(program, "plugin", "marketplace", "add", shop).returncode == 0
        assert real.run(program, "plugin", verb, "kit@shop").returncode == 0
    real.trust_codex_hooks()
    before = real.path(CLAUDE_SETTINGS).read_bytes()
    assert "tt hooks off kit" in change(real, "off", "a", status=1)["refused"][0]["reason"]
    assert fired(real, "codex") == ["b"]
    change(real, "off", "kit")
    assert [hook["off"] for hook in hooks(real)["hooks"]] == [True] * 4
    assert fired(real, "claude") == []
    change(real, "on", "kit")
    assert real.path(CLAUDE_SETTINGS).read_bytes() == before
    assert fired(real, "claude") == fired(real, "codex") == ["a", "b"]
