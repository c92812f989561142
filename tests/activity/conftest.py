from contextlib import closing

import pytest

from tests.activity.support import Tmux


@pytest.fixture
def tmux(machine):
    machine.require("tmux")
    with closing(Tmux(machine)) as server:
        yield server
