"""Rewrites each host's settings_rules.json. It takes minutes, so pytest collects it only by name."""

from pathlib import Path

import pytest

from tests.hosts import measuring
from tests.lab import MIDDLE, NEWEST, OLDEST
from tt_hooks import hosts

pytestmark = pytest.mark.real_host


@pytest.mark.parametrize(
    ("host", "releases", "survey", "measure"),
    [
        ("claude", (NEWEST, MIDDLE, OLDEST), measuring.claude_schema, measuring.claude_rules),
        ("codex", (NEWEST, OLDEST), measuring.codex_paths, measuring.codex_rules),
    ],
    ids=["claude", "codex"],
)
def test_measure(make_machine, host, releases, survey, measure):
    settings = survey(make_machine(hosts={host: NEWEST[host]}))
    rules = {release[host]: measure(make_machine(hosts={host: release[host]}), settings) for release in releases}
    Path(hosts.__file__).with_name(host).joinpath("settings_rules.json").write_text(measuring.as_text(rules), "utf-8")
    assert all(rules.values())
