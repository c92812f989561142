"""The doctor judges a declared script by what its relay makes of its answer."""

import pytest

from tests.declared.support import GUARD, install_declared
from tests.setups import posix_only, statuses


@posix_only
@pytest.mark.parametrize(("status", "expected"), [(2, []), (1, ["fail"])])
def test_only_status_2_denies_a_request_for_permission(machine, status, expected):
    machine.write("project/deny.sh", f"if grep -q forbidden; then echo Blocked >&2; exit {status}; fi\n")
    install_declared(machine, {**GUARD, "event": "PermissionRequest", "script": "deny.sh"})
    machine.trust_project("claude")
    assert statuses(machine.doctor("--host", "claude"), "guard-cannot-block") == expected
