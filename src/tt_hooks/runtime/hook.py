"""The hook: turns one payload into journal lines and notes for the agent, and lets it go on whatever happens."""

from . import health, hosts, journal, note_folders, system
from .jsontext import Fields
from .payload import receive
from .project import Project, find_project, locate, rule_file
from .storage import RefusedError

PROBE_FIELD, PROBE_EVENT = "hook_event_name", "TtProbe"
"""How the doctor's probe is marked, on every host."""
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
        elif payload.text(PROBE_FIELD) == PROBE_EVENT:
            is_event = False
            from . import probe

            probe.answer(host, payload.text("nonce"))
        else:
            handle(hosts.adapter_of(host)(payload), data, config)
    except Exception as error:
        if is_event:
            _note_failure(host, data, error)


def _note_failure(host: str, data: str, error: Exception) -> None:
    try:
        label = hosts.adapter_of(host).label()
    except Exception:  # The host is unknown, or its module is what failed.
        label = host
    try:
        health.note_failure(data, label, error)
    except OSError:
        pass


def handle(adapter: hosts.Adapter, data: str, config: str) -> None:
    session, label = adapter.session(), adapter.label()
    if not adapter.role():
        raise RefusedError("the payload was not a hook event in JSON")
    if not session:
        raise RefusedError("the payload named no session")
    observed, project = adapter.events(), find_project(adapter.folder())
    key = _project_key(adapter, project, data, label)
    if not key:
        return
    if (
        adapter.REPEATS_SESSION_END
        and adapter.role() == hosts.SESSION_END
        and journal.has_ended(data, key, label, session)
    ):
        return
    events, touched = _inside_project(observed, key, project)
    # Rules and notes come from the checkout that holds the file, which in a worktree need not be the session's.
    root = next(iter(touched), None) or _checkout(adapter.folder(), project, key)
    if root and any(event["kind"] in ("read", "edit", "command") for event in events) and (rules := rule_file(root)):
        from .rules import Marker

        events = list(map(Marker(rules, adapter, key).marked, events))
    if events:
        is_new = journal.append(data, key, label, session, events, _kinds_switched_off(config))
        health.note_fired(data, label)
        if is_new and key == project.key:
            health.note_origin(data, project)
    if not root:
        return
    checkout = project if root == project.root else Project(root)
    folders = note_folders.of_user(data, checkout, bind=True) + note_folders.of_team(root)
    with_nested = _passes_on_instructions(adapter, bool(touched), config)
    if folders or with_nested:
        from .learnings.delivery import Delivery

        Delivery(adapter, data, key, root, folders).serve(touched.get(root, []), config, with_nested=with_nested)


def _passes_on_instructions(adapter: hosts.Adapter, has_touched: bool, config: str) -> bool:
    """A start counts too, since after a compaction they are due again."""
    is_due = has_touched or adapter.role() == hosts.SESSION_START
    if not (adapter.NESTED_INSTRUCTIONS and is_due and system.exists(config)):
        return False
    from .learnings import nested

    return nested.is_on(config)


def _kinds_switched_off(config: str) -> frozenset[str]:
    if not system.exists(config):
        return frozenset()
    from . import switches

    return switches.switched_off(config, "capture").intersection(switches.CAPTURE_KINDS)


def _project_key(adapter: hosts.Adapter, project: Project, data: str, label: str) -> str | None:
    """The project whose history takes this payload, if any does."""
    role, session = adapter.role(), adapter.session()
    # A host's own subcommands can end sessions that never began.
    is_ending = role == hosts.SESSION_END
    # The payload's folder follows the agent's `cd`, and a step out of the project does not start a new one.
    is_beginning = role == hosts.SESSION_START and adapter.start_reason() != hosts.COMPACT
    may_have_strayed = not project.is_repository and not is_beginning
    if (is_ending or may_have_strayed) and not journal.exists(data, project.key, label, session):
        if key := journal.project_of(data, label, session):
            return key
        if is_ending:
            return None
    return project.key


def _checkout(folder: str, project: Project, key: str) -> str | None:
    if project.key == key:
        return project.root
    place = locate(key, folder, project)
    return place[0] if place else None


def _inside_project(events: list[Fields], key: str, project: Project) -> tuple[list[Fields], dict[str, list[str]]]:
    """The events with project-relative paths, less those about files elsewhere. A file counts once a call.

    With them, by checkout, the files that were read or changed.
    """
    kept: list[Fields] = []
    touched: dict[str, list[str]] = {}
    for event in events:
        if "path" not in event:
            kept.append(event)
            continue
        place = locate(key, str(event["path"]), project)
        if place and (local := event | {"path": place[1]}) not in kept:
            kept.append(local)
            if event["kind"] != "search":
                touched.setdefault(place[0], []).append(place[1])
    return kept, touched
