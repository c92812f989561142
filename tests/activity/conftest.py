from contextlib import closing

import pytest

from tests.activity.support import Tmux, require


@pytest.fixture
def tmux(machine):
    require(machine, "tmux")
    with closing(Tmux(machine)) as server:
        yield server
