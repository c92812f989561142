"""Gives each test its markers, from its fixtures and its file. pyproject.toml says what they mean."""

from tests.lab.machine import CHECKOUT
from tests.lab.releases import OLDEST

_REAL_HOST_FIXTURES = {"real", "any_real", "claude"}
# These do their work in the test's process or in the runtime alone. Other users of a machine start tt.
_FAST_FIXTURES = {"make_desk", "bench"}
_FAST_FILES = (
    "tests/doctor/commands/",
    "tests/documents/",
    "tests/hosts/test_faults.py",
    "tests/hosts/test_matchers.py",
    "tests/released/test_interface.py",
)
# Between them they start every command and use every dependency and file permissions.
_EVERY_PYTHON_FILES = (
    "tests/activity/test_index.py",
    "tests/activity/test_watch.py",
    "tests/cli/test_bad_surroundings.py",
    "tests/cli/test_output.py",
    "tests/installer/test_transaction.py",
    "tests/released/",
    "tests/runtime/",
)
_OLD_HOSTS = ("oldest", "middle", *OLDEST.values())
_END_TO_END = "tests/test_end_to_end.py"


def markers_for(test):
    file = test.path.relative_to(CHECKOUT).as_posix()
    fixtures = set(test.fixturenames)
    if fixtures & _REAL_HOST_FIXTURES or test.get_closest_marker("real_host"):
        yield "real_host"
        if file == _END_TO_END:
            yield "every_python"
        elif any(name in test.name.partition("[")[2] for name in _OLD_HOSTS):
            yield "old_host"
        return
    is_cheap = "make_machine" not in fixtures or fixtures & _FAST_FIXTURES or file.startswith(_FAST_FILES)
    is_fast = is_cheap and not test.get_closest_marker("slow")
    if is_fast:
        yield "fast"
    if is_fast or file.startswith((*_EVERY_PYTHON_FILES, _END_TO_END)):
        yield "every_python"
