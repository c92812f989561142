"""What goes wrong as a host loads its hooks, and how far tt's model of that host can be relied on."""

from collections import Counter
from collections.abc import Iterator

from tt_hooks.doctor.context import HostContext
from tt_hooks.findings import Finding, Id, Status


def check(context: HostContext) -> Iterator[Finding]:
    host, hooks = context.host, context.loaded.hooks
    # The trust check speaks for tt's own hooks.
    own = {(hook.source.path, hook.keys, hook.distrusted_by) for hook in context.own_hooks}
    yield from (found for found in context.loaded.findings if (found.file, found.keys, found.id) not in own)
    if fault := host.installation.fault(host.name, always_start=False):
        yield fault
    if host.version is None and hooks:
        message = f"No `{host.program}` told its version, so the rules of {host.newest_tested} were applied."
        yield context.finding(Id.HOST_VERSION, Status.SKIP, message)
    elif host.version and host.version > host.newest_tested:
        message = f"This version is newer than {host.newest_tested}, the last that tt was tested with."
        yield context.finding(Id.HOST_VERSION, Status.INFO, f"{message} Its rules may differ.")
    if others := context.foreign_hooks:
        loaded, active = sum(not hook.dropped_by for hook in others), sum(hook.active for hook in others)
        files = (f"{count} in {path}" for path, count in Counter(hook.source.path for hook in others).items())
        status = Status.OK if active == len(others) else Status.INFO
        message = f"Other hooks: {active} of {len(others)} are loaded{' and trusted' if host.trust else ''}."
        if loaded > active:
            message = f"Other hooks: {loaded} of {len(others)} are loaded; {loaded - active} of those are not trusted."
        yield context.finding(Id.OTHER_HOOKS, status, message, None, *files)
