"""Runs the checks."""

import os
import traceback
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from tt_hooks.changes import undo_log
from tt_hooks.changes.sealed import SWITCHED_OFF
from tt_hooks.config import Config, load_config
from tt_hooks.doctor import checks
from tt_hooks.doctor.checks import Check, Stage
from tt_hooks.doctor.context import HostContext, MachineContext
from tt_hooks.doctor.names import select
from tt_hooks.doctor.recorded.evidence import with_evidence
from tt_hooks.doctor.repeats import without_repeats
from tt_hooks.doctor.triage import triage
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError, explained
from tt_hooks.findings import Finding, Fix, Id, MakeExecutable, SimpleRepair, Status, UnixLineEnds
from tt_hooks.hosts import HOST_TYPES, all_hosts, present_hosts
from tt_hooks.hosts.base import Host
from tt_hooks.hosts.model import LoadedHooks, RegisteredHook
from tt_hooks.installer import ownership
from tt_hooks.installer.receipt import Receipt
from tt_hooks.manifests.labels import Origin

# These stand for any finding that their check did not reach.
_CUT_SHORT = (Id.CHECK_CRASHED, Id.PATH_UNUSABLE)
_ABOUT_EVERY_HOOK = (Id.HOST_NOT_STARTING, Id.HOST_VERSION, Id.CROSS_CHECK)
_ABOUT_ONE_HOOK = (Id.HOOK_UNTRUSTED, Id.HOOK_MODIFIED, Id.TRUST_SHIFTED)
_ABOUT_TT = (Id.TT_NOT_INSTALLED, Id.ROUTES, Id.RUNTIME, Id.TRUST, Id.SESSION_LIVE, Id.LAST_FIRED, Id.SKILL)
_WHEN_RUN = (
    Id.RUN_CRASHES,
    Id.RUN_BLOCKS,
    Id.STOP_LOOPS,
    Id.OUTPUT_INVALID,
    Id.OUTPUT_TOO_LONG,
    Id.RUN_TIMES_OUT,
    Id.RUN_SLOW,
    Id.RUN_ENCODING,
    Id.RUN,
    Id.RUN_TOTAL,
)


class Verdict(NamedTuple):
    ok: bool
    findings: list[Finding]
    ignored: int
    """How many problems the user's config silences."""


@dataclass(frozen=True)
class Report:
    contexts: Sequence[HostContext]
    findings: list[Finding]
    config: Config
    from_runs: Sequence[Finding] = ()
    """Those of the findings that came from starting hooks."""

    def including_runs(self, findings: Sequence[Finding]) -> "Report":
        return replace(self.including(findings), from_runs=findings)

    def including(self, findings: Iterable[Finding]) -> "Report":
        return replace(self, findings=[*self.findings, *findings])

    def hooks_called(self, names: Iterable[str]) -> list[RegisteredHook]:
        """Raises TtError for what is neither a hook's name nor an owner's."""
        hooks = [hook for context in self.contexts for hook in context.loaded.hooks]
        return [hook for name in names for hook in select(hooks, name)]

    def about(self, hooks: Collection[RegisteredHook]) -> "Report":
        return replace(self, findings=[found for found in self.findings if any(_bears_on(h, found) for h in hooks)])

    def verdict(self, only: Collection[Id] = (), *, strict: bool = False, has_run: bool = False) -> Verdict:
        """With `strict` a warning counts as a failure. `has_run` says that other people's hooks were tried."""
        findings, ignored = self.including(self._unanswered(only, has_run))._filtered(only)
        has_failed = any(found.status.is_problem if strict else found.status.is_failure for found in findings)
        return Verdict(not has_failed, triage(self.contexts, findings), ignored)

    def _filtered(self, only: Collection[Id]) -> tuple[list[Finding], int]:
        """The findings to show, and how many problems the user's config silences."""
        asked = [found for found in self.findings if not only or found.id in only or found.id in _CUT_SHORT]
        shown = [
            found
            for found in asked
            if found.status is Status.OK or not any(ignore.covers(found) for ignore in self.config.ignores)
        ]
        return with_evidence(without_repeats(shown, self.from_runs)), len(asked) - len(shown)

    def _unanswered(self, only: Collection[Id], has_run: bool) -> Iterator[Finding]:
        """Asking for one finding must not turn a check that was never made into a pass."""
        for id in sorted(set(only).difference(found.id for found in self.findings)):
            if id in _WHEN_RUN and not has_run:
                yield Finding(id, Status.SKIP, "This was not checked: it needs --run.")
            elif id in (Id.HOST_DISAGREES, Id.CROSS_CHECK):
                yield from self._hosts_not_asked(id)
            elif any(check.reports is id for check in checks.CHECKS):
                yield Finding(id, Status.SKIP, "This was not checked: tt's hooks are not installed where it applies.")

    def _hosts_not_asked(self, id: Id) -> Iterator[Finding]:
        outcomes = [found for found in self.findings if found.id is Id.CROSS_CHECK]
        if not outcomes:
            yield Finding(id, Status.SKIP, "This was not checked: it needs --cross-check.")
        yield from (replace(found, id=id) for found in outcomes if found.status is Status.SKIP)


def _bears_on(hook: RegisteredHook, found: Finding) -> bool:
    """In doubt it does, since leaving out a cause would make a broken hook look sound."""
    if found.id in _CUT_SHORT:
        return True
    if found.host != hook.source.host:
        return False
    if found.name == hook.name or found.id in _ABOUT_EVERY_HOOK:
        return True
    if found.id in (hook.dropped_by, hook.distrusted_by) and found.id not in _ABOUT_ONE_HOOK:
        return True
    if found.name:
        return False
    if found.id in _ABOUT_TT:
        return ownership.is_own(hook)
    is_declared = any(origin.claims(hook) for origin in Origin)
    return found.file == hook.source.path or (is_declared and found.status.is_problem)


def run_checks(environment: Environment, host_names: Collection[str] = ()) -> Report:
    config, findings = _config(environment)
    findings += _interrupted_run(environment)
    hosts = [host for host in present_hosts(environment) if not host_names or host.name in host_names]
    if not hosts:
        titles = " or ".join(kind.title for kind in HOST_TYPES if not host_names or kind.name in host_names)
        fix = Fix("Install a host, then tt's hooks.", "tt install")
        findings.append(Finding(Id.TT_NOT_INSTALLED, Status.WARN, f"No {titles} was found on this machine.", fix))
    # Much of the time goes to waiting for hosts and probes.
    with ThreadPoolExecutor() as pool:
        loads = list(pool.map(lambda host: _load(environment, host), hosts))
        machine_context = MachineContext(environment, [context for context, _ in loads], config)
        of_hosts = pool.map(_check_host, [context for context, crash in loads if not crash])
        of_machine = run_each(checks.at(Stage.MACHINE), machine_context)
    findings += (crash for _, crash in loads if crash)
    findings += (finding for found in of_hosts for finding in found)
    findings += run_each(checks.at(Stage.AFTER_HOSTS), machine_context) + of_machine
    return Report(machine_context.host_contexts, findings, config)


def context_for(environment: Environment, host: Host) -> HostContext:
    loaded = read_hooks(host, host.load)
    if os.path.lexists(environment.data_folder / SWITCHED_OFF):
        from tt_hooks.switching.parked import add_switched_off

        add_switched_off(host, loaded)
    return HostContext(environment, host, loaded, all_hosts(environment), _receipt(environment))


def read_hooks(host: Host, load: Callable[[], LoadedHooks]) -> LoadedHooks:
    try:
        return load()
    except PermissionError as error:
        message = (
            f"A folder on this path cannot be read, so {host.title} may load no hook from it, and none was checked."
        )
        fix, file = Fix("Check its owner and permissions."), Path(error.filename or host.folder)
        return LoadedHooks(findings=[Finding(Id.CONFIG_UNPARSEABLE, Status.FAIL, message, fix, host.name, file, 1)])


def run_each(chosen: Iterable[Check], context: HostContext | MachineContext) -> list[Finding]:
    """A check that crashes costs only the rest of its own findings."""
    host_name = context.host.name if isinstance(context, HostContext) else None
    findings: list[Finding] = []
    for check in chosen:
        try:
            findings.extend(check.run(context))
        except Exception as error:
            findings.append(_crash(check.name, host_name, error))
    return findings


def _load(environment: Environment, host: Host) -> tuple[HostContext, Finding | None]:
    """The context, and the crash if there was one."""
    try:
        return context_for(environment, host), None
    except Exception as error:
        return HostContext(environment, host, LoadedHooks()), _crash("loading", host.name, error)


def _check_host(context: HostContext) -> list[Finding]:
    environment, host = context.environment, context.host
    findings = run_each(checks.at(Stage.HOST), context)
    if context.foreign_hooks:
        findings += run_each(checks.at(Stage.OTHER_HOOKS), context)
    if folder := context.other_data_folder:
        message = f"tt's hooks were installed with the data folder {folder}, so they were not checked or started."
        fix = Fix(f"Set TT_HOME to that folder, or install again to move them to {environment.data_folder}.")
        findings.append(context.own_hooks[0].finding(Id.RUNTIME, Status.WARN, message, fix))
    elif context.has_tt:
        findings += run_each(checks.at(Stage.OWN_HOOKS), context)
    else:
        fix = Fix("Install them to record what agents read.", f"tt install --host {host.name}")
        findings.append(context.finding(Id.TT_NOT_INSTALLED, Status.WARN, "tt's own hooks are not installed.", fix))
    return [_drop_forbidden_repair(context, found) for found in findings]


def _drop_forbidden_repair(context: HostContext, found: Finding) -> Finding:
    if found.fix is None or (repair := found.fix.repair) in (None, SimpleRepair.REINSTALL):
        return found
    files = (found.file, repair.script if isinstance(repair, MakeExecutable | UnixLineEnds) else None)
    if any(file and context.is_off_limits(file) for file in files):
        return replace(found, fix=replace(found.fix, repair=None))
    return found


def _config(environment: Environment) -> tuple[Config, list[Finding]]:
    try:
        return load_config(environment.config_file), []
    except TtError as error:
        message, fix = f"tt's config has a mistake: {error.reason}.", Fix(error.hint or "Correct it.")
        return Config(), [Finding(Id.TT_CONFIG, Status.FAIL, message, fix, file=error.file, line=error.line)]


def _interrupted_run(environment: Environment) -> Iterator[Finding]:
    if undo_log.exists(data := environment.data_folder):
        message = "A tt command was stopped while it was changing files, or is changing them now."
        fix = Fix("Take its changes back, then run it again.", "tt doctor --fix")
        yield Finding(Id.STORAGE, Status.FAIL, message, fix, file=data / undo_log.FILE_NAME)


def _receipt(environment: Environment) -> Receipt:
    try:
        return Receipt.load(environment.data_folder)
    except TtError:
        return Receipt()


def _crash(check: str, host: str | None, error: Exception) -> Finding:
    if known := explained(error):
        message = f"The {check} check was stopped, so its results are incomplete: {known.reason.rstrip('.')}."
        fix = Fix(known.hint or "Correct the path.")
        return Finding(Id.PATH_UNUSABLE, Status.FAIL, message, fix, host, known.file, known.line)
    message = f"The {check} check crashed, so its results are incomplete: {error!r}"
    fix = Fix("This is a bug in tt. Please report it with the output of this command.", "tt doctor --verbose")
    trace = "".join(traceback.format_exception(error)).splitlines()
    return Finding(Id.CHECK_CRASHED, Status.ERROR, message, fix, host, evidence=tuple(trace))
