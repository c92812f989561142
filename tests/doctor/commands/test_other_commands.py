"""What a configuration starts besides hooks."""

import os

import pytest

from tests.doctor.commands.desk import summary
from tt_hooks.doctor.checks import other_commands
from tt_hooks.platform.status_command import StatusCommand

pytestmark = pytest.mark.skipif(os.name == "nt", reason="these commands are for a POSIX shell")

USER, PROJECT = "home/.claude/settings.json", "project/.claude/settings.json"


def status_line(command):
    return {"statusLine": {"type": "command", "command": command}}


def findings(desk, host="claude"):
    return list(other_commands.check(desk.subject(host)))


def listed(desk, host):
    subject = desk.subject(host)
    commands = subject.host.other_commands(subject.loaded)
    return {(each.source.path.name, each.line, each.event, each.text, each.active) for each in commands}


def test_claudes_commands_are_listed_with_their_lines(desk):
    write = desk.machine.write
    write(USER, {"apiKeyHelper": "key.sh", **status_line("mine")})
    write(PROJECT, {**status_line("theirs"), "disabledMcpjsonServers": ["off"]})
    servers = {"db": {"command": "npx", "args": ["db"]}, "off": {"command": "off"}, "web": {"url": "u"}, "odd": 3}
    write("project/.mcp.json", {"mcpServers": servers})
    write("home/.claude/skills/notes/.mcp.json", {"notes": {"command": "serve"}})
    assert listed(desk, "claude") == {
        ("settings.json", 2, "apiKeyHelper", "key.sh", True),
        ("settings.json", 5, "statusLine", "mine", False),
        ("settings.json", 4, "statusLine", "theirs", True),
        (".mcp.json", 4, "mcpServers", "npx db", True),
        (".mcp.json", 10, "mcpServers", "off", False),
        (".mcp.json", 3, "mcpServers", "serve", True),
    }


def test_an_untrusted_clones_commands_are_listed(desk):
    desk.machine.write("home/.codex/config.toml", 'notify = ["say", "done"]\n')
    desk.machine.write("project/.codex/config.toml", '[mcp_servers.db]\ncommand = "npx"\nargs = ["db"]\n')
    assert listed(desk, "codex") == {
        ("config.toml", 1, "notify", "say done", True),
        ("config.toml", 2, "mcp_servers", "npx db", False),
    }


def test_a_status_line_is_checked_like_a_hook(desk):
    desk.machine.write(USER, status_line("sh ~/hooks/ok.sh"))
    assert findings(desk) == []
    desk.machine.write(USER, status_line("sh ~/gone/line.sh"))
    [finding] = findings(desk)
    assert (summary([finding]), finding.line) == (["fail script-missing"], 4)
    assert "This status line silently fails" in finding.message
    assert finding.fix.repair is None


@pytest.mark.parametrize(("theirs", "expected"), [("", []), ("sh ~/gone/line.sh", ["fail script-missing"])])
def test_only_the_users_part_of_a_line_shared_with_tt_is_checked(desk, theirs, expected):
    desk.machine.write(USER, status_line(StatusCommand("/a/python", "/a/stub.py", theirs).for_posix()))
    assert summary(findings(desk)) == expected


def test_a_hidden_status_line_is_named_and_not_checked(desk):
    desk.machine.write(USER, status_line("sh ~/gone/line.sh"))
    project = desk.machine.write(PROJECT, status_line("echo kit"))
    [finding] = findings(desk)
    assert (summary([finding]), finding.file) == (["info status-line-shadowed"], project)


def test_backslashes_in_a_committed_status_line(desk):
    desk.machine.write(PROJECT, status_line(r"cat .claude\tools\line.txt"))
    desk.machine.commit("Status line")
    assert summary(findings(desk)) == ["info windows-backslashes"]


@pytest.mark.parametrize(
    ("file", "notify", "expected"),
    [
        ("home", '["sh", "@HOME@/hooks/ok.sh"]', []),
        ("home", '["sh", "~/hooks/ok.sh"]', ["fail variable-unset"]),
        ("home", '["no-such-notifier"]', ["fail program-missing"]),
        ("project", '["sh", "@HOME@/hooks/ok.sh"]', ["warn field-ignored"]),
    ],
)
def test_notify_is_checked_like_a_hook(desk, file, notify, expected):
    desk.machine.write(f"{file}/.codex/config.toml", f"notify = {notify}\n".replace("@HOME@", str(desk.machine.home)))
    assert summary(findings(desk, "codex")) == expected


def test_the_doctor_checks_a_status_line_where_there_is_no_hook(desk):
    desk.machine.write(USER, status_line("sh ~/gone/line.sh"))
    assert "script-missing" in [found["id"] for found in desk.machine.doctor()]
