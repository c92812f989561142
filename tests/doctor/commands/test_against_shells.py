"""Each verdict is held against what /bin/sh and bash really do with the command."""

import sys

import pytest

from tests.doctor.commands.desk import alarms, needs_dash, summary
from tests.lab import tools
from tests.setups import posix_only

pytestmark = posix_only
both_shells = pytest.mark.parametrize("host", ["claude", "codex"], ids=["sh", "bash"])

WORKING = r"""
~/hooks/ok.sh
"$HOME"/hooks/ok.sh --name 'a b' "$UNSET_AND_OPTIONAL"
sh -eu "${HOME}/hooks/plain.sh"
bash -o pipefail -- ~/hooks/plain.sh
python3 -I -W ignore -Xutf8 ~/hooks/job.py
A=1 env -u B C=2 timeout -s KILL 5s nice -n 1 nohup ~/hooks/ok.sh
D=hooks; "$HOME/$D/ok.sh"
export D="$HOME/hooks"; exec "$D/ok.sh"
"${TOOLS:-$HOME/hooks}/ok.sh"
"${A:-${B:-"$HOME"}}/hooks/ok.sh"
: "${D:=$HOME/hooks}"; "$D/ok.sh"
$SUDO ~/hooks/ok.sh
RUN="sh -e"; $RUN ~/hooks/plain.sh
cd ~/hooks && ./ok.sh
cd "$(git rev-parse --show-toplevel)" || exit 0; tools/ok.sh
"$(git rev-parse --show-toplevel 2>/dev/null || pwd)/tools/ok.sh"
"`git rev-parse --show-toplevel`/tools/ok.sh"
"$(dirname "$(git rev-parse --path-format=absolute --git-common-dir)")/tools/ok.sh"
root=$(git -C "$PWD" rev-parse --show-toplevel) && sh "$root/tools/ok.sh"
sh -c '"$0" "$1"' ~/hooks/ok.sh x
bash -c 'if [[ -x ~/hooks/ok.sh ]]; then ~/hooks/ok.sh <<< x; fi'
. ~/hooks/plain.sh
cat | ~/hooks/ok.sh 2>&1 | tail -n 1
PATH="$HOME/hooks:$PATH" ok.sh
"$(command -v no-such-python || command -v python3)" ~/hooks/job.py
if command -v no-such-python >/dev/null 2>&1; then P=no-such-python; else P=python3; fi; "$P" ~/hooks/job.py
if [ -x ~/gone.sh ]; then ~/gone.sh; elif [ -f ~/hooks/ok.sh ]; then ~/hooks/ok.sh; else ~/gone.sh; fi
[ ! -f ~/hooks/job.py -o ! -d ~/hooks ] || python3 ~/hooks/job.py
~/hooks/ok.sh || no-such-notifier failed
no-such-python ~/hooks/job.py 2>/dev/null || python3 ~/hooks/job.py
case "$(uname -s)" in FreeBSD) no-such-player;; *) ~/hooks/ok.sh;; esac
[ "$(uname)" = FreeBSD ] && no-such-player; ~/hooks/ok.sh
chmod +x ~/hooks/plain.sh && ~/hooks/plain.sh
cp ~/hooks/ok.sh ~/copy.sh && ~/copy.sh
mkdir -p ~/a/b && cd ~/a && ~/hooks/ok.sh
for f in ~/hooks/ok*.sh; do "$f"; done
echo x | while read -r f; do ~/hooks/ok.sh "$f"; done
echo x | xargs -I{} ~/hooks/ok.sh {}
go() { ~/hooks/ok.sh; }; go
echo '[[ <<< ${a//b} $CLAUDE_FILE_PATH' >/dev/null; ~/hooks/ok.sh # it's fine
[ -n "$CLAUDE_PLUGIN_ROOT" ] && exit 0; ~/hooks/ok.sh
f=a.py; echo "${f%.py} ${f##*.} ${#f} $((1 + 2))" && ~/hooks/ok.sh
python3 -c 'import sys' && python3 -m json.tool && ~/hooks/ok.sh
{ ~/hooks/ok.sh; } >/dev/null 2>&1
(cd ~/hooks; sh plain.sh)
~/hooks/ok.sh & wait
if uname | grep -q Plan9; then no-such-player; else ~/hooks/ok.sh; fi
S="$CLAUDE_PLUGIN_ROOT/ok.sh"; [ -f "$S" ] || S=~/hooks/ok.sh; sh "$S"
env -S 'sh -e' ~/hooks/plain.sh
mkdir -p ~/logs/a && ~/hooks/ok.sh >> ~/logs/a/log 2> ~/hooks/log
flock ~/lock -c ~/hooks/ok.sh
"""

BROKEN = r"""
script-missing python3 ~/gone.py
script-missing python3 -u -W ignore "$HOME/gone.py" --flag
script-missing sh ~/gone.sh
script-missing ~/hooks/ok.sh >> ~/gone/log
script-missing flock -w 1 ~/lock python3 ~/gone.py
script-missing bash ~/gone.sh
script-missing perl -w ~/gone.pl
script-missing ~/gone.sh
script-missing env A=1 timeout 5 python3 ~/gone.py
script-missing exec python3 ~/gone.py
script-missing sh -c 'python3 "$HOME/gone.py"'
script-missing bash -lc "python3 $HOME/gone.py"
script-missing cd ~/hooks && python3 gone.py
script-missing cd ~/gone && ./ok.sh
script-missing cat | python3 ~/gone.py
script-missing python3 ~/gone.py | cat
script-missing mkdir -p ~/logs && python3 ~/gone.py >> ~/logs/a
script-missing . ~/gone.sh
script-missing S=~/gone.py; python3 "$S"
script-missing [ -f ~/hooks/ok.sh ] && python3 ~/gone.py
script-missing command -v python3 >/dev/null || exit 0; python3 ~/gone.py
script-missing ~/gone.sh || { echo failed >&2; exit 2; }
script-missing set -e; python3 ~/gone.py; exit 0
script-missing python3 "$(git rev-parse --show-toplevel)/gone.py"
script-missing nohup python3 ~/gone.py >/dev/null 2>&1 &
script-missing env -S 'python3 -u' ~/gone.py
variable-unset cd $TOOLS && tools/ok.sh
program-missing no-such-runtime ~/hooks/job.py
program-missing ~/venv/bin/python ~/hooks/job.py
program-missing no-such-filter | cat
program-missing x=$(no-such-filter)
program-missing "python3 -I" ~/hooks/job.py
script-not-executable ~/hooks/plain.sh
script-not-executable ~/hooks/plain.sh || true
script-not-executable timeout 5 ~/hooks/plain.sh
script-not-executable bash -c ~/hooks/plain.sh
script-crlf ~/hooks/crlf.sh
script-crlf bash ~/hooks/crlf.sh
variable-unset python3 "$TOOLS/job.py"
variable-unset python3 "$CLAUDE_PLUGIN_ROOT/job.py"
variable-unset cd "$TOOLS" && ./ok.sh
variable-unset python3 "~/hooks/job.py"
variable-unset python3 '$HOME/hooks/job.py'
variable-unset sh -c "python3 $TOOLS/job.py"
shell-syntax ~/hooks/ok.sh "open
shell-syntax ~/hooks/ok.sh &&
shell-syntax if true; then ~/hooks/ok.sh
shell-syntax if true; then fi; ~/hooks/ok.sh
shell-syntax ~/hooks/ok.sh; fi
shell-syntax ~/hooks/ok.sh (now)
shell-syntax { ~/hooks/ok.sh }
shell-syntax ~/hooks/ok.sh ;; true
shell-syntax bash -c '~/hooks/ok.sh "open'
"""

BASH_ONLY = r"""
~/hooks/ok.sh <<< x
~/hooks/ok.sh <(true)
a=(1 2); ~/hooks/ok.sh
function go { ~/hooks/ok.sh; }; go
true |& ~/hooks/ok.sh
[[ -x ~/hooks/ok.sh ]] && ~/hooks/ok.sh
if [[ a == a ]]; then ~/hooks/ok.sh; fi
[ a == a ] && ~/hooks/ok.sh
((1)) && ~/hooks/ok.sh
source ~/hooks/plain.sh
a=b; ~/hooks/ok.sh "${a//b/c}"
a=b; ~/hooks/ok.sh ${a:0:1}
for ((i = 0; i < 1; i++)); do ~/hooks/ok.sh; done
"""

GUARDED = r"""
[ -f ~/gone.py ] && python3 ~/gone.py
test -x ~/gone.sh && ~/gone.sh || true
[ -f ~/gone.py ] || exit 0; exec python3 ~/gone.py
[ ! -e ~/gone.py ] || python3 ~/gone.py
if [ -f ~/gone.py ]; then python3 ~/gone.py; fi
python3 ~/gone.py 2>/dev/null || true
python3 ~/gone.py || exit 0
python3 ~/gone.py; exit 0
command -v no-such-tool >/dev/null 2>&1 && no-such-tool run
which no-such-tool >/dev/null || exit 0; no-such-tool run
sh -c 'if ! command -v no-such-tool >/dev/null; then exit 0; fi; exec no-such-tool'
"""

SPLIT = r"""
$HOME/hooks/ok.sh
python3 ${HOME}/hooks/job.py
python3 @HOME@/hooks/job.py
@HOME@/hooks/ok.sh --flag
sh $(git rev-parse --show-toplevel)/tools/ok.sh
cd $HOME/hooks && ./ok.sh
[ -f $HOME/hooks/job.py ] && python3 $HOME/hooks/job.py
D="$HOME/hooks"; timeout 5 $D/ok.sh || true
"""


def lines(table):
    return table.strip().splitlines()


@pytest.fixture(autouse=True)
def programs_that_macos_lacks(request):
    if "command" in request.fixturenames:
        words = request.getfixturevalue("command").split()
        tools.require(*{"flock", "timeout"}.intersection(words))


@both_shells
@pytest.mark.parametrize("command", lines(WORKING))
def test_a_command_that_works_raises_no_alarm(desk, host, command):
    assert alarms(desk.findings(command, host)) == []
    assert desk.run(host) == (0, True)


@both_shells
@pytest.mark.parametrize(("fault", "command"), [line.split(" ", 1) for line in lines(BROKEN)])
def test_a_fault_is_named_once_and_called_blocking_only_if_it_exits_2(desk, host, fault, command):
    findings = desk.findings(command, host)
    status, ran = desk.run(host)
    assert summary(findings) == [f"fail {fault}"]
    assert not ran
    assert ("every matching tool call is blocked" in findings[0].message) == (status == 2)


@needs_dash
@both_shells
def test_bash_syntax_is_a_fault_in_a_nested_dash(desk, host):
    [finding] = desk.findings("sh -c '~/hooks/ok.sh <<< x'", host)
    assert summary([finding]) == ["fail shell-syntax"]
    assert "every matching tool call is blocked" in finding.message
    assert desk.run(host) == (2, False)


@needs_dash
@pytest.mark.parametrize("command", lines(BASH_ONLY))
def test_bash_syntax_is_a_fault_only_under_dash(desk, command):
    assert alarms(desk.findings(command, "codex")) == []
    assert desk.run("codex") == (0, True)
    findings = desk.findings(command, "claude")
    status, ran = desk.run("claude")
    assert alarms(findings) == ["fail shell-syntax"]
    assert not ran
    assert ("every matching tool call is blocked" in findings[0].message) == (status == 2)


@both_shells
@pytest.mark.parametrize("command", lines(GUARDED))
def test_something_missing_behind_a_guard_is_only_information(desk, host, command):
    fault = "program-missing" if "no-such-tool" in command else "script-missing"
    assert summary(desk.findings(command, host)) == [f"info {fault}"]
    assert desk.run(host)[0] != 2


@both_shells
@pytest.mark.parametrize("command", lines(SPLIT))
def test_a_split_path_is_repaired_by_quoting(spaced, host, command):
    [finding] = spaced.findings(command, host)
    assert summary([finding]) == ["fail path-unquoted"]
    assert not spaced.run(host)[1]
    assert finding.fix.repair.keys == (*finding.keys, "command")
    assert spaced.findings(finding.fix.repair.value, host) == []
    assert spaced.run(host) == (0, True)


@both_shells
@pytest.mark.parametrize("command", lines(SPLIT))
def test_an_unquoted_path_without_a_space_is_left_alone(desk, host, command):
    assert desk.findings(command, host) == []


@pytest.mark.parametrize(
    ("first_line", "works"),
    [
        ("#!/usr/bin/env sh", True),
        ("#! /bin/sh -e", True),
        ("#!/usr/bin/env -S A=1 sh -e", True),
        ("# no shebang", True),
        ("#!/usr/bin/env sh -e", sys.platform == "darwin"),
        ("#!/usr/bin/env no-such-shell", False),
        ("#!/usr/bin/env -S no-such-shell -e", False),
        ("#!/no/such/shell", False),
    ],
)
def test_shebangs(desk, first_line, works):
    desk.machine.write("home/s", f'{first_line}\necho >> "$HOME/fired"\n', 0o755)
    assert summary(desk.findings("~/s")) == ([] if works else ["fail program-missing"])
    assert desk.run()[1] == works
