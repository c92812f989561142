"""A host's interactive screen, in a tmux server of the test's own."""

import shlex
import time
from contextlib import contextmanager

from tt_hooks.hosts.claude.fake_model import ClaudeModel, provider_variables
from tt_hooks.hosts.codex.fake_model import CREDENTIALS, CodexModel, provider_flags
from tt_hooks.hosts.fake_model import DUMMY_KEY

_PATIENCE = 40


class _CodexWithTitles(CodexModel):
    def _is_from_subagent(self, headers, request):
        """Codex asks for a session's title beside the turn, and that request must not take one of its steps."""
        return not request.get("tools")


class Terminal:
    def __init__(self, machine, model):
        self._machine, self.model = machine, model

    def tmux(self, *arguments, **options):
        return self._machine.run("tmux", "-S", self._machine.root / "tmux", *arguments, **options).stdout

    def wait_for(self, text):
        deadline = time.monotonic() + _PATIENCE
        while text not in (screen := self.tmux("capture-pane", "-p")):
            assert time.monotonic() < deadline, screen
            time.sleep(0.2)
        return screen

    def enter(self, text, steps=()):
        """The host also asks the model for titles and suggestions, so each turn brings its own steps."""
        self.model._steps.clear()
        self.model._steps.extend(steps)
        self.tmux("send-keys", "-l", text)
        self.wait_for(text)
        time.sleep(0.5)  # A line end that follows at once is taken for part of a paste.
        self.tmux("send-keys", "Enter")


@contextmanager
def interactive(machine, host):
    machine.require("tmux")
    model = {"claude": ClaudeModel, "codex": _CodexWithTitles}[host]([], machine.project)
    seed = {"hasCompletedOnboarding": True, "theme": "dark", "customApiKeyResponses": {"approved": [DUMMY_KEY]}}
    machine.write("home/.claude.json", seed)
    machine.trust_project(host)
    with model.serving() as url:
        if host == "claude":
            command, variables, ready = (
                ["--permission-mode", "default", "--allowedTools", "Bash"],
                provider_variables(url),
                "❯",
            )
        else:
            # A real model's name brings up an offer to upgrade.
            command = ["--no-daemon", "-m", "stand-in", *provider_flags(url)[2:], "-c", "analytics.enabled=false"]
            command += ["-c", "check_for_update_on_startup=false", "-s", "read-only"]
            variables, ready = CREDENTIALS, "stand-in"
        terminal = Terminal(machine, model)
        try:
            terminal.tmux(
                "-u", "new-session", "-d", "-x", "160", "-y", "70", shlex.join([host, *command]), env=variables
            )
            terminal.wait_for(ready)
            yield terminal
        finally:
            terminal.tmux("kill-server")
