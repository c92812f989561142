"""Each exit status here is what Apple's bash 3.2.57 gives."""

import pytest

from tests.doctor.commands.desk import Desk, alarms
from tests.lab.variables import WINDOWS
from tt_hooks.doctor.checks import commands
from tt_hooks.platform.macos import MacOS

pytestmark = pytest.mark.skipif(WINDOWS, reason="needs /bin/sh and /bin/bash")
IN_BOTH = {
    "true &>> log": 2,
    "true |& cat": 2,
    "case a in a) true ;& b) true;; esac": 2,
    "case a in a) true ;;& b) true;; esac": 2,
    "[[ -v HOME ]]": 2,
    "y=$(case a in a) echo b;; esac)": 2,
    "declare -A a": 2,
    "declare -n a=x": 2,
    "echo ${HOME,,}; exit 2": 1,
    "y=${HOME^}": 1,
    "echo ${HOME@Q}": 1,
    "echo ${HOME:0:-1}": 1,
    "y=$(echo ${HOME,,})": 1,
    "mapfile a": 127,
}
ONLY_IN_SH = {"cat <(echo a)": 2, "a-b() { true; }": 2, "y=$(cat <(echo a))": 1}
FINE = [
    "true &> log",
    "[[ -n $HOME ]]",
    "cat <<< a",
    "echo '|& <(a) ${x,,}'",
    "declare -a a",
    "echo ${HOME/a/b} ${HOME:-a,b}",
    "y=$(case a in (a) echo b;; esac)",
]


@pytest.fixture
def judge(machine):
    desk = Desk(machine)

    def judge(command):
        desk.register(command)
        subject = desk.subject(platform=MacOS())
        found = list(commands.check(subject))
        return found, subject.analyser.analyse(subject.foreign_hooks[0]).trace.status

    return judge


def test_what_sh_refuses_fails_and_blocks_only_with_exit_2(judge):
    for command, expected in (IN_BOTH | ONLY_IN_SH).items():
        found, status = judge(command)
        assert (alarms(found), status) == (["fail shell-syntax"], expected), command
        assert "bash 3.2" in found[0].message
        assert ("every matching tool call is blocked" in found[0].message) == (expected == 2)


def test_the_systems_bash_takes_a_little_more(judge):
    for command, expected in IN_BOTH.items():
        found, status = judge(f"/bin/bash -c '{command}'")
        assert (alarms(found), status) == (["fail shell-syntax"], expected), command
    for command in ONLY_IN_SH:
        assert alarms(judge(f"/bin/bash -c '{command}'")[0]) == [], command


def test_what_it_takes_raises_no_alarm(judge):
    for command in FINE:
        assert "bash 3.2" not in str(judge(command)[0]), command
        assert alarms(judge(f'/bin/bash -c "{command}"'.replace("$", r"\$"))[0]) == [], command


def test_a_bash_of_the_users_own_is_taken_to_be_newer(judge, machine):
    (machine.bin / "bash").write_text("#!/bin/sh\n")
    (machine.bin / "bash").chmod(0o755)
    for command in IN_BOTH:
        assert alarms(judge(f"bash -c '{command}'")[0]) == [], command
