"""`--project`: a repository's own hooks, as anyone who trusts it would get them. No host or home folder has a say."""

import os
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from tt_hooks.config import Config
from tt_hooks.doctor import checks
from tt_hooks.doctor.context import HostContext
from tt_hooks.doctor.runner import Report, read_hooks, run_each
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.findings import Finding, Id, Status
from tt_hooks.hosts import HOST_TYPES, all_hosts
from tt_hooks.hosts.base import Host
from tt_hooks.installer.project_files import find_project_file

_ABOUT_THE_MACHINE = ("desktop",)
_NOT_INSTALLED = (Id.PLUGIN_MISSING, Status.INFO)
_INSTRUCTIONS = checks.Check(checks.Stage.HOST, "instructions", "check_project")


def project_contexts(environment: Environment, host_names: Collection[str] = ()) -> list[HostContext]:
    """One for each host that has files in the project around `environment.cwd`."""
    return [context for context in _contexts(environment, host_names) if _has_files(context)]


def check_project(environment: Environment, host_names: Collection[str] = ()) -> Report:
    contexts = _contexts(environment, host_names)
    findings = [found for context in contexts for found in _findings(context)]
    if not host_names:
        for context in _for_instructions_alone(contexts):
            findings += run_each([_INSTRUCTIONS], context)
    if not findings and not any(context.loaded.hooks for context in contexts):
        message = f"No hook was checked: no host's project file in {_project_folder(environment)} has one."
        findings.append(Finding(Id.OTHER_HOOKS, Status.SKIP, message))
    return Report(contexts, findings, Config())


def _contexts(environment: Environment, host_names: Collection[str]) -> list[HostContext]:
    switches = re.compile("|".join(kind.hook_variables or kind.folder_variable for kind in HOST_TYPES))
    variables = {name: value for name, value in environment.variables.items() if not switches.fullmatch(name)}
    there = replace(environment, cwd=_project_folder(environment), variables=variables)
    known = all_hosts(there)
    for host in known:
        # Without a program, the rules are those of the newest tested version.
        host.binary = None
    asked = (host for host in known if (host.name in host_names if host_names else _is_wanted(there, host)))
    return [HostContext(there, host, read_hooks(host, host.load_project), known) for host in asked]


def _for_instructions_alone(contexts: list[HostContext]) -> Iterator[HostContext]:
    """The other hosts that have instructions of their own here. That asks nothing of another host's hooks."""
    from tt_hooks.hosts.instructions import is_named, names_of
    from tt_hooks.hosts.instructions.documents import documents_in

    first, checked = contexts[0], {context.host.name for context in contexts}
    documents = documents_in(first.environment)
    for host in first.known_hosts:
        own = names_of([host]) - names_of(other for other in first.known_hosts if other is not host)
        if host.name not in checked and any(is_named(path, own) for path in documents):
            yield HostContext(first.environment, host, read_hooks(host, host.load_project), first.known_hosts)


def _is_wanted(environment: Environment, host: Host) -> bool:
    """A host that is only a guest in another's files is checked where the project, or the user, names it."""
    if host.is_used_by_project():
        return True
    from tt_hooks.installer.declared import load_project

    try:
        return host.name in load_project(environment).hosts
    except TtError:
        return False


def _project_folder(environment: Environment) -> Path:
    """The nearest folder with a tt.toml or a host's project file, or else the repository's root."""
    declared = find_project_file(environment)
    for folder in reversed(environment.folders_from_root):
        has_host_file = any(os.path.lexists(folder / kind.project_format.file) for kind in HOST_TYPES)
        if has_host_file or (declared and declared.parent == folder):
            return folder
    return declared.parent if declared else environment.root


def _has_files(context: HostContext) -> bool:
    file = context.environment.cwd / context.host.project_format.file
    return bool(context.loaded.hooks or context.loaded.findings) or os.path.lexists(file)


def _findings(context: HostContext) -> Iterator[Finding]:
    # A plugin that the project only asks for is installed, or not, on each machine.
    yield from (found for found in context.loaded.findings if (found.id, found.status) != _NOT_INSTALLED)
    chosen = [
        checks.Check(checks.Stage.HOST, "declared", "check_project"),
        checks.Check(checks.Stage.HOST, "other_commands"),
        checks.Check(checks.Stage.OTHER_HOOKS, "committed"),
        _INSTRUCTIONS,
    ]
    chosen += (check for check in checks.at(checks.Stage.OTHER_HOOKS) if check.module not in _ABOUT_THE_MACHINE)
    yield from run_each(chosen, context)
