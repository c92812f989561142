"""Plans `tt init`, and its undoing."""

import json
import os

from tt_hooks.installer.plan import Owner, Plan
from tt_hooks.learnings.instructions import all_instructions, needing_the_part
from tt_hooks.learnings.store import init_record, team_shelf
from tt_hooks.platform import Environment

FORMAT = 1

# git keeps no empty folder, and this one is how a teammate's tt knows that the repository is set up.
_KEEPER = ".gitkeep"


def plan_init(environment: Environment) -> Plan:
    plan, keeper = Plan(), team_shelf(environment) / _KEEPER
    if not os.path.lexists(keeper):
        plan.put(keeper, b"", Owner.TT)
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
    plan.put(shelf / _KEEPER, None, Owner.TT)
    plan.put(record, None, Owner.PRIVATE)
    plan.spare_folders |= {shelf, shelf.parent, record.parent, record.parent.parent}
    return plan
