"""Scripts written for the release keep working. Keys, flags and ids may be added."""

import pytest

from tests.released import use

RELEASED = use.recorded("interface")


@pytest.mark.parametrize("command", RELEASED["flags"])
def test_a_command_keeps_its_flags(machine, command):
    assert set(RELEASED["flags"][command]) <= set(use.flags(machine, command))


def test_every_finding_id_is_still_known(machine):
    only = [word for id in RELEASED["ids"] for word in ("--only", id)]
    assert machine.tt("doctor", *only).returncode == 0
    assert machine.tt("doctor", *only, "--only", "no-such-id").returncode == 2


@use.linux_only
def test_every_json_output_keeps_its_keys_and_types(machine):
    use.prepare(machine)
    outputs = use.first_day(machine) | use.reports(machine)
    changes = []
    for line, released in RELEASED["shapes"].items():
        today = use.shape(outputs[line])
        for place, types in released.items():
            if not _is_compatible(set(types.split()), set(today.get(place, "").split())):
                changes.append(f"tt {line}: {place} was {types}, and is {today.get(place, 'gone')}")
    assert changes == []


def _is_compatible(released, today):
    """Where the recording has only null, it does not say what a value would be."""
    if released == {"null"}:
        return bool(today)
    return released - {"null"} <= today <= released
