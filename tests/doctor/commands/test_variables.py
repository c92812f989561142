"""A hook gets exactly what its host gives it."""

import os

import pytest

from tests.doctor.commands.desk import Desk, alarms, needs_dash, summary

pytestmark = pytest.mark.skipif(os.name == "nt", reason="these commands are for a POSIX shell")

EXPORT = 'echo "export A=1" >> "$CLAUDE_ENV_FILE"'
DUMP = '#!/bin/sh\nenv > "$HOME/env"\n'
ENV_FILE = """A=1
export B="x $A ${HOME}" # a comment
C='$A'
CODEX_X=1
LANG=C
D=~/x
not a line
E=a b
G=$A/x
H = y
"""


def with_options(desk, **saved):
    option = {"type": "string", "title": "t", "description": "d"}
    declared = {"tool": option, "other": {**option, "default": "sh"}, "token": {**option, "sensitive": True}}
    desk.machine.write(
        "home/.claude/skills/notes/.claude-plugin/plugin.json", {"name": "notes", "userConfig": declared}
    )
    desk.machine.write("home/.claude/settings.json", {"pluginConfigs": {"notes@skills-dir": {"options": saved}}})


def launched(desk, host):
    subject = desk.subject(host)
    return subject.host.launch(subject.foreign_hooks[0], subject.loaded)


def dumped(desk):
    return dict(line.split("=", 1) for line in desk.machine.path("home/env").read_text().splitlines())


@needs_dash
def test_the_env_file_exists_only_for_some_events(desk):
    assert desk.findings(EXPORT, event="SessionStart") == []
    assert desk.run()[0] == 0
    [finding] = desk.findings(EXPORT, event="UserPromptSubmit")
    assert summary([finding]) == ["fail variable-unset"]
    assert "every prompt is blocked" in finding.message
    assert desk.run()[0] == 2
    assert alarms(desk.findings(EXPORT, host="codex", event="SessionStart")) == ["fail variable-unset"]
    assert alarms(desk.findings(f'[ -z "$CLAUDE_ENV_FILE" ] || {EXPORT}', event="UserPromptSubmit")) == []


@pytest.mark.parametrize(
    ("host", "name", "expected"),
    [
        ("claude", "CLAUDE_CODE_SESSION_ID", []),
        ("claude", "CLAUDE_SESSION_ID", ["warn variable-unset"]),
        ("codex", "CLAUDE_CODE_SESSION_ID", ["warn variable-unset"]),
    ],
)
def test_the_sessions_id(desk, host, name, expected):
    desk.machine.env["CLAUDE_CODE_SESSION_ID"] = "of the shell that runs the doctor"
    assert alarms(desk.findings(f'~/hooks/ok.sh "${name}"', host=host)) == expected


@pytest.mark.parametrize(
    ("handler", "expected"),
    [
        ({"command": "${user_config.tool}", "args": ["${CLAUDE_PLUGIN_ROOT}/ok.sh"]}, []),
        ({"command": "${user_config.token}", "args": []}, []),
        ({"command": "${user_config.other}", "args": []}, ["fail variable-unset"]),
        ({"command": "echo", "args": ["${user_config.undeclared}"]}, ["fail variable-unset"]),
        ("echo '${user_config.tool}'", ["fail variable-unset"]),
        ('"$CLAUDE_PLUGIN_OPTION_TOOL" ~/hooks/ok.sh', []),
        ('"$CLAUDE_PLUGIN_OPTION_TOKEN" ~/hooks/ok.sh', []),
        ('"$CLAUDE_PLUGIN_OPTION_OTHER" ~/hooks/ok.sh', ["fail variable-unset"]),
    ],
)
def test_a_plugins_options(desk, handler, expected):
    with_options(desk, tool="sh")
    assert alarms(desk.findings(handler, scope="plugin")) == expected


def test_a_shell_prefix_starts_every_shell_command(desk):
    prefix = desk.machine.write("home/my tools/wrap", '#!/bin/sh\n[ "$1" = -x ] && eval "$2"; exit 7\n', 0o755)
    desk.machine.env["CLAUDE_CODE_SHELL_PREFIX"] = f"{prefix} -x"
    assert desk.findings("~/hooks/ok.sh") == []
    assert desk.run() == (7, True)
    prefix.unlink()
    [finding] = desk.findings("~/hooks/ok.sh")
    assert summary([finding]) == ["fail program-missing"]
    assert "shell prefix" in finding.message
    assert finding.fix.repair is None
    assert desk.findings({"command": "@HOME@/hooks/ok.sh", "args": []}) == []


def test_codexs_env_file_sets_variables(desk):
    assert alarms(desk.findings('"$MINE/ok.sh"', host="codex")) == ["fail variable-unset"]
    desk.machine.write("home/.codex/.env", "\ufeffMINE=${HOME}/hooks\r\n")
    assert desk.findings('"$MINE/ok.sh"', host="codex") == []


def test_codex_gives_the_variables_that_tt_expects(real):
    desk = Desk(real)
    real.write("home/dump", DUMP, 0o755)
    real.write("home/.codex/.env", ENV_FILE)
    desk.register("~/dump", host="codex", event="Stop")
    real.trust_codex_hooks()
    real.codex()
    actual, expected = dumped(desk), launched(desk, "codex").variables
    names = [*"ABCDEGH", "CODEX_X", "LANG"]
    assert [expected.get(name) for name in names] == [actual.get(name) for name in names]
    assert actual["PATH"].endswith(os.pathsep + expected["PATH"])
    assert desk.findings("rg -c . docs/a.md", host="codex") == []


def test_claude_gives_the_variables_that_tt_expects(real):
    desk = Desk(real)
    real.write("home/dump", DUMP, 0o755)
    with_options(desk, tool="sh", several=["a", "b"], switch=False)
    desk.register("~/dump", scope="plugin", event="SessionStart")
    real.claude()
    actual, launch = dumped(desk), launched(desk, "claude")
    assert launch.variables.keys() <= actual.keys()
    fixed = {name: value for name, value in actual.items() if name.startswith(("CLAUDE_PLUGIN_", "CLAUDE_PROJECT_"))}
    assert fixed.items() <= launch.variables.items()
