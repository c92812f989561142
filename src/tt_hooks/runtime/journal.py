"""Appends to a session's journal. Every line stands alone, so a damaged one costs only itself."""

from . import jsontext, paths, system
from .jsontext import Fields
from .storage import LockedFile, timestamp

FORMAT = 1
FOLDER = "journal"
SUFFIX = ".jsonl"
# The kind of a line that records no event, only which kinds were switched off.
CAPTURE_MARK = "capture"

_MAX_SESSION = 100


def append(
    data: str,
    key: str,
    host: str,
    session: str,
    events: list[Fields],
    off: frozenset[str] = frozenset(),
    *,
    filed_under: str = "",
) -> bool:
    """Records the events, each a `kind` with its details, except for the kinds in `off`. Raises OSError.

    The journal is named after the host, or after `filed_under`. Returns whether these are its first lines.
    """
    kept = [event for event in events if event["kind"] not in off]
    switches: Fields = {"off": sorted(off)} if off else {}
    with LockedFile(data, FOLDER, key, file_name(filed_under or host, session)) as journal:
        if not kept:
            ending = jsontext.encode(switches)[1:].encode() + b"\n"
            if not off or journal.tail(len(ending)) == ending:
                return False
            kept = [{"kind": CAPTURE_MARK}]
        is_new = not journal.size()
        # The time is taken under the lock, so that a journal is in order.
        common: Fields = {"v": FORMAT, "time": timestamp(), "host": host, "session": session[:_MAX_SESSION]}
        journal.add_lines([jsontext.encode(common | event | switches) for event in kept])
    return is_new


def file_name(host: str, session: str) -> str:
    session = session[:_MAX_SESSION]
    return f"{host}-{session if paths.is_safe_name(session) else paths.safe_name(session, session)}{SUFFIX}"


def exists(data: str, key: str, host: str, session: str) -> bool:
    path = f"{data}/{FOLDER}/{key}/{file_name(host, session)}"
    return bool(system.read(path, 1)) and not system.is_link(path)


def has_ended(data: str, key: str, host: str, session: str) -> bool:
    end = system.read(f"{data}/{FOLDER}/{key}/{file_name(host, session)}", 4096, from_end=True)
    return b'"kind":"session-end"' in end.rstrip().rpartition(b"\n")[2]


def project_of(data: str, host: str, session: str) -> str | None:
    """The key of a project in which the session has a journal."""
    for key in system.names_in(f"{data}/{FOLDER}"):
        if exists(data, key, host, session):
            return key
    return None
