"""Gives a session the notes that an event calls for."""

from .. import hosts, journal, note_folders, system
from ..jsontext import Fields
from .catalog import Catalog, Entry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .delivery_log import DeliveryLog

MOST_ON_A_PROMPT = 3

_MOST_READ = 50
_GUIDE = "(guide)"
_MAX_READER = 100


class Delivery:
    """One event in one checkout that has notes, or whose nested instructions the user wants passed on."""

    def __init__(self, adapter: hosts.Adapter, data: str, key: str, root: str, folders: list[str]) -> None:
        self._adapter, self._data, self._key = adapter, data, key
        self._root, self._folders = root, folders
        self._is_trusted: bool | None = None

    def serve(self, files: list[str], config: str, *, with_nested: bool = False) -> None:
        """`files` are those of this checkout that the event's tool call read or changed."""
        match self._adapter.role():
            case hosts.SESSION_START:
                self._start("session-start")
            case hosts.SUBAGENT_START:
                self._start("subagent")
            case hosts.PROMPT if prompt := self._adapter.prompt():
                self._prompt(prompt)
            case hosts.AFTER_TOOL | hosts.TOOL_FAILED:
                self._count_commands()
                self._touch(files, self._nested_instructions(files) if with_nested else "")
            case hosts.STOP:
                self._stop(config)

    def _start(self, route: str) -> None:
        from . import housekeeping, wording

        is_main = route == "session-start"
        catalog = self._catalog(thorough=True)
        entries = catalog.standing() if catalog else []
        wants_guide = is_main and self._has_team_notes() and self._team_is_trusted()
        with self._delivery_log() as log:
            if self._adapter.start_reason() in (hosts.COMPACT, hosts.CLEAR):
                log.add("forgot")
            guide = wording.GUIDE if wants_guide and _GUIDE not in log.known else ""
            if guide:
                log.add("told", name=_GUIDE)
            self._give(log, entries, route, guide)
        if self._adapter.start_reason() == hosts.STARTUP:
            housekeeping.sweep(self._data)

    def _prompt(self, prompt: str) -> None:
        catalog = self._catalog(thorough=True)
        if catalog and (entries := catalog.matching(prompt)[:MOST_ON_A_PROMPT]):
            with self._delivery_log() as log:
                self._give(log, entries, "prompt")

    def _touch(self, files: list[str], instructions: str) -> None:
        catalog = self._catalog(thorough=False) if files else None
        if catalog and (entries := catalog.concerning(files)):
            with self._delivery_log() as log:
                if any(entry.id not in log.known for entry in entries):
                    self._give(log, entries, "touch", instructions)
                    return
        if instructions:
            system.say(self._adapter.reply(instructions))

    def _nested_instructions(self, touched: list[str]) -> str:
        from . import nested

        files = nested.files_above(touched, self._root, self._adapter.folder(), self._adapter.NESTED_INSTRUCTIONS)
        if not files or not self._team_is_trusted():
            return ""
        with self._delivery_log() as log:
            text, given = nested.passage(self._root, [file for file in files if f"/{file}" not in log.known])
            # With the slash, the name is no note's id.
            for file in given:
                log.add("told", name=f"/{file}")
        return text

    def _count_commands(self) -> None:
        from . import command_markers

        if not (calls := command_markers.calls_in(self._adapter)):
            return
        output, catalog = command_markers.Output(self._adapter.tool_output()), self._catalog(thorough=False)
        events: list[Fields] = []
        with self._delivery_log() as log:
            if command_markers.NOTE in calls:
                unrecorded = output.unrecorded(command_markers.NOTE)
                for id in self._notes_among(output.saved() + unrecorded, catalog):
                    if id not in log.written and id in unrecorded:
                        events.append({"kind": command_markers.NOTE, "name": id})
                    log.add("wrote", name=id)
            if command_markers.ASK in calls:
                events += [{"kind": command_markers.ASK} for _ in output.unrecorded(command_markers.ASK)]
                named = catalog.named(output.shown()) if catalog else []
                shown = [entry.read() for entry in named if entry.id not in log.known]
                events += log.give([note for note in shown if note], command_markers.ASK)
        self._record(events)

    def _notes_among(self, ids: list[str], catalog: Catalog | None) -> list[str]:
        """Where the team's notes stay closed, only its form shows that an id is a note's."""
        from .note import is_new_id

        if catalog and self._team_is_trusted():
            return [entry.id for entry in catalog.named(ids)]
        return list(filter(is_new_id, dict.fromkeys(ids)))[:_MOST_READ]

    def _stop(self, config: str) -> None:
        from . import nudge, wording

        is_set_up = f"{self._root}/{note_folders.TEAM}" in self._folders
        if is_set_up and nudge.is_due(self._adapter, self._data, self._key, config):
            with self._delivery_log() as log:
                if not (log.nudged or log.written) and self._team_is_trusted():
                    log.add("nudged")
                    system.say(self._adapter.reply(wording.NUDGE))

    def _give(self, log: "DeliveryLog", entries: list[Entry], route: str, closing: str = "") -> None:
        from . import wording

        new = [entry for entry in entries if entry.id not in log.known]
        notes = [note for entry in new[:_MOST_READ] if (note := entry.read())]
        is_start = route in ("session-start", "subagent")
        given = wording.fit(notes, wording.START_BUDGET if is_start else wording.room_beside(closing))
        left = len(notes) - len(given) + len(new[_MOST_READ:])
        remark = wording.standing_left_out(left) if is_start else wording.left_out(left)
        events = log.give(given, route)
        if text := wording.passage(given, remark if left else "", closing):
            system.say(self._adapter.reply(text))
        self._record(events)

    def _team_is_trusted(self) -> bool:
        if self._is_trusted is None:
            ran_init = note_folders.ran_init(self._data, self._root, bind=True)
            self._is_trusted = ran_init or self._adapter.trusts(self._root, self._data)
        return self._is_trusted

    def _has_team_notes(self) -> bool:
        return not all(note_folders.is_personal(self._data, folder) for folder in self._folders)

    def _catalog(self, *, thorough: bool) -> Catalog | None:
        """A repository's notes are not even opened until it is trusted. Personal ones need nobody's trust."""
        folders = self._folders
        if self._has_team_notes() and not self._team_is_trusted():
            folders = [folder for folder in folders if note_folders.is_personal(self._data, folder)]
        return Catalog(self._data, self._root, folders, thorough=thorough) if folders else None

    def _delivery_log(self) -> "DeliveryLog":
        from .delivery_log import DeliveryLog

        return DeliveryLog(self._data, self._adapter.session(), self._adapter.subagent()[:_MAX_READER])

    def _record(self, events: list[Fields]) -> None:
        if events:
            journal.append(self._data, self._key, self._adapter.label(), self._adapter.session(), events)
