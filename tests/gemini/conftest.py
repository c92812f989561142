import os

import pytest

from tests.lab import AWKWARD_USER
from tests.lab.releases import GEMINI


@pytest.fixture
def gemini(make_machine):
    if os.name == "nt":
        pytest.skip("these hooks are written for bash")
    return make_machine(AWKWARD_USER, hosts=GEMINI)
