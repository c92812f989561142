"""Which files need the Learnings part, and whether it then reaches each host."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tt_hooks.environment import Environment
from tt_hooks.findings import Finding, Fix, Id, Status
from tt_hooks.hosts import all_hosts, present_hosts
from tt_hooks.hosts.base import Host
from tt_hooks.hosts.instructions import given_to, settings_of
from tt_hooks.hosts.instructions.model import Given, Load, View, When
from tt_hooks.hosts.instructions.reader import real
from tt_hooks.hosts.model import LoadedHooks
from tt_hooks.learnings.instructions import (
    OF_OTHER_AGENTS,
    SHARED,
    Instructions,
    all_instructions,
    existing,
    is_inside,
    leading_out,
)


class Audience(NamedTuple):
    """A host. One that only teammates may have is judged by the repository alone."""

    host: Host
    loaded: LoadedHooks
    is_here: bool

    def given(self, files: list[Instructions]) -> Given:
        """Once these files have the part."""
        view = View(is_shared=not self.is_here, planned={file.path: file.with_part() for file in files})
        return given_to(self.host, view, self.loaded)


def audiences(environment: Environment, known: dict[Host, LoadedHooks] | None = None) -> list[Audience]:
    """`known` has the hosts of this machine, where they have been read already."""
    if known is None:
        known = {host: settings_of(host, View()) for host in present_hosts(environment)}
    found = [Audience(host, loaded, True) for host, loaded in known.items()]
    for host in all_hosts(environment):
        if not any(host.name == other.name for other in known):
            host.binary = None
            found.append(Audience(host, settings_of(host, View(is_shared=True)), False))
    return [audience for audience in found if audience.host.instruction_reader()]


def needing_the_part(root: Path, hosts: list[Audience]) -> list[Instructions]:
    """The files that must hold the part for every agent to hear of it. Links to one file count once."""
    files = [Instructions.read(root / SHARED)] if is_inside(root, SHARED) else []
    files += [file for file in all_instructions(root) if file.has_part] + existing(root, OF_OTHER_AGENTS)
    for audience in hosts:
        at_start = {real(load.path) for load in audience.given(files).loads if load.when is When.START}
        if at_start.isdisjoint(file.path for file in files):
            own = existing(root, [name for name in audience.host.instructions.standing if name != SHARED])
            files += sorted(own, key=lambda file: file.path not in at_start)[:1]
    return list({file.path: file for file in files}.values())


def out_of_reach(files: list[Instructions], hosts: list[Audience]) -> Iterator[Finding]:
    """For each host that misses the part even when all of these files have it."""
    by_path = {file.path: file for file in files}
    for audience in hosts:
        host, given = audience.host, audience.given(files)
        loads = [load for load in given.loads if real(load.path) in by_path]
        at_start = [load for load in loads if load.when is When.START]
        if any(not load.cut_at_line or load.cut_at_line > by_path[real(load.path)].last_line for load in at_start):
            continue
        if at_start:
            load = at_start[0]
            message = f"The Learnings part does not reach {host.title}, which stops at line {load.cut_at_line:,}."
            fix = Fix("Move it up, with its two comment lines.")
            yield Finding(Id.LEARNINGS_INSTRUCTIONS, Status.WARN, message, fix, host.name, load.path, load.cut_at_line)
        elif audience.is_here and files and not _reads_link_out(host, given):
            reason = loads[0].reason if loads else "it reads none of the files that have it"
            message = f"The Learnings part does not reach {host.title}: {reason}."
            cause = next((fault for fault in given.faults if fault.file and real(fault.file) in by_path), None)
            fix = (cause and cause.fix) or _remedy(host, loads)
            status = Status.WARN if cause else Status.INFO
            yield Finding(Id.LEARNINGS_INSTRUCTIONS, status, message, fix, host.name, files[0].path)


def _remedy(host: Host, loads: list[Load]) -> Fix:
    """`loads` are those of files that have the part."""
    root, names = host.environment.root, host.instructions.standing
    has_own_file = any(os.path.lexists(root / name) for name in names)
    if names and SHARED not in names and not loads and not has_own_file and is_inside(root, SHARED):
        return Fix(f"Create {names[0]} beside {SHARED}, with the line `@./{SHARED}`.")
    return Fix("See which files it reads.", f"tt instructions --host {host.name}")


def _reads_link_out(host: Host, given: Given) -> bool:
    """Such a file may have the part, and tt does not look."""
    links = leading_out(host.environment.root)
    return any(load.when is When.START and load.path in links for load in given.loads)
