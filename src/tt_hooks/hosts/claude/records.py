"""Where Claude Code keeps a project's transcripts, and how they name a hook."""

import os
import re
from pathlib import Path

from tt_hooks.hosts.model import RegisteredHook
from tt_hooks.hosts.records import SessionRecords, Transcript, newest_first, seconds_of
from tt_hooks.runtime.hook_runs import RunReader
from tt_hooks.runtime.hosts.claude_runs import ClaudeRunReader

# A longer name is cut here, and gets a hash.
_LONGEST_NAME = 200
_SESSIONS_ASKED = 3


class ClaudeRecords(SessionRecords):
    keeps_failures = True
    gaps = (
        "Claude Code records no silent success except at a stop, and nothing at a session's end. "
        "It does not name the hook behind an async run, a denial in JSON or some timeouts."
    )

    def transcripts(self, since: float = 0) -> list[Transcript]:
        environment, projects = self.environment, self.folder / "projects"
        own = {_folder_name(path) for path in (environment.root, environment.cwd)}
        try:
            names = os.listdir(projects)
        except OSError as error:
            self._leave_out(error)
            return []
        found = []
        for name in (name for name in names if name.startswith(tuple(own))):
            transcripts = list(self._files_below(projects / name, since))
            # A name does not tell project/docs from project-docs.
            started_in = self._start_folder(projects / name, transcripts)
            if self._is_in_project(started_in) if started_in else name in own:
                found += transcripts
        return found

    def reader(self, path: str, offset: int = 0, *, failures_only: bool = False) -> RunReader:
        return ClaudeRunReader(path, offset, failures_only=failures_only)

    def time_at(self, path: str, offset: int = 0) -> float | None:
        return seconds_of(self._first_text(path, "timestamp", offset))

    def names_of(self, hook: RegisteredHook) -> set[str]:
        """A failure has the label or the command as written, and a refusal has the plugin's folders filled in."""
        if hook.command is None:
            targets = (hook.handler.get(key) for key in ("url", "prompt"))
            return {name for name in (hook.label, *targets) if name and isinstance(name, str)}
        written = filled = " ".join([hook.command, *(hook.args or ())])
        if plugin := hook.source.plugin:
            filled = filled.replace("${CLAUDE_PLUGIN_ROOT}", str(plugin.root))
            filled = filled.replace("${CLAUDE_PLUGIN_DATA}", str(plugin.data_folder))
        in_project = filled.replace("${CLAUDE_PROJECT_DIR}", str(self.environment.cwd))
        return {written, filled, in_project, hook.label or written}

    def _start_folder(self, folder: Path, transcripts: list[Transcript]) -> str | None:
        sessions = newest_first(each for each in transcripts if os.path.dirname(each.path) == str(folder))
        return next(filter(None, (self._first_text(each.path, "cwd") for each in sessions[:_SESSIONS_ASKED])), None)


def _folder_name(path: Path) -> str:
    """JavaScript counts a character outside the basic plane as two."""
    return re.sub("[^a-zA-Z0-9]", lambda other: "--" if ord(other[0]) > 0xFFFF else "-", str(path))[:_LONGEST_NAME]
