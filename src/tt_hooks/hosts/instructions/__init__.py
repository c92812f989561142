"""Which files of instructions each host gives its model, and when. A host's own rules are in its folder."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path

from tt_hooks.environment import Environment
from tt_hooks.hosts import all_hosts
from tt_hooks.hosts.base import Host
from tt_hooks.hosts.instructions.model import Given, Load, View, When
from tt_hooks.hosts.model import LoadedHooks

_NOT_ITS_FILE = "not a file that it reads"


def given_to(host: Host, view: View, loaded: LoadedHooks | None = None) -> Given:
    """For a session that starts in the host's current folder. `loaded` saves reading its settings again."""
    reader = host.instruction_reader()
    if reader is None:
        return Given([], [])
    return reader(host, loaded or settings_of(host, view), view).read()


def settings_of(host: Host, view: View) -> LoadedHooks:
    try:
        return host.load_project() if view.is_shared else host.load()
    except PermissionError:
        return LoadedHooks()


def at_root(environment: Environment) -> Environment:
    return replace(environment, cwd=environment.root)


def unknown_to(own: Given, others: Iterable[Given], root: Path) -> list[Load]:
    """The project's files that only other hosts take for instructions."""
    known = {load.path for load in own.loads}
    loads = {load.path: load for given in others for load in given.loads if load.path.is_relative_to(root)}
    return [
        load._replace(when=When.NEVER, reason=_NOT_ITS_FILE, cut_at_line=None)
        for path, load in sorted(loads.items())
        if path not in known
    ]


def project_files(hosts: Iterable[Host], view: View) -> dict[When, set[str]]:
    """The project's files by their paths from the root, under each time at which some host loads them."""
    files: dict[When, set[str]] = {when: set() for when in When}
    for host in hosts:
        root = host.environment.root
        for load in given_to(host, view).loads:
            if load.path.is_relative_to(root):
                files[load.when].add(load.path.relative_to(root).as_posix())
    return files


def names_of(hosts: Iterable[Host]) -> set[str]:
    """Of their instruction files and folders of rules."""
    return {name for host in hosts for name in (*host.instructions.standing, *host.instructions.rule_folders)}


def is_named(path: str, names: Iterable[str]) -> bool:
    return any(f"/{name}/" in f"/{path}/" for name in names)


def instructions_among(environment: Environment, paths: Collection[str]) -> set[str]:
    """Those that are named like instructions, even if deleted, and those that instructions import."""
    hosts = all_hosts(at_root(environment))
    for host in hosts:
        # Without a program, the rules are those of the newest tested version.
        host.binary = None
    names = names_of(hosts)
    named = {path for path in paths if is_named(path, names)}
    files = project_files(hosts, View({environment.root / path for path in named}, is_shared=True))
    return named | (files[When.START] | files[When.TOUCH]).intersection(paths)


def never_reaching(host: Host, folder: str, *, nested_by_tt: bool = False) -> list[Path]:
    """The host's own files in this folder or above it, short of the root, that a session at the root never gets."""
    root = host.environment.root
    folders = [up for up in (root / folder, *(root / folder).parents) if root in up.parents]
    view = View([up / name for up in folders for name in host.instructions.standing], nested_by_tt=nested_by_tt)
    loads = given_to(host.at(at_root(host.environment)), view).loads
    return [load.path for load in loads if load.when is When.NEVER and load.path in view.files]
