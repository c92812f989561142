"""Names, owners, and output that stays readable with many hooks."""

import json
import re

import pytest

from tests.setups import CLAUDE_SETTINGS, CODEX_HOOKS, group, handler, load, posix_only
from tt_hooks.cli import COMMANDS
from tt_hooks.cli.wrapping import Piece, wrapped
from tt_hooks.doctor.names import select
from tt_hooks.doctor.runner import context_for
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.hosts import all_hosts

pytestmark = posix_only
EVENTS = (
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    "Notification",
    "SubagentStart",
    "SessionEnd",
)


@pytest.fixture
def named(scratch_home, monkeypatch):
    """Claude Code's hooks, given this table of events."""
    monkeypatch.chdir(scratch_home)

    def hooks(**events):
        (scratch_home / ".claude").mkdir(exist_ok=True)
        (scratch_home / ".claude/settings.json").write_text(json.dumps({"hooks": events}))
        environment = Environment.current()
        [host] = (host for host in all_hosts(environment) if host.name == "claude-code")
        return context_for(environment, host).loaded.hooks

    return hooks


@pytest.mark.parametrize(
    ("command", "name", "owner"),
    [
        ('python3 "$CLAUDE_PROJECT_DIR/my hooks/guard.py" 2>/dev/null', "guard", None),
        ('cd "$CLAUDE_PROJECT_DIR" && FOO=1 bash -c "./lint.sh fast"', "lint-fast", None),
        ("[ -f ~/.claude/hooks/a.sh ] && sh ~/.claude/hooks/a.sh", "a", None),
        ("npx -y @acme/guard@1.2 hook pre", "guard-pre", "@acme/guard"),
        ("node /usr/lib/node_modules/oh-my-tool/dist/index.js", "oh-my-tool", "oh-my-tool"),
        ("python3 -m acme.hooks.stop", "acme-hooks-stop", "acme"),
        ("uvx acme==2 check", "acme-check", "acme"),
        ('"$HOME/.peon/bin/play.sh"', "play", "peon"),
        ("absent-tool hook stop", "absent-tool-stop", "absent-tool"),
        ("jq -r .file | absent-formatter --write", "absent-formatter", None),
        ("echo see notes.py", "echo", None),
        ("absent ghp_" + "a1" * 18, "absent", None),
        (handler("node", args=["C:\\hooks\\notify.mjs"]), "notify", None),
        ({"type": "prompt", "prompt": "Done?"}, "prompt", None),
    ],
)
def test_a_hook_is_named_for_what_it_runs(named, command, name, owner):
    [hook] = named(Stop=[group(command)])
    assert (hook.name, hook.owner) == (name, owner)


def test_names_are_unique_and_do_not_follow_position(named):
    commands = ["sh a/guard.sh", "sh b/guard.sh", "sh lint.sh"]
    first, second = (
        named(Stop=[group(*order)], PreToolUse=[group("sh lint.sh")]) for order in (commands, commands[::-1])
    )
    assert {(hook.text, hook.name) for hook in first} == {(hook.text, hook.name) for hook in second}
    assert len({hook.name for hook in first}) == 4
    assert len({hook.name for hook in named(Stop=[group("true", "true")])}) == 2


def test_hooks_are_chosen_by_name_or_owner(named):
    hooks = named(Stop=[group("npx acme a", "npx acme b", "sh lint.sh", "sh x.sh")], PreToolUse=[group("sh lint.sh")])
    assert [hook.name for hook in select(hooks, "acme")] == ["acme-a", "acme-b"]
    assert [hook.name for hook in select(hooks, "x:Stop")] == ["x"]
    for typed, hint in (("acne", "Did you mean `acme`?"), ("lint", "`lint:Stop` and `lint:PreToolUse`")):
        with pytest.raises(TtError) as raised:
            select(hooks, typed)
        assert hint in raised.value.hint


@pytest.mark.parametrize(
    "command", ["oh-my-tool hook {}", "sh ~/.oh-my-tool/dist/{}.sh", "sh /opt/gone/node_modules/oh-my-tool/{}.sh"]
)
def test_what_a_tool_left_is_one_entry_and_can_be_removed(machine, command):
    kept = {"Stop": [group("absent-formatter format")]}
    machine.write(CLAUDE_SETTINGS, {"hooks": kept | {event: [group(command.format(event))] for event in EVENTS}})
    shown = machine.tt("doctor").stdout
    assert shown.count("oh-my-tool is gone and left 7 hooks.") == 1
    assert shown.count("-missing]") == 2
    assert [found["left_by"] for found in machine.doctor()].count("oh-my-tool") == 7
    machine.doctor("--fix", "--yes")
    assert load(machine, CLAUDE_SETTINGS)["hooks"] == kept


def test_a_tool_that_is_only_off_the_path_is_not_gone(machine):
    machine.write("home/.local/bin/oh-my-tool", "#!/bin/sh\n", mode=0o755)
    hooks = {event: [group("oh-my-tool hook")] for event in EVENTS}
    machine.write(CLAUDE_SETTINGS, {"hooks": hooks})
    shown = machine.tt("doctor", "--fix", "--yes").stdout
    assert "is gone" not in shown
    assert load(machine, CLAUDE_SETTINGS)["hooks"] == hooks


def test_lock_outs_come_first_then_guards_and_lines_fit(machine):
    machine.write(CODEX_HOOKS, {"hooks": {"SessionStart": [group("true")]}})
    hooks = {
        "SessionEnd": [group("absent-logger " + "word " * 500)],
        "PreToolUse": [group("absent-guard")],
        "UserPromptSubmit": [group("absent-gate || exit 2")],
    }
    machine.write(CLAUDE_SETTINGS, {"hooks": hooks})
    shown = machine.tt("doctor", env={"COLUMNS": 60}).stdout
    assert shown.splitlines()[0].endswith("blocks your work")
    assert shown.index("tt hooks off absent-gate") < shown.index("absent-guard") < shown.index("[hook-untrusted]")
    assert max(map(len, shown.splitlines())) <= 60
    assert max(map(len, machine.tt("hooks", env={"COLUMNS": 60}).stdout.splitlines())) <= 60


def test_routine_notes_wait_for_verbose(machine):
    assert ["[console]" in machine.tt("doctor", *flags).stdout for flags in ([], ["-v"], ["--only", "console"])] == [
        False,
        True,
        True,
    ]


def test_a_declared_hook_is_shown_by_its_declaration(machine):
    machine.write("project/guard.py", "")
    machine.write("project/tt.toml", '[[hook]]\nname = "no-rm"\nevent = "PreToolUse"\nscript = "guard.py"\n')
    machine.tt("install", "--project", "--yes")
    rows = [line.split() for line in machine.tt("hooks").stdout.splitlines() if "no-rm  tt.toml" in line]
    assert [row[-5:] for row in rows] == [["~/project/tt.toml:1", "python3", "-X", "utf8", "guard.py"]] * 2


def test_lines_break_between_words_and_never_in_a_command():
    pieces = [Piece("  ! one two `a b c d` three "), Piece("$ run this --whole", is_whole=True)]
    lines = ["".join(piece.text for piece in line) for line in wrapped(pieces, 16)]
    assert lines == ["  ! one two", "    `a b c d`", "    three", "    $ run this --whole"]


def test_help_groups_every_command_with_its_whole_summary(machine):
    shown = machine.tt("--help").stdout
    assert re.findall(r"^  ([a-z]+)  +[A-Z]", shown, re.MULTILINE) == list(COMMANDS)
    assert "Check hooks:" in shown
    assert not re.search(r"\w\.\.\.", shown)


def test_sarif_names_only_files_and_bases_that_exist(machine):
    machine.write(CLAUDE_SETTINGS, {"hooks": {"Stop": [group("absent")]}})
    [run] = json.loads(machine.tt("doctor", "--sarif").stdout)["runs"]
    [place] = (result["locations"][0]["physicalLocation"]["artifactLocation"] for result in run["results"])
    assert place["uri"] == ".claude/settings.json"
    assert place["uriBaseId"] in run["originalUriBaseIds"]
    notifications = run["invocations"][0]["toolConfigurationNotifications"]
    assert {each["associatedRule"]["id"] for each in notifications} == {"tt-not-installed"}
