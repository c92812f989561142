"""A scratch machine with a few hook scripts, examined in this process."""

from pathlib import Path

import pytest

from tt_hooks.doctor.checks import commands
from tt_hooks.doctor.context import HostContext
from tt_hooks.environment import Environment
from tt_hooks.findings import Status
from tt_hooks.hosts import HOST_TYPES
from tt_hooks.platform import current_platform

FILES = {
    ("claude", "user"): "home/.claude/settings.json",
    ("claude", "project"): "project/.claude/settings.json",
    ("claude", "plugin"): "home/.claude/skills/notes/hooks/hooks.json",
    ("codex", "user"): "home/.codex/hooks.json",
    ("codex", "project"): "project/.codex/hooks.json",
}
MARK = '#!/bin/sh\necho ran >> "$HOME/fired"\n'

needs_dash = pytest.mark.skipif(Path("/bin/sh").resolve().name != "dash", reason="needs dash as /bin/sh")


class Desk:
    def __init__(self, machine):
        self.machine = machine
        for folder in ("home/hooks", "project/tools", "home/.claude/skills/notes"):
            machine.write(f"{folder}/ok.sh", MARK, 0o755)
        machine.write("home/hooks/plain.sh", MARK)
        machine.write("home/hooks/crlf.sh", MARK.replace("\n", "\r\n"), 0o755)
        machine.write("home/hooks/job.py", "import os\r\nopen(os.environ['HOME'] + '/fired', 'a').write('ran')\r\n")
        machine.write("home/.claude/skills/notes/.claude-plugin/plugin.json", {"name": "notes"})
        machine.write("home/.claude.json", {"projects": {str(machine.project): {"hasTrustDialogAccepted": True}}})
        machine.write("home/.codex/config.toml", f"[projects.'{machine.project}']\ntrust_level = 'trusted'\n")

    def register(self, *handlers, host="claude", scope="user", event="PreToolUse"):
        """A handler is a command, or a dict that may hold its group's matcher."""
        groups = []
        for handler in handlers:
            fields = {"command": handler} if isinstance(handler, str) else dict(handler)
            fields["command"] = fields["command"].replace("@HOME@", str(self.machine.home))
            matcher = {"matcher": fields.pop("matcher")} if "matcher" in fields else {}
            groups.append({**matcher, "hooks": [{"type": "command", **fields}]})
        self.machine.write(FILES[host, scope], {"hooks": {event: groups}})

    def subject(self, host="claude", cwd="project/", platform=None):
        machine = self.machine
        environment = Environment(
            platform or current_platform(),
            machine.env,
            machine.home,
            machine.path(cwd),
            machine.data,
            machine.data / "c",
        )
        [kind] = (kind for kind in HOST_TYPES if kind.program == host)
        agent = kind(environment)
        return HostContext(environment, agent, agent.load())

    def findings(self, handler, host="claude", scope="user", event="PreToolUse", cwd="project/", check=commands.check):
        self.register(handler, host=host, scope=scope, event=event)
        subject = self.subject(host, cwd)
        assert [hook.dropped_by for hook in subject.foreign_hooks] == [None]
        return list(check(subject))

    def run(self, host="claude"):
        """Starts the one registered hook as its host would: its exit status, and whether it left its mark."""
        subject, mark = self.subject(host), self.machine.path("home/fired")
        launch = subject.host.launch(subject.foreign_hooks[0], subject.loaded)
        mark.unlink(missing_ok=True)
        return self.machine.run(*launch.invocation, env=launch.variables, stdin="{}").returncode, mark.exists()


def summary(findings):
    return [f"{finding.status.value} {finding.id}" for finding in findings]


def alarms(findings):
    return summary(finding for finding in findings if finding.status in (Status.FAIL, Status.WARN))
