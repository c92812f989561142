"""Runs the checks."""

import importlib
import traceback
from collections.abc import Collection, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from tt_hooks.config import Config, load_config
from tt_hooks.doctor.context import HostContext, MachineContext
from tt_hooks.doctor.interrupted import interrupted_run
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError, explained
from tt_hooks.findings import (
    Finding,
    Fix,
    Id,
    MakeExecutable,
    SimpleRepair,
    Status,
    UnixLineEnds,
)
from tt_hooks.hosts import HOST_TYPES, all_hosts, present_hosts
from tt_hooks.hosts.base import Host
from tt_hooks.hosts.model import LoadedHooks
from tt_hooks.installer.receipt import Receipt

# Modules in checks/, by name: each is imported only when there is something for it to look at.
HOST_CHECKS = ("loading", "declared")
OTHER_HOOKS_CHECKS = ("matchers", "timeouts", "commands", "duplicates", "windows", "desktop")
OWN_HOOKS_CHECKS = ("routes", "runtime", "trust", "sessions", "last_fired", "skill")
MACHINE_CHECKS = ("storage", "capture", "learnings", "console")
CHECKS_AFTER_PROBES = ("python",)
# These stand for any finding that their check did not reach.
_CUT_SHORT = (Id.CHECK_CRASHED, Id.PATH_UNUSABLE)
_OF_AN_INSTALL = (Id.ROUTES, Id.RUNTIME, Id.TRUST, Id.SESSION_LIVE, Id.LAST_FIRED, Id.PYTHON, Id.STORAGE, Id.CAPTURE)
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


@dataclass(frozen=True)
class Report:
    subjects: Sequence[HostContext]
    findings: list[Finding]
    config: Config

    def including(self, findings: Iterable[Finding]) -> "Report":
        return replace(self, findings=[*self.findings, *findings])

    def filtered(self, only: Collection[str]) -> tuple[list[Finding], int]:
        """The findings to show, and how many problems the user's config silences."""
        asked = [found for found in self.findings if not only or found.id in only or found.id in _CUT_SHORT]
        shown = [
            found
            for found in asked
            if found.status is Status.OK or not any(ignore.covers(found) for ignore in self.config.ignores)
        ]
        return shown, len(asked) - len(shown)

    def unanswered(self, only: Collection[str], has_run: bool) -> Iterator[Finding]:
        """Asking for one finding must not turn a check that was never made into a pass."""
        for id in sorted(set(only).difference(found.id for found in self.findings)):
            if id in _WHEN_RUN and not has_run:
                yield Finding(id, Status.SKIP, "This was not checked: it needs --run.")
            elif id in _OF_AN_INSTALL:
                yield Finding(id, Status.SKIP, "This was not checked: tt's hooks are not installed where it applies.")


def run_checks(environment: Environment, host_names: Collection[str] = ()) -> Report:
    config, findings = _settings(environment)
    findings += interrupted_run(environment)
    hosts = [host for host in present_hosts(environment) if not host_names or host.name in host_names]
    if not hosts:
        titles = " or ".join(kind.title for kind in HOST_TYPES if not host_names or kind.name in host_names)
        fix = Fix("Install a host, then tt's hooks.", "tt install")
        findings.append(Finding(Id.TT_NOT_INSTALLED, Status.WARN, f"No {titles} was found on this machine.", fix))
    # Much of the time goes to waiting for hosts and probes.
    with ThreadPoolExecutor() as pool:
        surveyed = list(pool.map(lambda host: _survey(environment, host), hosts))
        machine = MachineContext(environment, [subject for subject, _ in surveyed], config)
        of_hosts = pool.map(_check_host, [subject for subject, crash in surveyed if not crash])
        of_machine = run_each(MACHINE_CHECKS, machine)
    findings += (crash for _, crash in surveyed if crash)
    findings += (finding for found in of_hosts for finding in found)
    findings += run_each(CHECKS_AFTER_PROBES, machine) + of_machine
    return Report(machine.subjects, findings, config)


def context_for(environment: Environment, host: Host) -> HostContext:
    try:
        loaded = host.load()
    except PermissionError as error:
        message = (
            f"A folder on this path cannot be read, so {host.title} may load no hook from it, and none was checked."
        )
        fix, file = Fix("Check its owner and permissions."), Path(error.filename or host.folder)
        loaded = LoadedHooks(findings=[Finding(Id.CONFIG_UNPARSEABLE, Status.FAIL, message, fix, host.name, file, 1)])
    return HostContext(environment, host, loaded, all_hosts(environment), _receipt(environment))


def run_each(names: Iterable[str], target: HostContext | MachineContext) -> list[Finding]:
    """A check that crashes costs only the rest of its own findings."""
    findings: list[Finding] = []
    for name in names:
        try:
            findings.extend(importlib.import_module(f"tt_hooks.doctor.checks.{name}").check(target))
        except Exception as error:
            findings.append(_crash(name, target.host.name if isinstance(target, HostContext) else None, error))
    return findings


def _survey(environment: Environment, host: Host) -> tuple[HostContext, Finding | None]:
    """The subject, and the crash if there was one."""
    try:
        return context_for(environment, host), None
    except Exception as error:
        return HostContext(environment, host, LoadedHooks()), _crash("loading", host.name, error)


def _check_host(subject: HostContext) -> list[Finding]:
    environment, host = subject.environment, subject.host
    findings = run_each(HOST_CHECKS, subject)
    if subject.foreign_hooks:
        findings += run_each(OTHER_HOOKS_CHECKS, subject)
    if folder := subject.other_data_folder:
        message = f"tt's hooks were installed with the data folder {folder}, so they were not checked or started."
        fix = Fix(f"Set TT_HOME to that folder, or install again to move them to {environment.data_folder}.")
        findings.append(subject.own_hooks[0].finding(Id.RUNTIME, Status.WARN, message, fix))
    elif subject.has_tt:
        findings += run_each(OWN_HOOKS_CHECKS, subject)
    else:
        fix = Fix("Install them to record what agents read.", f"tt install --host {host.name}")
        findings.append(subject.finding(Id.TT_NOT_INSTALLED, Status.WARN, "tt's own hooks are not installed.", fix))
    return [_drop_forbidden_repair(subject, found) for found in findings]


def _drop_forbidden_repair(subject: HostContext, found: Finding) -> Finding:
    if found.fix is None or (repair := found.fix.repair) in (None, SimpleRepair.REINSTALL):
        return found
    files = (found.file, repair.script if isinstance(repair, MakeExecutable | UnixLineEnds) else None)
    if any(file and subject.is_off_limits(file) for file in files):
        return replace(found, fix=replace(found.fix, repair=None))
    return found


def _settings(environment: Environment) -> tuple[Config, list[Finding]]:
    try:
        return load_config(environment.config_file), []
    except TtError as error:
        message, fix = f"tt's config has a mistake: {error.reason}.", Fix(error.hint or "Correct it.")
        return Config(), [Finding(Id.TT_CONFIG, Status.FAIL, message, fix, file=error.file, line=error.line)]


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
