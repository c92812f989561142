import os
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest import mock

import pytest

from tests.lab import NEWEST, OLDEST, Machine, isolation, releases
from tests.lab.variables import scratch_variables, system_path

IN_CI = bool(os.environ.get("CI"))


def pytest_addoption(parser):
    parser.addoption("--hosts-only-in", metavar="PATH", help="skip the tests outside PATH that start a real host")


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config):
    if config.option.collectonly or config.option.help:
        return None
    return isolation.run_isolated(config.invocation_params.args)


def pytest_collection():
    from hypothesis import settings

    settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
    settings.load_profile("seeded")


@contextmanager
def _scratch_user(folder, path):
    home, temporary = folder / "home", folder / "t"
    home.mkdir()
    temporary.mkdir()
    pytest_own = {name: value for name, value in os.environ.items() if name.startswith("PYTEST_")}
    with (
        mock.patch.dict(os.environ, pytest_own | scratch_variables(home, temporary, path), clear=True),
        # Python reads TMPDIR only once, and would keep a folder that has gone with an earlier test.
        mock.patch.object(tempfile, "tempdir", str(temporary)),
    ):
        yield home


@pytest.fixture(scope="session", autouse=True)
def system_folders(tmp_path_factory):
    """The PATH of a machine without hosts. Fixtures that outlive a test get a scratch home here too."""
    folders = system_path(tmp_path_factory.mktemp("path"))
    with _scratch_user(tmp_path_factory.mktemp("session"), folders):
        yield folders


@pytest.fixture(autouse=True)
def scratch_home(system_folders):
    """No test sees the real home, agent configuration or keys."""
    with _scratch_folder() as folder, _scratch_user(folder, system_folders) as home:
        yield home


@pytest.fixture
def make_machine(request, system_folders):
    """`hosts` gives the real hosts to put on PATH: NEWEST, MIDDLE, OLDEST, or a mapping like them."""
    with ExitStack() as cleanup:

        def make(user="user", hosts=None):
            only_in = request.config.getoption("--hosts-only-in")
            if hosts and only_in and not request.path.is_relative_to(Path(only_in).absolute()):
                pytest.skip("real hosts were not asked for")
            folders = [_real_host(*release).parent for release in (hosts or {}).items()]
            return Machine(cleanup.enter_context(_scratch_folder()), user, [*folders, *system_folders], hosts or {})

        yield make


@pytest.fixture
def machine(make_machine):
    return make_machine()


@pytest.fixture
def real(make_machine):
    return make_machine(hosts=NEWEST)


@pytest.fixture(params=[NEWEST, OLDEST], ids=["newest", "oldest"])
def any_real(request, make_machine):
    return make_machine(hosts=request.param)


@contextmanager
def _scratch_folder():
    with tempfile.TemporaryDirectory(prefix="tt", dir=releases.SCRATCH, ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def _real_host(host, version):
    if not releases.cached_binary(host, version) and (problem := isolation.fetch(host, version)):
        (pytest.fail if IN_CI else pytest.skip)(problem)
    return releases.cached_binary(host, version)
