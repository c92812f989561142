"""Plans an uninstall."""

import os
import shutil
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tt_hooks.activity.folders import INDEX
from tt_hooks.changes.plan import Owner, Plan
from tt_hooks.changes.sealed import ACCEPTED
from tt_hooks.changes.transaction import LOCK
from tt_hooks.changes.undo_log import BACKUPS
from tt_hooks.documents import DocumentError
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.hosts import all_hosts
from tt_hooks.hosts.base import Host
from tt_hooks.hosts.model import InstallTarget
from tt_hooks.installer import ownership, runtime_copy
from tt_hooks.installer.receipt import FILE_NAME, Receipt
from tt_hooks.installer.shared_files import SharedFiles
from tt_hooks.runtime import health, journal
from tt_hooks.runtime.note_folders import DELIVERY

# TT_HOME may be a folder that holds other things, so a purge goes by name.
_HISTORY = (journal.FOLDER, health.FOLDER, INDEX, DELIVERY, BACKUPS, ACCEPTED)


def plan_uninstall(environment: Environment, names: Collection[str]) -> Plan:
    plan = Plan()
    plan.rely_on(environment.data_folder / FILE_NAME, Owner.PRIVATE)
    receipt = Receipt.load(environment.data_folder)
    others_remain = False
    for host, its_environment in _every_profile(environment, receipt):
        if host.name in names:
            plan_removal(plan, receipt, environment, host)
        else:
            others_remain |= ownership.has_traces(host, its_environment, receipt)
    receipt.installs = [key for key in receipt.installs if key[0] not in names]
    emptied = {folder for change in plan.visible if change.new is None for folder in change.path.parents}
    plan.spare_folders |= emptied & set(map(Path, receipt.folders))
    receipt.folders = [folder for folder in receipt.folders if Path(folder) not in emptied]
    if not others_remain:
        runtime_copy.plan_removal(plan, environment)
    if plan or not others_remain:
        plan.put(environment.data_folder / FILE_NAME, receipt.to_bytes() if others_remain else None, Owner.PRIVATE)
    return plan


def purge_history(paths: Iterable[Path]) -> None:
    for path in paths:
        try:
            if path.is_symlink() or path.is_file():
                path.unlink()
            else:
                shutil.rmtree(path)
        except OSError as error:
            raise TtError(f"it cannot be deleted ({error.strerror})", file=path) from None


def remove_if_unused(data: Path) -> None:
    with suppress(OSError):
        if os.listdir(data) in ([], [LOCK]):
            (data / LOCK).unlink(missing_ok=True)
            data.rmdir()


def history(environment: Environment) -> list[Path]:
    return [path for name in _HISTORY if os.path.lexists(path := environment.data_folder / name)]


def plan_removal(
    plan: Plan, receipt: Receipt, environment: Environment, host: Host, keep: InstallTarget | None = None
) -> None:
    """Takes tt out of every place on this host, but for the one to keep."""
    kept = (keep.hooks_file, *ownership.own_files(keep)) if keep else ()
    install_targets = ownership.all_targets(host)
    shared_files = {target.hooks_file for target in install_targets if not target.owns_hooks_file}
    for path in shared_files.difference(kept):
        if ownership.bears_our_mark(path) or (not keep and str(path) in receipt.files and not os.path.lexists(path)):
            shared = SharedFiles(plan, receipt, host, path, ownership.installed_name)
            # A status line may share the file, and stays when only the hooks move elsewhere.
            try:
                if keep and shared.has_status_line():
                    shared.register([])
                else:
                    shared.unregister()
            except DocumentError as error:
                error.hint = error.hint or "Correct it first, or name the other host with --host. Nothing was changed."
                raise
    # People link the hosts' skill folders together, so a leftover here can be another host's skill.
    others = (
        place for other in all_hosts(environment) if other.name != host.name for place in ownership.all_targets(other)
    )
    in_use = {place.skill_file.resolve() for place in others} if keep else set()
    for install_target in install_targets:
        if ownership.is_own_folder(host, install_target.folder, receipt):
            for file in ownership.own_files(install_target):
                plan.spare_folders.update(up for up in file.parents if up.is_relative_to(install_target.folder))
                if file not in kept and file.resolve() not in in_use:
                    plan.put(file, None, Owner.TT)


def _every_profile(environment: Environment, receipt: Receipt) -> list[tuple[Host, Environment]]:
    """Each host as it is configured now, and as it was for every install on record."""
    profiles = {}
    for host in all_hosts(environment):
        profiles[host.folder] = host, environment
        for folder in (folder for name, folder in receipt.installs if name == host.name):
            moved = folder and host.variable_for(Path(folder))
            then = replace(environment, variables={**environment.variables, host.folder_variable: moved})
            earlier = host.at(then)
            profiles.setdefault(earlier.folder, (earlier, then))
    return list(profiles.values())
