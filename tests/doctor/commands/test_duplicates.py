import pytest

from tests.doctor.commands.desk import summary
from tests.setups import posix_only
from tt_hooks.doctor.checks import duplicates

TWICE = ["warn hook-duplicated"]


def found(desk, *handlers, host="codex", event="PreToolUse"):
    desk.register(*handlers, host=host, event=event)
    return summary(duplicates.check(desk.subject(host)))


@posix_only
@pytest.mark.parametrize(
    "spelling",
    [
        "~/hooks/ok.sh a",
        'bash  "$HOME/hooks/../hooks/ok.sh" "a"',
        "cd ~/hooks && ./ok.sh a",
        "[ -x ~/hooks/ok.sh ] || exit 0; exec timeout 5 ~/hooks/ok.sh a",
        "sh -c '@HOME@/hooks/ok.sh a' 2>/dev/null || true",
    ],
)
def test_the_same_work_however_it_is_spelt(desk, spelling):
    assert found(desk, "~/hooks/ok.sh a", spelling) == TWICE


@posix_only
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("~/hooks/ok.sh a", "~/hooks/ok.sh b"),
        ("MODE=a ~/hooks/ok.sh", "MODE=b ~/hooks/ok.sh"),
        ("cat >> ~/a", "cat >> ~/b"),
        ("echo a", "echo b"),
        ("cd ~/hooks && ls", "cd ~/.codex && ls"),
        ("[ $(cat) = a ] && ~/hooks/ok.sh", "[ $(cat) = b ] && ~/hooks/ok.sh"),
        ("grep -q a && ~/hooks/ok.sh", "grep -q a || ~/hooks/ok.sh"),
        ("python3 -m a", "python3 -m b"),
    ],
)
def test_different_work(desk, first, second):
    assert found(desk, first, second) == []


@pytest.mark.parametrize(
    ("event", "first", "second", "expected"),
    [
        ("PreToolUse", "Bash", "", TWICE),
        ("PreToolUse", "Edit", "apply_patch", TWICE),
        ("PreToolUse", "mcp__.*", "mcp__demo__echo", TWICE),
        ("PreToolUse", "mcp__.*", "*", TWICE),
        ("PreToolUse", "Bash", "Edit|Write", []),
        ("PreToolUse", "mcp__a__.*", "mcp__b__.*", []),
        ("SessionStart", "startup", "resume", []),
        ("SessionStart", "startup|resume", "^resume$", TWICE),
        ("Stop", "a", "b", TWICE),
    ],
)
def test_matchers_must_overlap(desk, event, first, second, expected):
    handlers = ({"command": "~/hooks/ok.sh", "matcher": matcher} for matcher in (first, second))
    assert found(desk, *handlers, event=event) == expected


@posix_only
def test_what_the_host_merges_runs_once(desk):
    assert found(desk, "~/hooks/ok.sh", "~/hooks/ok.sh", host="claude") == []
    assert found(desk, "~/hooks/ok.sh", "sh ~/hooks/ok.sh", "sh ~/hooks/ok.sh", host="claude") == TWICE
    desk.register("~/hooks/ok.sh", scope="plugin")
    assert found(desk, "~/hooks/ok.sh", host="claude") == TWICE


def test_different_conditions_are_different_work(desk):
    handlers = ({"command": "~/hooks/ok.sh", "if": rule} for rule in ("Bash(git *)", "Bash(npm *)"))
    assert found(desk, *handlers, host="claude") == []
