"""Whether a stop is the moment to ask for a note."""

from .. import journal, note_folders, switches, system
from ..hosts import Adapter

DIGGING_CALLS = 8

_LOOKING = (b'"kind":"read"', b'"kind":"search"', b'"kind":"command"')
_TAIL_BYTES = 256 * 1024


def is_due(adapter: Adapter, data: str, key: str, config: str) -> bool:
    if not adapter.is_final_stop():
        return False
    name = journal.file_name(adapter.label(), adapter.session())
    lines = system.read(f"{data}/{journal.FOLDER}/{key}/{name}", _TAIL_BYTES, from_end=True)
    return (
        _dug_and_saved_nothing(lines)
        and "nudge" not in switches.switched_off(config, "learnings")
        and adapter.is_attended()
    )


def _dug_and_saved_nothing(lines: bytes) -> bool:
    """The journal ends with this stop, so the turn is what came after the last prompt or the stop before."""
    turn = lines.rpartition(b'"kind":"stop"')[0].rpartition(b'"kind":"stop"')[2].rpartition(b'"kind":"prompt"')[2]
    # The events of one tool call share their time, with which each line starts.
    calls = {line.partition(b'"host"')[0] for line in turn.splitlines() if any(kind in line for kind in _LOOKING)}
    return len(calls) >= DIGGING_CALLS and f'"kind":"edit","path":"{note_folders.TEAM}/'.encode() not in turn
