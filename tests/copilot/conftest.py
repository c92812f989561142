import pytest

from tests.lab import COPILOT


@pytest.fixture
def with_copilot(make_machine):
    """A user of the real Copilot CLI alone, who trusts the project."""
    machine = make_machine(hosts=COPILOT)
    for other in (".codex", ".claude"):
        machine.path(f"home/{other}").rmdir()
    machine.trust_project("copilot")
    return machine
