"""Tells what each finding costs the user, and which findings one vanished tool is behind."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from tt_hooks.doctor.context import HostContext
from tt_hooks.findings import Finding, Id, Impact, Status
from tt_hooks.hosts.model import RegisteredHook, Role

_REFUSALS = (Id.RUN_BLOCKS, Id.STOP_LOOPS)
_GAPS_IN_A_GUARD = (Id.GUARD_CANNOT_BLOCK, Id.WINDOWS_EXIT_CODE_LOST, Id.MATCHER_MISSES_POWERSHELL)
_ABSENCES = (Id.SCRIPT_MISSING, Id.PROGRAM_MISSING)


def triage(contexts: Sequence[HostContext], findings: Iterable[Finding]) -> list[Finding]:
    by_host: dict[str | None, HostContext] = {context.host.name: context for context in contexts}
    return [_assessed(by_host[found.host], found) if found.host in by_host else found for found in findings]


def _assessed(context: HostContext, found: Finding) -> Finding:
    hook = context.hook_of(found)
    if hook is None:
        return found
    found = replace(found, name=hook.name, owner=hook.owner, event=hook.event)
    if found.hook and (declaration := context.declaration_of(hook)):
        found = replace(found, hook=declaration.text)
    if not found.status.is_problem or context.is_uninstalled_plugin or hook in context.own_hooks:
        return found
    if found.id in _ABSENCES:
        from tt_hooks.doctor.leftovers import as_leftover

        found = as_leftover(context, hook, found)
    if _locks_out(context, hook, found):
        from tt_hooks.doctor.lock_outs import LockOut

        return replace(found, impact=Impact.LOCK_OUT, way_out=LockOut(context, hook).way_out)
    stops_a_guard = found.status is Status.FAIL and hook.role in (Role.BEFORE_TOOL, Role.PERMISSION)
    if found.id in _GAPS_IN_A_GUARD or (stops_a_guard and not hook.is_async):
        return replace(found, impact=Impact.UNGUARDED)
    return found


def _locks_out(context: HostContext, hook: RegisteredHook, found: Finding) -> bool:
    rules = context.host.events.get(hook.event)
    if found.status is not Status.FAIL or not (hook.active and rules and rules.exit_2):
        return False
    return found.id in _REFUSALS or found.blocks
