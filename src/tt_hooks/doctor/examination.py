"""Runs the checks."""

import traceback
from collections.abc import Callable, Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import TypeVar

from tt_hooks.config import Config, load_config
from tt_hooks.doctor.checks import (
    capture,
    commands,
    console,
    declared,
    duplicates,
    last_fired,
    learnings,
    loading,
    matchers,
    python,
    routes,
    runtime,
    sessions,
    storage,
    timeouts,
    trust,
    windows,
)
from tt_hooks.doctor.subject import Machine, Subject
from tt_hooks.errors import TtError
from tt_hooks.findings import Finding, Fix, Status
from tt_hooks.hosts import HOST_TYPES, all_hosts, present_hosts
from tt_hooks.hosts.base import Host
from tt_hooks.hosts.model import Survey
from tt_hooks.installer.receipt import Receipt
from tt_hooks.platform import Environment

T = TypeVar("T")

HOOK_CHECKS = (loading, matchers, timeouts, commands, duplicates, windows, declared)
TT_CHECKS = (routes, runtime, trust, sessions, last_fired)
MACHINE_CHECKS = (python, storage, capture, learnings, console)


@dataclass(frozen=True)
class Report:
    subjects: Sequence[Subject]
    findings: list[Finding]
    config: Config

    def including(self, findings: Iterable[Finding]) -> "Report":
        return replace(self, findings=[*self.findings, *findings])

    def sifted(self, only: Collection[str]) -> tuple[list[Finding], int]:
        """The findings to show, and how many problems the user's config silences."""
        asked = [found for found in self.findings if not only or found.id in only or found.status is Status.ERROR]
        shown = [
            found
            for found in asked
            if found.status is Status.OK or not any(ignore.covers(found) for ignore in self.config.ignores)
        ]
        return shown, len(asked) - len(shown)


def examine(environment: Environment, host_names: Collection[str] = ()) -> Report:
    config, findings = _settings(environment)
    hosts = [host for host in present_hosts(environment) if not host_names or host.name in host_names]
    if not hosts:
        titles = " or ".join(kind.title for kind in HOST_TYPES if not host_names or kind.name in host_names)
        fix = Fix("Install a host, then tt's hooks.", "tt install")
        findings.append(Finding("tt-not-installed", Status.WARN, f"No {titles} was found on this machine.", fix))
    # Much of the time goes to waiting for hosts and probes.
    with ThreadPoolExecutor() as pool:
        examined = list(pool.map(lambda host: _examine_host(environment, host), hosts))
    machine = Machine(environment, [subject for subject, _ in examined], config)
    findings += (finding for _, found in examined for finding in found)
    for module in MACHINE_CHECKS:
        findings += guarded(module.check, machine, None)
    return Report(machine.subjects, findings, config)


def subject_for(environment: Environment, host: Host) -> Subject:
    return Subject(environment, host, host.survey(), all_hosts(environment), _receipt(environment))


def guarded(check: Callable[[T], Iterable[Finding]], subject: T, host: str | None) -> list[Finding]:
    """A check that crashes costs only the rest of its own findings."""
    findings: list[Finding] = []
    try:
        findings.extend(check(subject))
    except Exception as error:
        findings.append(_crash(check.__module__.rpartition(".")[2].replace("_", "-"), host, error))
    return findings


def _examine_host(environment: Environment, host: Host) -> tuple[Subject, list[Finding]]:
    try:
        subject = subject_for(environment, host)
    except Exception as error:
        return Subject(environment, host, Survey()), [_crash("loading", host.name, error)]
    modules = (*HOOK_CHECKS, *(TT_CHECKS if subject.has_tt else ()))
    findings = [finding for module in modules for finding in guarded(module.check, subject, host.name)]
    if not subject.has_tt:
        fix = Fix("Install them to record what agents read.", f"tt install --host {host.name}")
        findings.append(subject.finding("tt-not-installed", Status.WARN, "tt's own hooks are not installed.", fix))
    return subject, findings


def _settings(environment: Environment) -> tuple[Config, list[Finding]]:
    try:
        return load_config(environment.config_file), []
    except TtError as error:
        message, fix = f"tt's config has a mistake: {error.reason}.", Fix(error.hint or "Correct it.")
        return Config(), [Finding("tt-config", Status.FAIL, message, fix, file=error.file, line=error.line)]


def _receipt(environment: Environment) -> Receipt:
    try:
        return Receipt.load(environment.data_folder)
    except TtError:
        return Receipt()


def _crash(check: str, host: str | None, error: Exception) -> Finding:
    message = f"The {check} check crashed, so its results are incomplete: {error!r}"
    fix = Fix("This is a bug in tt. Please report it with the output of this command.", "tt doctor --verbose")
    trace = "".join(traceback.format_exception(error)).splitlines()
    return Finding("check-crashed", Status.ERROR, message, fix, host, evidence=tuple(trace))
