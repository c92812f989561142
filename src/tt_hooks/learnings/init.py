"""Plans `tt init`, and its undoing."""

from tt_hooks.changes.plan import Owner, Plan
from tt_hooks.environment import Environment
from tt_hooks.learnings.instructions import Instructions, all_instructions
from tt_hooks.learnings.store import init_record, is_set_up, ran_init, team_folder
from tt_hooks.runtime.note_folders import GITKEEP, record_of


def plan_init(environment: Environment, files: list[Instructions]) -> Plan:
    """`files` are those that need the part."""
    plan, folder = Plan(), team_folder(environment)
    if not is_set_up(environment):
        plan.put(folder / GITKEEP, b"", Owner.TT)
    for file in files:
        plan.put(file.path, file.with_part(), Owner.USER)
    path, record = init_record(environment), record_of(environment.project)
    if not ran_init(environment) and plan.read(path) == record:
        # Such a record counts by its age, so it must be written again, and a plan skips what would not change.
        record += b"\n"
    if not ran_init(environment) or environment.project.created():
        plan.put(path, record, Owner.PRIVATE)
    return plan


def plan_undo(environment: Environment) -> Plan:
    """Notes stay: they are the team's."""
    plan, folder, record = Plan(), team_folder(environment), init_record(environment)
    for file in all_instructions(environment.root):
        plan.put(file.path, file.without_part(), Owner.USER)
    plan.put(folder / GITKEEP, None, Owner.TT)
    plan.put(record, None, Owner.PRIVATE)
    plan.spare_folders |= {folder, folder.parent, record.parent, record.parent.parent}
    return plan
