"""On Windows a new install lies outside AppData, and an earlier one stays where it is."""

import pytest

from tests.setups import CODEX_HOOKS, install, statuses, uninstall, windows_only
from tt_hooks.environment import on_windows

OLD, NEW = "AppData/Local/tt-hooks", ".tt-hooks"


@pytest.mark.parametrize(
    ("files", "data", "config"),
    [
        ([], NEW, NEW),
        ([f"{OLD}/lock"], NEW, NEW),
        ([f"{OLD}/receipt.json"], OLD, OLD),
        ([f"{OLD}/journal/a"], OLD, OLD),
        ([f"{OLD}/receipt.json", f"{NEW}/journal/a"], OLD, OLD),
        ([f"{OLD}/receipt.json", f"{NEW}/receipt.json"], NEW, NEW),
        ([f"{OLD}/config.toml"], NEW, OLD),
        ([f"{OLD}/config.toml", f"{NEW}/config.toml"], NEW, NEW),
    ],
)
def test_the_folder_follows_what_the_user_has(windows, files, data, config):
    for file in files:
        windows.file(file)
    home = windows.home
    assert on_windows(home, home / OLD) == (home / data, home / config / "config.toml")


def test_what_a_failed_install_left_in_an_apps_private_copy_does_not_count(windows):
    private = windows.file("AppData/Local/Packages/Python_x/LocalCache/Local/tt-hooks/backups/a").parents[1]
    windows.link(OLD, private)
    assert on_windows(windows.home, windows.home / OLD)[0] == windows.home / NEW


@windows_only
def test_a_new_install_writes_nothing_to_app_data(machine):
    install(machine, "--trust")
    assert [name for name in machine.snapshot() if name.startswith(OLD)] == []
    assert machine.path(f"home/{NEW}/runtime/tt_hook.py").exists()
    assert statuses(machine.doctor(), "runtime") == ["ok", "ok"]


@windows_only
def test_an_install_in_app_data_keeps_its_folder_and_its_trust(machine):
    assert machine.tt("install", "--yes", "--trust", env={"TT_HOME": machine.home / OLD}).returncode == 0
    before = machine.path(CODEX_HOOKS).read_bytes()
    install(machine)
    assert machine.path(CODEX_HOOKS).read_bytes() == before
    assert statuses(machine.doctor(), "trust") == ["ok"]
    assert not (machine.home / NEW).exists()


@windows_only
def test_an_install_can_be_moved_out_of_app_data(machine):
    assert machine.tt("install", "--yes", "--trust", env={"TT_HOME": machine.home / OLD}).returncode == 0
    uninstall(machine)
    (machine.home / OLD).rename(machine.home / NEW)
    install(machine, "--trust")
    assert statuses(machine.doctor(), "runtime") == ["ok", "ok"]
    assert not (machine.home / OLD).exists()
