"""Wrappers and runners hide no missing script."""

import pytest

from tests.doctor.commands.desk import alarms, summary
from tests.setups import posix_only
from tt_hooks.doctor.analysis.verdicts import can_start

pytestmark = posix_only


def put_on_path(desk, program):
    desk.machine.write(f"home/bin/{program}", "#!/bin/sh\n", 0o755)
    desk.machine.env["PATH"] = f"{desk.machine.path('home/bin')}:{desk.machine.env['PATH']}"


@pytest.mark.parametrize(
    "wrapper",
    [
        *("poetry run", "pdm run", "hatch run", "rye run", "pixi run -e dev", "conda run -n base", "bundle exec"),
        *("mise exec --", "mise x python@3.12 --", "yarn exec", "sudo", "sudo -u bob A=1", "busybox"),
    ],
)
def test_a_script_is_found_behind_a_wrapper(desk, wrapper):
    put_on_path(desk, wrapper.split()[0])
    [found] = desk.findings(f"{wrapper} python3 /gone/a.py", event="UserPromptSubmit")
    assert found.id == "script-missing"
    assert "every prompt is blocked" in found.message
    assert alarms(desk.findings(f"{wrapper} python3 ~/hooks/job.py")) == []


@pytest.mark.parametrize(
    "command",
    [
        "box run python3 /gone/a.py",
        "box -- node --no-warnings a.js",
        "box 'python3 /gone/a.py'",
        "npx dotenv -- node /gone/a.js",
        "sudo -i python3 /gone/a.py",
        "sudo ~/hooks/plain.sh",
        "ksh -c 'python3 /gone/a.py'",
    ],
)
def test_a_script_that_tt_cannot_follow_is_not_called_runnable(desk, command):
    put_on_path(desk, command.split()[0])
    assert summary(desk.findings(command)) == ["skip command-not-analysed"]
    subject = desk.subject()
    assert can_start(subject, subject.foreign_hooks[0]) is None


@pytest.mark.parametrize("command", ["box --language python", "box a.py", "echo python3 a.py", "grep node a.js"])
def test_an_interpreters_name_alone_raises_no_doubt(desk, command):
    put_on_path(desk, "box")
    assert desk.findings(command) == []
