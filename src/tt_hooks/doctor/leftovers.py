"""Recognises the hooks that a tool left behind when it was removed."""

import os
from dataclasses import replace
from pathlib import Path

from tt_hooks.doctor.analysis.commands.repairs import is_mounted, is_written_to_refuse
from tt_hooks.doctor.context import HostContext
from tt_hooks.doctor.origins import start_of
from tt_hooks.findings import Finding, Fix, Id, SimpleRepair
from tt_hooks.hosts.discovery import existing
from tt_hooks.hosts.model import RegisteredHook

# A program in one of these is installed, and only missing from PATH.
_PROJECT_PROGRAMS = ("node_modules/.bin", ".venv/bin", "venv/bin", ".venv/Scripts")
_USER_PROGRAMS = (
    *("~/bin", "~/.*/bin", "~/go/bin", "~/.*/shims", "~/.local/share/*/shims", "~/.*/versions/*/bin"),
    *("~/.asdf/installs/*/*/bin", "~/.local/share/mise/installs/*/*/bin", "~/.local/share/fnm/node-versions/*/*/bin"),
)


def as_leftover(context: HostContext, hook: RegisteredHook, found: Finding) -> Finding:
    """Unchanged unless the hook's tool is gone. A team's committed hook may only be waiting for its tool."""
    if not hook.command or hook.source.plugin or context.declaration_of(hook):
        return found
    if hook.source.from_project and context.analyser.system.tracks(hook.source.path):
        return found
    tool = _gone_tool(context, hook, found)
    if tool is None:
        return found
    does_more = context.analyser.analyse(hook).trace.does_work
    stays = does_more or is_written_to_refuse(context, hook) or context.is_off_limits(hook.source.path)
    repair = None if stays else SimpleRepair.REMOVE_HOOK
    is_folder = os.path.isabs(tool)
    fix = Fix(f"{'Restore it' if is_folder else 'Install it again'}, or remove what it left.", repair=repair)
    # Only the check of commands knows whether a folder without an owner is gone for good.
    return replace(found, left_by=tool, fix=found.fix if is_folder else fix)


def _gone_tool(context: HostContext, hook: RegisteredHook, found: Finding) -> str | None:
    """The owner, or else the folder that held the script."""
    owner = hook.owner
    if owner and _is_installed(context, owner.rpartition("/")[2]):
        return None
    for problem in context.analyser.analyse(hook).trace.problems:
        if problem.id != found.id or problem.cause not in found.message:
            continue
        if problem.path and os.path.isabs(problem.path):
            return _gone_from_disk(context, owner, Path(problem.path))
        start = start_of(hook)
        if found.id == Id.PROGRAM_MISSING and start and not start.package and start.word == owner:
            return owner if owner in problem.cause else None
    return None


def _gone_from_disk(context: HostContext, owner: str | None, path: Path) -> str | None:
    environment = context.environment
    is_in_project = path.is_relative_to(environment.root) and not environment.home.is_relative_to(environment.root)
    if is_in_project or is_mounted(str(path)):
        return None
    missing = [each for each in (path, *path.parents) if not os.path.exists(each)]
    if owner and any(each.name.lstrip(".") == owner.rpartition("/")[2] for each in missing):
        return owner
    return str(missing[-1]) if len(missing) > 1 and not owner else None


def _is_installed(context: HostContext, program: str) -> bool:
    environment = context.environment
    folders = [environment.root / name for name in _PROJECT_PROGRAMS]
    folders += existing(environment, (*environment.platform.install_folders, *_USER_PROGRAMS))
    path = os.pathsep.join([environment.variables.get("PATH", ""), *map(str, folders)])
    return environment.platform.find_program(program, {**environment.variables, "PATH": path}) is not None
