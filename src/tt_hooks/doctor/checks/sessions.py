"""Whether the sessions that are running now are being recorded."""

from collections.abc import Iterator

from tt_hooks.activity.journals import session_recorded
from tt_hooks.doctor.context import HostContext
from tt_hooks.findings import Finding, Fix, Id, Status
from tt_hooks.hosts.model import RunningSession

_ID = Id.SESSION_LIVE


def check(subject: HostContext) -> Iterator[Finding]:
    if current := subject.host.current_session():
        yield _this_session(subject, current)
    elif any(host.in_sandbox() for host in subject.hosts):
        yield subject.finding(_ID, Status.SKIP, "The sandbox hides other processes, so sessions were not looked for.")
    elif running := subject.host.running_sessions():
        yield from (_other_session(subject, session) for session in running)
    else:
        yield subject.finding(_ID, Status.SKIP, "No session is running, so none was checked.")


def _this_session(subject: HostContext, session: str) -> Finding:
    if _is_recorded(subject, session):
        return subject.finding(_ID, Status.OK, "This session is being recorded.", None, f"session {session}")
    message = f"This {subject.host.title} session is not being recorded: no hook of tt's has fired in it."
    fix = Fix(f"Mend any other failure here first. {subject.host.reload_advice}")
    return subject.finding(_ID, Status.FAIL, message, fix, f"session {session}")


def _other_session(subject: HostContext, session: RunningSession) -> Finding:
    process = f"pid {session.pid}, " if session.pid else ""
    name = f"Session {session.id[:13]} ({process}since {session.started.astimezone():%H:%M})"
    if _is_recorded(subject, session.id):
        return subject.finding(_ID, Status.OK, f"{name} is being recorded.")
    if not session.has_worked:
        return subject.finding(_ID, Status.SKIP, f"{name} has had no prompt yet, so no hook has had to fire.")
    message = f"{name} is not being recorded, and needs a restart."
    return subject.finding(_ID, Status.WARN, message, Fix(subject.host.reload_advice))


def _is_recorded(subject: HostContext, session: str) -> bool:
    return session_recorded(subject.environment.data_folder, subject.host.name, session)
