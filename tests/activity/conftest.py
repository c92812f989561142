import pytest

from tests.activity.support import Tmux, require


@pytest.fixture
def tmux(machine):
    require(machine, "tmux")
    server = Tmux(machine)
    yield server
    server("kill-server")
