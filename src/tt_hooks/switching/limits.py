"""The hooks that are not tt's to take out of their files, and what to do about each instead."""

from dataclasses import replace
from pathlib import Path

from tt_hooks import git
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError, place
from tt_hooks.hosts.base import Host
from tt_hooks.hosts.model import RegisteredHook, Scope
from tt_hooks.installer.ownership import is_own
from tt_hooks.manifests.labels import Origin


def why_it_stays(host: Host, hook: RegisteredHook) -> str | None:
    source = hook.source
    if source.scope is Scope.MANAGED:
        return f"Policy sets it. Ask whoever manages this machine to take it out of {place(source.path, hook.line)}."
    if is_own(hook):
        return f"It is tt's own. `tt uninstall --host {host.name}` removes it."
    if Origin.USER.claims(hook):
        return f"It is declared in {host.environment.config_file}. Delete it there, then run `tt install`."
    if Origin.PROJECT.claims(hook):
        return "It is declared in tt.toml. Delete it there, then run `tt install --project`."
    if source.plugin:
        instead = host.switches().how_to_remove(source.plugin)
        return f"It belongs to a plugin, whose next update would bring it back. {instead}"
    if source.document.syntax == "yaml":
        return f"It stands in front matter, which tt does not edit. Delete it at {place(source.path, hook.line)}."
    return None


def is_committed(environment: Environment, path: Path) -> bool:
    there = at_project_of(environment, path)
    if not there.project.is_repository:
        return False
    try:
        return bool(git.names(there, "ls-files", "--", f":(literal){path.resolve()}"))
    except TtError:
        return True


def at_project_of(environment: Environment, path: Path) -> Environment:
    """A file in a host's folder of a project. From a linked worktree, that may be the main checkout."""
    return replace(environment, cwd=path.parent.parent)
