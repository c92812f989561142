"""The script behind action.yml, as a runner starts it."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from tests.lab import CHECKOUT
from tests.setups import posix_only

pytestmark = [posix_only, pytest.mark.slow]

EXAMPLE = "examples/team-hooks"


@pytest.fixture
def checkout(machine):
    machine.require("node", "python3")
    shutil.copytree(CHECKOUT / EXAMPLE, machine.project / EXAMPLE)
    return machine


def action(machine, **inputs):
    given = {"path": EXAMPLE, "strict": "true", "tests": "true"} | inputs
    files = {name: machine.root / name for name in ("GITHUB_STEP_SUMMARY", "GITHUB_OUTPUT")}
    variables = {f"INPUT_{name.upper()}": value for name, value in given.items()} | files
    script = CHECKOUT / "scripts/action.py"
    return machine.run(sys.executable, "-I", script, env=variables | {"RUNNER_TEMP": machine.root})


def summary(machine):
    return (machine.root / "GITHUB_STEP_SUMMARY").read_text("utf-8")


def test_the_example_passes_every_step(checkout):
    done = action(checkout)
    assert done.returncode == 0, done.stdout + done.stderr
    for heading in ("--check: passed", "tt doctor: no problems found", "tt test --project --yes: passed"):
        assert heading in summary(checkout)
    sarif = (checkout.root / "GITHUB_OUTPUT").read_text().strip().removeprefix("sarif=")
    assert json.loads(Path(sarif).read_bytes())["version"] == "2.1.0"


def test_a_guard_that_stops_guarding_fails_the_job(checkout):
    checkout.write(f"project/{EXAMPLE}/hooks/protect_env.py", "")
    assert action(checkout).returncode == 1
    assert "tt test --project --yes: failed" in summary(checkout)


def test_a_branch_is_reviewed_and_a_shallow_clone_is_told_why_not(machine):
    machine.write("project/a.py", "")
    machine.write("project/b.py", "import a")
    machine.commit("Base")
    base = machine.git("rev-parse", "HEAD").stdout.strip()
    machine.write("project/a.py", "x = 1")
    machine.commit("Change")
    assert action(machine, path=".", base=base).returncode == 0
    assert "` b.py `" in summary(machine)
    machine.git("clone", "-q", "--depth=1", machine.project.as_uri(), machine.root / "shallow")
    assert action(machine, path=str(machine.root / "shallow"), base=base).returncode == 0
    assert "was not reviewed" in summary(machine)
    assert "fetch-depth" in summary(machine)


def test_an_input_stays_text(checkout):
    done = action(checkout, path="$(touch ran)")
    assert (done.returncode, "names no folder" in done.stderr) == (1, True)
    assert not checkout.path("project/ran").exists()
