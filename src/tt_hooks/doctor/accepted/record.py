"""The hooks that the user has accepted: their own once, and each project's."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from tt_hooks.changes.sealed import ACCEPTED, read_sealed, sealed
from tt_hooks.doctor.accepted import snapshot
from tt_hooks.doctor.accepted.comparing import Difference, ScriptChanges, compare
from tt_hooks.doctor.accepted.snapshot import Snapshot
from tt_hooks.doctor.context import HostContext
from tt_hooks.doctor.runner import context_for

FORMAT = 1


def load(data_folder: Path) -> list[Snapshot] | None:
    """None until hooks are first accepted."""
    stored = read_sealed(data_folder / ACCEPTED, FORMAT, "Read `tt hooks`, then start afresh with `tt hooks accept`.")
    return None if stored is None else [Snapshot(**entry) for entry in stored]


def to_bytes(data_folder: Path, accepted: Iterable[Snapshot]) -> bytes:
    return sealed(data_folder / ACCEPTED, FORMAT, [asdict(hook) for hook in accepted])


def differences(context: HostContext, accepted: Sequence[Snapshot]) -> list[Difference]:
    environment, host = context.environment, context.host
    places = (str(environment.root), str(host.folder))
    before = [hook for hook in accepted if hook.host == host.name and hook.applies_to in places]
    found = compare(before, snapshot.take(context), _script_changes)
    gone = [each.hook for each in found if each.after is None]
    still_there = _met_in_other_folders(context, gone)
    return [each for each in found if each.hook not in still_there]


def accepting(accepted: Sequence[Snapshot], chosen: Sequence[Difference]) -> list[Snapshot]:
    outdated = {each.before for each in chosen}
    kept = [hook for hook in accepted if hook not in outdated]
    return kept + [_with_other_projects(each.before, each.after) for each in chosen if each.after]


def _script_changes(before: Snapshot, after: Snapshot) -> ScriptChanges:
    changes = {}
    for script, now in _with_other_projects(before, after).scripts.items():
        if now != (was := before.scripts.get(script)):
            changes[after.path_of(script)] = "gone" if now is None else "new" if was is None else "changed"
    return changes


def _with_other_projects(before: Snapshot | None, after: Snapshot) -> Snapshot:
    """One of the user's hooks can run another script in each project, and all of them stay watched."""
    if before is None or before.definition != after.definition:
        return after
    unseen = (script for script in before.scripts if script not in after.scripts)
    return replace(
        after, scripts=after.scripts | {script: snapshot.hash_of(after.path_of(script)) for script in unseen}
    )


def _met_in_other_folders(context: HostContext, gone: Sequence[Snapshot]) -> set[Snapshot]:
    """A host may take a project's hooks only from the folder in which it starts."""
    met: set[Snapshot] = set()
    for folder in {hook.seen_from for hook in gone if hook.seen_from} - {str(context.environment.cwd)}:
        there = replace(context.environment, cwd=Path(folder))
        hooks = snapshot.take(context_for(there, context.host.at(there)), with_scripts=False)
        present = {(hook.origin, hook.definition) for hook in hooks}
        met.update(hook for hook in gone if hook.seen_from == folder and (hook.origin, hook.definition) in present)
    return met
