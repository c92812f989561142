"""The hook: turns one payload into journal lines and notes for the agent, and lets it go on whatever happens."""

from . import health, hosts, journal, note_folders, switches, system
from .jsontext import Fields
from .payload import Payload, receive
from .project import Project, find_project, locate
from .storage import RefusedError

PROBE_EVENT = "TtProbe"
STATUS_LINE = "statusline"
"""Given in place of a host's name."""


def main(host: str, data: str, config: str) -> None:
    """Handles the payload on standard input. `data` is tt's data folder and `config` the user's config.toml."""
    is_event = host != STATUS_LINE
    try:
        payload = receive()
        if not is_event:
            from .status_line import StatusLine

            system.say(str(StatusLine(payload, data)))
        elif payload.event == PROBE_EVENT:
            is_event = False
            from . import probe

            probe.answer(payload.text("nonce"))
        else:
            handle(payload, host, data, config)
    except Exception as error:
        try:
            if is_event:
                health.note_failure(data, hosts.label(host), error)
        except OSError:
            pass


def handle(payload: Payload, host: str, data: str, config: str) -> None:
    session, label = payload.text("session_id"), hosts.label(host)
    if not payload.event:
        raise RefusedError("the payload was not a hook event in JSON")
    if not session:
        raise RefusedError("the payload named no session")
    observed, project = hosts.events(host, payload), find_project(payload.folder)
    key = _project_key(payload, project, data, label, session)
    if not key:
        return
    events, touched = _inside_project(observed, key)
    if events:
        off = switches.switched_off(config, "capture").intersection(switches.CAPTURE_KINDS)
        is_new = journal.append(data, key, label, session, events, off)
        health.note_fired(data, label)
        if is_new and key == project.key:
            health.note_origin(data, project)
    # Notes come from the checkout that holds the file, which in a worktree need not be the session's.
    root = next(iter(touched), None) or _checkout(payload, project, key)
    if not root:
        return
    checkout = project if root == project.root else Project(root)
    if folders := note_folders.of_user(data, checkout) + note_folders.of_team(root):
        from .learnings.delivery import Delivery

        Delivery(payload, host, data, key, root, folders).serve(touched.get(root, []), config)


def _project_key(payload: Payload, project: Project, data: str, host: str, session: str) -> str | None:
    """The project whose history takes this payload, if any does."""
    # Claude Code's plugin commands end sessions that never began.
    ending = payload.event == "SessionEnd"
    # The payload's folder follows the agent's `cd`, and a step out of the project does not start a new one.
    is_beginning = payload.event == "SessionStart" and payload.text("source") != "compact"
    may_have_strayed = not project.is_repository and not is_beginning
    if (ending or may_have_strayed) and not journal.exists(data, project.key, host, session):
        return journal.project_of(data, host, session) or (None if ending else project.key)
    return project.key


def _checkout(payload: Payload, project: Project, key: str) -> str | None:
    if project.key == key:
        return project.root
    place = locate(key, payload.folder)
    return place and place[0]


def _inside_project(events: list[Fields], key: str) -> tuple[list[Fields], dict[str, list[str]]]:
    """The events with project-relative paths, less those about files elsewhere. A file counts once a call.

    With them, by checkout, the files that were read or changed.
    """
    kept: list[Fields] = []
    touched: dict[str, list[str]] = {}
    for event in events:
        if "path" not in event:
            kept.append(event)
        elif (place := locate(key, str(event["path"]))) and (local := event | {"path": place[1]}) not in kept:
            kept.append(local)
            if event["kind"] != "search":
                touched.setdefault(place[0], []).append(place[1])
    return kept, touched
