"""What tt's hooks have recorded, and what they cannot."""

import time
from collections.abc import Iterator

from tt_hooks.activity.journals import last_fired, session_recorded
from tt_hooks.doctor.context import HostContext, MachineContext
from tt_hooks.findings import Finding, Fix, Id, Status
from tt_hooks.hosts.definitions import personas
from tt_hooks.hosts.model import RunningSession
from tt_hooks.installer import receipt
from tt_hooks.wording import DAY, age

_MOST_PERSONAS_NAMED = 3


def check_sessions(context: HostContext) -> Iterator[Finding]:
    """Whether the sessions that are running now are being recorded."""
    if current := context.host.current_session():
        yield _this_session(context, current)
    elif context.in_sandbox:
        yield context.finding(
            Id.SESSION_LIVE, Status.SKIP, "The sandbox hides other processes, so sessions were not looked for."
        )
    elif running := context.host.running_sessions():
        yield from (_other_session(context, session) for session in running)
    elif not context.host.shows_sessions:
        message = f"{context.host.title} does not say which sessions are running, so none was checked."
        yield context.finding(Id.SESSION_LIVE, Status.SKIP, message)
    else:
        yield context.finding(Id.SESSION_LIVE, Status.SKIP, "No session is running, so none was checked.")


def _this_session(context: HostContext, session: str) -> Finding:
    if _is_recorded(context, session):
        return context.finding(
            Id.SESSION_LIVE, Status.OK, "This session is being recorded.", None, f"session {session}"
        )
    message = f"This {context.host.title} session is not being recorded: no hook of tt's has fired in it."
    fix = Fix(f"Mend any other failure here first. {context.host.reload_advice}")
    return context.finding(Id.SESSION_LIVE, Status.FAIL, message, fix, f"session {session}")


def _other_session(context: HostContext, session: RunningSession) -> Finding:
    process = f"pid {session.pid}, " if session.pid else ""
    name = f"Session {session.id[:13]} ({process}since {session.started.astimezone():%H:%M})"
    if _is_recorded(context, session.id):
        return context.finding(Id.SESSION_LIVE, Status.OK, f"{name} is being recorded.")
    if not session.has_worked:
        return context.finding(
            Id.SESSION_LIVE, Status.SKIP, f"{name} has had no prompt yet, so no hook has had to fire."
        )
    message = f"{name} is not being recorded, and needs a restart."
    return context.finding(Id.SESSION_LIVE, Status.WARN, message, Fix(context.host.reload_advice))


def _is_recorded(context: HostContext, session: str) -> bool:
    return session_recorded(context.environment.data_folder, context.host.name, session)


def check_last_fired(context: HostContext) -> Iterator[Finding]:
    """When this host last ran one of tt's hooks. No other host's events vouch for it."""
    host, times = context.host, last_fired(context.environment.data_folder)
    if own := {label: times[label] for label in host.labels if label in times}:
        ages = (f"{label} {age(when.timestamp(), time.time(), in_words=True)}" for label, when in own.items())
        message = f"Last recorded: {', '.join(ages)}."
        evidence = (f"{label} {when.isoformat(timespec='seconds')}" for label, when in own.items())
        yield context.finding(Id.LAST_FIRED, Status.OK, message, None, *evidence)
    elif _is_fresh(context) and not host.current_session():
        message = "Nothing is recorded yet. Send a prompt in a new session, or run `tt smoke`."
        yield context.finding(Id.LAST_FIRED, Status.SKIP, message)
    else:
        others = f" Only {' and '.join(sorted(times))} did." if times else ""
        fix = Fix(f"Send a prompt in a new {host.title} session. Or prove it without an account:", "tt smoke")
        yield context.finding(Id.LAST_FIRED, Status.WARN, f"{host.title} has never recorded an event.{others}", fix)


def _is_fresh(context: HostContext) -> bool:
    """Whether the hooks were installed so lately that the host may not have been used since."""
    files = {context.environment.data_folder / receipt.FILE_NAME, *(hook.source.path for hook in context.own_hooks)}
    try:
        return all(time.time() - file.stat().st_mtime < DAY for file in files)
    except OSError:
        return False


def check_capture(context: MachineContext) -> Iterator[Finding]:
    """What is not recorded, because it is switched off or because no hook hears of it."""
    if context.has_tt and (off := context.config.capture_off):
        message = f"Switched off in tt's config, and so not recorded: {', '.join(off)}."
        yield Finding(Id.CAPTURE, Status.INFO, message, file=context.environment.config_file)
        if "agent" in off:
            yield from _unseen_personas(context)
    for host_context in context.host_contexts:
        if host_context.has_tt:
            host = host_context.host
            message = f"Hooks cannot see {host.invisible_activity}."
            yield Finding(Id.CAPTURE, Status.INFO, message, host=host.name, is_routine=True)


def _unseen_personas(context: MachineContext) -> Iterator[Finding]:
    if defined := personas(context.environment):
        names = ", ".join(persona.name for persona in defined[:_MOST_PERSONAS_NAMED])
        rest = f" and {len(defined) - _MOST_PERSONAS_NAMED} more" if len(defined) > _MOST_PERSONAS_NAMED else ""
        message = f"Personas are defined while their capture is off, so their use is not recorded: {names}{rest}."
        fix = Fix("Remove `agent = false` from [capture] to count them.")
        evidence = tuple(str(persona.file) for persona in defined)
        yield Finding(Id.CAPTURE, Status.WARN, message, fix, file=context.environment.config_file, evidence=evidence)
