"""Plans `tt init`, and its undoing."""

import json

from tt_hooks.installer.plan import Owner, Plan
from tt_hooks.learnings.instructions import all_instructions, needing_the_part
from tt_hooks.learnings.store import KEEPER, init_record, is_set_up, team_shelf
from tt_hooks.platform import Environment

FORMAT = 1


def plan_init(environment: Environment) -> Plan:
    plan, shelf = Plan(), team_shelf(environment)
    if not is_set_up(environment):
        plan.put(shelf / KEEPER, b"", Owner.TT)
    for file in needing_the_part(environment.root):
        plan.put(file.path, file.with_part(), Owner.USER)
    record = {"format": FORMAT, "repository": environment.project.main}
    plan.put(init_record(environment), json.dumps(record).encode() + b"\n", Owner.PRIVATE)
    return plan


def plan_undo(environment: Environment) -> Plan:
    """Notes stay: they are the team's."""
    plan, shelf, record = Plan(), team_shelf(environment), init_record(environment)
    for file in all_instructions(environment.root):
        plan.put(file.path, file.without_part(), Owner.USER)
    plan.put(shelf / KEEPER, None, Owner.TT)
    plan.put(record, None, Owner.PRIVATE)
    plan.spare_folders |= {shelf, shelf.parent, record.parent, record.parent.parent}
    return plan
