"""Instructions that were meant to reach a host's model and do not."""

from tt_hooks.doctor.context import HostContext
from tt_hooks.findings import Finding
from tt_hooks.hosts.instructions import given_to
from tt_hooks.hosts.instructions.model import View


def check(context: HostContext) -> list[Finding]:
    """Only what a session here starts with, since a search for nested files takes long in a large repository."""
    return given_to(context.host, View(), context.loaded).faults


def check_project(context: HostContext) -> list[Finding]:
    from tt_hooks.hosts.instructions.documents import documents_in

    environment = context.environment
    files = {environment.root / name for name in documents_in(environment)}
    return given_to(context.host, View(files, is_shared=True), context.loaded).faults
