"""Who is asking or saving: an agent through its host's shell, an MCP client, or a person."""

import glob
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from tt_hooks.environment import Environment
from tt_hooks.hosts import all_hosts
from tt_hooks.learnings.store import bind_records
from tt_hooks.runtime import hosts, journal
from tt_hooks.runtime.jsontext import Fields
from tt_hooks.runtime.learnings import command_markers
from tt_hooks.runtime.learnings.delivery_log import UNKNOWN_READER, DeliveryLog
from tt_hooks.runtime.learnings.note import Note

TERMINAL, MCP = "cli", "mcp"


@dataclass(frozen=True)
class Caller:
    environment: Environment
    label: str
    session: str
    host: str | None = None
    transcripts: tuple[Path, ...] = ()

    @classmethod
    def of_shell(cls, environment: Environment) -> "Caller":
        callers = []
        for host in all_hosts(environment):
            if session := host.current_session():
                adapter = hosts.adapter_of(host.name)
                patterns = (text.format(session=glob.escape(session)) for text in adapter.TRANSCRIPTS)
                transcripts = tuple(path for pattern in patterns for path in host.folder.glob(pattern))
                callers.append(cls(environment, adapter.label(), session, host.name, transcripts))
        # A host started from another's shell inherits its variables. The inner one is the one still writing.
        return max(callers, key=_last_heard, default=cls(environment, TERMINAL, str(date.today())))

    def spent_tokens(self) -> int:
        """0 where no transcript tells."""
        spent = 0
        for path in self.transcripts:
            with suppress(OSError), path.open("rb") as transcript:
                spent += hosts.adapter_of(str(self.host)).spent_tokens(transcript)
        return spent

    def record_ask(self, shown: list[Note]) -> str | None:
        """Returns the marker to print, if the recording is left to a hook."""
        try:
            events: list[Fields] = [{"kind": command_markers.ASK}]
            if self.label != TERMINAL:
                with self._delivery_log() as log:
                    events += log.give([note for note in shown if note.id not in log.savings], command_markers.ASK)
            self._record(events)
        except OSError:
            return self.host and command_markers.marker(command_markers.ASK)
        return None

    def record_note(self, note: Note) -> str | None:
        """Returns the marker to print, if the recording is left to a hook."""
        try:
            self._record([{"kind": command_markers.NOTE, "name": note.id}])
            if self.label != TERMINAL:
                with self._delivery_log() as log:
                    log.add("wrote", name=note.id)
        except OSError:
            return self.host and command_markers.marker(command_markers.NOTE, note.id)
        return None

    def _delivery_log(self) -> DeliveryLog:
        # A subagent's shell looks like its parent's. The hook that sees the call knows whose context it was.
        return DeliveryLog(str(self.environment.data_folder), self.session, UNKNOWN_READER)

    def _record(self, events: list[Fields]) -> None:
        bind_records(self.environment)
        data, key = str(self.environment.data_folder), self.environment.project.key
        # The doctor takes a session's own journal as proof that its hooks fire, so only a hook may start one.
        is_unproved = self.host and not journal.exists(data, key, self.label, self.session)
        journal.append(data, key, self.label, self.session, events, filed_under=TERMINAL if is_unproved else "")


def _last_heard(caller: Caller) -> float:
    return max((path.lstat().st_mtime for path in caller.transcripts), default=0)
