import importlib.util
import os
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest import mock

import pytest

from tests.lab import NEWEST, OLDEST, Machine, isolation, releases, tiers, tools
from tests.lab.variables import scratch_variables, system_path

# The extra would raise the lowest versions of tt's own dependencies, so the run that tries those goes without it.
collect_ignore = [] if importlib.util.find_spec("mcp") else ["learnings/test_commands.py"]


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config):
    if config.option.collectonly or config.option.help:
        return None
    return isolation.run_isolated(config.invocation_params.args)


@pytest.hookimpl(wrapper=True, optionalhook=True)
def pytest_xdist_auto_num_workers():
    """Tests wait for hosts, timeouts and the disk, so one worker for each core leaves cores idle."""
    return (yield) + 1


def pytest_collection():
    from hypothesis import settings

    settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
    settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for test in items:
        for marker in list(tiers.markers_for(test)):
            test.add_marker(marker)


def pytest_terminal_summary(terminalreporter):
    """Shows the figures that tests give to `record_property`."""
    for report in terminalreporter.stats.get("passed", ()):
        for name, value in report.user_properties:
            terminalreporter.write_line(f"{name}: {value}")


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
            if hosts:
                assert request.node.get_closest_marker("real_host"), "mark this test with pytest.mark.real_host"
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
    if sys.platform == "linux" and not isolation.ISOLATED:
        tools.unavailable("a real host needs namespaces that keep it off the network")
    if not releases.cached_binary(host, version) and (problem := isolation.fetch(host, version)):
        tools.unavailable(problem)
    return releases.cached_binary(host, version)
