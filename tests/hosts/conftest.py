import pytest

from tests.lab import MIDDLE, NEWEST, OLDEST


@pytest.fixture(params=[NEWEST, MIDDLE, OLDEST], ids=["newest", "middle", "oldest"])
def claude(request, make_machine):
    return make_machine(hosts={"claude": request.param["claude"]})
