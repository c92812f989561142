"""What `tt instructions` says, held against what the real hosts send to the model."""

from functools import partial

import pytest

from tests.gemini import support as gemini
from tests.instructions.layouts import LAYOUTS, TOUCHED, Layout, last_line_seen, lay, seeded, seen
from tests.instructions.support import rows
from tests.lab import COPILOT, NEWEST, OLDEST
from tests.lab.releases import GEMINI
from tt_hooks.hosts.fake_model import Read

pytestmark = pytest.mark.real_host

EVERY = LAYOUTS | {f"seed{seed}": seeded(seed) for seed in (1, 2)}
RELEASES = {
    "claude": ("claude", NEWEST, EVERY),
    "old-claude": ("claude", OLDEST, ("root", "shared")),
    "codex": ("codex", NEWEST, ("subfolder", "hidden", "settings", "seed1", "seed2")),
    "copilot": ("copilot", COPILOT, ("root", "subfolder", "seed1")),
    "gemini": ("gemini", GEMINI, ("root", "settings", "seed1")),
    "old-codex": ("codex", OLDEST, ("subfolder",)),
}


@pytest.mark.parametrize(
    ("release", "name"), [(release, name) for release in RELEASES for name in RELEASES[release][2]]
)
def test_the_files_listed_for_a_path_are_those_that_reach_the_model(make_machine, release, name):
    (host, versions, _), layout = RELEASES[release], EVERY[name]
    machine = make_machine(hosts=versions)
    lay(machine, layout)
    if host == "gemini":
        gemini.trust(machine)
    else:
        machine.trust_project(host)
    start, touched = machine.project / layout.start, machine.project / TOUCHED
    listed = rows(machine, host, touched, cwd=start)
    expected = {name: row["when"] for name, row in listed.items() if row["when"] != "never" and row["bytes"]}
    play = partial(gemini.turn, machine) if host == "gemini" else partial(machine.turn, host)
    turn = play([Read(str(touched))], cwd=start)
    assert "code" in turn.outputs[0]
    assert expected == seen(layout, turn.requests)


def test_codex_stops_at_the_line_named(any_real):
    lines = "".join(f"line {number} ends\n" for number in range(3, 2000))
    lay(
        any_real,
        Layout({"project/AGENTS.md": "é" * 10_000, "project/src/AGENTS.md": lines, "project/src/deep/AGENTS.md": ""}),
    )
    start = any_real.project / "src/deep"
    listed, turn = rows(any_real, "codex", cwd=start), any_real.codex(cwd=start)
    assert listed["project/src/AGENTS.md"]["cut_at_line"] == last_line_seen(turn.requests) + 1
    assert listed["project/src/deep/AGENTS.md"]["when"] == "never"
    assert not seen(Layout({"project/src/deep/AGENTS.md": ""}), turn.requests)
