"""`tt doctor --fix`: turns the repairs that findings carry into plans, until none is left."""

import os
import stat
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tt_hooks.changes.plan import Owner, Plan, require_inside
from tt_hooks.changes.reverting import editor_for
from tt_hooks.changes.transaction import is_read_only
from tt_hooks.doctor.context import HostContext
from tt_hooks.doctor.lock_outs import LockOut, lock_outs
from tt_hooks.doctor.runner import Report, run_checks
from tt_hooks.documents import parse_json, parse_toml, table_at
from tt_hooks.documents.toml_editor import TomlEditor
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError, place
from tt_hooks.findings import Finding, Id, MakeExecutable, RenameKey, Repair, SetValue, SimpleRepair, UnixLineEnds
from tt_hooks.installer import trust_file
from tt_hooks.installer.hooks_file import PositionChanges, remove_handler
from tt_hooks.installer.install import plan_install

# One repair can uncover the next: a BOM hides a misspelt event, which hides a script without its run bit.
_MOST_ROUNDS = 5


@dataclass
class Repairs:
    plan: Plan = field(default_factory=Plan)
    warnings: list[str] = field(default_factory=list)
    """What the user should know before saying yes."""


def repair_in_rounds(
    environment: Environment, host_names: Collection[str], only: Collection[Id], offer: Callable[[Repairs], bool]
) -> Report:
    """Checks again for as long as `offer` says that it has applied a plan. Returns the last report."""
    report = run_checks(environment, host_names)
    for _ in range(_MOST_ROUNDS):
        if not offer(_plan_repairs(environment, report.contexts, report.verdict(only).findings)):
            break
        report = run_checks(environment, host_names)
    return report


def end_lock_outs(
    environment: Environment,
    host_names: Collection[str],
    only: Collection[Id],
    report: Report,
    offer: Callable[[LockOut], bool],
) -> Report:
    """Offers each hook once. Switching one off moves the others, so it checks again whenever `offer` has done that."""
    offered = set()
    while True:
        for lock_out in lock_outs(report.contexts, report.verdict(only).findings):
            key = (lock_out.hook.source.host, lock_out.name)
            if key not in offered:
                offered.add(key)
                if offer(lock_out):
                    break
        else:
            return report
        report = run_checks(environment, host_names)


def _plan_repairs(environment: Environment, contexts: Sequence[HostContext], findings: Iterable[Finding]) -> Repairs:
    repairs = Repairs()
    offered = [(found, found.fix.repair) for found in findings if found.fix and found.fix.repair]
    for context in contexts:
        its_own = [(found, repair) for found, repair in offered if found.host == context.host.name]
        for found, repair in _in_safe_order(pair for pair in its_own if pair[1] is not SimpleRepair.REINSTALL):
            _plan_repair(repairs, context, found, repair)
    damaged = {found.host for found, repair in offered if repair is SimpleRepair.REINSTALL}
    if hosts := [context.host for context in contexts if context.has_tt and damaged & {context.host.name, None}]:
        try:
            install = plan_install(environment, hosts, after=repairs.plan)
        except TtError as error:
            repairs.warnings.append(f"tt's own hooks cannot be installed again yet: {error}")
        else:
            repairs.plan = install.plan
            unreviewed = (target.host.title for target in install.hosts if target.unreviewed)
            repairs.warnings += (f"tt's own hooks will need a review in {title}." for title in unreviewed)
    return repairs


def _in_safe_order(offered: Iterable[tuple[Finding, Repair]]) -> list[tuple[Finding, Repair]]:
    """Removing and renaming change the keys of what follows, so they come last and run from the end of a file."""
    once = {(found.file, found.keys, repr(repair)): (found, repair) for found, repair in offered}
    from_the_end = sorted(once.values(), key=lambda pair: [str(key).zfill(9) for key in pair[0].keys], reverse=True)
    return sorted(from_the_end, key=lambda pair: (isinstance(pair[1], RenameKey), pair[1] is SimpleRepair.REMOVE_HOOK))


def _plan_repair(repairs: Repairs, context: HostContext, found: Finding, repair: Repair) -> None:
    plan = repairs.plan
    path = repair.script if isinstance(repair, MakeExecutable | UnixLineEnds) else found.file
    if path is None:
        return
    try:
        for file in (found.file, path):
            if project := file and _project_of(context, file):
                require_inside(project, path)
    except TtError as error:
        repairs.warnings.append(f"Left alone, since {error.reason}: {path} ({found.id}).")
        return
    if (content := plan.read(path)) is None:
        return
    if is_read_only(path):
        repairs.warnings.append(f"Left alone, since it is read-only: {path} ({found.id}).")
    elif isinstance(repair, MakeExecutable):
        mode = stat.S_IMODE(path.stat().st_mode)
        plan.put(path, content, Owner.USER, mode | (mode & 0o444) >> 2)
    elif isinstance(repair, UnixLineEnds):
        plan.put(path, content.replace(b"\r\n", b"\n"), Owner.USER)
    elif repair is SimpleRepair.SAVE_AS_UTF8:
        plan.put(path, parse_json(path, content, comments=True).text.encode(errors="surrogateescape"), Owner.USER)
    else:
        _plan_edit(repairs, context, found, path, repair)


def _plan_edit(repairs: Repairs, context: HostContext, found: Finding, path: Path, repair: Repair) -> None:
    plan, host, position_changes = repairs.plan, context.host, PositionChanges()
    editor = editor_for(path, plan.read(path) or b"")
    if isinstance(repair, SetValue):
        editor.set(repair.keys, repair.value)
    elif isinstance(repair, RenameKey):
        if repair.name in table_at(editor.data, *repair.keys[:-1]):
            return  # An earlier repair took the name.
        editor.rename(repair.keys, repair.name)
    else:
        _, event, group, _, index = found.keys
        remove_handler(
            editor, host, (str(event), int(group), int(index)), position_changes, keeps=lambda keys: len(keys) == 1
        )
    plan.put(path, editor.to_bytes(), Owner.USER)
    if host.trust and position_changes.removed and (records := plan.read(host.trust.file)):
        trust = TomlEditor(parse_toml(host.trust.file, records))
        trust_file.follow(trust, host.trust, path, position_changes)
        plan.put(host.trust.file, trust.to_bytes(), Owner.USER)
    elif host.trust and isinstance(repair, SetValue | RenameKey) and repair.keys[0] == "hooks":
        where = place(path, found.line)
        repairs.warnings.append(
            f"The hook at {where} will need a new review in {host.title}; tt does not trust it for you."
        )


def _project_of(context: HostContext, path: Path) -> Path | None:
    """The project that the way to a file passes through. The home, and the host's folder, are the user's own."""
    environment, home = context.environment, context.environment.home.resolve()
    if path.is_relative_to(context.host.folder):
        return None
    projects = [environment.root]
    if home.is_relative_to(environment.root):
        # A repository that holds the home, as for dotfiles, does not vouch for the folders that lie in it.
        projects = [folder for folder in reversed(environment.folders_from_root) if not home.is_relative_to(folder)]
    way = [Path(os.path.realpath(folder)) for folder in path.parents]
    return next((project for project in projects if any(folder.is_relative_to(project) for folder in way)), None)
