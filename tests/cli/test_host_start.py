"""A host that hangs or cannot start is named, and never passes as working."""

import pytest

from tests.setups import posix_only

pytestmark = posix_only

PACKAGES = {"claude": ("@anthropic-ai/claude-code", "2.1.358"), "codex": ("@openai/codex", "0.177.3")}
FAULTS = {
    "hangs": ("codex", "#!/bin/sh\nexec sleep 600\n", "did not finish within"),
    "fails": ("codex", "#!/bin/sh\necho 'Missing optional dependency' >&2; exit 1\n", "Missing optional dependency"),
    "placeholder": ("claude", "echo 'native binary not installed' >&2; exit 1\n", "cannot be started"),
}


@pytest.mark.parametrize("command", [["doctor"], ["install", "--yes", "--trust"], ["smoke", "--yes"]], ids=" ".join)
@pytest.mark.parametrize("fault", FAULTS)
def test_it_is_named(machine, fault, command):
    program, script, cause = FAULTS[fault]
    name, version = PACKAGES[program]
    machine.write(f"home/node_modules/{name}/package.json", {"name": name, "version": version})
    (machine.bin / program).symlink_to(machine.write(f"home/node_modules/{name}/bin/{program}.exe", script, 0o755))
    done = machine.tt(*command, "--host", program)
    assert done.returncode == 1
    assert f"`{program} --version`" in done.stdout
    assert cause in done.stdout


def test_a_host_that_answers_is_not_blamed(machine):
    machine.fake_host("codex", "0.177.3")
    assert "host-not-starting" not in [found["id"] for found in machine.doctor()]
