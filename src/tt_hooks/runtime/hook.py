"""The hook: turns one payload into journal lines, and lets the agent go on whatever happens."""

from . import adapters, health, journal, switches
from .jsontext import Fields
from .payload import Payload, receive
from .project import find_project, project_path
from .storage import RefusedError

PROBE_EVENT = "TtProbe"


def main(host: str, data: str, config: str) -> None:
    """Handles the payload on standard input. `data` is tt's data folder and `config` the user's config.toml."""
    probing = False
    try:
        payload = receive()
        probing = payload.event == PROBE_EVENT
        if probing:
            from . import probe

            probe.answer(payload.text("nonce"))
        else:
            record(payload, host, data, config)
    except Exception as error:
        try:
            if not probing:
                health.note_failure(data, adapters.label(host), error)
        except OSError:
            pass


def record(payload: Payload, host: str, data: str, config: str) -> None:
    session, label = payload.text("session_id"), adapters.label(host)
    if not session:
        raise RefusedError("the payload named no session")
    observed = adapters.events(host, payload)
    key = _project_key(payload, data, label, session) if observed else None
    if key and (events := _inside_project(observed, key)):
        off = switches.switched_off(config, "capture").intersection(switches.CAPTURE_KINDS)
        journal.append(data, key, label, session, events, off)
        health.note_fired(data, label)


def _project_key(payload: Payload, data: str, host: str, session: str) -> str | None:
    """The project whose history takes this payload, if any does."""
    project = find_project(payload.folder)
    # Claude Code's plugin commands end sessions that never began.
    ending = payload.event == "SessionEnd"
    # The payload's folder follows the agent's `cd`, and a step out of the project does not start a new one.
    may_have_strayed = not project.is_repository and payload.event != "SessionStart"
    if (ending or may_have_strayed) and not journal.exists(data, project.key, host, session):
        return journal.project_of(data, host, session) or (None if ending else project.key)
    return project.key


def _inside_project(events: list[Fields], key: str) -> list[Fields]:
    """The events with project-relative paths, less those about files elsewhere. A file counts once a call."""
    kept: list[Fields] = []
    for event in events:
        if "path" not in event:
            kept.append(event)
        elif (path := project_path(key, str(event["path"]))) and (local := event | {"path": path}) not in kept:
            kept.append(local)
    return kept
