"""Throwaway user machines on which tt and the real hosts run offline.

    from tt_hooks.hosts.fake_model import Read, Shell

    def test_a_read_is_recorded(real):
        real.tt("install", "--yes", "--trust")
        turn = real.codex([Read("docs/a.md"), Shell("exit 3")])
        assert "hello a" in turn.outputs[0]
        assert "read" in [event["kind"] for event in real.events()]

The fixtures are in conftest.py.
"""

from tests.lab.machine import AWKWARD_USER, CHECKOUT, Machine, Turn
from tests.lab.releases import COPILOT, HOSTS, MIDDLE, NEWEST, OLDEST

__all__ = ["AWKWARD_USER", "CHECKOUT", "COPILOT", "HOSTS", "MIDDLE", "NEWEST", "OLDEST", "Machine", "Turn"]
