"""The status line and the notifier, which fail as hooks do and as silently."""

from collections.abc import Iterator
from dataclasses import replace

from tt_hooks.doctor.context import HostContext
from tt_hooks.findings import Finding, Fix, Id, Status
from tt_hooks.hosts.model import Scope
from tt_hooks.hosts.other_commands import UNTRUSTED, OtherCommand, Purpose
from tt_hooks.platform.status_command import StatusCommand


def check(context: HostContext) -> Iterator[Finding]:
    for command in context.host.commands_in_settings(context.loaded):
        if command.purpose not in (Purpose.STATUS_LINE, Purpose.NOTIFY):
            continue
        if command.hidden_by:
            yield from _shadowed(command, command.hidden_by)
        elif command.active or command.unused.startswith(UNTRUSTED):
            yield from _faults(context, command)
        elif command.purpose is Purpose.NOTIFY:
            fix = Fix(f"Move it to your own config in {context.host.folder}.")
            yield command.finding(Id.FIELD_IGNORED, Status.WARN, f"This notifier never runs: {command.unused}.", fix)


def _shadowed(hidden: OtherCommand, winner: OtherCommand) -> Iterator[Finding]:
    if hidden.purpose is Purpose.STATUS_LINE and hidden.source.scope is Scope.USER and hidden.text != winner.text:
        message = f"This status line hides your own, which is set in {hidden.source.path}."
        is_policy = winner.source.scope is Scope.MANAGED
        fix = Fix("Ask whoever manages this machine." if is_policy else "Remove it here if you want yours.")
        yield winner.finding(Id.STATUS_LINE_SHADOWED, Status.INFO, message, fix)


def _faults(context: HostContext, command: OtherCommand) -> Iterator[Finding]:
    if with_tt := StatusCommand.parse(command.command or ""):
        command = replace(command, command=with_tt.theirs, posix_command=with_tt.theirs)
    if command.command:
        # Late, since tt's own status line needs no parser.
        from tt_hooks.doctor.analysis.command_findings import findings_about
        from tt_hooks.doctor.analysis.verdicts import windows_findings

        yield from findings_about(context, command)
        yield from windows_findings(context, command)
